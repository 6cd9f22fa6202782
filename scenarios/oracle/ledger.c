#include "scenarios/oracle/ledger.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"

#define NOWHERE "the site"

GPtrArray *ledger_places(const Twin *twin, const Planted *planted)
{
    const Topology *topology = twin->as_built->topology;
    GPtrArray *places = g_ptr_array_new();
    for (unsigned i = 0; i < planted->port_count; i++)
        g_ptr_array_add(places, (gpointer)topology_port_label(topology, planted->ports[i]));
    for (size_t i = 0; i < 2 && planted->nodes[i] != NO_ID; i++)
        g_ptr_array_add(places, (gpointer)topology_node_label(topology, planted->nodes[i]));
    if (places->len == 0)
        g_ptr_array_add(places, (gpointer)words_keep(NOWHERE));
    return places;
}

/* Sets of interned "rule place" strings; a rule's id has no space in it. */
static gpointer entry_of(const char *rule, const char *place)
{
    return (gpointer)words_intern("%s %s", rule, place);
}

static void add_sign(GArray *signs, const Twin *twin, const Planted *planted, NodeId node,
                     PortId port)
{
    const Topology *topology = twin->as_built->topology;
    FaultSign sign = {.planted = planted,
                      .rule = planted->kind->found_as,
                      .place = words_keep(NOWHERE),
                      .node = node,
                      .port = port,
                      .source = port};
    if (port != NO_ID) {
        sign.node = topology->ports[port].node;
        sign.place = topology_port_label(topology, port);
    } else if (node != NO_ID) {
        sign.place = topology_node_label(topology, node);
    }
    g_array_append_val(signs, sign);
}

/* A fault stays in its port, and shows on whichever cable is in there now. */
static void add_link_signs(GArray *signs, const Twin *twin, const Planted *planted, PortId port)
{
    PortId far = state_port(twin->state, port)->cable;
    add_sign(signs, twin, planted, NO_ID, port);
    if (far == NO_ID)
        return;
    add_sign(signs, twin, planted, NO_ID, far);
    g_array_index(signs, FaultSign, signs->len - 1).source = port;
}

static void add_signs(GArray *signs, const Twin *twin, const Planted *planted)
{
    const FaultKind *kind = planted->kind;
    if (!kind->found_as)
        return;
    /* The ledger lists each such link as the port that was hit, then its far end as built. */
    bool links = !kind->recables && (kind->target == TARGET_LINK || kind->target == TARGET_MODULE ||
                                     kind->target == TARGET_HOST);
    for (unsigned i = 0; i < planted->port_count; i += links ? 2 : 1)
        if (links)
            add_link_signs(signs, twin, planted, planted->ports[i]);
        else
            add_sign(signs, twin, planted, NO_ID, planted->ports[i]);
    for (size_t i = 0; i < 2 && planted->nodes[i] != NO_ID; i++)
        add_sign(signs, twin, planted, planted->nodes[i], NO_ID);
    if (kind->target == TARGET_SITE)
        add_sign(signs, twin, planted, NO_ID, NO_ID);
}

/* A report calls a device that did not give its name by its GUID. */
static const char *label_of(const Twin *twin, const Place *place)
{
    const Topology *topology = twin->as_built->topology;
    bool nameless = place->layout && !*place->layout->topology->nodes[place->node].description;
    NodeId node = nameless ? topology_find_guid(topology, place->guid) : NO_ID;
    if (node == NO_ID)
        return place->label;
    PortId port = topology_find_port(topology, node, place->port);
    return port == NO_ID ? topology_node_label(topology, node)
                         : topology_port_label(topology, port);
}

static GHashTable *found_entries(const Twin *twin, const Inspection *inspection)
{
    GHashTable *entries = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (const Finding, finding, inspection->findings) {
        FOR_EACH (const Item, item, finding->items) {
            bool was_there =
                item->in_design &&
                inspection->survey->evidence->papers.design_as_built; /* in the recording */
            for (unsigned p = 0; !was_there && p < MAX(item->place_count, 1); p++)
                g_hash_table_add(
                    entries,
                    entry_of(finding->rule->check->id,
                             item->place_count ? label_of(twin, &item->places[p]) : NOWHERE));
        }
    }
    return entries;
}

static bool lists(const GPtrArray *labels, const char *label)
{
    return g_ptr_array_find((GPtrArray *)labels, label, NULL);
}

static bool has_gap_at(const Finding *finding, const char *label)
{
    for (unsigned i = 0; finding && i < finding->gaps->len; i++)
        if (gap_label(finding_gap_at(finding, i)) == label)
            return true;
    return false;
}

static bool port_is_listed(const Twin *twin, const Inspection *inspection, const Finding *finding,
                           PortId port)
{
    const Topology *topology = twin->as_built->topology;
    const char *label = topology_port_label(topology, port);
    return has_gap_at(finding, label) || lists(inspection->unverified.ports, label) ||
           lists(inspection->unverified.devices,
                 topology_node_label(topology, topology->ports[port].node));
}

/* Whether the report admits that it could not look. Either end names a link. */
static bool is_listed(const Twin *twin, const Inspection *inspection, const FaultSign *sign)
{
    const Finding *finding = inspection_find(inspection, sign->rule);
    if (finding && finding->coverage == COVERAGE_NONE)
        return true;
    if (sign->node == NO_ID)
        return finding && finding->gaps->len > 0;
    if (sign->port != NO_ID) {
        PortId far = state_port(twin->state, sign->port)->cable;
        return port_is_listed(twin, inspection, finding, sign->port) ||
               (far != NO_ID && port_is_listed(twin, inspection, finding, far));
    }
    if (has_gap_at(finding, sign->place))
        return true;
    const Topology *topology = twin->as_built->topology;
    for (size_t i = 0; i < 2 && sign->planted->nodes[i] != NO_ID; i++)
        if (lists(inspection->unverified.devices,
                  topology_node_label(topology, sign->planted->nodes[i])))
            return true;
    return false;
}

const Mask *ledger_mask(const Twin *twin, const Inspection *inspection, const FaultSign *sign)
{
    for (const Mask *mask = MASKS; mask->id; mask++)
        if (mask_covers(mask, twin, sign) &&
            (mask->effect != MASK_UNSEEN || is_listed(twin, inspection, sign)))
            return mask;
    return NULL;
}

/* By label, a device's NodeId or a port's PortId after those, plus 1. The first bearer has it. */
static GHashTable *index_labels(const Topology *topology)
{
    GHashTable *places = g_hash_table_new(NULL, NULL);
    for (NodeId node = topology->node_count; node-- > 0;) {
        FOR_EACH_PORT (port, topology, node)
            g_hash_table_insert(places, (gpointer)topology_port_label(topology, port),
                                GUINT_TO_POINTER(topology->node_count + port + 1));
        g_hash_table_insert(places, (gpointer)topology_node_label(topology, node),
                            GUINT_TO_POINTER(node + 1));
    }
    return places;
}

/* The sign that a finding would be, at the port or device of the twin that has its label. */
static FaultSign sign_at(const Topology *topology, GHashTable *places, const Difference *alarm)
{
    static const Planted NOTHING = {.nodes = {NO_ID, NO_ID}};
    uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(places, alarm->place)) - 1;
    NodeId node = place;
    PortId port = NO_ID;
    if (place < topology->node_count && topology->nodes[node].kind == NODE_ADAPTER) {
        port = topology_next_port(topology, node, 0);
    } else if (place >= topology->node_count && place != NO_ID) {
        port = place - topology->node_count;
        node = topology->ports[port].node;
    }
    return (FaultSign){.planted = &NOTHING,
                       .found = true,
                       .rule = alarm->rule,
                       .place = alarm->place,
                       .node = node,
                       .port = port,
                       .source = port};
}

static void sort_out_unplanted(Audit *audit, const Twin *twin, GHashTable *unplanted)
{
    if (g_hash_table_size(unplanted) == 0)
        return;
    const Topology *topology = twin->as_built->topology;
    g_autoptr(GHashTable) places = index_labels(topology);
    GHashTableIter iter;
    gpointer key = NULL;
    g_hash_table_iter_init(&iter, unplanted);
    while (g_hash_table_iter_next(&iter, &key, NULL)) {
        const char *entry = key;
        int rule_length = (int)strcspn(entry, " ");
        Difference alarm = {words_intern("%.*s", rule_length, entry),
                            words_keep(entry + rule_length + 1), false};
        FaultSign sign = sign_at(topology, places, &alarm);
        if (consequence_of(twin, &sign))
            g_array_append_val(audit->consequences, sign);
        else
            g_array_append_val(audit->false_alarms, alarm);
    }
}

static int compare_differences(gconstpointer a, gconstpointer b)
{
    const Difference *x = a;
    const Difference *y = b;
    return x->rule != y->rule ? strcmp(x->rule, y->rule) : words_compare(x->place, y->place);
}

Audit ledger_audit(const Twin *twin, const Inspection *inspection)
{
    Audit audit = {g_array_new(FALSE, FALSE, sizeof(FaultSign)),
                   g_array_new(FALSE, FALSE, sizeof(FaultSign)),
                   g_array_new(FALSE, FALSE, sizeof(Difference))};
    FOR_EACH (Planted, planted, twin->ledger)
        if (planted_is_active(planted, twin->state->now_s))
            add_signs(audit.signs, twin, planted);
    g_autoptr(GHashTable) found = found_entries(twin, inspection);
    g_autoptr(GHashTable) unplanted = found_entries(twin, inspection);
    FOR_EACH (FaultSign, sign, audit.signs) {
        sign->found = g_hash_table_contains(found, entry_of(sign->rule, sign->place));
        sign->mask = sign->found ? NULL : ledger_mask(twin, inspection, sign);
        g_hash_table_remove(unplanted, entry_of(sign->rule, sign->place));
    }
    sort_out_unplanted(&audit, twin, unplanted);
    g_array_sort(audit.false_alarms, compare_differences);
    return audit;
}

void audit_clear(Audit *audit)
{
    g_clear_pointer(&audit->signs, g_array_unref);
    g_clear_pointer(&audit->consequences, g_array_unref);
    g_clear_pointer(&audit->false_alarms, g_array_unref);
}

GArray *ledger_compare(const Twin *twin, const Inspection *inspection)
{
    g_auto(Audit) audit = ledger_audit(twin, inspection);
    GArray *differences = g_array_ref(audit.false_alarms);
    g_autoptr(GHashTable) missed = g_hash_table_new(NULL, NULL);
    FOR_EACH (const FaultSign, sign, audit.signs)
        if (sign_is_missed(sign) && g_hash_table_add(missed, entry_of(sign->rule, sign->place)))
            g_array_append_val(differences,
                               ((Difference){words_keep(sign->rule), sign->place, true}));
    g_array_sort(differences, compare_differences);
    return differences;
}
