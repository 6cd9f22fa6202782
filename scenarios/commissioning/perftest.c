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

/* A victim at full rate is marked as soon as it shares a link, and mlx5's DCQCN takes far longer
 * than the run to give the rate back. So on Ethernet it leaves room, and waits for the incast to
 * settle. */
static const double VICTIM_SHARE = 0.94;
enum { VICTIM_TURN = DCQCN_WARM_UP / START_GAP - USUAL_SENDERS };

/* Even so, DCQCN's shares are uneven, and about one run in ten leaves a sound fabric's victim short
 * of this share of what it sent. That run is repeated with new queue pairs. */
static const double UNHINDERED_SHARE = 0.99;
enum { MOST_TRIES = 5 };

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

/* An incast in every unit and plane at once: beside a victim, or beside a flow on another service
 * level. That flow is the last of its incast's. */
typedef struct {
    const TwinUnderTest *under_test;
    PacketFabric *fabric;
    ProbePart beside;
    bool on_ethernet;
    double packet_s; /* on an adapter's link */
    GArray *flows;   /* of FlowOrder */
    GArray *incasts; /* of unsigned: which each flow belongs to */
    bool *reported;  /* by incast */
} IncastRun;

static FlowOrder *add_flow(const IncastRun *run, unsigned incast, PortId from, PortId to,
                           unsigned turn)
{
    FlowOrder flow = {from, to, ENDLESS_BYTES, .start_s = turn * START_GAP * run->packet_s};
    g_array_append_val(run->flows, flow);
    g_array_append_val(run->incasts, incast);
    return &g_array_index(run->flows, FlowOrder, run->flows->len - 1);
}

static void add_incast(const IncastRun *run, unsigned which)
{
    const Layout *layout = run->under_test->job_model.fabric.layout;
    g_autoptr(GArray) in_unit =
        pattern_adapters(run->fabric, layout, 1 + which / layout->planes, UINT_MAX);
    g_autoptr(GArray) adapters = pattern_in_plane(layout, in_unit, 1 + which % layout->planes);
    g_auto(Incast) incast = incast_plan(run->fabric, adapters, USUAL_SENDERS, false);
    if (incast.senders->len < 2)
        return;
    bool victim = run->beside == PART_VICTIM;
    for (unsigned i = 0; i < incast.senders->len; i++)
        add_flow(run, which, g_array_index(incast.senders, PortId, i), incast.receiver, i)
            ->mtu_bytes = victim && incast.shares_uplink && i == 0 ? SLIGHT_MTU_BYTES : 0;
    FlowOrder *last = victim ? add_flow(run, which, incast.victim_from, incast.victim_to,
                                        run->on_ethernet ? VICTIM_TURN : USUAL_SENDERS)
                             : add_flow(run, which, incast.spare, incast.receiver, USUAL_SENDERS);
    last->level = victim ? 0 : ISOLATED_LEVEL;
    last->most_gbps = (float)((victim ? VICTIM_SHARE : LOSSY_FLOW_SHARE) * 8e-9 *
                              run->fabric->ports[last->from].bytes_per_s);
}

/* The rate of each flow, in Gb/s. */
static double *measure(const IncastRun *run)
{
    g_autoptr(PacketSim) sim =
        packet_sim_new(run->fabric, (const void *)run->flows->data, run->flows->len);
    double *gbps = g_new(double, run->flows->len + 1);
    double warm_up = run->on_ethernet ? DCQCN_WARM_UP : WARM_UP;
    packet_sim_run(sim, warm_up * run->packet_s);
    for (unsigned i = 0; i < run->flows->len; i++)
        gbps[i] = (double)packet_sim_flow(sim, i).delivered_bytes;
    packet_sim_run(sim, (warm_up + MEASURED) * run->packet_s);
    for (unsigned i = 0; i < run->flows->len; i++)
        gbps[i] = 8e-9 * ((double)packet_sim_flow(sim, i).delivered_bytes - gbps[i]) /
                  (MEASURED * run->packet_s);
    packets_count(run->under_test->twin->state, run->fabric, sim);
    return gbps;
}

static void report(const IncastRun *run, const double *gbps, bool may_repeat)
{
    const FlowOrder *flows = (const void *)run->flows->data;
    const unsigned *incasts = (const void *)run->incasts->data;
    for (unsigned first = 0, last = 0; last < run->flows->len; last++) {
        if (last + 1 < run->flows->len && incasts[last + 1] == incasts[last])
            continue;
        bool kept = !may_repeat ||
                    gbps[last] >= UNHINDERED_SHARE * LINK_PAYLOAD_SHARE * flows[last].most_gbps;
        for (unsigned i = run->beside == PART_VICTIM ? first : last; kept && i <= last; i++)
            add_run(run->under_test, PROBE_BANDWIDTH, i == last ? run->beside : PART_INCAST,
                    flows[i].from, flows[i].to, gbps[i]);
        run->reported[incasts[last]] = kept;
        first = last + 1;
    }
}

void perftest_run_incasts(const TwinUnderTest *under_test, ProbePart beside)
{
    const JobFabric *found = &under_test->job_model.fabric;
    const Platform *platform = under_test->job_model.platform;
    unsigned count = found->layout->units * found->layout->planes;
    g_autoptr(PacketFabric) fabric =
        packets_fabric(under_test->twin->state, found->snapshot, found->tables);
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(FlowOrder));
    g_autoptr(GArray) incasts = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_autofree bool *reported = g_new0(bool, count + 1);
    IncastRun run = {under_test,
                     fabric,
                     beside,
                     topology_is_ethernet(found->snapshot->topology),
                     FULL_MTU_BYTES / link_goodput_bytes_per_s(platform->speed, platform->lanes),
                     flows,
                     incasts,
                     reported};
    unsigned tries =
        run.on_ethernet && beside == PART_VICTIM && fabric->control.on ? MOST_TRIES : 1;
    for (; tries > 0; tries--, fabric->seed++) {
        g_array_set_size(flows, 0);
        g_array_set_size(incasts, 0);
        for (unsigned which = 0; which < count; which++)
            if (!reported[which])
                add_incast(&run, which);
        if (flows->len == 0)
            return;
        g_autofree double *gbps = measure(&run);
        report(&run, gbps, tries > 1);
    }
}
