#include "twin/faults/select.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/lookup.h"

typedef struct {
    const Twin *twin;
    const FaultOrder *order;
    NodeId on_switch;
    NodeId except_switch;
} Selector;

uint32_t select_host_of(const Twin *twin, PortId port)
{
    const Topology *topology = twin->as_built->topology;
    NodeId far = topology_neighbour(topology, port);
    uint32_t near_host = twin->layout->positions[topology->ports[port].node].host;
    return near_host != NO_ID || far == NO_ID ? near_host : twin->layout->positions[far].host;
}

static bool position_allowed(const FaultOrder *order, unsigned unit, int rail)
{
    return (!order->unit || order->unit == unit) && (order->rail == NO_RAIL || order->rail == rail);
}

static bool floor_allows(const Selector *selector, NodeId id)
{
    const FaultOrder *order = selector->order;
    const TwinNode *node = state_node(selector->twin->state, id);
    return (!order->rack || order->rack == node->rack) && (!order->row || order->row == node->row);
}

const char *select_floor_words(const Twin *twin)
{
    unsigned racks = 0;
    unsigned rows = 0;
    for (NodeId node = 0; node < twin->state->size.nodes; node++) {
        racks = MAX(racks, state_node(twin->state, node)->rack);
        rows = MAX(rows, state_node(twin->state, node)->row);
    }
    return words_intern("this fabric has %s in %s, and a rack holds either hosts or switches",
                        words_count(racks, "rack"), words_count(rows, "row"));
}

static bool tier_allows_link(Tier wanted, unsigned near, unsigned far)
{
    switch (wanted) {
    case TIER_ANY:
        return true;
    case TIER_HOST:
        return near == 0 || far == 0;
    case TIER_UPLINK:
        return near > 0 && far > 0;
    default: /* a switch tier picks the ends that are on such switches */
        return near == wanted - TIER_UPLINK;
    }
}

/* A link has the unit and rail of its lower end. */
static bool allows_port(const Selector *selector, PortId port)
{
    const Topology *topology = selector->twin->as_built->topology;
    if (!topology_is_cabled(topology, port))
        return false;
    NodeId node = topology->ports[port].node;
    NodeId neighbour = topology_neighbour(topology, port);
    const Position *near = &selector->twin->layout->positions[node];
    const Position *far = &selector->twin->layout->positions[neighbour];
    const Position *lower = near->tier <= far->tier ? near : far;
    return tier_allows_link(selector->order->tier, near->tier, far->tier) &&
           floor_allows(selector, node) &&
           position_allowed(selector->order, lower->unit, lower->rail) &&
           (selector->on_switch == NO_ID || selector->on_switch == node) &&
           selector->except_switch != node && selector->except_switch != neighbour;
}

static bool allows_switch(const Selector *selector, NodeId node)
{
    const Position *position = &selector->twin->layout->positions[node];
    Tier tier = selector->order->tier;
    return position->tier > 0 && floor_allows(selector, node) &&
           (tier == TIER_ANY || tier == TIER_UPLINK + position->tier) &&
           position_allowed(selector->order, position->unit, position->rail) &&
           (selector->on_switch == NO_ID || selector->on_switch == node) &&
           selector->except_switch != node;
}

static bool allows_adapter(const Selector *selector, NodeId node)
{
    const Layout *layout = selector->twin->layout;
    const Position *position = &layout->positions[node];
    NodeId leaf = layout->topology->nodes[node].kind == NODE_ADAPTER
                      ? layout_adapter_switch(layout, node)
                      : NO_ID;
    return leaf != NO_ID && floor_allows(selector, node) &&
           position_allowed(selector->order, position->unit, position->rail) &&
           (selector->on_switch == NO_ID || selector->on_switch == leaf) &&
           selector->except_switch != leaf;
}

bool select_is_empty_port(const Twin *twin, PortId port)
{
    const Topology *topology = twin->as_built->topology;
    const Node *owner = topology_owner(topology, port);
    const DeviceModel *model = device_by_id(owner->device_id);
    return owner->kind == NODE_SWITCH && topology->ports[port].peer == NO_ID &&
           (!model || topology->ports[port].number <= model->radix);
}

static bool allows_empty_port(const Selector *selector, PortId port)
{
    return select_is_empty_port(selector->twin, port) &&
           allows_switch(selector, selector->twin->as_built->topology->ports[port].node);
}

bool select_partner(const Twin *twin, TwinEvent *event, uint32_t count, PartnerTest fits)
{
    uint64_t best = 0;
    for (uint32_t candidate = 0, named = event->targets[1] != NO_ID; !named && candidate < count;
         candidate++)
        if (noise_key(event->key, candidate) >= best && candidate != event->targets[0] &&
            fits(twin, event->targets[0], candidate)) {
            best = noise_key(event->key, candidate);
            event->targets[1] = candidate;
        }
    return event->targets[1] != NO_ID;
}

static bool allows_host(const Selector *selector, uint32_t index)
{
    const Host *host = &selector->twin->layout->hosts[index];
    bool on_floor = false;
    for (unsigned rail = 0; rail < selector->twin->layout->rails; rail++)
        on_floor |= host->adapters[rail] != NO_ID && floor_allows(selector, host->adapters[rail]);
    return host->compute && on_floor && position_allowed(selector->order, host->unit, NO_RAIL);
}

static int compare_draws(gconstpointer a, gconstpointer b, gpointer key)
{
    uint64_t x = noise_key(*(const uint64_t *)key, *(const uint32_t *)a);
    uint64_t y = noise_key(*(const uint64_t *)key, *(const uint32_t *)b);
    return (x > y) - (x < y);
}

static void keep_first_batch(const TwinState *state, GArray *ports)
{
    const char *batch = NULL;
    unsigned kept = 0;
    FOR_EACH_VALUE (PortId, port, ports) {
        const char *own = device_serial_batch(state_module(state, state_port(state, port))->serial);
        batch = batch ? batch : own;
        if (own == batch)
            g_array_index(ports, uint32_t, kept++) = port;
    }
    g_array_set_size(ports, kept);
}

typedef bool (*Lookup)(const Topology *topology, const char *text, uint32_t *id, GError **error);

/* The preset's names still do on an untidy twin, so that a scenario's faults stay where they are.
 */
static bool lookup(const Twin *twin, Lookup find, const char *name, uint32_t *id, GError **error)
{
    return (twin->plain && find(twin->plain, name, id, NULL)) ||
           find(twin->as_built->topology, name, id, error);
}

NameIndex *select_index_hosts(const Twin *twin)
{
    NameIndex *index = layout_index_hosts(twin->layout);
    for (uint32_t host = 0; twin->plain && host < twin->layout->host_count; host++) {
        const char *plain = select_plain_host(twin, host);
        if (!name_index_knows(index, plain))
            name_index_add(index, name_parse(plain, false), host);
    }
    return index;
}

const char *select_plain_host(const Twin *twin, uint32_t index)
{
    const Host *host = &twin->layout->hosts[index];
    for (unsigned rail = 0; twin->plain && rail < MAX_RAILS; rail++)
        if (host->adapters[rail] != NO_ID)
            return twin->plain->nodes[host->adapters[rail]].name.host;
    return host->name;
}

static bool find_switch(const Twin *twin, const char *name, NodeId *node, GError **error)
{
    *node = NO_ID;
    if (!name)
        return true;
    return lookup(twin, topology_lookup_node, name, node, error) &&
           (twin->layout->positions[*node].tier > 0 || error_set(error, "'%s' is no switch", name));
}

GArray *select_candidates(const Twin *twin, const FaultOrder *order, uint64_t key, GError **error)
{
    Selector selector = {.twin = twin, .order = order};
    if (!find_switch(twin, order->on_switch, &selector.on_switch, error) ||
        !find_switch(twin, order->except_switch, &selector.except_switch, error))
        return NULL;
    bool (*allows)(const Selector *, uint32_t) = allows_port;
    uint32_t count = twin->state->size.ports;
    Target type = order->kind->target;
    if (select_hits_devices(type)) {
        bool adapters =
            type == TARGET_ADAPTER || (type == TARGET_DEVICE && order->tier == TIER_HOST);
        allows = adapters ? allows_adapter : allows_switch;
        count = twin->state->size.nodes;
    } else if (type == TARGET_EMPTY_PORT) {
        allows = allows_empty_port;
    } else if (type == TARGET_HOST) {
        allows = allows_host;
        count = twin->layout->host_count;
    }
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t target = 0; target < count; target++)
        if (allows(&selector, target))
            g_array_append_val(candidates, target);
    g_array_sort_with_data(candidates, compare_draws, &key);
    if (order->one_batch)
        keep_first_batch(twin->state, candidates);
    return candidates;
}

bool select_host_named(NameIndex *hosts, const char *name, uint32_t *host, GError **error)
{
    NameFit fit = name_index_fits(hosts, name_parse(name, false), host);
    return fit == NAME_FOUND ||
           error_set(error,
                     fit == NAME_UNKNOWN ? "no host is called '%s'"
                                         : "several hosts are called '%s': give the whole name",
                     name);
}

static bool find_named(const Twin *twin, Target target, const char *name, uint32_t *id,
                       GError **error)
{
    const Topology *topology = twin->as_built->topology;
    if (target == TARGET_HOST) {
        g_autoptr(NameIndex) hosts = select_index_hosts(twin);
        return select_host_named(hosts, name, id, error);
    }
    if (target == TARGET_SWITCH)
        return find_switch(twin, name, id, error);
    if (select_hits_devices(target))
        return lookup(twin, topology_lookup_node, name, id, error) &&
               (target == TARGET_DEVICE || topology->nodes[*id].kind == NODE_ADAPTER ||
                error_set(error, "'%s' is no adapter", name));
    if (target == TARGET_EMPTY_PORT)
        return lookup(twin, topology_lookup_port, name, id, error) &&
               (select_is_empty_port(twin, *id) ||
                error_set(error, "'%s' is no empty port of a switch", name));
    return lookup(twin, topology_lookup_port, name, id, error) &&
           (topology_is_cabled(topology, *id) || error_set(error, "'%s' has no cable", name));
}

GArray *select_named(const Twin *twin, const FaultOrder *order, GError **error)
{
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    FOR_EACH_POINTER (const char, name, order->names) {
        uint32_t target = NO_ID;
        if (!find_named(twin, order->kind->target, name, &target, error))
            return NULL;
        g_array_append_val(targets, target);
    }
    return g_steal_pointer(&targets);
}

bool select_optical(const Twin *twin, TwinEvent *event)
{
    const TwinPort *port = state_port(twin->state, event->targets[0]);
    return state_module(twin->state, port)->medium == MEDIUM_OPTICAL;
}
