#include "twin/untidy/build.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/layout/layout.h"
#include "models/link/optics.h"

enum { FEWEST_HOSTS = 2, SPARE_UPLINKS = 2 };

/* Leaves come first in a preset's design, by unit and rail, and then the spines of each pod. */
typedef struct {
    Snapshot *design;
    Topology *topology;
    const Preset *preset;
    FatTreeCounts counts;
    Untidiness kinds;
    uint64_t seed;
} Site;

static PortId port_of(const Site *site, NodeId node, unsigned number)
{
    return topology_find_port(site->topology, node, number);
}

static NodeId leaf_of(const Site *site, unsigned unit, unsigned rail)
{
    return unit * site->preset->rails + rail;
}

/* Each plane has its own spines and cores. */
static NodeId spine_of(const Site *site, unsigned plane, unsigned spine)
{
    const FatTreeCounts *counts = &site->counts;
    return counts->leaves * site->preset->planes +
           plane * counts->pod_spines * (counts->pods + counts->group_cores) + spine;
}

/* The highest port of the range that has no cable, or NO_ID. */
static PortId free_port(const Site *site, NodeId node, unsigned first, unsigned last)
{
    for (unsigned number = MIN(last, site->topology->nodes[node].port_count); number >= first;
         number--)
        if (site->topology->ports[port_of(site, node, number)].peer == NO_ID)
            return port_of(site, node, number);
    return NO_ID;
}

/* Both ports of a cage take the same medium. */
static void add_cable(const Site *site, PortId a, PortId b, unsigned width, Speed speed,
                      bool copper)
{
    topology_connect(site->topology, a, b);
    snapshot_set_rate(site->design, a, width, speed);
    if (copper) {
        snapshot_set_number(site->design, FIELD_MEDIUM, a, MEDIUM_COPPER);
        snapshot_set_number(site->design, FIELD_MEDIUM, b, MEDIUM_COPPER);
    }
}

static bool is_copper(const Site *site, NodeId node, unsigned number)
{
    return snapshot_number(site->design, FIELD_MEDIUM, port_of(site, node, number)) ==
           MEDIUM_COPPER;
}

static NodeId add_device(const Site *site, const DeviceModel *model, const char *name,
                         unsigned ports)
{
    NodeId node = topology_add_node(site->topology, model->kind, 0);
    site->topology->nodes[node].vendor_id = MELLANOX_VENDOR_ID;
    site->topology->nodes[node].device_id = model->device_id;
    topology_describe(site->topology, node, name);
    topology_add_down_ports(site->topology, node, ports);
    return node;
}

/* The twin has no model of what came before EDR, nor of an older adapter among XDR's planes. */
static Speed older_speed(const Site *site)
{
    Speed speed = site->preset->speed;
    bool mixes = untidy_has(site->kinds, UNTIDY_MIXED_GENERATIONS) &&
                 (speed == SPEED_HDR || speed == SPEED_NDR);
    return mixes ? speed - 1 : speed;
}

/* The hosts of the last unit that lie past a slot move up by one, which leaves it empty. */
static void leave_slot_empty(const Site *site, unsigned hosts)
{
    Dice dice = untidy_dice(site->seed, UNTIDY_EMPTY_SLOTS);
    unsigned empty = dice_whole(&dice, 1, hosts);
    for (unsigned rail = 0; rail < site->preset->rails; rail++) {
        NodeId leaf = leaf_of(site, site->counts.units - 1, rail);
        bool copper = is_copper(site, leaf, 1);
        for (unsigned slot = hosts; slot >= empty; slot--) {
            PortId adapter = site->topology->ports[port_of(site, leaf, slot)].peer;
            if (adapter != NO_ID)
                add_cable(site, adapter, port_of(site, leaf, slot + 1), site->preset->lanes,
                          site->preset->speed, copper);
        }
    }
}

/* A switch with a few uplinks to the first pod's spines. NO_ID if they have no port for it. */
static NodeId add_side_leaf(const Site *site, const char *name, Speed speed)
{
    const FatTreeCounts *counts = &site->counts;
    const DeviceModel *model = device_for(site->preset->protocol, NODE_SWITCH, speed);
    unsigned below = site->topology->nodes[0].port_count / (counts->tiers == 3 ? 2 : 1);
    NodeId leaf = NO_ID;
    for (unsigned i = 0; i < SPARE_UPLINKS; i++) {
        PortId above = free_port(site, spine_of(site, 0, i % counts->pod_spines), 1, below);
        if (above == NO_ID)
            break;
        if (leaf == NO_ID)
            leaf = add_device(
                site, model,
                model->ethernet_only ? name : words_intern("MF0;%s:%s/U1", name, model->model),
                model->radix);
        add_cable(site, above, port_of(site, leaf, model->radix - i), site->preset->lanes, speed,
                  is_copper(site, 0, counts->first_uplink));
    }
    return leaf;
}

typedef struct {
    const Site *site;
    NodeId own_leaf; /* or NO_ID, and then they take the free slots of the rails in turn */
    unsigned rail;
} ServicePorts;

static PortId next_service_port(ServicePorts *ports)
{
    const Site *site = ports->site;
    if (ports->own_leaf != NO_ID)
        return free_port(site, ports->own_leaf, 1,
                         site->topology->nodes[ports->own_leaf].port_count / 2);
    NodeId leaf = leaf_of(site, site->counts.units - 1, ports->rail++ % site->preset->rails);
    return free_port(site, leaf, 1, site->counts.unit_nodes);
}

static void add_service_adapter(ServicePorts *ports, const char *name, unsigned port_count)
{
    const Site *site = ports->site;
    Speed speed = older_speed(site);
    unsigned width = speed == SPEED_HDR && speed < site->preset->speed ? 2 : site->preset->lanes;
    NodeId adapter = NO_ID;
    for (unsigned number = 1; number <= port_count; number++) {
        PortId slot = next_service_port(ports);
        if (slot == NO_ID)
            continue;
        if (adapter == NO_ID)
            adapter = add_device(site, device_for_speed(NODE_ADAPTER, speed), name, port_count);
        add_cable(site, port_of(site, adapter, number), slot, width, speed, is_copper(site, 0, 1));
    }
}

/* No more than a port on each rail, so that one slot holds them all. */
static void add_service_hosts(const Site *site, bool has_managers)
{
    Dice dice = untidy_dice(site->seed, UNTIDY_SERVICE_HOSTS);
    ServicePorts ports = {site, NO_ID, 0};
    for (unsigned i = 1, count = has_managers || topology_is_ethernet(site->topology)
                                     ? 0
                                     : dice_whole(&dice, 1, 2);
         i <= count; i++)
        add_service_adapter(&ports, words_intern("ufm-%u mlx5_0", i), 1);
    add_service_adapter(&ports, "login-1 mlx5_0", 1);
    if (dice_chance(&dice, 0.5))
        ports.own_leaf = add_side_leaf(site, "leaf-storage",
                                       topology_is_ethernet(site->topology) ? site->preset->speed
                                                                            : older_speed(site));
    /* On Ethernet each port that is in use is an RDMA device of its own. */
    bool dual = untidy_has(site->kinds, UNTIDY_DUAL_PORTS) && !topology_is_ethernet(site->topology);
    for (unsigned host = 1; host <= 2; host++)
        for (unsigned i = 0; i < (dual ? 1 : 2); i++)
            add_service_adapter(&ports, words_intern("storage-%u mlx5_%u", host, i), dual ? 2 : 1);
}

/* One more uplink on a few leaves, and perhaps a leaf that waits for its hosts. */
static void add_spare_links(const Site *site)
{
    const FatTreeCounts *counts = &site->counts;
    Dice dice = untidy_dice(site->seed, UNTIDY_SPARE_LINKS);
    unsigned radix = site->topology->nodes[0].port_count;
    for (unsigned i = 0, count = dice_whole(&dice, 1, 3); i < count; i++) {
        unsigned planes = site->preset->planes;
        NodeId leaf = dice_whole(&dice, 0, counts->leaves * planes - 1);
        NodeId spine = spine_of(site, leaf % planes,
                                leaf / planes / counts->pod_leaves * counts->pod_spines +
                                    dice_whole(&dice, 0, counts->pod_spines - 1));
        PortId below = free_port(site, leaf, counts->first_uplink, radix);
        PortId above = free_port(site, spine, 1, radix / (counts->tiers == 3 ? 2 : 1));
        if (below != NO_ID && above != NO_ID)
            add_cable(site, below, above, site->preset->lanes, site->preset->speed,
                      is_copper(site, leaf, counts->first_uplink));
    }
    if (dice_chance(&dice, 0.5))
        add_side_leaf(site, "leaf-spare", site->preset->speed);
}

typedef void (*AdapterChange)(const Site *site, PortId port);

static void change_adapters(const Site *site, unsigned unit, AdapterChange change)
{
    for (unsigned rail = 0; rail < site->preset->rails; rail++)
        for (unsigned slot = 1; slot <= site->counts.unit_nodes; slot++) {
            PortId port =
                site->topology->ports[port_of(site, leaf_of(site, unit, rail), slot)].peer;
            if (port != NO_ID)
                change(site, port);
        }
}

static void add_empty_port(const Site *site, PortId port)
{
    topology_add_down_ports(site->topology, site->topology->ports[port].node, 2);
}

static void make_older(const Site *site, PortId port)
{
    site->topology->nodes[site->topology->ports[port].node].device_id =
        device_for_speed(NODE_ADAPTER, older_speed(site))->device_id;
    snapshot_set_rate(site->design, port, site->preset->lanes, older_speed(site));
}

/* Where the last unit is full, its last hosts make room. Gives the slots that its hosts take. */
static unsigned make_room(FatTree *shape, const FatTreeCounts *counts, Untidiness kinds)
{
    unsigned taken = shape->units ? shape->nodes / shape->units
                                  : shape->nodes - (counts->units - 1) * counts->unit_nodes;
    unsigned wanted =
        untidy_has(kinds, UNTIDY_SERVICE_HOSTS) + untidy_has(kinds, UNTIDY_EMPTY_SLOTS);
    for (; !shape->units && taken + wanted > counts->unit_nodes &&
           taken > FEWEST_HOSTS + (unsigned)shape->manager_slot;
         taken--)
        shape->nodes--;
    return taken;
}

Snapshot *untidy_build(const FatTree *shape, Untidiness kinds, uint64_t seed, GError **error)
{
    Site site = {.preset = shape->preset, .kinds = kinds, .seed = seed};
    FatTree built = *shape;
    if (!fat_tree_count(shape, &site.counts, NULL, error))
        return NULL;
    unsigned taken = make_room(&built, &site.counts, kinds);
    site.design = fat_tree_build(&built, error);
    if (!site.design)
        return NULL;
    site.topology = site.design->topology;
    if (untidy_has(kinds, UNTIDY_EMPTY_SLOTS) && taken < site.counts.unit_nodes)
        leave_slot_empty(&site, taken);
    if (untidy_has(kinds, UNTIDY_DUAL_PORTS))
        change_adapters(&site, 0, add_empty_port);
    if (site.counts.units > 1 && older_speed(&site) < shape->preset->speed)
        change_adapters(&site, site.counts.units - 1, make_older);
    if (untidy_has(kinds, UNTIDY_SERVICE_HOSTS))
        add_service_hosts(&site, shape->manager_slot);
    if (untidy_has(kinds, UNTIDY_SPARE_LINKS))
        add_spare_links(&site);
    return site.design;
}

GArray *untidy_host_roles(void)
{
    const HostDeclaration roles[] = {{words_keep("gpu-*"), .role = HOST_COMPUTE},
                                     {words_keep("*"), .role = HOST_STORAGE}};
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *roles), roles,
                               G_N_ELEMENTS(roles));
}
