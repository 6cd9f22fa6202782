#include "models/fabric/fat_tree.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/link/optics.h"

/* NVIDIA's layout: two UFM hosts of two ports each, on the last rails of the node given up. */
enum { MANAGER_HOSTS = 2, MANAGER_PORTS = 2 };

/* A scalable unit of NVL72 racks. Past one, the reference design has three tiers. */
enum { UNIT_RACKS = 8 };

typedef struct {
    const FatTree *shape;
    const DeviceModel *model;
    FatTreeCounts *counts;
    const char **option; /* this and the next are for refusals, while counting */
    GError **error;
    Snapshot *design; /* while building */
} Builder;

G_GNUC_PRINTF(3, 4)
static bool refuse(const Builder *builder, const char *option, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    error_set(builder->error, "%s", words_intern_va(format, args));
    va_end(args);
    if (builder->option)
        *builder->option = option;
    return false;
}

static const DeviceModel *switch_model(const FatTree *shape)
{
    return device_for(shape->preset->protocol, NODE_SWITCH, shape->preset->speed);
}

static unsigned plane_rails(const FatTree *shape)
{
    return shape->preset->rails / shape->preset->planes;
}

static unsigned plane_switches_above_leaves(const FatTreeCounts *counts)
{
    return counts->pod_spines * (counts->pods + counts->group_cores);
}

static unsigned divide_up(unsigned a, unsigned b)
{
    return (a + b - 1) / b;
}

/* The fewest switches that take `links` from each of `below` switches in equal bundles. */
static unsigned switches_above(unsigned below, unsigned links, unsigned ports)
{
    unsigned count = 1;
    while (count < links && (links % count != 0 || count * ports < below * links))
        count++;
    return count;
}

static bool count_uplinks(const Builder *builder)
{
    const FatTree *shape = builder->shape;
    FatTreeCounts *counts = builder->counts;
    unsigned radix = builder->model->radix;
    if (shape->uplinks && shape->oversubscription > 0)
        return refuse(builder, "uplinks", "give 'uplinks' or 'oversubscription', not both");
    double ratio = shape->oversubscription > 0 ? shape->oversubscription : 1;
    double uplinks = shape->uplinks ? shape->uplinks : counts->unit_nodes / ratio;
    if (uplinks < 1 || fabs(uplinks - round(uplinks)) > 1e-6)
        return refuse(builder, "oversubscription",
                      "%s a unit at %g:1 make %.2f uplinks a leaf: change 'unit_nodes', or give "
                      "'uplinks' instead",
                      words_count(counts->unit_nodes, "node"), ratio, uplinks);
    counts->uplinks = (unsigned)round(uplinks);
    if (counts->unit_nodes + counts->uplinks > radix)
        return refuse(builder,
                      shape->uplinks      ? "uplinks"
                      : shape->unit_nodes ? "unit_nodes"
                                          : "oversubscription",
                      "%s and %s do not fit a leaf of %u ports",
                      words_count(counts->unit_nodes, "node"),
                      words_count(counts->uplinks, "uplink"), radix);
    /* Uplinks take the upper half of the ports, and a cage of their own where there is room. */
    unsigned cage = builder->model->ports_per_cage;
    unsigned host_ports = divide_up(counts->unit_nodes, cage) * cage;
    unsigned below = MIN(MAX(host_ports, radix / 2), radix - counts->uplinks);
    counts->first_uplink = below + 1;
    if (shape->copper == COPPER_UPLINKS && below < host_ports)
        return refuse(builder, "copper",
                      "an optical host link and a copper uplink would share a leaf's cage: make "
                      "'unit_nodes' even");
    return true;
}

static bool count_units(const Builder *builder)
{
    const FatTree *shape = builder->shape;
    FatTreeCounts *counts = builder->counts;
    unsigned trays = shape->preset->rack_trays;
    unsigned room = builder->model->radix / 2;
    if (trays && shape->rack_nodes > trays)
        return refuse(builder, "rack_nodes", "a rack of %s holds %s", shape->preset->name,
                      words_count(trays, "tray"));
    counts->rack_nodes = trays && shape->rack_nodes ? shape->rack_nodes : trays;
    counts->unit_nodes = shape->unit_nodes ? shape->unit_nodes
                         : trays           ? room / trays * counts->rack_nodes
                                           : room;
    unsigned fewest = divide_up(shape->nodes, counts->unit_nodes);
    counts->units = shape->units ? shape->units : fewest;
    counts->leaves = counts->units * plane_rails(shape);
    if (counts->units < fewest)
        return refuse(builder, "units", "%s need %s of %u", words_count(shape->nodes, "node"),
                      words_count(fewest, "unit"), counts->unit_nodes);
    if (counts->units > shape->nodes)
        return refuse(builder, "units", "%s would leave some of %s empty",
                      words_count(shape->nodes, "node"), words_count(counts->units, "unit"));
    if (shape->manager_slot && counts->units == shape->nodes)
        return refuse(builder, "manager_slot",
                      "the fabric manager would take the only node of unit 1");
    return true;
}

static bool count_two_tiers(const Builder *builder)
{
    FatTreeCounts *counts = builder->counts;
    unsigned radix = builder->model->radix;
    unsigned fewest = switches_above(counts->leaves, counts->uplinks, radix);
    counts->pods = 1;
    counts->pod_leaves = counts->leaves;
    counts->pod_spines = builder->shape->spines ? builder->shape->spines : fewest;
    if (counts->leaves > radix)
        return refuse(builder, "tiers",
                      "a spine of %u ports cannot reach %u leaves: that takes three tiers", radix,
                      counts->leaves);
    if (counts->pod_spines < fewest)
        return refuse(builder, "spines", "%u leaves of %s each need at least %u spines of %u ports",
                      counts->leaves, words_count(counts->uplinks, "uplink"), fewest, radix);
    return true;
}

/* A pod is the whole units that half a spine's ports reach, and there are at least two. */
static bool count_three_tiers(const Builder *builder)
{
    FatTreeCounts *counts = builder->counts;
    unsigned spines = builder->shape->spines;
    unsigned radix = builder->model->radix;
    unsigned reach =
        radix / 2 / (spines ? counts->uplinks / spines : 1) / plane_rails(builder->shape);
    if (counts->units < 2)
        return refuse(builder, "tiers",
                      "three tiers need two units or more: add nodes, or give 'units'");
    if (reach == 0)
        return refuse(builder, "spines", "a pod of %s cannot take even one unit's uplinks",
                      words_count(spines, "spine"));
    counts->pod_leaves = MIN(reach, divide_up(counts->units, 2)) * plane_rails(builder->shape);
    counts->pod_spines =
        spines ? spines : switches_above(counts->pod_leaves, counts->uplinks, radix / 2);
    counts->pods = divide_up(counts->leaves, counts->pod_leaves);
    counts->spine_uplinks = counts->pod_leaves * counts->uplinks / counts->pod_spines;
    counts->group_cores = switches_above(counts->pods, counts->spine_uplinks, radix);
    return true;
}

static bool count_switches(const Builder *builder)
{
    const FatTree *shape = builder->shape;
    FatTreeCounts *counts = builder->counts;
    if (shape->spines && counts->uplinks % shape->spines != 0)
        return refuse(builder, "spines", "a leaf cannot spread %s evenly over %s",
                      words_count(counts->uplinks, "uplink"), words_count(shape->spines, "spine"));
    unsigned most_leaves = counts->rack_nodes && counts->unit_nodes <= counts->rack_nodes
                               ? UNIT_RACKS * plane_rails(shape)
                               : builder->model->radix;
    counts->tiers = shape->tiers ? shape->tiers : counts->leaves <= most_leaves ? 2 : 3;
    return counts->tiers == 2 ? count_two_tiers(builder) : count_three_tiers(builder);
}

static bool check_size(const Builder *builder)
{
    const FatTreeCounts *counts = builder->counts;
    const char *nodes = words_count(builder->shape->nodes, "node");
    guint64 switches = ((guint64)counts->leaves + plane_switches_above_leaves(counts)) *
                       builder->shape->preset->planes;
    guint64 lids = (guint64)builder->shape->nodes * builder->shape->preset->rails + 2 * switches;
    if (lids > MAX_UNICAST_LID && builder->shape->preset->protocol == PROTOCOL_ETHERNET)
        return refuse(builder, "nodes", "%s need %s, and a twin has room for %s", nodes,
                      words_count(lids, "address"), words_number(MAX_UNICAST_LID));
    if (lids > MAX_UNICAST_LID)
        return refuse(builder, "nodes", "%s need %s, and a subnet has %s", nodes,
                      words_count(lids, "LID"), words_number(MAX_UNICAST_LID));
    if (counts->pods > builder->model->radix)
        return refuse(builder, "nodes", "three tiers of %u-port switches cannot join %s",
                      builder->model->radix, nodes);
    return true;
}

bool fat_tree_count(const FatTree *shape, FatTreeCounts *counts, const char **option,
                    GError **error)
{
    const Builder builder = {shape, switch_model(shape), counts, option, error, NULL};
    *counts = (FatTreeCounts){0};
    if (shape->dgx && !shape->preset->dgx_mates)
        return refuse(&builder, "hosts",
                      "the hosts of %s have no twin-port modules: leave 'hosts' out",
                      shape->preset->name);
    return count_units(&builder) && count_uplinks(&builder) && count_switches(&builder) &&
           check_size(&builder);
}

static NodeId add_device(Builder *builder, const DeviceModel *model, const char *description)
{
    Topology *topology = builder->design->topology;
    NodeId node = topology_add_node(topology, model->kind, 0);
    topology->nodes[node].vendor_id = MELLANOX_VENDOR_ID;
    topology->nodes[node].device_id = model->device_id;
    topology_describe(topology, node, description);
    topology_add_down_ports(topology, node, model->radix);
    return node;
}

static void add_switch(Builder *builder, const char *name)
{
    Topology *topology = builder->design->topology;
    if (!topology_is_ethernet(topology)) {
        add_device(builder, builder->model,
                   words_intern("MF0;%s:%s/U1", name, builder->model->model));
        return;
    }
    NodeId node = add_device(builder, builder->model, name);
    FOR_EACH_PORT (port, topology, node)
        topology->ports[port].name = device_sonic_port(topology->ports[port].number);
}

/* All leaves, then the spines and cores of each plane: the functions below find a switch by that
 * order. */
static void add_switches(Builder *builder)
{
    const FatTreeCounts *counts = builder->counts;
    const Preset *preset = builder->shape->preset;
    for (unsigned leaf = 0; leaf < counts->leaves * preset->planes; leaf++)
        add_switch(builder,
                   words_intern("leaf-su%02u-r%u", leaf / preset->rails + 1, leaf % preset->rails));
    for (unsigned plane = 0; plane < preset->planes; plane++) {
        const char *tag = preset->planes > 1 ? words_intern("p%u-", plane + 1) : "";
        for (unsigned spine = 0; spine < counts->pods * counts->pod_spines; spine++)
            add_switch(builder, words_intern("spine-%s%02u", tag, spine + 1));
        for (unsigned core = 0; core < counts->pod_spines * counts->group_cores; core++)
            add_switch(builder, words_intern("core-%s%02u", tag, core + 1));
    }
}

static void add_cable(Builder *builder, NodeId a, unsigned a_port, NodeId b, unsigned b_port)
{
    Topology *topology = builder->design->topology;
    const PortId ends[] = {topology_port(topology, a, a_port), topology_port(topology, b, b_port)};
    topology_connect(topology, ends[0], ends[1]);
    snapshot_set_rate(builder->design, ends[0], builder->shape->preset->lanes,
                      builder->shape->preset->speed);
    Copper needed = topology->nodes[a].kind == NODE_SWITCH ? COPPER_UPLINKS : COPPER_ALL;
    for (size_t i = 0; builder->shape->copper >= needed && i < G_N_ELEMENTS(ends); i++)
        snapshot_set_number(builder->design, FIELD_MEDIUM, ends[i], MEDIUM_COPPER);
}

static NodeId add_adapter(Builder *builder, const char *name, NodeId leaf, unsigned slot)
{
    const Preset *preset = builder->shape->preset;
    /* A split adapter is the model of twice its ports' speed, which is the next generation's. */
    const DeviceModel *model = device_for_speed(NODE_ADAPTER, preset->speed + (preset->planes > 1));
    NodeId adapter = add_device(builder, model, name);
    add_cable(builder, adapter, 1, leaf, slot + 1);
    return adapter;
}

static unsigned slots_in_unit(const Builder *builder, unsigned unit)
{
    const FatTree *shape = builder->shape;
    if (shape->units)
        return shape->nodes / shape->units + (unit < shape->nodes % shape->units);
    return MIN(builder->counts->unit_nodes, shape->nodes - unit * builder->counts->unit_nodes);
}

/* `rack` is 0 for a host that NVLink joins to no other. */
static void add_host(Builder *builder, unsigned host, unsigned unit, unsigned slot, unsigned rack)
{
    const Preset *preset = builder->shape->preset;
    for (unsigned rail = 0; rail < preset->rails; rail++) {
        NodeId adapter =
            add_adapter(builder, words_intern("gpu-%03u %s", host, preset->adapters[rail]),
                        unit * preset->rails + rail, slot);
        if (rack)
            snapshot_set_text(builder->design, FIELD_RACK, adapter, words_intern("nvl-%02u", rack));
    }
}

/* The fabric manager gets the last slot of the first unit. */
static void add_hosts(Builder *builder)
{
    const FatTree *shape = builder->shape;
    unsigned host = 1;
    unsigned rack = 0;
    for (unsigned unit = 0; unit < builder->counts->units; unit++) {
        unsigned slots = slots_in_unit(builder, unit) - (shape->manager_slot && unit == 0);
        for (unsigned slot = 0; slot < slots; slot++, host++) {
            rack += builder->counts->rack_nodes && slot % builder->counts->rack_nodes == 0;
            add_host(builder, host, unit, slot, rack);
        }
    }
    for (unsigned i = 0; shape->manager_slot && i < MANAGER_HOSTS * MANAGER_PORTS; i++)
        add_adapter(builder,
                    words_intern("ufm-%u mlx5_%u", i / MANAGER_PORTS + 1, i % MANAGER_PORTS),
                    shape->preset->rails - MANAGER_HOSTS * MANAGER_PORTS + i,
                    slots_in_unit(builder, 0) - 1);
}

/* How each switch of one tier reaches the next. */
typedef struct {
    unsigned first_port;
    unsigned links;
    unsigned uppers;
} Fan;

/* `lower` is the `position`th from below on each of the switches above it. */
static void add_uplinks(Builder *builder, Fan fan, NodeId lower, unsigned position,
                        NodeId first_upper)
{
    unsigned bundle = fan.links / fan.uppers;
    for (unsigned link = 0; link < fan.links; link++)
        add_cable(builder, lower, fan.first_port + link, first_upper + link / bundle,
                  position * bundle + link % bundle + 1);
}

static void add_trunks(Builder *builder, unsigned plane)
{
    unsigned planes = builder->shape->preset->planes;
    const FatTreeCounts *counts = builder->counts;
    const Fan to_spines = {counts->first_uplink, counts->uplinks, counts->pod_spines};
    const Fan to_cores = {builder->model->radix / 2 + 1, counts->spine_uplinks,
                          counts->group_cores};
    NodeId first_spine = counts->leaves * planes + plane * plane_switches_above_leaves(counts);
    unsigned spines = counts->pods * counts->pod_spines;
    for (unsigned leaf = 0; leaf < counts->leaves; leaf++)
        add_uplinks(builder, to_spines, leaf * planes + plane, leaf % counts->pod_leaves,
                    first_spine + leaf / counts->pod_leaves * counts->pod_spines);
    for (unsigned spine = 0; counts->group_cores && spine < spines; spine++)
        add_uplinks(builder, to_cores, first_spine + spine, spine / counts->pod_spines,
                    first_spine + spines + spine % counts->pod_spines * counts->group_cores);
}

Snapshot *fat_tree_build(const FatTree *shape, GError **error)
{
    FatTreeCounts counts;
    if (!fat_tree_count(shape, &counts, NULL, error))
        return NULL;
    Builder builder = {shape, switch_model(shape), &counts, .design = snapshot_new(NULL)};
    builder.design->topology->protocol = shape->preset->protocol;
    add_switches(&builder);
    add_hosts(&builder);
    for (unsigned plane = 0; plane < shape->preset->planes; plane++)
        add_trunks(&builder, plane);
    return builder.design;
}
