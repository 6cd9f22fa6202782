#include "scenarios/oracle/statements.h"

#include "models/base/each.h"
#include "models/base/noise.h"
#include "models/base/words.h"

static gpointer key_of(Saying saying, const char *rule, Spot spot)
{
    return GSIZE_TO_POINTER(
        noise_key(noise_key(GPOINTER_TO_SIZE(rule), saying), GPOINTER_TO_SIZE(spot_key(spot))));
}

Statements statements_new(void)
{
    return (Statements){g_array_new(FALSE, FALSE, sizeof(Statement)), g_hash_table_new(NULL, NULL)};
}

void statements_clear(Statements *statements)
{
    g_clear_pointer(&statements->all, g_array_unref);
    g_clear_pointer(&statements->index, g_hash_table_unref);
}

void statements_add(Statements *statements, Statement statement)
{
    bool unknown = statement.placed && statement.spot.node == NO_ID;
    if (unknown ? statement.saying == SAYS_FAULTY
                : g_hash_table_add(statements->index,
                                   key_of(statement.saying, statement.rule, statement.spot)))
        g_array_append_val(statements->all, statement);
}

bool statements_have(const Statements *statements, Saying saying, const char *rule, Spot spot)
{
    return g_hash_table_contains(statements->index, key_of(saying, rule, spot));
}

static bool is_said(const Statements *statements, Saying saying, const char *rule, Spot spot)
{
    return statements_have(statements, saying, rule, spot) ||
           statements_have(statements, saying, NULL, spot);
}

bool statements_touch(const Statements *statements, const Twin *twin, Saying saying,
                      const char *rule, Spot spot)
{
    if (spot.port == NO_ID)
        return is_said(statements, saying, rule, spot);
    const PortId ends[] = {spot.port, state_port(twin->state, spot.port)->cable,
                           twin->as_built->topology->ports[spot.port].peer};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        Spot end = spot_of(twin, NO_ID, ends[i]);
        if (ends[i] != NO_ID && (is_said(statements, saying, rule, end) ||
                                 is_said(statements, saying, rule, spot_of(twin, end.node, NO_ID))))
            return true;
    }
    return false;
}

/* An item without a place may still be named for one, as a test run's adapter is. */
static void add_items(Statements *statements, Locator *locator, Statement statement,
                      const GArray *items)
{
    FOR_EACH (const Item, item, items)
        for (unsigned p = 0; p < MAX(item->place_count, 1); p++) {
            statement.placed = item->place_count > 0;
            statement.inferred = item->inferred;
            statement.of_a_run = item->of_a_run;
            statement.label = statement.placed ? item->places[p].label : item->subject;
            statement.spot = statement.placed ? locator_place(locator, &item->places[p])
                             : item->of_a_run ? locator_label(locator, item->subject)
                                              : NO_SPOT;
            statements_add(statements, statement);
        }
}

static void add_finding(Statements *statements, Locator *locator, const Finding *finding)
{
    const char *rule = words_keep(finding->rule->check->id);
    add_items(statements, locator, (Statement){SAYS_FAULTY, .rule = rule}, finding->items);
    add_items(statements, locator, (Statement){SAYS_SYMPTOM, .rule = rule}, finding->folded);
    if (finding->needs)
        statements_add(statements, (Statement){SAYS_UNCHECKED, rule, .spot = NO_SPOT});
    FOR_EACH (const Gap, gap, finding->gaps)
        statements_add(statements,
                       (Statement){SAYS_UNCHECKED, rule, .spot = locator_gap(locator, gap),
                                   .placed = !gap->name});
}

/* A report on part of a fabric says so, and vouches for nothing that it does not have. */
static void add_unread(Statements *statements, const Twin *twin, Locator *locator,
                       const Survey *survey)
{
    const Topology *topology = survey->topology;
    g_autofree bool *read = g_new0(bool, twin->state->size.ports);
    for (PortId port = 0; port < topology->port_count; port++) {
        Spot spot = locator_gap(
            locator,
            &(Gap){.layout = survey->layout, .node = topology->ports[port].node, .port = port});
        if (spot.port != NO_ID)
            read[spot.port] =
                topology->ports[port].peer != NO_ID || topology->ports[port].state == LINK_DOWN;
    }
    for (NodeId node = 0; node < twin->state->size.nodes; node++) {
        bool any = false;
        FOR_EACH_PORT (port, twin->as_built->topology, node) {
            any |= read[port];
            if (!read[port])
                statements_add(statements,
                               (Statement){SAYS_UNCHECKED, .spot = {node, port}, .placed = true});
        }
        if (!any)
            statements_add(statements,
                           (Statement){SAYS_UNCHECKED, .spot = {node, NO_ID}, .placed = true});
    }
}

Statements statements_of(const Twin *twin, const Inspection *inspection)
{
    Statements statements = statements_new();
    g_autoptr(Locator) locator = locator_new(twin, inspection);
    FOR_EACH_POINTER (const Finding, finding, inspection->checked)
        if (!finding_has_trait(finding, TRAIT_OWN)) /* the twin cannot say what those should find */
            add_finding(&statements, locator, finding);
    if (!inspection->survey->whole)
        add_unread(&statements, twin, locator, inspection->survey);
    const GPtrArray *unverified[] = {inspection->unverified.devices, inspection->unverified.ports};
    for (size_t i = 0; i < G_N_ELEMENTS(unverified); i++)
        FOR_EACH_POINTER (const char, label, unverified[i])
            statements_add(&statements, (Statement){SAYS_UNCHECKED, NULL, label,
                                                    locator_label(locator, label), .placed = true});
    return statements;
}
