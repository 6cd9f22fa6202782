/* Each pair's bandwidth and latency, and the link that the slow pairs have in common. */
#include "inspector/gates/gate.h"

#include "inspector/findings/deaths.h"
#include "models/fabric/graph.h"
#include "models/fabric/labels.h"

enum { FEWEST_BYTES = 1 << 16, LINKS_LISTED = 3 };

#define REPAIR_ACTION                                                                              \
    "Check the MTU of the link and, at a host, the adapter's PCIe width; then run the pairs "      \
    "again."

typedef struct {
    const Probe *run;
    Path path;
} SlowRun;

/* By the port that sends on a link. */
typedef struct {
    Gate *gate;
    const Tables *tables;
    bool *cleared; /* a pair crossed it at full rate */
    bool *crossed;
    bool *blamed; /* by link_of */
    GArray *slow; /* of SlowRun */
} Pairing;

/* Without tables, only the two host links are known. */
static Path path_of(const Pairing *pairing, const Probe *run)
{
    const Gate *gate = pairing->gate;
    PortId from = gate_port_of(gate, run->pair.from_lid);
    PortId to = gate_port_of(gate, run->pair.to_lid);
    Path path = {.length = 0};
    if (from == NO_ID || to == NO_ID || !topology_is_cabled(gate->survey->topology, to))
        return path;
    if (!pairing->tables || !tables_trace(pairing->tables, gate->survey->snapshot, from, to, &path))
        path = (Path){{from, gate->survey->topology->ports[to].peer}, 2};
    return path;
}

static bool is_blocked(const Gate *gate, GateTest *test, const char *label, const Path *path)
{
    for (unsigned i = 0; i < path->length; i++)
        if (test_block(test, label, gate->acceptance->failed_ports[path->senders[i]]))
            return true;
    return false;
}

/* False for a run that says nothing of the fabric, or whose path has failed already. */
static bool is_judged(const Gate *gate, GateTest *test, const Probe *run, const Path *path)
{
    const char *figure =
        words_intern(run->kind == PROBE_LATENCY ? "%.2f us" : "%.1f Gb/s", run->pair.value);
    if (run->pair.from_lid > 0 && run->pair.from_lid == run->pair.to_lid) {
        test_note(test, "%s: %s in loopback, which crosses no link.", run->path, figure);
        return false;
    }
    if (gate->survey && !run->pair.is_roce && path->length == 0) {
        test_note(test, "%s: %s between LIDs that no adapters of this fabric have.", run->path,
                  figure);
        return false;
    }
    return !is_blocked(gate, test, gate_run_label(gate, run), path);
}

static double path_gbps(const Gate *gate, const Path *path)
{
    double gbps = gate_line_gbps(gate, path->length ? path->senders[0] : NO_ID);
    for (unsigned i = 1; i < path->length; i++)
        gbps = fmin(gbps, gate_line_gbps(gate, path->senders[i]));
    return gbps;
}

static void weigh_run(Pairing *pairing, GateTest *test, const Probe *run)
{
    Path path = path_of(pairing, run);
    if (!is_judged(pairing->gate, test, run, &path))
        return;
    double line_gbps = path_gbps(pairing->gate, &path);
    bool fast = run->pair.value >= pairing->gate->limits->least_rate * line_gbps;
    if (line_gbps == 0 || (!fast && run->pair.bytes < FEWEST_BYTES)) {
        test_note(test, "%s: %.1f Gb/s.", gate_run_label(pairing->gate, run), run->pair.value);
        test_lack(test, line_gbps == 0 ? "the links' rate, from a snapshot or --platform"
                                       : "runs with messages of 64 KiB or more");
        return;
    }
    for (unsigned i = 0; i < path.length; i++) {
        pairing->crossed[path.senders[i]] = true;
        pairing->cleared[path.senders[i]] |= fast;
    }
    test->passed += fast;
    if (!fast)
        g_array_append_val(pairing->slow, ((SlowRun){run, path}));
}

/* Both ways of a link count as one suspect. */
static PortId link_of(const Pairing *pairing, PortId sender)
{
    return MIN(sender, pairing->gate->survey->topology->ports[sender].peer);
}

static bool is_explained(const Pairing *pairing, const SlowRun *slow)
{
    for (unsigned i = 0; i < slow->path.length; i++)
        if (pairing->blamed[link_of(pairing, slow->path.senders[i])] &&
            !pairing->cleared[slow->path.senders[i]])
            return true;
    return false;
}

/* Names the link of this run that most slow runs cross, and any that it cannot be told from. */
static void name_suspect(Pairing *pairing, GateTest *test, const SlowRun *run,
                         const unsigned *votes)
{
    Gate *gate = pairing->gate;
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    PortId suspect = NO_ID;
    for (unsigned i = 0; i < run->path.length; i++) {
        PortId link = link_of(pairing, run->path.senders[i]);
        if (pairing->cleared[run->path.senders[i]] ||
            (suspect != NO_ID && votes[link] < votes[suspect]))
            continue;
        if (suspect != NO_ID && votes[link] == votes[suspect]) {
            g_ptr_array_add(rivals, (gpointer)topology_port_label(gate->survey->topology, link));
        } else {
            suspect = link;
            g_ptr_array_set_size(rivals, 0);
        }
    }
    const char *figure = words_intern("%.1f Gb/s, under %.1f", run->run->pair.value,
                                      gate->limits->least_rate * path_gbps(gate, &run->path));
    if (suspect == NO_ID) {
        test_fail(test, gate_run_label(gate, run->run),
                  words_intern("%s, and no one link is known to explain it", figure),
                  gate_is_on_ethernet(gate)
                      ? "Run the pair again alone, and read the counters of its leaves' uplinks."
                      : "Run the pair again alone, with the forwarding tables among the evidence.",
                  NULL);
        return;
    }
    pairing->blamed[suspect] = true;
    gate_fail_link(gate, test, suspect,
                   words_intern("is on %s and no fast one: %s%s",
                                words_count(votes[suspect], "slow pair"), figure,
                                rivals->len ? words_intern(". It could as well be at %s",
                                                           words_list(rivals, LINKS_LISTED))
                                            : ""),
                   REPAIR_ACTION);
}

static void locate(Pairing *pairing, GateTest *test, size_t port_count)
{
    g_autofree unsigned *votes = g_new0(unsigned, port_count + 1);
    FOR_EACH (SlowRun, run, pairing->slow) {
        const Path *path = &run->path;
        for (unsigned i = 0; i < path->length; i++)
            votes[link_of(pairing, path->senders[i])] += !pairing->cleared[path->senders[i]];
    }
    FOR_EACH (SlowRun, slow_run, pairing->slow)
        if (!is_explained(pairing, slow_run))
            name_suspect(pairing, test, slow_run, votes);
}

static void lack_links(const Pairing *pairing, GateTest *test)
{
    const Topology *topology = pairing->gate->survey->topology;
    g_autoptr(GPtrArray) missed = g_ptr_array_new();
    unsigned unrouted = 0;
    FOR_EACH_VALUE (PortId, port, pairing->gate->survey->cables) {
        if (pairing->crossed[port] || pairing->crossed[topology->ports[port].peer] ||
            pairing->gate->acceptance->failed_ports[port])
            continue;
        if (gate_is_on_ethernet(pairing->gate)
                ? topology_is_trunk(topology, port)
                : pairing->tables && !gate_link_is_routed(pairing->gate, pairing->tables, port))
            unrouted++;
        else
            g_ptr_array_add(missed, (gpointer)topology_port_label(topology, port));
    }
    if (unrouted > 0)
        test_note(test, "No pair can test %s, %s.", words_count(unrouted, "link"),
                  gate_is_on_ethernet(pairing->gate)
                      ? "since switches choose their own ways to each other"
                      : "which no route between hosts uses");
    if (missed->len > 0)
        test_lack(test, "pairs that cross %s (%s); %s", words_count(missed->len, "more link"),
                  words_list(missed, LINKS_LISTED),
                  pairing->tables || gate_is_on_ethernet(pairing->gate)
                      ? "--pairs plans them"
                      : "without the forwarding tables, only host links can be credited");
}

static void judge_latencies(Pairing *pairing, GateTest *test)
{
    Gate *gate = pairing->gate;
    g_autoptr(GPtrArray) runs = gate_runs(gate, PROBE_LATENCY, PART_PLAIN);
    double worst_us = NAN;
    FOR_EACH_POINTER (const Probe, run, runs) {
        Path path = path_of(pairing, run);
        if (!is_judged(gate, test, run, &path))
            continue;
        worst_us = fmax(worst_us, run->pair.value);
        if (run->pair.value <= gate->limits->max_latency_us)
            test->passed++;
        else
            test_fail(test, gate_run_label(gate, run),
                      words_intern("%.2f us; the limit is %g", run->pair.value,
                                   gate->limits->max_latency_us),
                      "Pin the test to the adapter's NUMA node, switch off power "
                      "saving, and run it again.",
                      NULL);
    }
    if (isnan(worst_us) && test->blocked->len == 0)
        test_lack(test, "ib_write_lat or ib_send_lat between pairs of adapters");
    else if (!isnan(worst_us))
        test_note(test, "The slowest took %.2f us.", worst_us);
}

static void fail_deaths(Pairing *pairing, GateTest *test)
{
    g_autoptr(GPtrArray) deaths =
        deaths_standing(pairing->gate->acceptance->evidence, PROBE_PAIR_DIED);
    FOR_EACH_POINTER (const Probe, death, deaths) {
        Path path = path_of(pairing, death);
        const char *label = gate_run_label(pairing->gate, death);
        if (!is_blocked(pairing->gate, test, label, &path))
            test_fail(test, label, death_words(death),
                      "Read the error counters along its path, and run it again.", NULL);
    }
}

void judge_pairs(Gate *gate)
{
    size_t port_count = gate->survey ? gate->survey->topology->port_count : 0;
    g_autoptr(Tables) tables = gate->survey ? tables_recorded(gate->survey->snapshot) : NULL;
    g_autofree bool *marks = g_new0(bool, 3 * port_count + 1);
    g_autoptr(GArray) slow = g_array_new(FALSE, FALSE, sizeof(SlowRun));
    Pairing pairing = {gate, tables, marks, marks + port_count, marks + 2 * port_count, slow};
    GateTest *test = gate_test(gate, "Bandwidth", "pair");
    g_autoptr(GPtrArray) runs = gate_runs(gate, PROBE_BANDWIDTH, PART_PLAIN);
    FOR_EACH_POINTER (const Probe, run, runs)
        weigh_run(&pairing, test, run);
    locate(&pairing, test, port_count);
    fail_deaths(&pairing, test);
    if (test->passed + test->defects->len + test->blocked->len + test->lacks->len == 0)
        test_lack(test, "ib_write_bw between pairs of adapters; --pairs plans them");
    else if (gate->survey)
        lack_links(&pairing, test);
    judge_latencies(&pairing, gate_test(gate, "Latency", "pair"));
}
