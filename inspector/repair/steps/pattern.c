/* Cables and switches that break the fabric's own pattern. With no design to say where a cable
 * belongs, it goes where its peers' are, or else to any free port of the right switch. */
#include "inspector/repair/steps/builder.h"

#include "inspector/checks/cabling.h"
#include "models/base/tally.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

static gpointer end_key(End end)
{
    return GSIZE_TO_POINTER((gsize)end.node << 8 | end.number);
}

/* A sheet lists no empty ports, so for a design it is the fabric that shows which there are. */
static bool is_free(const StepBuilder *builder, End end)
{
    const Survey *survey = builder->survey;
    PortId port = builder_port(builder, end);
    if (port != NO_ID && survey->topology->ports[port].peer != NO_ID)
        return false;
    if (survey->fabric && end.node < survey->topology->node_count) {
        NodeId actual = survey->fabric->comparison->match->forward[end.node];
        survey = survey->fabric;
        port = actual == NO_ID ? NO_ID : topology_find_port(survey->topology, actual, end.number);
    }
    return port != NO_ID && survey->topology->ports[port].state == LINK_DOWN &&
           !g_hash_table_contains(builder->promised, end_key(end));
}

/* Reserves the port with this number, or else the first that is free. Number 0 if none is. */
static End take_free_port(StepBuilder *builder, NodeId node, unsigned liked)
{
    End end = {node, .number = liked};
    for (unsigned number = 1; !is_free(builder, end); end.number = number++)
        if (number > MAX_PORT_NUMBER)
            return (End){.node = node};
    g_hash_table_add(builder->promised, end_key(end));
    return end;
}

/* An adapter that its host's peers have. Its LID is left to the subnet manager. */
static End unseen_adapter(StepBuilder *builder, const Host *host, unsigned rail)
{
    const char *name = layout_adapter_name(host, rail);
    Node node = {NODE_ADAPTER, .description = name, .name = name_parse(name, false),
                 .port_count = 1};
    return (End){builder_add_device(builder, (AddedDevice){.node = node}), .number = 1};
}

static void add_cable(const StepBuilder *builder, GArray *edits, End near, End far)
{
    Edit edit = builder_new_cable(builder, near, far);
    g_array_append_val(edits, edit);
}

static void restore_host_link(StepBuilder *builder, FindingItem reported, const Host *host,
                              unsigned rail)
{
    const Layout *layout = builder->survey->layout;
    End leaf = take_free_port(builder, layout_leaf(layout, host->unit, rail),
                              layout_leaf_port(layout, host));
    if (!leaf.number)
        return;
    Step *step = builder_step(builder, reported, "mend-link", 1);
    add_cable(builder, step->effect->edits, leaf, unseen_adapter(builder, host, rail));
    step->from = reported.item->subject;
    step->to = builder_label(builder, leaf);
    step_describe(step,
                  tool_shows(builder->survey->topology, SHOWS_HOST_PORTS,
                             "the adapter active at its full rate"),
                  "Reseat or replace the cable from %s, probably to %s", step->from, step->to);
}

void repair_inferred_dark(StepBuilder *builder, FindingItem reported)
{
    const Layout *layout = builder->survey->layout;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++)
        for (unsigned rail = 0; host->name == reported.item->places[0].host && rail < layout->rails;
             rail++)
            if (host->adapters[rail] == NO_ID &&
                layout_adapter_name(host, rail) == reported.item->subject) {
                restore_host_link(builder, reported, host, rail);
                return;
            }
}

static NodeId home_leaf(const Layout *layout, const Item *item)
{
    const Position *position = &layout->positions[item->places[0].node];
    return layout_leaf(layout, layout->hosts[position->host].unit, position->rail);
}

/* The port that another stray cable will leave on the item's leaf: the host's usual one if it can,
 * and then one that makes a plain swap. */
static PortId port_to_be_left(const StepBuilder *builder, const Finding *finding, const Item *item,
                              const WantedEnd *wanted_ends, unsigned usual)
{
    const Layout *layout = builder->survey->layout;
    PortId best = NO_ID;
    unsigned most = 0;
    NodeId home = home_leaf(layout, item);
    const GPtrArray *others = builder_items_at(builder, finding, home);
    for (unsigned i = 0; others && i < others->len; i++) {
        const Item *other = others->pdata[i];
        const Place *left = &other->places[1];
        if (!other->inferred || other->in_design != item->in_design || left->node != home ||
            layout->positions[other->places[0].node].tier > 0 ||
            wanted_ends[left->id].wanted.number)
            continue;
        unsigned score =
            1 + 4 * (left->port == usual) +
            2 * (wanted_ends[other->places[0].id].wanted.number == item->places[1].port) +
            2 * (home_leaf(layout, other) == item->places[1].node);
        best = score > most ? left->id : best;
        most = MAX(most, score);
    }
    return best;
}

/* An uplink in the wrong plane goes to the port that another such will leave in the right one. */
static void want_own_plane(const StepBuilder *builder, FindingItem reported, WantedEnd *wanted_ends)
{
    const Position *positions = builder->survey->layout->positions;
    const Place *lower = &reported.item->places[0];
    FOR_EACH (const Item, other, reported.finding->items) {
        const Place *left = &other->places[1];
        if (!other->inferred || other->in_design != reported.item->in_design ||
            positions[left->node].tier != positions[lower->node].tier + 1 ||
            positions[left->node].plane != positions[lower->node].plane ||
            wanted_ends[left->id].wanted.number)
            continue;
        wanted_ends[lower->id] = (WantedEnd){builder_end(builder, left->id), .reported = reported};
        wanted_ends[left->id].wanted = builder_end(builder, lower->id);
        return;
    }
}

void repair_inferred_miswired(StepBuilder *builder, FindingItem reported)
{
    const Layout *layout = builder->survey->layout;
    const Finding *finding = reported.finding;
    if (builder->resolved_inferred)
        return;
    builder->resolved_inferred = true;
    g_autofree WantedEnd *wanted_ends = g_new0(WantedEnd, layout->topology->port_count);
    FOR_EACH (const Item, item, finding->items) {
        if (!item->inferred || item->in_design != reported.item->in_design ||
            g_hash_table_contains(builder->closed, item))
            continue;
        const Place *adapter = &item->places[0];
        if (layout->positions[adapter->node].tier > 0) {
            want_own_plane(builder, (FindingItem){finding, item}, wanted_ends);
            continue;
        }
        unsigned usual =
            layout_leaf_port(layout, &layout->hosts[layout->positions[adapter->node].host]);
        End home = {home_leaf(layout, item), .number = usual};
        PortId left = port_to_be_left(builder, finding, item, wanted_ends, usual);
        home = left == NO_ID || is_free(builder, home) ? take_free_port(builder, home.node, usual)
                                                       : builder_end(builder, left);
        if (!home.number)
            continue;
        wanted_ends[adapter->id] = (WantedEnd){home, .reported = {finding, item}};
        if (builder_port(builder, home) != NO_ID) /* a sheet has no port that is empty */
            wanted_ends[builder_port(builder, home)].wanted = builder_end(builder, adapter->id);
    }
    builder_resolve_cycles(builder, finding, wanted_ends);
}

/* How many uplinks a switch has to each node. */
static unsigned *count_uplinks(const Layout *layout, NodeId node)
{
    unsigned *counts = g_new0(unsigned, layout->topology->node_count);
    FOR_EACH_PORT (port, layout->topology, node)
        if (layout_is_uplink(layout, port))
            counts[topology_neighbour(layout->topology, port)]++;
    return counts;
}

/* The switch of the same tier that has all its uplinks, and most of them to the same switches. */
static NodeId whole_peer(const Layout *layout, NodeId node, const unsigned *own, unsigned whole)
{
    NodeId best = NO_ID;
    unsigned most = 0;
    for (NodeId peer = 0; peer < layout->topology->node_count; peer++) {
        if (layout->positions[peer].tier != layout->positions[node].tier)
            continue;
        unsigned uplinks = 0;
        unsigned shared = 1;
        FOR_EACH_PORT (port, layout->topology, peer) {
            uplinks += layout_is_uplink(layout, port);
            shared += layout_is_uplink(layout, port) &&
                      own[topology_neighbour(layout->topology, port)] > 0;
        }
        if (uplinks == whole && shared > most) {
            best = peer;
            most = shared;
        }
    }
    return best;
}

/* Gives `node` up to `wanted` of the uplinks that `peer` has and it lacks; `own` counts those it
 * has. With `anywhere`, any switch above `peer` that has a free port will do. */
static void copy_uplinks(StepBuilder *builder, NodeId node, NodeId peer, unsigned *own,
                         unsigned wanted, bool anywhere, GArray *edits)
{
    const Topology *topology = builder->survey->topology;
    g_autofree unsigned *due = count_uplinks(builder->survey->layout, peer);
    FOR_EACH_PORT (port, topology, peer) {
        NodeId upper = topology_neighbour(topology, port);
        if (edits->len >= wanted || !layout_is_uplink(builder->survey->layout, port) ||
            (!anywhere && own[upper] >= due[upper]))
            continue;
        End far = take_free_port(builder, upper, 0);
        End near = {node, .number = topology->ports[port].number};
        if (far.number && node < topology->node_count)
            near = take_free_port(builder, node, near.number);
        if (far.number && near.number) {
            add_cable(builder, edits, near, far);
            own[upper]++;
        }
    }
}

void repair_uneven_uplinks(StepBuilder *builder, FindingItem reported)
{
    const Item *item = reported.item;
    NodeId node = item->places[0].node;
    unsigned lacking = (unsigned)(item->limit - item->value);
    g_autofree unsigned *own = count_uplinks(builder->survey->layout, node);
    NodeId peer = whole_peer(builder->survey->layout, node, own, (unsigned)item->limit);
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    for (unsigned round = 0; peer != NO_ID && round <= lacking && edits->len < lacking; round++)
        copy_uplinks(builder, node, peer, own, lacking, round > 0, edits);
    if (edits->len < lacking)
        return;
    Step *step = builder_step(builder, reported, "mend-link", lacking);
    g_array_append_vals(step->effect->edits, edits->data, edits->len);
    g_autoptr(GPtrArray) uppers = g_ptr_array_new();
    FOR_EACH (const Edit, edit, edits)
        words_add_once(uppers,
                       topology_node_label(builder->survey->topology, edit->plug.ends[1].node));
    step->from = step->place.device;
    step->to = words_list(uppers, uppers->len);
    step_describe(step,
                  tool_shows(builder->survey->topology, SHOWS_LINKS,
                             words_intern("%.0f active uplinks", item->limit)),
                  "Restore %s of %s, probably to %s", words_count(lacking, "uplink"), step->from,
                  step->to);
}

/* The lost leaf is taken to be cabled like `peer`, another leaf of its unit and plane. */
static void restore_leaf(StepBuilder *builder, FindingItem reported, unsigned unit, unsigned rail,
                         NodeId peer)
{
    const Layout *layout = builder->survey->layout;
    const char *name = reported.item->subject;
    Node like = layout->topology->nodes[peer];
    Node node = {NODE_SWITCH, .device_id = like.device_id, .description = name,
                 .name = name_parse(name, true), .port_count = like.port_count};
    NodeId leaf = builder_add_device(builder, (AddedDevice){node, .lost = true});
    g_autofree unsigned *own = g_new0(unsigned, layout->topology->node_count);
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    copy_uplinks(builder, leaf, peer, own, MAX_PORT_NUMBER, false, edits);
    if (edits->len == 0 && layout->tiers > 1)
        return;
    unsigned number = 0;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        if (!host->compute || host->unit != unit)
            continue;
        PortId taken = NO_ID;
        do
            taken = topology_find_port(layout->topology, peer, ++number);
        while (taken != NO_ID && layout_is_uplink(layout, taken));
        if (number <= like.port_count)
            add_cable(builder, edits, (End){leaf, .number = number},
                      unseen_adapter(builder, host, rail));
    }
    builder_equip_switch(builder, edits, leaf);
    g_array_append_val(edits, ((Edit){EDIT_RESTORE, .restore = leaf}));
    Step *step = builder_step(builder, reported, "restore-switch", 1);
    g_array_append_vals(step->effect->edits, edits->data, edits->len);
    step->place = (Place){name, .label = name, .on_switch = true, .unit = unit, .id = NO_ID};
    step->moves_data = true;
    step_describe(
        step,
        tool_shows(builder->survey->topology, SHOWS_WIRING, "the switch with all of its links"),
        "Find %s, and power it up or replace it", name);
}

void repair_inferred_switch(StepBuilder *builder, FindingItem reported)
{
    const Layout *layout = builder->survey->layout;
    for (unsigned unit = 1; unit <= layout->units; unit++)
        for (unsigned rail = 0; rail < layout->rails; rail++) {
            if (cabling_leaf_name(unit, rail) != reported.item->subject)
                continue;
            NodeId peer = NO_ID;
            for (unsigned other = rail % layout->planes; other < layout->rails;
                 other += layout->planes)
                peer = MIN(peer, layout_leaf(layout, unit, other));
            if (peer != NO_ID)
                restore_leaf(builder, reported, unit, rail, peer);
        }
}
