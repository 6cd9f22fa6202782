#include "models/packet/patterns.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/noise.h"
#include "models/base/words.h"
#include "models/packet/ways.h"
#include "models/routing/credit_loops.h"

const char *const PATTERN_NAMES[] = {"incast", "victim", "permutation", "alltoall", "loop", NULL};

/* Among fewer senders, each one's fair share of a link would hurt a victim on it. */
enum { FEWEST_TO_SHARE = 12 };

static bool is_usable(const PacketFabric *fabric, PortId port)
{
    return port != NO_ID && fabric->ports[port].bytes_per_s > 0 &&
           topology_owner(fabric->snapshot->topology, port)->kind == NODE_ADAPTER;
}

GArray *pattern_adapters(const PacketFabric *fabric, const Layout *layout, unsigned unit,
                         unsigned most_hosts)
{
    const Topology *topology = fabric->snapshot->topology;
    GArray *adapters = g_array_new(FALSE, FALSE, sizeof(PortId));
    unsigned hosts = 0;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        if (!host->compute || (unit && host->unit != unit) || hosts++ >= most_hosts)
            continue;
        for (unsigned rail = 0; rail < layout->rails; rail++) {
            PortId port = layout_adapter_port(layout, host->adapters[rail]);
            if (is_usable(fabric, port))
                g_array_append_val(adapters, port);
        }
    }
    for (PortId port = 0; hosts + unit == 0 && port < topology->port_count; port++)
        if (is_usable(fabric, port) && adapters->len < most_hosts)
            g_array_append_val(adapters, port);
    return adapters;
}

GArray *pattern_in_plane(const Layout *layout, const GArray *adapters, unsigned plane)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(PortId));
    FOR_EACH_VALUE (PortId, port, adapters)
        if (layout->planes == 1 ||
            layout->positions[topology_neighbour(layout->topology, port)].plane == plane)
            g_array_append_val(kept, port);
    return kept;
}

static NodeId leaf_of(const PacketFabric *fabric, PortId port)
{
    return port == NO_ID ? NO_ID : topology_neighbour(fabric->snapshot->topology, port);
}

/* Takes the last of `free` that is on neither leaf, or failing that off the first, or any. */
static PortId take_elsewhere(const PacketFabric *fabric, GArray *free, NodeId first, NodeId second)
{
    for (unsigned avoided = 3; avoided-- > 0;)
        for (unsigned i = free->len; i-- > 0;) {
            PortId port = g_array_index(free, PortId, i);
            if ((avoided < 1 || leaf_of(fabric, port) != first) &&
                (avoided < 2 || leaf_of(fabric, port) != second)) {
                g_array_remove_index(free, i);
                return port;
            }
        }
    return NO_ID;
}

static bool trace(const PacketFabric *fabric, Ways *ways, PortId from, PortId to, Path *path)
{
    return fabric->tables ? tables_trace(fabric->tables, fabric->snapshot, from, to, path)
                          : ways_trace(ways, fabric, from, to, path);
}

/* Static routes and ECMP keep a congestion tree to a few links. So the victim needs a destination
 * that it reaches by the first sender's uplink, and by no other link of the incast. */
static void aim_victim(const PacketFabric *fabric, const GArray *adapters, Incast *incast)
{
    const Topology *topology = fabric->snapshot->topology;
    g_autofree bool *used = g_new0(bool, topology->port_count);
    g_auto(Ways) ways;
    ways_init(&ways, fabric);
    Path path;
    for (unsigned i = incast->senders->len; i-- > 0;) {
        if (!trace(fabric, &ways, g_array_index(incast->senders, PortId, i), incast->receiver,
                   &path))
            return;
        for (unsigned hop = 0; hop < path.length; hop++)
            used[path.senders[hop]] = true;
    }
    PortId uplink = path.length > 2 ? path.senders[1] : NO_ID;
    FOR_EACH_VALUE (PortId, to, adapters) {
        bool fits = trace(fabric, &ways, incast->victim_from, to, &path) && path.length > 2 &&
                    path.senders[1] == uplink;
        for (unsigned hop = 2; fits && hop < path.length; hop++)
            fits = !used[path.senders[hop]];
        if (fits) {
            incast->victim_to = to;
            incast->shares_uplink = true;
            return;
        }
    }
}

Incast incast_plan(const PacketFabric *fabric, const GArray *adapters, unsigned most_senders,
                   bool plain)
{
    g_autoptr(GArray) free = g_array_copy((GArray *)adapters);
    Incast incast = {NO_ID, NO_ID, NO_ID, NO_ID,
                     .senders = g_array_new(FALSE, FALSE, sizeof(PortId))};
    if (free->len == 0)
        return incast;
    incast.receiver = g_array_index(free, PortId, 0);
    g_array_remove_index(free, 0);
    NodeId hot = leaf_of(fabric, incast.receiver);
    if (!plain) {
        incast.victim_from = take_elsewhere(fabric, free, hot, NO_ID);
        incast.victim_to = take_elsewhere(fabric, free, leaf_of(fabric, incast.victim_from), hot);
        incast.spare = take_elsewhere(fabric, free, leaf_of(fabric, incast.victim_from), hot);
    }
    NodeId beside = leaf_of(fabric, incast.victim_from);
    g_autofree bool *taken = g_new0(bool, free->len + 1);
    /* One on the victim's leaf, then those on other leaves, and then any. */
    for (unsigned round = 0; round < 3; round++)
        for (unsigned i = 0; i < free->len && incast.senders->len < most_senders; i++) {
            PortId port = g_array_index(free, PortId, i);
            bool is_beside = leaf_of(fabric, port) == beside;
            bool fits = round == 0   ? is_beside && incast.senders->len == 0
                        : round == 1 ? !is_beside
                                     : incast.senders->len < 2;
            if (fits && !taken[i])
                g_array_append_val(incast.senders, port);
            taken[i] |= fits;
        }
    bool has_paths = fabric->tables || topology_is_ethernet(fabric->snapshot->topology);
    if (has_paths && !plain && incast.senders->len >= FEWEST_TO_SHARE)
        aim_victim(fabric, adapters, &incast);
    return incast;
}

void incast_clear(Incast *incast)
{
    g_clear_pointer(&incast->senders, g_array_unref);
}

static void add_flow(GArray *flows, const PatternOrder *order, PortId from, PortId to)
{
    FlowOrder flow = order->each;
    flow.from = from;
    flow.to = to;
    g_array_append_val(flows, flow);
}

static void add_incast(GArray *flows, const PacketFabric *fabric, const GArray *adapters,
                       const PatternOrder *order)
{
    bool plain = order->pattern == PATTERN_INCAST;
    g_auto(Incast) incast = incast_plan(fabric, adapters, order->senders, plain);
    FOR_EACH_VALUE (PortId, sender, incast.senders)
        add_flow(flows, order, sender, incast.receiver);
    if (!plain && flows->len > 0)
        add_flow(flows, order, incast.victim_from, incast.victim_to);
}

/* Sattolo's shuffle gives one cycle, so that nobody sends to itself. */
static void add_permutation(GArray *flows, const PacketFabric *fabric, const GArray *adapters,
                            const PatternOrder *order)
{
    g_autofree PortId *targets = g_memdup2(adapters->data, adapters->len * sizeof(PortId));
    for (unsigned i = adapters->len; i-- > 1;) {
        unsigned other = noise_key(fabric->seed, i) % i;
        PortId target = targets[other];
        targets[other] = targets[i];
        targets[i] = target;
    }
    for (unsigned i = 0; adapters->len > 1 && i < adapters->len; i++)
        add_flow(flows, order, g_array_index(adapters, PortId, i), targets[i]);
}

/* Each starts with its neighbour, as in NCCL's schedule. `each.bytes` is shared among the peers. */
static void add_exchange(GArray *flows, const GArray *group, const PatternOrder *order)
{
    PatternOrder piece = *order;
    piece.each.bytes = MAX(order->each.bytes / (MAX(group->len, 2) - 1), 1);
    for (unsigned i = 0; i < group->len; i++)
        for (unsigned step = 1; step < group->len && flows->len <= MOST_FLOWS; step++)
            add_flow(flows, &piece, g_array_index(group, PortId, i),
                     g_array_index(group, PortId, (i + step) % group->len));
}

static bool add_alltoall(GArray *flows, const Layout *layout, const GArray *adapters,
                         const PatternOrder *order, GError **error)
{
    for (int rail = NO_RAIL; rail < (int)layout->rails; rail++) {
        g_autoptr(GArray) group = g_array_new(FALSE, FALSE, sizeof(PortId));
        FOR_EACH_VALUE (PortId, port, adapters)
            if (layout->positions[layout->topology->ports[port].node].rail == rail)
                g_array_append_val(group, port);
        add_exchange(flows, group, order);
    }
    return flows->len <= MOST_FLOWS ||
           error_set(
               error, "the alltoall has more flows than the limit of %s: --hosts %.0f would fit",
               words_number(MOST_FLOWS), floor(sqrt((double)MOST_FLOWS / MAX(layout->rails, 1))));
}

/* Every adapter on the leaf of each route sends, since one alone does not fill the next buffer. */
static bool add_loop(GArray *flows, const PacketFabric *fabric, const PatternOrder *order,
                     GError **error)
{
    const Topology *topology = fabric->snapshot->topology;
    g_autoptr(GPtrArray) loops =
        fabric->tables ? credit_loops(fabric->snapshot, fabric->tables) : NULL;
    if (!loops || loops->len == 0)
        return error_set(error, "the fabric %s",
                         loops ? "has no credit loop in its tables"
                         : topology_is_ethernet(topology)
                             ? "is Ethernet, and has no static tables to find a loop in"
                             : "routes adaptively, and a credit loop is one of static tables");
    FOR_EACH (const LoopLink, link, (const GArray *)loops->pdata[0])
        FOR_EACH_PORT (port, topology, leaf_of(fabric, link->source))
            if (is_usable(fabric, topology->ports[port].peer))
                add_flow(flows, order, topology->ports[port].peer, link->destination);
    return true;
}

GArray *pattern_flows(const PacketFabric *fabric, const Layout *layout, const PatternOrder *order,
                      GError **error)
{
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(FlowOrder));
    g_autoptr(GArray) adapters = pattern_adapters(fabric, layout, 0, order->hosts);
    for (unsigned plane = 1; plane <= layout->planes; plane++) {
        g_autoptr(GArray) own = pattern_in_plane(layout, adapters, plane);
        if (order->pattern == PATTERN_PERMUTATION)
            add_permutation(flows, fabric, own, order);
        if ((order->pattern == PATTERN_INCAST || order->pattern == PATTERN_VICTIM) &&
            flows->len == 0)
            add_incast(flows, fabric, own, order);
    }
    if ((order->pattern == PATTERN_ALLTOALL &&
         !add_alltoall(flows, layout, adapters, order, error)) ||
        (order->pattern == PATTERN_LOOP && !add_loop(flows, fabric, order, error)))
        return NULL;
    if (flows->len > 0)
        return g_steal_pointer(&flows);
    error_set(error, "the fabric has too few working adapters for the pattern '%s'",
              PATTERN_NAMES[order->pattern]);
    return NULL;
}
