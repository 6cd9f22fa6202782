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

static const Rule *bands_of(const Rule *rule, unsigned rule_case)
{
    return rule_case && rule->cases[rule_case - 1].band_count ? &rule->cases[rule_case - 1] : rule;
}

size_t finding_count_in(const Finding *finding, unsigned rule_case)
{
    const Rule *rule = finding->rule;
    if (rule->case_count == 0)
        return finding->items->len;
    size_t count = 0;
    FOR_EACH (const Item, item, finding->items)
        count +=
            bands_of(rule, item->rule_case) == (rule_case ? &rule->cases[rule_case - 1] : rule);
    return count;
}

unsigned finding_deduction(const Finding *finding, size_t more)
{
    const Rule *rule = finding->rule;
    unsigned points = 0;
    for (unsigned number = 0; number <= rule->case_count; number++)
        points += rule_deduction(number ? &rule->cases[number - 1] : rule,
                                 finding_count_in(finding, number) + more, finding->population);
    return points;
}

/* The least that one item adds to the deduction. */
static unsigned cheapest_item(const Finding *finding)
{
    unsigned least = G_MAXUINT;
    for (unsigned number = 0; number <= finding->rule->case_count; number++) {
        const Rule *bands = bands_of(finding->rule, number);
        size_t count = finding_count_in(finding, number);
        if (count > 0)
            least = MIN(least, rule_deduction(bands, count, finding->population) -
                                   rule_deduction(bands, count - 1, finding->population));
    }
    return least;
}

unsigned finding_cost(const Finding *finding)
{
    unsigned points = finding_deduction(finding, 0);
    if (finding->items->len == 0 || finding->explained_points == 0)
        return points;
    return MAX(points, points - cheapest_item(finding) + finding->explained_points);
}

/* A bit for each case that has an item. */
static unsigned cases_reached(const Finding *finding)
{
    unsigned cases = finding->items->len > 0 && finding->rule->case_count == 0;
    for (unsigned i = 0; finding->rule->case_count > 0 && i < finding->items->len; i++)
        cases |= 1U << finding_item(finding, i)->rule_case;
    return cases;
}

Severity finding_severity(const Finding *finding)
{
    const Rule *rule = finding->rule;
    if (rule->case_count == 0)
        return rule->fatal ? SEVERITY_HIGH : rule->severity;
    unsigned cases = MAX(cases_reached(finding), 1);
    Severity worst = SEVERITY_LOW;
    for (unsigned number = 0; number <= rule->case_count; number++) {
        Rule terms = rule_in_case(rule, number);
        if (cases >> number & 1)
            worst = MIN(worst, terms.fatal ? SEVERITY_HIGH : terms.severity);
    }
    return worst;
}

bool finding_is_fatal(const Finding *finding)
{
    unsigned cases = cases_reached(finding);
    for (unsigned number = 0; cases >> number; number++)
        if (cases >> number & 1 && rule_in_case(finding->rule, number).fatal)
            return true;
    return false;
}
