#include "models/routing/subnet.h"

#include "models/fabric/graph.h"
#include "models/fabric/layout/infer.h"
#include "models/fabric/layout/layout.h"

/* OpenSM keys its maps by GUIDs in network order, so on x86 and Arm the last byte counts most. */
static int compare_guids(const void *a, const void *b)
{
    const Switch *left = a;
    const Switch *right = b;
    if (left->guid != right->guid)
        return GUINT64_SWAP_LE_BE(left->guid) < GUINT64_SWAP_LE_BE(right->guid) ? -1 : 1;
    return left->node < right->node ? -1 : left->node > right->node;
}

static void list_switches(Subnet *subnet)
{
    const Topology *topology = subnet->topology;
    GArray *switches = g_array_new(FALSE, FALSE, sizeof(Switch));
    for (NodeId node = 0; node < topology->node_count; node++) {
        Switch self = {.node = node, .guid = topology->nodes[node].guid};
        if (topology->nodes[node].kind == NODE_SWITCH)
            g_array_append_val(switches, self);
    }
    g_array_sort(switches, compare_guids);
    subnet->count = switches->len;
    subnet->switches = (void *)g_array_free(switches, FALSE);
}

/* A table has one entry for a LID, so only the first to claim it can be reached. */
static unsigned claim_lid(Subnet *subnet, bool *taken, uint64_t lid)
{
    if (lid > MAX_UNICAST_LID || taken[lid])
        return 0;
    taken[lid] = true;
    subnet->lid_count = MAX(subnet->lid_count, lid + 1);
    return lid;
}

static void list_cables(Subnet *subnet, const Snapshot *fabric)
{
    const Topology *topology = subnet->topology;
    g_autofree bool *taken = g_new0(bool, MAX_UNICAST_LID + 1);
    g_autofree SwitchId *id_of = g_new0(SwitchId, topology->node_count);
    for (SwitchId id = 0; id < subnet->count; id++)
        id_of[subnet->switches[id].node] = id;

    for (SwitchId id = 0; id < subnet->count; id++) {
        Switch *self = &subnet->switches[id];
        self->lid = claim_lid(subnet, taken, snapshot_number(fabric, FIELD_SWITCH_LID, self->node));
        self->trunks = g_new(Trunk, topology->nodes[self->node].port_count);
        self->endpoints = g_new(Endpoint, topology->nodes[self->node].port_count);
        FOR_EACH_PORT (port, topology, self->node) {
            const Port *near = &topology->ports[port];
            if (near->peer == NO_ID)
                continue;
            const Port *far = &topology->ports[near->peer];
            const Node *owner = &topology->nodes[far->node];
            if (topology_is_trunk(topology, port)) {
                self->trunks[self->trunk_count++] =
                    (Trunk){id_of[far->node], near->number, far->number};
            } else if (owner->kind != NODE_SWITCH) {
                uint64_t lid = snapshot_number(fabric, FIELD_PORT_LID, near->peer);
                bool is_host = owner->kind == NODE_ADAPTER;
                self->endpoints[self->endpoint_count++] =
                    (Endpoint){claim_lid(subnet, taken, lid), near->number, is_host};
                self->host_count += is_host;
            }
        }
    }
}

static void mark_managed(Subnet *subnet)
{
    g_auto(Edges) trunks;
    edges_init(&trunks, subnet->topology->node_count);
    edges_add_trunks(&trunks, subnet->topology);
    g_autofree uint32_t *parts = edges_components(&trunks);
    g_autofree unsigned *hosts = g_new0(unsigned, subnet->topology->node_count);
    uint32_t largest = NO_ID;
    for (SwitchId id = 0; id < subnet->count; id++) {
        uint32_t part = parts[subnet->switches[id].node];
        hosts[part] += subnet->switches[id].host_count;
        if (largest == NO_ID || hosts[part] > hosts[largest])
            largest = part;
    }
    for (SwitchId id = 0; id < subnet->count; id++)
        subnet->switches[id].managed = parts[subnet->switches[id].node] == largest;
}

Subnet *subnet_new(const Snapshot *fabric)
{
    Subnet *subnet = g_new(Subnet, 1);
    *subnet = (Subnet){.topology = fabric->topology, .lid_count = 1};
    list_switches(subnet);
    list_cables(subnet, fabric);
    mark_managed(subnet);
    return subnet;
}

void subnet_free(Subnet *subnet)
{
    for (SwitchId id = 0; id < subnet->count; id++) {
        g_free(subnet->switches[id].trunks);
        g_free(subnet->switches[id].endpoints);
    }
    g_free(subnet->switches);
    g_free(subnet);
}

uint32_t subnet_spread(const Subnet *subnet, uint32_t *hops)
{
    g_autofree SwitchId *queue = g_new(SwitchId, subnet->count);
    uint32_t queued = 0;
    for (SwitchId id = 0; id < subnet->count; id++)
        if (hops[id] == 0)
            queue[queued++] = id;
    for (uint32_t head = 0; head < queued && queued < subnet->count; head++) {
        const Switch *near = &subnet->switches[queue[head]];
        for (unsigned i = 0; i < near->trunk_count; i++) {
            SwitchId far = near->trunks[i].far;
            if (hops[far] == NO_ID) {
                hops[far] = hops[queue[head]] + 1;
                queue[queued++] = far;
            }
        }
    }
    return queued ? hops[queue[queued - 1]] : 0;
}

/* A spine that has lost all its leaves lies beyond the cores, and no one would list it as a root:
 * a tier above the third counts only if it is at least a quarter of the one below. */
static unsigned top_tier(const Subnet *subnet, const Layout *layout)
{
    g_autofree unsigned *sizes = g_new0(unsigned, layout->tiers + 1);
    for (SwitchId id = 0; id < subnet->count; id++)
        sizes[layout->positions[subnet->switches[id].node].tier] += subnet->switches[id].managed;
    unsigned top = layout->tiers;
    while (top > 1 && (sizes[top] == 0 || (top > 3 && 4 * sizes[top] < sizes[top - 1])))
        top--;
    return top;
}

uint32_t *subnet_ranks_from_top(const Subnet *subnet)
{
    g_autoptr(Layout) layout = layout_of_tiers(subnet->topology);
    unsigned top = top_tier(subnet, layout);
    uint32_t *ranks = g_new(uint32_t, subnet->count);
    for (SwitchId id = 0; id < subnet->count; id++) {
        const Switch *self = &subnet->switches[id];
        ranks[id] = self->managed && layout->positions[self->node].tier == top ? 0 : NO_ID;
    }
    subnet_spread(subnet, ranks);
    return ranks;
}
