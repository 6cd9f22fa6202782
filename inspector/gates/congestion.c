/* Many senders to one receiver: the link must stay full, the flows beside it must not suffer, and
 * nothing may be dropped. */
#include "inspector/gates/gate.h"
#include "models/base/count.h"
#include "models/fabric/labels.h"

/* Senders that get more than this in all did not run at the same time. */
static const double ROUNDING_ALLOWANCE = 1.05;

/* The gate that one of the run's own links failed, or NULL. */
static const char *blocker_of(const Gate *gate, const Probe *run)
{
    const PortId ends[] = {gate_port_of(gate, run->pair.from_lid),
                           gate_port_of(gate, run->pair.to_lid)};
    for (size_t i = 0; i < 2; i++)
        if (ends[i] != NO_ID && gate->acceptance->failed_ports[ends[i]])
            return gate->acceptance->failed_ports[ends[i]];
    return NULL;
}

/* Passes the run if `gbps` is that share of its receiver's link. */
static void hold_to_share(const Gate *gate, GateTest *test, const Probe *run, const char *subject,
                          double gbps, double share, const char *action)
{
    double line_gbps = gate_line_gbps(gate, gate_port_of(gate, run->pair.to_lid));
    if (line_gbps == 0)
        test_lack(test, "the links' rate, from a snapshot or --platform");
    else if (gbps >= share * line_gbps)
        test->passed++;
    else
        test_fail(test, subject,
                  words_intern("%.1f Gb/s, which is %.0f%% of the link; it needs %g%%", gbps,
                               floor(100 * gbps / line_gbps + 1e-9), 100 * share),
                  action, NULL);
}

/* Runs that give no addresses are taken for one incast. */
static void judge_incasts(const Gate *gate, GateTest *test, const GPtrArray *runs)
{
    g_autoptr(GHashTable) receivers = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < runs->len; i++) {
        const Probe *first = runs->pdata[i];
        if (!g_hash_table_add(receivers, (gpointer)words_intern("%.0f", first->pair.to_lid)))
            continue;
        double gbps = 0;
        unsigned senders = 0;
        const char *blocker = NULL;
        for (unsigned other = i; other < runs->len; other++) {
            const Probe *run = runs->pdata[other];
            if (run->pair.to_lid == first->pair.to_lid) {
                gbps += run->pair.value;
                senders++;
                blocker = blocker ? blocker : blocker_of(gate, run);
            }
        }
        PortId port = gate_port_of(gate, first->pair.to_lid);
        const char *subject = words_intern(
            "%s into %s", words_count(senders, "sender"),
            port == NO_ID ? "one receiver" : topology_port_label(gate->survey->topology, port));
        double line_gbps = gate_line_gbps(gate, port);
        if (senders < 2 || (line_gbps > 0 && gbps > ROUNDING_ALLOWANCE * line_gbps))
            test_lack(test, "two or more senders at the same time (%s got %.0f Gb/s in all)",
                      subject, gbps);
        else if (!test_block(test, subject, blocker))
            hold_to_share(
                gate, test, first, subject, gbps, gate->limits->least_incast,
                "Check the congestion control's settings: it holds senders back too far.");
    }
    if (runs->len == 0)
        test_lack(
            test,
            "ib_write_bw from many senders to one receiver at once, in a folder called incast");
}

static void judge_flows(const Gate *gate, GateTest *test, ProbePart part, double share,
                        const char *action, const char *evidence)
{
    g_autoptr(GPtrArray) runs = gate_runs(gate, PROBE_BANDWIDTH, part);
    FOR_EACH_POINTER (const Probe, run, runs)
        if (!test_block(test, gate_run_label(gate, run), blocker_of(gate, run)))
            hold_to_share(gate, test, run, gate_run_label(gate, run), run->pair.value, share,
                          action);
    if (runs->len == 0)
        test_lack(test, "%s", evidence);
}

static Interval around_incasts(const Gate *gate, const GPtrArray *incasts)
{
    Moment from = G_MAXINT64;
    Moment to = MOMENT_UNKNOWN;
    FOR_EACH_POINTER (const Probe, probe, incasts) {
        from = MIN(from, probe->taken);
        to = MAX(to, probe->taken);
    }
    return gate->survey && incasts->len
               ? interval_around(gate->acceptance->logbook, from, to, gate->survey->topology)
               : (Interval){0};
}

static void judge_port_counters(Gate *gate, GateTest *test, const Interval *interval)
{
    const Topology *topology = gate->survey ? gate->survey->topology : NULL;
    unsigned waited = 0;
    for (PortId port = 0; topology && interval->ends[0] && port < topology->port_count; port++) {
        double discards = topology_is_cabled(topology, port)
                              ? interval_gain(interval, FIELD_XMIT_DISCARDS, port)
                              : NAN;
        waited += interval_gain(interval, FIELD_XMIT_WAIT, port) > 0;
        test->passed += discards <= gate->limits->max_discards;
        if (discards > gate->limits->max_discards &&
            !test_block(test, topology_port_label(topology, port),
                        gate->acceptance->failed_ports[port]))
            gate_fail_link(
                gate, test, port,
                words_intern("discarded %s", words_count(count_from_real(discards), "packet")),
                "Raise the subnet manager's head_of_queue_lifetime and packet_life_time.");
    }
    if (!interval->ends[0])
        test_lack(test, "snapshots from before and after the incast, in a trace");
    else if (waited == 0)
        test_lack(test, "an incast that congests: no port's PortXmitWait moved");
    else
        test_note(test, "%s had to wait for credit, as they should.", words_count(waited, "port"));
}

/* The counters run from the driver's start, so they must be of freshly started hosts. */
static void judge_roce_counters(const Gate *gate, GateTest *test)
{
    double marks = NAN;
    double handled = NAN;
    FOR_EACH (const Probe, probe, gate->probes) {
        if (probe->kind != PROBE_ROCE)
            continue;
        marks = fmax(marks, probe->roce.ecn_marks);
        handled = fmax(handled, probe->roce.cnps_handled);
        const char *detail = probe->roce.pause_storms > 0
                                 ? words_intern("%.0f pause storms", probe->roce.pause_storms)
                             : probe->roce.discards > gate->limits->max_discards
                                 ? words_intern("%.0f packets discarded", probe->roce.discards)
                             : probe->roce.cnps_ignored > 0
                                 ? words_intern("%.0f CNPs ignored", probe->roce.cnps_ignored)
                                 : NULL;
        test->passed += !detail;
        if (detail)
            test_fail(test, probe->path, detail,
                      "Check PFC and DCQCN on the adapter and on its switch port.", NULL);
        if (probe->roce.pauses > 0)
            test_note(test, "%s: %.0f pause frames.", probe->path, probe->roce.pauses);
    }
    if (isnan(marks + handled))
        test_lack(test, "the adapters' hw_counters and ethtool -S, after the incast");
    else if (marks == 0 || handled == 0)
        test_fail(test, "the incast",
                  marks == 0 ? "no packet was marked by ECN" : "no sender acted on a CNP",
                  "Set the switches' ECN thresholds under PFC's, and enable DCQCN.", NULL);
}

void judge_congestion(Gate *gate)
{
    g_autoptr(GPtrArray) incasts = gate_runs(gate, PROBE_BANDWIDTH, PART_INCAST);
    bool ethernet = gate_is_on_ethernet(gate);
    if (ethernet)
        settings_judge(gate, gate_test(gate, "Settings for RoCE", "port"));
    judge_incasts(gate, gate_test(gate, "Incast", "receiver"), incasts);
    judge_flows(gate, gate_test(gate, "Victim flow", "flow"), PART_VICTIM,
                gate->limits->least_victim, "Enable congestion control.",
                "ib_write_bw beside the incast, to another receiver, in a folder called victim");
    judge_flows(
        gate, gate_test(gate, "QoS isolation", "flow"), PART_QOS, gate->limits->least_isolated,
        ethernet ? "Map the two DSCPs to separate queues, with a share of the link for each."
                 : "Enable QoS, and map the service levels to separate lanes.",
        words_intern("ib_write_bw into the incast's receiver %s, in a folder called qos",
                     ethernet ? "with another DSCP" : "on another service level"));
    g_auto(Interval) interval = around_incasts(gate, incasts);
    if (ethernet && interval.ends[0])
        pauses_judge_incast(gate, gate_test(gate, "PFC, ECN and CNP counters", "port"), &interval);
    else if (ethernet || (incasts->len > 0 && ((const Probe *)incasts->pdata[0])->pair.is_roce))
        judge_roce_counters(gate, gate_test(gate, "PFC, ECN and CNP counters", "file"));
    else
        judge_port_counters(gate, gate_test(gate, "Wait and discard counters", "port"), &interval);
}
