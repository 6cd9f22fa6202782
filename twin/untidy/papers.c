#include "twin/untidy/papers.h"

#include "models/base/words.h"
#include "models/fabric/ids.h"
#include "models/fabric/labels.h"
#include "twin/hardware/links.h"

static const double CHANGED_SHARE = 0.15;

static bool has(const Twin *twin, UntidyKind kind)
{
    return untidy_has(twin->untidy, kind);
}

static bool by_chance(const Twin *twin, UntidyKind kind, uint64_t subject, double share)
{
    return noise_unit(noise_key(untidy_dice(twin->state->seed, kind).key, subject)) < share;
}

/* Since an old design was drawn, some hosts were renamed and some adapters replaced. */
static bool was_renamed(const Twin *twin, uint32_t host)
{
    return has(twin, UNTIDY_OLD_DESIGN) && by_chance(twin, UNTIDY_OLD_DESIGN, host, CHANGED_SHARE);
}

static bool was_replaced(const Twin *twin, NodeId node)
{
    return has(twin, UNTIDY_OLD_DESIGN) && twin->layout->positions[node].host != NO_ID &&
           by_chance(twin, UNTIDY_OLD_DESIGN, ~(uint64_t)node, CHANGED_SHARE);
}

const char *untidy_planned_name(const Twin *twin, NodeId node)
{
    const Position *position = &twin->layout->positions[node];
    const NodeName *own = &twin->as_built->topology->nodes[node].name;
    if (has(twin, UNTIDY_AS_BUILT_DESIGN))
        return own->full;
    const NodeName *name = own->full || !twin->plain ? own : &twin->plain->nodes[node].name;
    if (!own->full && position->tier == 0 && position->rail != NO_RAIL &&
        !has(twin, UNTIDY_RENAMED_DESIGN) && !was_renamed(twin, position->host))
        return layout_adapter_name(&twin->layout->hosts[position->host], position->rail);
    if (has(twin, UNTIDY_RENAMED_DESIGN) && position->tier > 0)
        return words_intern("T%u-SW%03u", position->tier, node + 1);
    if (position->host == NO_ID || !name->device)
        return name->full;
    if (has(twin, UNTIDY_RENAMED_DESIGN) && position->rail != NO_RAIL)
        return words_intern("SRV%04u IB%d", position->host + 1, position->rail + 1);
    return has(twin, UNTIDY_RENAMED_DESIGN) || was_renamed(twin, position->host)
               ? words_intern("SRV%04u %s", position->host + 1, name->device)
               : name->full;
}

/* The hosts that are no GPU nodes, and the last that is, came after an old design. */
static bool came_later(const Layout *layout, NodeId node)
{
    uint32_t host = layout->positions[node].host;
    return host != NO_ID &&
           (!layout->hosts[host].compute || (host > 1 && host + 1 == layout->host_count));
}

/* One sheet of several: the hosts' cables, the trunks, or the first unit's. */
static bool is_on_the_sheet(const Twin *twin, const Position *lower)
{
    Dice dice = untidy_dice(twin->state->seed, UNTIDY_PARTIAL_DESIGN);
    unsigned sheet = dice_whole(&dice, 0, twin->layout->units > 1 ? 2 : 1);
    return sheet == 2 ? lower->unit == 1 : (lower->tier > 0) == sheet;
}

bool untidy_design_covers(const Twin *twin, PortId port)
{
    const Layout *layout = twin->layout;
    if (!topology_is_cabled(layout->topology, port) || has(twin, UNTIDY_AS_BUILT_DESIGN))
        return false;
    NodeId near = layout->topology->ports[port].node;
    NodeId far = topology_neighbour(layout->topology, port);
    NodeId lower = layout->positions[near].tier < layout->positions[far].tier ? near : far;
    return has(twin, UNTIDY_PARTIAL_DESIGN)
               ? is_on_the_sheet(twin, &layout->positions[lower])
               : !has(twin, UNTIDY_OLD_DESIGN) || !came_later(layout, lower);
}

/* `rows` is by node of the twin: its node in the sheet, once it has one. */
static PortId sheet_port(const Twin *twin, Topology *sheet, NodeId *rows, PortId port)
{
    const Port *end = &twin->as_built->topology->ports[port];
    if (rows[end->node] == NO_ID) {
        const Node *node = &twin->as_built->topology->nodes[end->node];
        const char *name = untidy_planned_name(twin, end->node);
        bool by_name = has(twin, UNTIDY_DESIGN_BY_NAME) || has(twin, UNTIDY_RENAMED_DESIGN);
        uint64_t guid = was_replaced(twin, end->node) ? node->guid ^ UINT64_C(1) << 28 : node->guid;
        rows[end->node] = topology_add_node(sheet, node->kind, by_name && name ? 0 : guid);
        topology_describe(sheet, rows[end->node], name ? name : "");
    }
    PortId own = topology_port(sheet, rows[end->node], end->number);
    sheet->ports[own].name = topology_is_ethernet(sheet) ? end->name : NULL;
    return own;
}

/* A sheet lists cables, and so says nothing of empty ports, models or aggregation nodes. */
static Snapshot *write_sheet(const Twin *twin)
{
    const TwinState *state = twin->state;
    const Snapshot *built = twin->as_built;
    bool exported = has(twin, UNTIDY_AS_BUILT_DESIGN);
    Snapshot *sheet = snapshot_new(NULL);
    sheet->topology->protocol = built->topology->protocol;
    g_autofree NodeId *rows = ids_new(state->size.nodes);
    for (PortId port = 0; port < state->size.ports; port++) {
        const TwinPort *now = state_port(state, port);
        PortId peer = exported ? links_peer(state, port) : built->topology->ports[port].peer;
        if (peer == NO_ID || peer < port || state_owner(state, peer)->kind == NODE_AGGREGATION ||
            state_owner(state, port)->kind == NODE_AGGREGATION ||
            !(exported || untidy_design_covers(twin, port)) || now->withdrawn ||
            state_port(state, peer)->withdrawn)
            continue;
        PortId near = sheet_port(twin, sheet->topology, rows, port);
        topology_connect(sheet->topology, near, sheet_port(twin, sheet->topology, rows, peer));
        snapshot_set_rate(sheet, near,
                          exported ? now->width : snapshot_link_number(built, FIELD_WIDTH, port),
                          exported ? now->speed : snapshot_link_number(built, FIELD_SPEED, port));
    }
    return sheet;
}

/* The optics become a lot for each part number. */
static GArray *count_optics(const GArray *schedule)
{
    GArray *counted = g_array_new(FALSE, FALSE, sizeof(Asset));
    g_autoptr(GHashTable) lots = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Asset, asset, schedule) {
        uint32_t row = asset->kind == ASSET_OPTIC ? ids_lookup(lots, asset->part) : NO_ID;
        if (asset->kind != ASSET_OPTIC) {
            g_array_append_val(counted, *asset);
        } else if (row != NO_ID) {
            g_array_index(counted, Asset, row).quantity++;
        } else {
            g_array_append_val(counted, ((Asset){ASSET_OPTIC, .part = asset->part, .quantity = 1}));
            g_hash_table_insert(lots, (gpointer)asset->part, GUINT_TO_POINTER(counted->len));
        }
    }
    return counted;
}

void untidy_papers(const Twin *twin, Papers *papers)
{
    if (papers->design && twin->untidy & UNTIDY_DESIGNS) {
        snapshot_unref(papers->design);
        papers->design = write_sheet(twin);
        papers->design_as_built = false; /* nothing on a sheet says where it came from */
    }
    if (papers->schedule && has(twin, UNTIDY_COUNTED_SCHEDULE)) {
        g_autoptr(GArray) itemised = papers->schedule;
        papers->schedule = count_optics(itemised);
    }
    if (has(twin, UNTIDY_OWN_EXCLUSIONS) && !papers->site.exclusions) {
        Exclusion everything = {words_keep("*"), words_keep("still being commissioned"), true};
        papers->site.exclusions = g_array_new(FALSE, FALSE, sizeof everything);
        g_array_append_val(papers->site.exclusions, everything);
    }
}
