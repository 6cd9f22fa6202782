/* perftest on a twin: pairs along the forwarding tables, and an incast in each unit. */

#include "models/base/words.h"
#include "models/routing/pairs.h"
#include "scenarios/commissioning/under_test.h"

/* Assumptions: docs/accept.md. */
static const double RUN_TO_RUN = 0.002;
static const double ADAPTERS_US = 1.0;
static const double HOP_US = 0.2;
static const double QOS_WEIGHT = 0.5;
static const double DISCARDS_A_SENDER = 1000;
static const double WAIT_TICKS_A_SENDER = 1e9;

enum { LARGE_BYTES = 8 << 20, SMALL_BYTES = 2, MOST_SENDERS = 16 };

static double gbps_of(const TwinUnderTest *under_test, PortId sender)
{
    return network_capacity(under_test->job_model.fabric.network, sender) * 8 / 1e9;
}

static void add_run(const TwinUnderTest *under_test, ProbeKind kind, ProbePart part, PortId from,
                    PortId to, double value)
{
    const Snapshot *fabric = under_test->job_model.fabric.snapshot;
    double noise =
        1 - RUN_TO_RUN * under_test_noise(under_test, "perftest", (uint64_t)from << 32 | to);
    Probe probe = {.kind = kind,
                   .part = part,
                   .path = words_keep("the twin's perftest"),
                   .taken = under_test_now(under_test),
                   .pair = {snapshot_lid(fabric, from), snapshot_lid(fabric, to),
                            kind == PROBE_LATENCY ? SMALL_BYTES : LARGE_BYTES, value * noise, 0,
                            0}};
    g_array_append_val(under_test->evidence->probes, probe);
}

void perftest_run_pairs(const TwinUnderTest *under_test)
{
    const JobFabric *fabric = &under_test->job_model.fabric;
    g_autoptr(Tables) tables = tables_recorded(fabric->snapshot);
    g_autoptr(GArray) pairs = tables ? pairs_plan(fabric->snapshot, fabric->layout, tables) : NULL;
    for (unsigned p = 0; p < length_of(pairs); p++) {
        const Pair *pair = &g_array_index(pairs, Pair, p);
        Path path;
        tables_trace(tables, fabric->snapshot, pair->from, pair->to, &path);
        double gbps = INFINITY;
        for (unsigned i = 0; i < path.length; i++)
            gbps = fmin(gbps, gbps_of(under_test, path.senders[i]));
        add_run(under_test, PROBE_BANDWIDTH, PART_PLAIN, pair->from, pair->to, gbps);
        if (pair->round == 1)
            add_run(under_test, PROBE_LATENCY, PART_PLAIN, pair->from, pair->to,
                    ADAPTERS_US + HOP_US * (path.length - 1));
    }
}

/* The receiver, the victim's two ends, the isolated flow's sender, then the incast's senders. */
enum { RECEIVER, VICTIM_FROM, VICTIM_TO, ISOLATED, FIRST_SENDER };

/* Without congestion control the senders' queues back up into the links that the victim needs, and
 * it moves at their pace. Without QoS the isolated flow is one sender among the rest. */
static void run_incast(const TwinUnderTest *under_test, const PortId *ports, unsigned senders)
{
    const bool *flaws = under_test->twin->state->flaws;
    double full_gbps = gbps_of(under_test, ports[RECEIVER]);
    for (const PortId *sender = ports + FIRST_SENDER; sender < ports + FIRST_SENDER + senders;
         sender++) {
        add_run(under_test, PROBE_BANDWIDTH, PART_INCAST, *sender, ports[RECEIVER],
                full_gbps / senders);
        if (under_test_port(under_test, *sender))
            under_test_port(under_test, *sender)->counters.xmit_wait += WAIT_TICKS_A_SENDER;
    }
    TwinPort *last_hop = under_test_port(
        under_test, under_test->job_model.fabric.snapshot->topology->ports[ports[RECEIVER]].peer);
    if (last_hop && flaws[FLAW_SHORT_LIFETIME])
        last_hop->counters.xmit_discards += DISCARDS_A_SENDER * senders;
    double free_gbps =
        fmin(gbps_of(under_test, ports[VICTIM_FROM]), gbps_of(under_test, ports[VICTIM_TO]));
    add_run(under_test, PROBE_BANDWIDTH, PART_VICTIM, ports[VICTIM_FROM], ports[VICTIM_TO],
            flaws[FLAW_NO_CONGESTION_CONTROL] ? full_gbps / senders : free_gbps);
    add_run(under_test, PROBE_BANDWIDTH, PART_QOS, ports[ISOLATED], ports[RECEIVER],
            full_gbps * (flaws[FLAW_NO_QOS] ? 1.0 / (senders + 1) : QOS_WEIGHT));
}

void perftest_run_incasts(const TwinUnderTest *under_test)
{
    const Layout *layout = under_test->job_model.fabric.layout;
    for (unsigned unit = 1; unit <= layout->units; unit++) {
        PortId ports[FIRST_SENDER + MOST_SENDERS];
        unsigned count = 0;
        for (unsigned rail = 0; rail < layout->rails; rail++)
            for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count;
                 host++) {
                PortId port = layout_adapter_port(layout, host->adapters[rail]);
                if (host->compute && host->unit == unit && port != NO_ID &&
                    count < G_N_ELEMENTS(ports))
                    ports[count++] = port;
            }
        if (count >= FIRST_SENDER + 2)
            run_incast(under_test, ports, count - FIRST_SENDER);
    }
}
