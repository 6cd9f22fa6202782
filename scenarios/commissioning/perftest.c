/* perftest on a twin: pairs along the forwarding tables, and an incast in each unit. */

#include "models/base/words.h"
#include "models/evidence/traffic_class.h"
#include "models/packet/patterns.h"
#include "models/routing/pairs.h"
#include "scenarios/commissioning/under_test.h"
#include "twin/traffic/packets.h"

/* An assumption: docs/accept.md. */
static const double RUN_TO_RUN = 0.002;

/* In the times of a packet on an adapter's link, of which 12,000 are 1 ms at 400 Gb/s. Senders
 * start one by one, congestion control settles, and then the rates are measured. */
enum { START_GAP = 1000, WARM_UP = 42000, MEASURED = 18000 };

/* mlx5's DCQCN cuts 16 senders too far at first, and takes about 10 ms to fill the link again. */
enum { DCQCN_WARM_UP = 144000 };

/* Which is more than any link can send in that time. */
#define ENDLESS_BYTES (UINT64_C(1) << 32)

/* A sender that shares a single link with the victim takes its fair share of it, and the gate
 * leaves no room for that. With small packets its share is slight, and it fills the buffers all the
 * same. */
enum { SLIGHT_MTU_BYTES = 1024 };

/* On Ethernet the second class is lossy. A flow that sent more than its half of the link would lose
 * packets, and then stall until its timeout. */
static const double LOSSY_FLOW_SHARE = 0.49;

enum { LARGE_BYTES = 8 << 20, SMALL_BYTES = 2, ISOLATED_LEVEL = 1 };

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
                   .pair = {traffic_address(fabric, from), traffic_address(fabric, to),
                            kind == PROBE_LATENCY ? SMALL_BYTES : LARGE_BYTES, value * noise,
                            topology_is_ethernet(fabric->topology), 0}};
    g_array_append_val(under_test->evidence->probes, probe);
}

/* The pairs of one round share no link, so they all run at once. */
static void run_latencies(const TwinUnderTest *under_test, const Tables *tables,
                          const GArray *pairs)
{
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(FlowOrder));
    FOR_EACH (const Pair, pair, pairs)
        if (pair->round == 1)
            g_array_append_val(flows, ((FlowOrder){pair->from, pair->to, .bytes = SMALL_BYTES}));
    g_autoptr(PacketFabric) fabric =
        packets_fabric(under_test->twin->state, under_test->job_model.fabric.snapshot, tables);
    g_autoptr(PacketSim) sim = packet_sim_new(fabric, (const void *)flows->data, flows->len);
    packet_sim_run(sim, INFINITY);
    for (unsigned i = 0; i < flows->len; i++) {
        const FlowOrder *flow = &g_array_index(flows, FlowOrder, i);
        if (packet_sim_flow(sim, i).state == FLOW_DONE)
            add_run(under_test, PROBE_LATENCY, PART_PLAIN, flow->from, flow->to,
                    1e6 * packet_sim_flow(sim, i).finish_s);
    }
}

static double gbps_by_tables(const TwinUnderTest *under_test, const Tables *tables,
                             const Pair *pair)
{
    Path path;
    tables_trace(tables, under_test->job_model.fabric.snapshot, pair->from, pair->to, &path);
    double gbps = INFINITY;
    for (unsigned i = 0; i < path.length; i++)
        gbps = fmin(gbps, gbps_of(under_test, path.senders[i]));
    return gbps;
}

static double gbps_alone(Network *network, const Pair *pair)
{
    g_autoptr(Traffic) traffic = traffic_new();
    if (!network_route(network, pair->from, pair->to, traffic))
        return 0;
    traffic_add_flow(traffic, LARGE_BYTES);
    return 8e-9 * LARGE_BYTES / traffic_closed_form(traffic).time_s;
}

void perftest_run_pairs(const TwinUnderTest *under_test)
{
    const JobFabric *fabric = &under_test->job_model.fabric;
    g_autoptr(Tables) tables = tables_recorded(fabric->snapshot);
    if (!tables && !topology_is_ethernet(fabric->snapshot->topology))
        return;
    g_autoptr(GArray) pairs = pairs_plan(fabric->snapshot, fabric->layout, tables);
    FOR_EACH (const Pair, pair, pairs)
        add_run(under_test, PROBE_BANDWIDTH, PART_PLAIN, pair->from, pair->to,
                tables ? gbps_by_tables(under_test, tables, pair)
                       : gbps_alone(fabric->network, pair));
    run_latencies(under_test, tables, pairs);
}

/* The flows of all units, and what each is reported as: PART_PLAIN for not at all. */
typedef struct {
    const PacketFabric *fabric;
    GArray *flows;   /* of FlowOrder */
    GArray *parts;   /* of ProbePart */
    double packet_s; /* on an adapter's link */
} IncastRun;

static void add_flow(const IncastRun *run, PortId from, PortId to, ProbePart part, unsigned turn)
{
    FlowOrder flow = {from, to, ENDLESS_BYTES, turn * START_GAP * run->packet_s,
                      .level = part == PART_QOS ? ISOLATED_LEVEL : 0};
    if (part == PART_QOS)
        flow.most_gbps = (float)(LOSSY_FLOW_SHARE * 8e-9 * run->fabric->ports[from].bytes_per_s);
    g_array_append_val(run->flows, flow);
    g_array_append_val(run->parts, part);
}

static void measure(const TwinUnderTest *under_test, const IncastRun *run)
{
    const PacketFabric *fabric = run->fabric;
    const FlowOrder *flows = (const void *)run->flows->data;
    g_autoptr(PacketSim) sim = packet_sim_new(fabric, flows, run->flows->len);
    g_autofree uint64_t *early_bytes = g_new(uint64_t, run->flows->len);
    double warm_up = topology_is_ethernet(fabric->snapshot->topology) ? DCQCN_WARM_UP : WARM_UP;
    packet_sim_run(sim, warm_up * run->packet_s);
    for (unsigned i = 0; i < run->flows->len; i++)
        early_bytes[i] = packet_sim_flow(sim, i).delivered_bytes;
    packet_sim_run(sim, (warm_up + MEASURED) * run->packet_s);
    for (unsigned i = 0; i < run->flows->len; i++) {
        ProbePart part = g_array_index(run->parts, ProbePart, i);
        uint64_t bytes = packet_sim_flow(sim, i).delivered_bytes - early_bytes[i];
        if (part != PART_PLAIN)
            add_run(under_test, PROBE_BANDWIDTH, part, flows[i].from, flows[i].to,
                    8e-9 * (double)bytes / (MEASURED * run->packet_s));
    }
    packets_count(under_test->twin->state, fabric, sim);
}

/* An incast in every unit and plane at once: beside a victim, or beside a flow on another service
 * level. */
static void run_incasts(const TwinUnderTest *under_test, const PacketFabric *fabric,
                        ProbePart beside)
{
    const Layout *layout = under_test->job_model.fabric.layout;
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(FlowOrder));
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(ProbePart));
    const Platform *platform = under_test->job_model.platform;
    IncastRun run = {fabric, flows, parts,
                     FULL_MTU_BYTES / link_goodput_bytes_per_s(platform->speed, platform->lanes)};
    for (unsigned part = 0; part < layout->units * layout->planes; part++) {
        g_autoptr(GArray) in_unit =
            pattern_adapters(fabric, layout, 1 + part / layout->planes, UINT_MAX);
        g_autoptr(GArray) adapters = pattern_in_plane(layout, in_unit, 1 + part % layout->planes);
        g_auto(Incast) incast = incast_plan(fabric, adapters, USUAL_SENDERS, false);
        if (incast.senders->len < 2)
            continue;
        for (unsigned i = 0; i < incast.senders->len; i++)
            add_flow(&run, g_array_index(incast.senders, PortId, i), incast.receiver,
                     beside == PART_VICTIM ? PART_INCAST : PART_PLAIN, i);
        if (beside == PART_VICTIM && incast.shares_uplink)
            g_array_index(flows, FlowOrder, flows->len - incast.senders->len).mtu_bytes =
                SLIGHT_MTU_BYTES;
        if (beside == PART_VICTIM)
            add_flow(&run, incast.victim_from, incast.victim_to, beside, USUAL_SENDERS);
        else
            add_flow(&run, incast.spare, incast.receiver, beside, USUAL_SENDERS);
    }
    measure(under_test, &run);
}

void perftest_run_incasts(const TwinUnderTest *under_test, ProbePart beside)
{
    const JobFabric *found = &under_test->job_model.fabric;
    g_autoptr(PacketFabric) fabric =
        packets_fabric(under_test->twin->state, found->snapshot, found->tables);
    run_incasts(under_test, fabric, beside);
}
