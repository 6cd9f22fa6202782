/* What an Ethernet fabric's counters did during a test: pauses, marks, CNPs and drops. */
#include "inspector/gates/gate.h"

#include "models/base/count.h"
#include "models/fabric/labels.h"

enum { ORIGINS_LISTED = 3 };

#define MAKE_LOSSLESS                                                                              \
    "Check PFC, the DSCP map, the headroom and the MTU at both ends, and run it again."

/* For sums, in which a counter that was not read adds nothing. */
static double gain(const Interval *interval, Field field, PortId port)
{
    return fmax(interval_gain(interval, field, port), 0);
}

static bool is_in_unit(const Gate *gate, PortId port, unsigned unit)
{
    const Topology *topology = gate->survey->topology;
    return topology_is_cabled(topology, port) &&
           (unit == 0 || gate->survey->layout->positions[topology->ports[port].node].unit == unit);
}

/* A switch is named with the port that it sent most on, which is the one that was full. */
static const char *origin_words(const Gate *gate, const Interval *interval, NodeId node)
{
    const Topology *topology = gate->survey->topology;
    PortId fullest = NO_ID;
    unsigned paused = 0;
    FOR_EACH_PORT (port, topology, node) {
        paused += gain(interval, FIELD_PAUSES_SENT, port) > 0;
        if (topology_is_cabled(topology, port) &&
            (fullest == NO_ID ||
             gain(interval, FIELD_XMIT_WORDS, port) > gain(interval, FIELD_XMIT_WORDS, fullest)))
            fullest = port;
    }
    if (topology->nodes[node].kind != NODE_SWITCH || fullest == NO_ID)
        return topology_node_label(topology, node);
    return words_intern("%s (it paused %s, and sent most to %s)",
                        topology_node_label(topology, node), words_count(paused, "link"),
                        topology_node_label(topology, topology_neighbour(topology, fullest)));
}

/* The origin of a pause tree sends pauses, and receives none. NULL if no device sent any. */
static const char *origins_words(const Gate *gate, const Interval *interval, unsigned unit)
{
    const Topology *topology = gate->survey->topology;
    g_autoptr(GPtrArray) origins = g_ptr_array_new();
    bool any = false;
    for (NodeId node = 0; node < topology->node_count; node++) {
        double sent = 0;
        double received = 0;
        FOR_EACH_PORT (port, topology, node) {
            sent += is_in_unit(gate, port, unit) ? gain(interval, FIELD_PAUSES_SENT, port) : 0;
            received += gain(interval, FIELD_PAUSES_RECEIVED, port);
        }
        any |= sent > 0;
        if (sent > 0 && received == 0)
            g_ptr_array_add(origins, (gpointer)origin_words(gate, interval, node));
    }
    return origins->len > 0
               ? words_intern("The pauses start at %s", words_list(origins, ORIGINS_LISTED))
           : any ? "Each device that sent pauses also received some, so they have no one origin"
                 : NULL;
}

/* Returns how many ports were read, and had neither. */
static unsigned fail_drops_and_storms(Gate *gate, GateTest *test, const Interval *interval,
                                      unsigned unit)
{
    const Topology *topology = gate->survey->topology;
    unsigned clean = 0;
    unsigned unread = 0;
    for (PortId port = 0; port < topology->port_count; port++) {
        if (!is_in_unit(gate, port, unit))
            continue;
        double drops = interval_gain(interval, FIELD_RCV_DISCARDS, port);
        bool read = !isnan(drops);
        drops = fmax(drops, 0) + gain(interval, FIELD_XMIT_DISCARDS, port);
        double storms = gain(interval, FIELD_PAUSE_STORMS, port);
        bool sound = storms == 0 && drops <= gate->limits->max_discards;
        clean += sound && read;
        unread += sound && !read;
        if (sound || test_block(test, topology_port_label(topology, port),
                                gate->acceptance->failed_ports[port]))
            continue;
        gate_fail_link(
            gate, test, port,
            storms > 0 ? words_intern("had %s", words_count(count_from_real(storms), "pause storm"))
                       : words_intern("dropped %s", words_count(count_from_real(drops), "packet")),
            storms > 0 ? "Reset the adapter that the pauses start at." : MAKE_LOSSLESS);
    }
    if (unread > 0)
        test_lack(test, "the drop counters of every port, from before and after the run");
    return clean;
}

/* NaN if no device of that kind was read. */
static double total_gain(const Gate *gate, const Interval *interval, Field field)
{
    double total = NAN;
    for (PortId port = 0; port < gate->survey->topology->port_count; port++) {
        double own = interval_gain(interval, field, port);
        total = isnan(total) ? own : total + fmax(own, 0);
    }
    return total;
}

static bool runs_without_dcqcn(const Snapshot *snapshot)
{
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        if (snapshot_number(snapshot, FIELD_DCQCN_PRIORITIES, node))
            return false;
    return snapshot_has(snapshot, FIELD_DCQCN_PRIORITIES);
}

static void judge_marks(const Gate *gate, GateTest *test, const Interval *interval)
{
    const Topology *topology = gate->survey->topology;
    double marks = total_gain(gate, interval, FIELD_ECN_MARKS);
    double handled = total_gain(gate, interval, FIELD_CNPS_HANDLED);
    if (runs_without_dcqcn(gate->survey->snapshot)) {
        test_note(test, "No adapter has DCQCN on, so PFC alone met the incast.");
        return;
    }
    for (PortId port = 0; port < topology->port_count; port++)
        if (gain(interval, FIELD_CNPS_IGNORED, port) > 0)
            test_fail(
                test, topology_port_label(topology, port),
                words_intern(
                    "ignored %s",
                    words_count(count_from_real(gain(interval, FIELD_CNPS_IGNORED, port)), "CNP")),
                "Turn DCQCN on for RoCE's priority.", NULL);
    if (isnan(marks + handled))
        test_lack(test, "the adapters' hw_counters, from before and after the incast");
    else if (marks == 0 || handled == 0)
        test_fail(test, "the incast",
                  marks == 0 ? "no packet was marked by ECN" : "no sender acted on a CNP",
                  "Set the switches' ECN thresholds under PFC's, and enable DCQCN.", NULL);
    else
        test_note(test, "Senders slowed down for %s.",
                  words_count(count_from_real(handled), "CNP"));
}

void pauses_judge_incast(Gate *gate, GateTest *test, const Interval *interval)
{
    test->passed += fail_drops_and_storms(gate, test, interval, 0);
    judge_marks(gate, test, interval);
    const char *origins = origins_words(gate, interval, 0);
    if (origins)
        test_note(test, "%s.", origins);
    else if (!isnan(total_gain(gate, interval, FIELD_PAUSES_SENT)))
        test_note(test, "No port sent a pause.");
}

void pauses_judge_loop(Gate *gate, GateTest *test, const Interval *interval, unsigned unit,
                       double looped_s)
{
    const Topology *topology = gate->survey->topology;
    unsigned defects = test->defects->len;
    fail_drops_and_storms(gate, test, interval, unit);
    PortId worst = NO_ID;
    double most_us = NAN;
    for (PortId port = 0; port < topology->port_count; port++) {
        double paused_us =
            is_in_unit(gate, port, unit) ? interval_gain(interval, FIELD_PAUSED_US, port) : NAN;
        worst = paused_us > most_us || (isnan(most_us) && paused_us >= 0) ? port : worst;
        most_us = fmax(most_us, paused_us);
    }
    double share = most_us * 1e-6 / looped_s;
    const char *origins = origins_words(gate, interval, unit);
    if (!isfinite(share))
        test_lack(test, "the time that ports were paused for, from before and after the loop");
    else if (share > gate->limits->max_paused)
        test_fail(test, words_intern("unit %u", unit),
                  words_intern("%s was paused for %.1f%% of the loop, and the limit is %g%%%s%s",
                               topology_port_label(topology, worst), 100 * fmin(share, 1),
                               100 * gate->limits->max_paused, origins ? ". " : "",
                               origins ? origins : ""),
                  "Find why the origin cannot take its traffic: its PCIe link, its heat, or marks "
                  "that come too late.",
                  NULL);
    else
        test->passed += test->defects->len == defects;
}
