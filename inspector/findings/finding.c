#include "inspector/findings/finding.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/labels.h"

Finding *finding_new(const Rule *rule)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.rule = rule,
                         .items = g_array_new(FALSE, FALSE, sizeof(Item)),
                         .folded = g_array_new(FALSE, FALSE, sizeof(Item)),
                         .gaps = g_array_new(FALSE, FALSE, sizeof(Gap)),
                         .notes = g_ptr_array_new()};
    return finding;
}

void finding_free(Finding *finding)
{
    g_array_unref(finding->items);
    g_array_unref(finding->folded);
    g_array_unref(finding->gaps);
    g_ptr_array_unref(finding->notes);
    g_free(finding);
}

Item *finding_add(Finding *finding, const char *subject)
{
    Item item = {.subject = words_keep(subject), .detail = "", .value = NAN, .limit = NAN};
    g_array_append_val(finding->items, item);
    return &g_array_index(finding->items, Item, finding->items->len - 1);
}

Place place_of_node(const Layout *layout, NodeId node)
{
    const Node *device = &layout->topology->nodes[node];
    const char *name = topology_node_label(layout->topology, node);
    return (Place){.device = name,
                   .guid = device->guid,
                   .label = name,
                   .on_switch = device->kind == NODE_SWITCH,
                   .unit = layout->positions[node].unit,
                   .host = device->kind == NODE_ADAPTER ? device->name.host : NULL,
                   .layout = layout,
                   .id = NO_ID,
                   .node = node};
}

Place place_of_port(const Layout *layout, PortId port)
{
    Place place = place_of_node(layout, layout->topology->ports[port].node);
    place.port = layout->topology->ports[port].number;
    place.label = topology_port_label(layout->topology, port);
    place.cage = device_cage(topology_owner(layout->topology, port), place.port);
    place.id = port;
    return place;
}

void item_add_place(Item *item, const Layout *layout, PortId port)
{
    if (item->place_count < MOST_PLACES)
        item->places[item->place_count++] = place_of_port(layout, port);
}

void item_add_node(Item *item, const Layout *layout, NodeId node)
{
    if (item->place_count < MOST_PLACES)
        item->places[item->place_count++] = place_of_node(layout, node);
}

Item *finding_add_node(Finding *finding, const Layout *layout, NodeId node)
{
    Item *item = finding_add(finding, topology_node_label(layout->topology, node));
    item_add_node(item, layout, node);
    return item;
}

Item *finding_add_port(Finding *finding, const Layout *layout, PortId port)
{
    Item *item = finding_add(finding, topology_port_label(layout->topology, port));
    item_add_place(item, layout, port);
    return item;
}

Item *finding_add_link(Finding *finding, const Layout *layout, PortId port)
{
    Item *item = finding_add_port(finding, layout, port);
    PortId peer = layout->topology->ports[port].peer;
    if (peer == NO_ID)
        return item;
    item_add_place(item, layout, peer);
    /* From the lower tier to the higher, as cabling plans read. */
    const Position *positions = layout->positions;
    int order = (int)positions[layout->topology->ports[port].node].tier -
                (int)positions[layout->topology->ports[peer].node].tier;
    bool reversed =
        (order ? order : words_compare(item->places[0].label, item->places[1].label)) > 0;
    item->subject =
        words_intern("%s <-> %s", item->places[reversed].label, item->places[!reversed].label);
    return item;
}

void item_describe(Item *item, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    item->detail = words_intern_va(format, args);
    va_end(args);
}

void finding_note(Finding *finding, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    words_add_once(finding->notes, words_intern_va(format, args));
    va_end(args);
}

void finding_needs(Finding *finding, Coverage coverage, const char *needs)
{
    finding->coverage = coverage;
    finding->needs = needs;
    if (coverage == COVERAGE_NONE)
        g_array_set_size(finding->gaps, 0);
}

void finding_gap(Finding *finding, const Layout *layout, PortId port, const char *reason)
{
    Gap gap = {NULL, layout, layout->topology->ports[port].node, port, reason};
    g_array_append_val(finding->gaps, gap);
}

void finding_node_gap(Finding *finding, const Layout *layout, NodeId node, const char *reason)
{
    Gap gap = {NULL, layout, node, NO_ID, reason};
    g_array_append_val(finding->gaps, gap);
}

void finding_named_gap(Finding *finding, const char *name, const char *reason)
{
    Gap gap = {.name = name, .reason = reason};
    g_array_append_val(finding->gaps, gap);
}

const char *gap_label(const Gap *gap)
{
    if (gap->name)
        return gap->name;
    const Topology *topology = gap->layout->topology;
    return gap->port == NO_ID ? topology_node_label(topology, gap->node)
                              : topology_port_label(topology, gap->port);
}

const char *finding_label(const Finding *finding)
{
    return words_intern("F-%02u", finding->number);
}

bool finding_is_inferred(const Finding *finding)
{
    FOR_EACH (const Item, item, finding->items)
        if (!item->inferred)
            return false;
    return finding->items->len > 0;
}

unsigned finding_cost(const Finding *finding)
{
    unsigned count = finding->items->len;
    if (count == 0 || finding->explained_points == 0)
        return rule_deduction(finding->rule, count, finding->population);
    return MAX(rule_deduction(finding->rule, count, finding->population),
               rule_deduction(finding->rule, count - 1, finding->population) +
                   finding->explained_points);
}
