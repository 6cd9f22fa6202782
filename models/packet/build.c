/* Setting the engine up for a fabric and its flows. */
#include "models/evidence/subnet.h"
#include "models/evidence/traffic_class.h"
#include "models/fabric/wire.h"
#include "models/packet/pages.h"
#include "models/packet/pfc.h"
#include "models/packet/prefetch.h"

const char *const SENDER_NAMES[] = {"perftest", "nccl", NULL};

/* The slowest is 1 MB/s. */
static uint32_t pace_of(double bytes_per_s)
{
    return (uint32_t)((1 << PACE_BITS) * PICOS_PER_S / fmax(bytes_per_s, 1e6) + 0.5);
}

static Stamp life_of(unsigned code)
{
    return code >= LIFETIME_OFF ? UINT32_MAX : stamp_of(picos_of(lifetime_s(code)));
}

static double fastest_bytes_per_s(const PacketFabric *fabric, NodeId node)
{
    double fastest = 0;
    FOR_EACH_PORT (port, fabric->snapshot->topology, node)
        fastest = MAX(fastest, fabric->ports[port].bytes_per_s);
    return fastest;
}

/* `fastest` is by NodeId. */
static void build_link(PacketSim *sim, PortId port, const double *fastest)
{
    const Topology *topology = sim->fabric->snapshot->topology;
    const PacketPort *given = &sim->fabric->ports[port];
    NodeId node = topology->ports[port].node;
    NodeId far = topology_neighbour(topology, port);
    Link *link = &sim->links[sim->link_of[port]];
    *link = (Link){.pace = pace_of(given->bytes_per_s * given->send_share),
                   .lag_pace = pace_of(given->bytes_per_s) - pace_of(fastest[far]),
                   .cable_ps = picos_of(given->cable_m * CABLE_S_PER_M),
                   .far_switch = sim->ways.switch_of[far],
                   .far_number = topology->ports[topology->ports[port].peer].number,
                   .flags = (sim->ways.switch_of[node] == NO_ID ? LINK_OF_ADAPTER : 0) |
                            (given->efficiency < 1 ? LINK_NOISY : 0) |
                            (given->drain_share < 1 || given->storms ? LINK_SLOW_TO_DRAIN : 0)};
    unsigned served = arbitration_lanes(&given->arbitration);
    for (unsigned lane = 0; lane < DATA_LANES; lane++)
        link->credits[lane] = served >> lane & 1 ? MOST_CREDITS : 0;
    sim->details[sim->link_of[port]] =
        (LinkDetail){.drain_pace = pace_of(given->bytes_per_s * given->drain_share),
                     .head_life = life_of(given->head_life),
                     .switch_life = life_of(sim->fabric->nodes[node].switch_life),
                     .port = port};
    Stamp life = MIN(life_of(given->head_life), life_of(sim->fabric->nodes[node].switch_life));
    sim->least_life = (int32_t)MIN(life, (Stamp)sim->least_life);
}

/* Returns how many pairs of an output and an input the switches have. */
static size_t build_links(PacketSim *sim)
{
    const PacketFabric *fabric = sim->fabric;
    const Topology *topology = fabric->snapshot->topology;
    g_autofree double *fastest = g_new0(double, topology->node_count);
    size_t pairs = 0;
    sim->switches = g_new(Switch, sim->ways.switch_count);
    sim->link_of = g_new0(uint32_t, topology->port_count);
    for (NodeId node = 0; node < topology->node_count; node++) {
        unsigned count = topology->nodes[node].port_count;
        fastest[node] = fastest_bytes_per_s(fabric, node);
        FOR_EACH_PORT (port, topology, node)
            sim->link_of[port] = sim->link_count + topology->ports[port].number - 1;
        if (sim->ways.switch_of[node] != NO_ID) {
            sim->switches[sim->ways.switch_of[node]] =
                (Switch){fabric->nodes[node].sl_to_vl,
                         fabric->tables ? fabric->tables->ports[node] : NULL,
                         sim->link_count,
                         pairs,
                         count,
                         node};
            pairs += (size_t)count * count;
        }
        sim->link_count += count;
    }
    sim->outgrows_cache = sim->link_count > CACHED_LINKS;
    sim->links = pages_new(sim->link_count, sizeof(Link));
    sim->details = g_new0(LinkDetail, sim->link_count);
    for (PortId port = 0; port < topology->port_count; port++)
        if (fabric->ports[port].bytes_per_s > 0)
            build_link(sim, port, fastest);
    return pairs;
}

/* Gives queues to the lanes that any device maps one of the flows' levels to. */
static void build_queues(PacketSim *sim, size_t flow_count, size_t pairs)
{
    unsigned levels = 0;
    unsigned lanes = 0;
    for (size_t flow = 0; flow < flow_count; flow++)
        levels |= 1U << sim->orders[flow].level;
    for (unsigned level = 0; level < SERVICE_LEVELS; level++)
        for (NodeId node = 0;
             levels >> level & 1 && node < sim->fabric->snapshot->topology->node_count; node++)
            lanes |= 1U << lane_of_level(sim->fabric->nodes[node].sl_to_vl, level) % DATA_LANES;
    for (unsigned lane = 0; lane < DATA_LANES; lane++)
        if (lanes >> lane & 1) {
            sim->queues[lane] = pages_new(sim->link_count, sizeof(Queue));
            sim->tails[lane] = pages_new(pairs, sizeof(uint32_t));
        }
    sim->one_lane = (lanes & (lanes - 1)) == 0;
}

static NodeId node_of(const PacketSim *sim, PortId port)
{
    return sim->fabric->snapshot->topology->ports[port].node;
}

static unsigned dscp_of(const PacketSim *sim, const FlowOrder *order)
{
    return order->level ? order->level * DSCP_PER_CLASS % DSCP_VALUES
                        : sim->fabric->nodes[node_of(sim, order->from)].dscp;
}

/* The priorities that any port gives one of the flows, or that a stuck adapter pauses. */
static unsigned priorities_in_use(const PacketSim *sim, size_t flow_count)
{
    const PacketFabric *fabric = sim->fabric;
    const Topology *topology = fabric->snapshot->topology;
    uint64_t dscps = 0;
    unsigned lanes = 0;
    for (size_t flow = 0; flow < flow_count; flow++)
        dscps |= UINT64_C(1) << dscp_of(sim, &sim->orders[flow]);
    for (PortId port = 0; port < topology->port_count; port++) {
        if (fabric->ports[port].bytes_per_s == 0)
            continue;
        const PacketPort *far = &fabric->ports[topology->ports[port].peer];
        lanes |= fabric->ports[port].storms ? far->lossless.pfc_priorities : 0;
        for (uint64_t left = dscps; left; left &= left - 1)
            lanes |= 1U << fabric->ports[port].priorities[__builtin_ctzll(left)] |
                     1U << far->priorities[__builtin_ctzll(left)];
    }
    return lanes;
}

/* In place of build_queues. `one_lane` stays false, since a packet that has been given its time on
 * a link could not obey a pause. */
static void build_ethernet(PacketSim *sim, size_t flow_count)
{
    const PacketFabric *fabric = sim->fabric;
    const Topology *topology = fabric->snapshot->topology;
    sim->ethernet = pages_new(sim->link_count, sizeof(EthernetLink));
    sim->pairs = pages_new(flow_count, sizeof(QueuePair));
    sim->free_bytes = g_new(int64_t, topology->node_count);
    for (NodeId node = 0; node < topology->node_count; node++) {
        sim->free_bytes[node] = fabric->nodes[node].buffer_bytes;
        sim->reorders |= fabric->nodes[node].adaptive;
    }
    for (unsigned lanes = priorities_in_use(sim, flow_count); lanes; lanes &= lanes - 1) {
        sim->queues[__builtin_ctz(lanes)] = pages_new(sim->link_count, sizeof(Queue));
        sim->priorities[__builtin_ctz(lanes)] = pages_new(sim->link_count, sizeof(Priority));
    }
    for (PortId port = 0; port < topology->port_count; port++)
        if (fabric->ports[port].bytes_per_s > 0)
            pfc_open(sim, sim->link_of[port]);
}

/* These two give the number of links between the flow's ends, or 0 if there is no way. */
static unsigned route_by_tables(const PacketSim *sim, const FlowOrder *order, Packet *packet)
{
    Path path;
    bool open =
        tables_trace(sim->fabric->tables, sim->fabric->snapshot, order->from, order->to, &path);
    for (unsigned i = 0; open && i < path.length; i++)
        open = sim->fabric->ports[path.senders[i]].bytes_per_s > 0;
    packet->to.target = snapshot_lid(sim->fabric->snapshot, order->to);
    return open ? path.length : 0;
}

static unsigned route_by_ways(PacketSim *sim, const FlowOrder *order, Packet *packet)
{
    const Link *last = &sim->links[sim->link_of[order->to]];
    uint32_t at = sim->links[sim->link_of[order->from]].far_switch;
    if (at == NO_ID || last->far_switch == NO_ID)
        return sim->fabric->snapshot->topology->ports[order->from].peer == order->to;
    if (last->far_switch > UINT16_MAX || !ways_open(&sim->ways, at, last->far_switch))
        return 0;
    packet->to.target = last->far_switch;
    packet->to.exit = last->far_number;
    unsigned links = 2;
    for (; at != last->far_switch; links++)
        at = ways_beyond(&sim->ways, at, ways_group(&sim->ways, at, packet->to.target)->numbers[0]);
    return links <= MAX_PATH_SWITCHES ? links : 0;
}

static FlowState route(PacketSim *sim, const FlowOrder *order, Packet *packet, uint8_t *links)
{
    const PacketFabric *fabric = sim->fabric;
    const Snapshot *snapshot = fabric->snapshot;
    if (fabric->ports[order->from].bytes_per_s == 0 || fabric->ports[order->to].bytes_per_s == 0 ||
        snapshot_lacks_lid(snapshot, order->from) || snapshot_lacks_lid(snapshot, order->to))
        return FLOW_NO_PATH;
    if (fabric->ports[order->from].mtu_bytes == 0 || fabric->ports[order->to].mtu_bytes == 0)
        return FLOW_NO_PATH;
    if (sim->ethernet && (traffic_class_lacks_gid(snapshot, node_of(sim, order->from)) ||
                          traffic_class_lacks_gid(snapshot, node_of(sim, order->to))))
        return FLOW_NO_GID;
    if (!pkeys_can_talk(snapshot_text(snapshot, FIELD_PKEYS, order->from),
                        snapshot_text(snapshot, FIELD_PKEYS, order->to)))
        return FLOW_NO_PARTITION;
    *links =
        fabric->tables ? route_by_tables(sim, order, packet) : route_by_ways(sim, order, packet);
    return *links ? FLOW_RUNNING : FLOW_NO_PATH;
}

static void build_flow(PacketSim *sim, uint32_t flow)
{
    const FlowOrder *order = &sim->orders[flow];
    const PacketPort *ports = sim->fabric->ports;
    uint64_t map = sim->fabric->nodes[node_of(sim, order->from)].sl_to_vl;
    unsigned level = sim->ethernet ? dscp_of(sim, order) : order->level;
    unsigned lane =
        sim->ethernet ? ports[order->from].priorities[level] : lane_of_level(map, level);
    Packet *packet = &sim->cells[flow].packet;
    FlowSink *sink = &sim->sinks[flow];
    bool windowed = order->sender == SENDER_NCCL;
    *packet = (Packet){.flow = flow, .to.level = level, .lane = lane};
    *sink = (FlowSink){.missing_bytes = order->bytes, .windowed = windowed};
    sink->state = route(sim, order, packet, &sink->links);
    if (sink->state == FLOW_RUNNING && packet->lane == VL_MANAGEMENT)
        sink->state = FLOW_OUT_OF_RETRIES; /* its own adapter drops every packet */
    if (sink->state != FLOW_RUNNING)
        return;
    packet->lane %= DATA_LANES;
    sink->return_ps = picos_of(2 * ADAPTER_S + (sink->links - 1) * hop_s());
    FlowSource *source = &sim->sources[flow];
    *source =
        (FlowSource){.unsent_bytes = order->bytes,
                     .allowed_bytes = windowed ? WINDOW_BYTES : UINT64_MAX,
                     .link = sim->link_of[order->from],
                     .burst_bytes = CHUNK_BYTES,
                     .mtu_bytes = MIN(ports[order->from].mtu_bytes, ports[order->to].mtu_bytes),
                     .windowed = windowed};
    if (order->mtu_bytes)
        source->mtu_bytes = MIN(source->mtu_bytes, order->mtu_bytes);
    sim->hops_due += ceil((double)order->bytes / source->mtu_bytes) * sink->links;
    sim->running++;
    wheel_add(&sim->wheel, picos_of(order->start_s + ADAPTER_S), EVENT_READY)->flow = flow;
}

static void build_queue_pairs(PacketSim *sim, size_t count)
{
    const PacketFabric *fabric = sim->fabric;
    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL); /* how many, by their two ends */
    for (size_t flow = 0; flow < count; flow++) {
        const FlowOrder *order = &sim->orders[flow];
        const Packet *packet = &sim->cells[flow].packet;
        gpointer ends = GSIZE_TO_POINTER((uint64_t)order->from << 32 | order->to);
        unsigned nth = GPOINTER_TO_UINT(g_hash_table_lookup(opened, ends));
        g_hash_table_insert(opened, ends, GUINT_TO_POINTER(nth + 1));
        unsigned reacting = fabric->nodes[node_of(sim, order->from)].dcqcn_priorities;
        sim->pairs[flow] =
            (QueuePair){packet_flow_key(fabric, order->from, order->to, nth), packet->to,
                        .reacts = fabric->control.on && reacting >> packet->lane & 1,
                        .least_ps_a_byte = order->most_gbps > 0 ? 8000 / order->most_gbps : 0,
                        .rate.line_bps = 8 * fabric->ports[order->from].bytes_per_s};
    }
}

PacketSim *packet_sim_new(const PacketFabric *fabric, const FlowOrder *orders, size_t count)
{
    PacketSim *sim = g_new0(PacketSim, 1);
    sim->fabric = fabric;
    sim->orders = orders;
    sim->control = fabric->control;
    sim->draws = fabric->seed;
    sim->overhead_bytes = lround(link_overhead_bytes());
    sim->cells = pages_new(count, sizeof(Waiter));
    sim->cell_count = count;
    sim->spare_cell = NO_ID;
    sim->least_life = INT32_MAX;
    sim->sources = pages_new(count, sizeof(FlowSource));
    sim->sinks = pages_new(count, sizeof(FlowSink));
    wheel_init(&sim->wheel);
    ways_init(&sim->ways, fabric);
    size_t pairs = build_links(sim);
    if (topology_is_ethernet(fabric->snapshot->topology))
        build_ethernet(sim, count);
    else
        build_queues(sim, count, pairs);
    for (uint32_t flow = 0; flow < count; flow++)
        build_flow(sim, flow);
    if (sim->ethernet)
        build_queue_pairs(sim, count);
    return sim;
}

void packet_sim_free(PacketSim *sim)
{
    for (unsigned lane = 0; lane < DATA_LANES; lane++) {
        g_aligned_free(sim->queues[lane]);
        g_aligned_free(sim->tails[lane]);
        g_aligned_free(sim->priorities[lane]);
    }
    g_aligned_free(sim->ethernet);
    g_aligned_free(sim->pairs);
    g_free(sim->free_bytes);
    wheel_clear(&sim->wheel);
    ways_clear(&sim->ways);
    g_aligned_free(sim->links);
    g_free(sim->details);
    g_free(sim->switches);
    g_free(sim->link_of);
    g_aligned_free(sim->cells);
    g_aligned_free(sim->sources);
    g_aligned_free(sim->sinks);
    g_free(sim);
}
