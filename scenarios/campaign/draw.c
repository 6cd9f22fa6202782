/* Drawing a random fabric, and faults that crowd each other in it. */
#include "scenarios/campaign/draft.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/lookup.h"
#include "scenarios/campaign/fault_ranges.h"
#include "twin/faults/select.h"

#include <inttypes.h>

enum {
    FEWEST_FAULTS = 1,
    USUAL_MOST_FAULTS = 7,
    NODES_PER_FURTHER_FAULT = 8,
    TRIES = 200,
    MOST_SPREAD = 12
};

/* The share of the faults that are aimed at or next to an earlier one. With more than the usual
 * faults it falls, or they would pile up on a few links that are dead already. */
static const double CROWDED = 0.45;

#define PLAIN_YAML G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " ._-"

/* Of the fabrics that are drawn. */
static const double RACK_SHARE = 0.15;
static const double ETHERNET_SHARE = 0.15;

typedef struct {
    Draft *draft;
    Dice dice;
    Twin *twin;           /* at time 0, with the faults so far in its ledger */
    unsigned settled_day; /* on which cables are moved, and before which nothing happens */
    double crowded;
} Drawing;

static const Preset *draw_preset(Dice *dice, LinkProtocol protocol, bool racks)
{
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    for (const Preset *preset = PRESETS; preset->name; preset++)
        if (preset->protocol == protocol && (preset->rack_trays > 0) == racks)
            g_ptr_array_add(fitting, (gpointer)preset);
    return fitting->pdata[dice_whole(dice, 0, fitting->len - 1)];
}

/* Short units keep a fabric cheap, and give it several units and spines at a few nodes. */
static void draw_small_shape(FatTree *shape, Dice *dice)
{
    unsigned units = dice_chance(dice, 0.7) ? 1 : dice_whole(dice, 2, 4);
    shape->unit_nodes = 2 * dice_whole(dice, 2, units == 1 ? 6 : 3);
    shape->nodes = units * shape->unit_nodes - dice_whole(dice, 0, shape->unit_nodes / 2);
    shape->spines = dice_chance(dice, 0.8) ? dice_whole(dice, 2, 4) : 0;
    shape->tiers = units > 1 && dice_chance(dice, 0.2) ? 3 : 0;
}

static bool draw_fabric(FatTree *shape, Dice *dice, LinkProtocol protocol, unsigned nodes,
                        GError **error)
{
    FatTreeCounts counts;
    bool racks = protocol == PROTOCOL_INFINIBAND &&
                 dice_chance(&(Dice){.key = noise_key_text(dice->key, "racks")}, RACK_SHARE);
    for (unsigned i = 0; i < TRIES; i++) {
        *shape = (FatTree){.preset = draw_preset(dice, protocol, racks), .nodes = nodes};
        shape->dgx = dice_chance(dice, 0.3) && shape->preset->dgx_mates;
        shape->manager_slot = dice_chance(dice, 0.15) && protocol == PROTOCOL_INFINIBAND;
        shape->copper =
            dice_chance(dice, 0.85) ? COPPER_NONE : dice_whole(dice, COPPER_UPLINKS, COPPER_ALL);
        for (unsigned j = 0; j < TRIES; j++) { /* keeps the presets equally likely */
            if (nodes == 0)
                draw_small_shape(shape, dice);
            if ((nodes > 0 || shape->nodes > 2 || !shape->manager_slot) &&
                fat_tree_count(shape, &counts, NULL, NULL))
                return true;
            if (nodes > 0)
                break;
        }
    }
    return error_set(error, "no preset can be built with %s", words_count(nodes, "node"));
}

static PortId draw_port_of(Drawing *drawing, NodeId node, bool empty)
{
    const Topology *topology = drawing->twin->as_built->topology;
    PortId chosen = NO_ID;
    unsigned met = 0;
    FOR_EACH_PORT (port, topology, node)
        if ((empty ? select_is_empty_port(drawing->twin, port)
                   : topology_is_cabled(topology, port)) &&
            dice_whole(&drawing->dice, 0, met++) == 0)
            chosen = port;
    return chosen;
}

/* A port of the same link, module, host or switch. NO_ID if the choice leads nowhere. */
static PortId draw_port_near(Drawing *drawing, const Planted *earlier)
{
    const Twin *twin = drawing->twin;
    const Topology *topology = twin->as_built->topology;
    if (earlier->port_count == 0)
        return earlier->nodes[0] == NO_ID ? NO_ID : draw_port_of(drawing, earlier->nodes[0], false);
    PortId port = earlier->ports[dice_whole(&drawing->dice, 0, earlier->port_count - 1)];
    const Port *end = &topology->ports[port];
    uint32_t host = select_host_of(twin, port);
    switch (dice_whole(&drawing->dice, 0, 8)) {
    case 0:
        return topology_find_port(topology, end->node, end->number + (end->number % 2 ? 1 : -1));
    case 1:
        return host == NO_ID
                   ? NO_ID
                   : layout_adapter_port(twin->layout,
                                         twin->layout->hosts[host].adapters[dice_whole(
                                             &drawing->dice, 0, MAX(twin->layout->rails, 1) - 1)]);
    case 2:
        return draw_port_of(drawing, end->node, false);
    default:
        return port;
    }
}

static PortId draw_port(Drawing *drawing)
{
    const GArray *ledger = drawing->twin->ledger;
    const Topology *topology = drawing->twin->as_built->topology;
    bool crowds = ledger->len > 0 && dice_chance(&drawing->dice, drawing->crowded);
    for (unsigned i = 0;; i++) {
        PortId port =
            crowds && i < ledger->len + 2
                ? draw_port_near(drawing,
                                 &g_array_index(ledger, Planted,
                                                dice_whole(&drawing->dice, 0, ledger->len - 1)))
                : dice_whole(&drawing->dice, 0, topology->port_count - 1);
        if (port != NO_ID && topology_is_cabled(topology, port))
            return port;
    }
}

/* A name that the twin takes. The preset's own still do when shrinking has made the twin tidy. */
static const char *name_of(const Twin *twin, NodeId node, PortId port)
{
    const Topology *topology = twin->plain ? twin->plain : twin->as_built->topology;
    const Node *device = &topology->nodes[node];
    NodeId named = NO_ID;
    const char *name = device->name.full &&
                               topology_lookup_node(topology, device->name.full, &named, NULL) &&
                               named == node
                           ? device->name.full
                           : words_intern("0x%016" PRIx64, device->guid);
    if (port != NO_ID && device->port_count > 1)
        name = words_intern("%s port %u", name, topology->ports[port].number);
    return name[strspn(name, PLAIN_YAML)] ? yaml_quote(name) : name;
}

/* The name of the kind's target at a port, or NULL. Sets `node` to a device. */
static const char *target_at(Drawing *drawing, const FaultKind *kind, PortId port, NodeId *node)
{
    const Twin *twin = drawing->twin;
    const Topology *topology = twin->as_built->topology;
    bool on_switch = topology_owner(topology, port)->kind == NODE_SWITCH;
    bool far =
        kind->target == TARGET_ADAPTER ? on_switch : !on_switch && kind->target != TARGET_DEVICE;
    *node = far ? topology_neighbour(topology, port) : topology->ports[port].node;
    uint32_t host = select_host_of(twin, port);
    if (kind->target == TARGET_HOST)
        return host != NO_ID && twin->layout->hosts[host].compute ? select_plain_host(twin, host)
                                                                  : NULL;
    if (select_hits_devices(kind->target))
        return name_of(twin, *node, NO_ID);
    if (kind->target == TARGET_EMPTY_PORT)
        port = draw_port_of(drawing, *node, true);
    return port == NO_ID ? NULL : name_of(twin, topology->ports[port].node, port);
}

/* The same fault twice is one fault or none, and an empty port takes only one cable. */
static bool clashes(const Topology *topology, const Planted *a, const Planted *b)
{
    bool same = a->kind == b->kind;
    for (unsigned i = 0; i < a->port_count; i++)
        for (unsigned j = 0; j < b->port_count; j++)
            if (a->ports[i] == b->ports[j] &&
                (a->kind->recables && b->kind->recables ? topology->ports[a->ports[i]].peer == NO_ID
                                                        : same))
                return true;
    for (size_t i = 0; same && i < 2 && a->nodes[i] != NO_ID; i++)
        if (a->nodes[i] == b->nodes[0] || a->nodes[i] == b->nodes[1])
            return true;
    return same && (a->kind->target == TARGET_SITE || a->kind->range.once);
}

/* A copper cable fits no optic. */
static bool mixes_media(const TwinState *state, const Planted *planted)
{
    for (unsigned i = 1; planted->kind->recables && i < planted->port_count; i++)
        if (state_module(state, state_port(state, planted->ports[i]))->medium !=
            state_module(state, state_port(state, planted->ports[0]))->medium)
            return true;
    return false;
}

/* Lets the twin say whether the fault can happen there. */
static bool try_planting(Drawing *drawing, const DraftFault *fault)
{
    GArray *ledger = drawing->twin->ledger;
    unsigned before = ledger->len;
    bool fits = draft_plant(drawing->twin, drawing->draft, fault);
    for (unsigned i = before; i < ledger->len; i++) {
        fits &= !mixes_media(drawing->twin->state, &g_array_index(ledger, Planted, i));
        for (unsigned j = 0; j < before; j++)
            fits &= !clashes(drawing->twin->as_built->topology, &g_array_index(ledger, Planted, i),
                             &g_array_index(ledger, Planted, j));
    }
    if (!fits)
        g_array_set_size(ledger, before);
    return fits;
}

/* A rollout that stalled, or a bad batch, strikes most devices of a kind, or many links. */
static const char *spread(Drawing *drawing, const FaultKind *kind, const char *first, NodeId like)
{
    const Twin *twin = drawing->twin;
    const Topology *topology = twin->as_built->topology;
    g_autoptr(GString) names = g_string_new(first);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(named, (gpointer)first);
    double share = dice_between(&drawing->dice, 0.1, 0.9);
    for (NodeId node = 0; node < topology->node_count && g_hash_table_size(named) < MOST_SPREAD;
         node++) {
        NodeKind wanted =
            select_hits_devices(kind->target) ? topology->nodes[like].kind : NODE_ADAPTER;
        PortId port =
            topology->nodes[node].kind == wanted ? layout_adapter_port(twin->layout, node) : NO_ID;
        if (port == NO_ID || !dice_chance(&drawing->dice, share))
            continue;
        const char *name = name_of(twin, node, select_hits_devices(kind->target) ? NO_ID : port);
        bool same_link = !select_hits_devices(kind->target) &&
                         g_str_equal(first, name_of(twin, topology_neighbour(topology, port),
                                                    topology->ports[port].peer));
        if (!same_link && g_hash_table_add(named, (gpointer)name))
            g_string_append_printf(names, ", %s", name);
    }
    return words_keep(names->str);
}

/* Other tools take two devices with one GUID for one, and describe a fabric that is not there. And
 * without the devices' own maps, the report takes opensm.conf's word for them, and says so. And
 * nobody can clear the counters that an Ethernet device's files are written from. */
static bool is_past_its_path(const FaultKind *kind, const Draft *draft)
{
    if (draft->protocol == PROTOCOL_ETHERNET)
        return kind->needs & ~path_ethernet_readings(draft->path) & SEEN_CLEARINGS;
    Readings readings = path_readings(draft->path, false);
    Readings lacking = kind->needs & ~readings;
    return lacking & SEEN_COPIES || (lacking & SEEN_SL_TO_VL && readings & SEEN_MANAGER_FILES);
}

static void draw_fault(Drawing *drawing, const FaultKind *kind)
{
    Draft *draft = drawing->draft;
    if (is_past_its_path(kind, draft))
        return;
    DraftFault fault = {
        .kind = kind, .day = drawing->settled_day, .needs_days = MAX(kind->range.days, 1)};
    if (!draft_strikes_first(kind) && dice_chance(&drawing->dice, 0.5))
        fault.day = dice_whole(&drawing->dice, fault.day, draft->days - fault.needs_days);
    NodeId node = NO_ID;
    if (kind->target != TARGET_SITE) {
        fault.target = target_at(drawing, kind, draw_port(drawing), &node);
        if (!fault.target)
            return;
        if (dice_chance(&drawing->dice, kind->range.widespread))
            fault.target = spread(drawing, kind, fault.target, node);
    }
    fault.arguments =
        fault_range_draw(kind, &drawing->dice, draft->days - fault.day, drawing->twin, node);
    if (fault.arguments && try_planting(drawing, &fault))
        draft->faults[draft->fault_count++] = fault;
}

/* Of the faults that only a test shows, those that have a range slow a job. */
static const FaultKind *draw_kind(Dice *dice, LinkProtocol protocol, bool racks)
{
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    for (size_t i = 0; fault_kind_at(i) && !fault_kind_at(i)->for_own_rules; i++)
        if ((racks || !fault_kind_at(i)->of_racks) &&
            applies_to(fault_kind_at(i)->applies, protocol))
            g_ptr_array_add(fitting, (gpointer)fault_kind_at(i));
    for (;;) {
        const FaultKind *kind = fitting->pdata[dice_whole(dice, 0, fitting->len - 1)];
        if ((kind->found_as || kind->range.weight > 0) &&
            dice_chance(dice, kind->range.weight ? kind->range.weight : 1))
            return kind;
    }
}

/* Some tool must show something of the fabric, and mlxlink's LIDs mean nothing without a dump. */
static unsigned draw_tools(Dice *dice, bool planar)
{
    if (dice_chance(dice, 0.1))
        return 1U << TOOL_IBSTAT;
    for (;;) {
        EvidencePath path = {PATH_SAVED, dice_whole(dice, 1, (1U << TOOL_KINDS) - 1)};
        path.tools &= dice_chance(dice, 0.4) ? ~(1U << TOOL_IBDIAGNET) : ~0U;
        if (path_readings(path, planar) & SEEN_WIRING)
            return path.tools;
    }
}

static void draw_evidence(Draft *draft, unsigned paths, Dice *dice)
{
    static const double SHARES[PATH_KINDS] = {[PATH_MADS] = 1,
                                              [PATH_TRACE] = 0.3,
                                              [PATH_KIT] = 0.4,
                                              [PATH_SAVED] = 0.8,
                                              [PATH_UFM] = 0.5};
    do
        draft->path.kind = dice_whole(dice, 0, PATH_KINDS - 1);
    while (!(paths >> draft->path.kind & 1) || !dice_chance(dice, SHARES[draft->path.kind]));
    draft->no_design = dice_chance(dice, 1.0 / 3);
    draft->no_claims = dice_chance(dice, draft->no_design ? 0.5 : 0.15);
    draft->untidy = dice_chance(dice, 0.75) ? untidy_draw(dice, dice_between(dice, 0.1, 0.6)) : 0;
    draft->untidy &= ~(draft->recorded ? UNTIDY_BUILDS : 0) &
                     ~(draft->no_design ? UNTIDY_DESIGNS : 0) &
                     ~(draft->protocol == PROTOCOL_ETHERNET ? UNTIDY_OF_INFINIBAND : 0);
}

/* UFM is for InfiniBand alone. */
static bool draw_ethernet(const DrawSettings *settings, uint64_t key)
{
    return settings->only != ON_ANY_FABRIC
               ? settings->only == ON_ETHERNET
               : settings->paths != 1U << PATH_UFM &&
                     dice_chance(&(Dice){.key = noise_key_text(key, "ethernet")}, ETHERNET_SHARE);
}

bool draft_draw(Draft *draft, const DrawSettings *settings, unsigned index, GError **error)
{
    Drawing drawing = {
        .draft = draft,
        .dice = {.key = noise_key(noise_key_text(settings->seed, "campaign"), index)}};
    Dice *dice = &drawing.dice;
    *draft = (Draft){.seed = dice_whole(dice, 1, 999999), .recorded = settings->recorded};
    draft->routing = dice_chance(dice, 0.8)   ? ROUTING_ADAPTIVE
                     : dice_chance(dice, 0.7) ? ROUTING_FTREE
                                              : ROUTING_MINHOP;
    bool ethernet = draw_ethernet(settings, dice->key);
    draft->protocol = ethernet ? PROTOCOL_ETHERNET : PROTOCOL_INFINIBAND;
    if (ethernet)
        draft->routing = dice_chance(dice, 0.5) ? ROUTING_ADAPTIVE : ROUTING_MINHOP;
    if (!draft->recorded &&
        !draw_fabric(&draft->fabric, dice, draft->protocol, settings->nodes, error))
        return false;
    const FaultKind *kinds[MOST_DRAFT_FAULTS];
    unsigned count = dice_whole(
        dice, FEWEST_FAULTS,
        MIN(USUAL_MOST_FAULTS + settings->nodes / NODES_PER_FURTHER_FAULT, MOST_DRAFT_FAULTS));
    for (unsigned i = 0; i < count; i++) {
        kinds[i] =
            draw_kind(dice, draft->protocol, !draft->recorded && draft->fabric.preset->rack_trays);
        draft->days = MAX(draft->days, MAX(kinds[i]->range.days, 1));
    }
    drawing.crowded = CROWDED * fmin((double)USUAL_MOST_FAULTS / count, 1);
    drawing.settled_day = dice_chance(dice, 0.7) ? 0 : 1;
    draft->days += drawing.settled_day + dice_whole(dice, 0, 3);
    Dice evidence = {.key = noise_key_text(dice->key, "evidence")};
    draw_evidence(draft, settings->paths & ~((unsigned)ethernet << PATH_UFM), &evidence);
    EvidencePath path = draft->path;
    draft->path.kind = PATH_MADS;
    g_autoptr(Scenario) healthy = draft_scenario(draft, false, error);
    g_autoptr(Twin) twin = drawing.twin = healthy ? scenario_build(healthy, error) : NULL;
    if (!twin)
        return false;
    draft->path = (EvidencePath){path.kind, path.kind == PATH_SAVED && !ethernet
                                                ? draw_tools(&evidence, twin->state->planar)
                                                : 0};
    if (!ethernet &&
        twin->state->subnet.active != draft->routing) /* ftree refuses some healthy shapes */
        draft->routing = ROUTING_ADAPTIVE;
    for (unsigned i = 0; i < count; i++) /* not every kind can happen in every fabric */
        for (unsigned tries = 0, had = draft->fault_count; tries < 4 && draft->fault_count == had;
             tries++)
            draw_fault(&drawing, kinds[i]);
    return true;
}
