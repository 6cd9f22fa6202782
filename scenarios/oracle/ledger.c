#include "scenarios/oracle/ledger.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "scenarios/oracle/pattern.h"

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

static void add_sign(GArray *signs, const Twin *twin, const Planted *planted, NodeId node,
                     PortId port)
{
    Spot spot = spot_of(twin, node, port);
    FaultSign sign = {.planted = planted,
                      .rule = words_keep(planted->kind->found_as),
                      .place = spot_label(twin, spot),
                      .node = spot.node,
                      .port = port,
                      .source = port};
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

GArray *ledger_signs(const Twin *twin)
{
    GArray *signs = g_array_new(FALSE, FALSE, sizeof(FaultSign));
    FOR_EACH (Planted, planted, twin->ledger)
        if (planted_is_active(planted, twin->state->now_s))
            add_signs(signs, twin, planted);
    return signs;
}

static Spot spot_of_sign(const Twin *twin, const FaultSign *sign)
{
    return spot_of(twin, sign->node, sign->port);
}

static bool has_gaps(const Statements *said, const char *rule)
{
    FOR_EACH (const Statement, statement, said->all)
        if (statement->saying == SAYS_UNCHECKED && g_strcmp0(statement->rule, rule) == 0)
            return true;
    return false;
}

/* Whether the report admits that it could not look. Either end names a link. */
static bool is_listed(const Twin *twin, const Statements *said, const FaultSign *sign)
{
    const char *other = sign->planted->kind ? sign_by_other_means(twin, sign).rule : NULL;
    if (statements_have(said, SAYS_UNCHECKED, sign->rule, NO_SPOT) ||
        (other && statements_have(said, SAYS_UNCHECKED, other, NO_SPOT)) ||
        statements_touch(said, twin, SAYS_UNCHECKED, sign->rule, spot_of_sign(twin, sign)))
        return true;
    for (size_t i = 0; i < 2 && sign->planted->nodes[i] != NO_ID; i++)
        if (statements_touch(said, twin, SAYS_UNCHECKED, NULL,
                             spot_of(twin, sign->planted->nodes[i], NO_ID)))
            return true;
    return sign->node == NO_ID && has_gaps(said, sign->rule);
}

static bool is_admitted(const Mask *mask, const Twin *twin, const Statements *said,
                        const FaultSign *sign)
{
    switch (mask->effect) {
    case MASK_UNSEEN:
        return is_listed(twin, said, sign);
    case MASK_UNPLANNED:
        return is_listed(twin, said, sign) || has_gaps(said, "dark");
    case MASK_ALIKE:
        return statements_touch(said, twin, SAYS_SYMPTOM, sign->rule, spot_of_sign(twin, sign)) ||
               statements_touch(said, twin, SAYS_UNCHECKED, sign->rule, spot_of_sign(twin, sign));
    default:
        return true;
    }
}

const Mask *ledger_mask(const Twin *twin, const Statements *said, const FaultSign *sign)
{
    for (const Mask *mask = MASKS; mask->id; mask++)
        if (mask_covers(mask, twin, sign) && is_admitted(mask, twin, said, sign))
            return mask;
    return NULL;
}

/* Where nothing names a silent device, the report has the ports that face it. */
static bool is_found_silent(const Twin *twin, const Statements *said, const FaultSign *sign)
{
    if (g_strcmp0(sign->rule, "unreadable") != 0 || sign_is_planned(twin, sign))
        return false;
    FOR_EACH_PORT (port, twin->as_built->topology, sign->node) {
        Spot facing = spot_of(twin, NO_ID, links_peer(twin->state, port));
        if (facing.node != NO_ID && statements_have(said, SAYS_FAULTY, sign->rule, facing))
            return true;
    }
    return false;
}

/* Adds to `true_ones` the statement by which the report names the sign, if it does. */
static bool is_found(const Twin *twin, const Statements *said, const FaultSign *sign,
                     Statements *true_ones)
{
    Statement ways[] = {{SAYS_FAULTY, sign->rule, .spot = spot_of_sign(twin, sign)},
                        sign_by_other_means(twin, sign)};
    bool found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++)
        if (ways[i].rule && statements_have(said, SAYS_FAULTY, ways[i].rule, ways[i].spot)) {
            statements_add(true_ones, ways[i]);
            found = true;
        }
    return found || is_found_silent(twin, said, sign);
}

static void sort_out(Audit *audit, const Twin *twin, const Statement *statement)
{
    static const Planted NOTHING = {.nodes = {NO_ID, NO_ID}};
    bool known = !statement->placed || statement->spot.node != NO_ID;
    FaultSign sign = {.planted = &NOTHING,
                      .found = true,
                      .inferred = statement->inferred,
                      .rule = statement->rule,
                      .subject = statement->label,
                      .place = known ? spot_label(twin, statement->spot) : statement->label,
                      .node = statement->spot.node,
                      .port = statement->spot.port,
                      .source = statement->spot.port};
    if (known && consequence_of(twin, &sign))
        g_array_append_val(audit->consequences, sign);
    else
        g_array_append_val(audit->false_alarms, ((Difference){sign.rule, sign.place, false}));
}

static int compare_differences(gconstpointer a, gconstpointer b)
{
    const Difference *x = a;
    const Difference *y = b;
    return x->rule != y->rule ? strcmp(x->rule, y->rule) : words_compare(x->place, y->place);
}

static bool is_inherited(const Statements *inherited, const Statement *statement)
{
    return inherited &&
           (statements_have(inherited, SAYS_FAULTY, statement->rule, statement->spot) ||
            statements_have(inherited, SAYS_SYMPTOM, statement->rule, statement->spot));
}

Audit ledger_audit(const Twin *twin, const Inspection *inspection, const Statements *inherited)
{
    Audit audit = {ledger_signs(twin), g_array_new(FALSE, FALSE, sizeof(FaultSign)),
                   g_array_new(FALSE, FALSE, sizeof(Difference)), statements_of(twin, inspection)};
    g_auto(Statements) true_ones = statements_new();
    FOR_EACH (FaultSign, sign, audit.signs) {
        sign->found = is_found(twin, &audit.said, sign, &true_ones);
        sign->mask = sign->found ? NULL : ledger_mask(twin, &audit.said, sign);
    }
    FOR_EACH (const Statement, statement, audit.said.all)
        if (statement->saying == SAYS_FAULTY && !is_inherited(inherited, statement) &&
            (!statements_have(&true_ones, SAYS_FAULTY, statement->rule, statement->spot) ||
             (statement->placed && statement->spot.node == NO_ID)))
            sort_out(&audit, twin, statement);
    g_array_sort(audit.false_alarms, compare_differences);
    return audit;
}

void audit_clear(Audit *audit)
{
    g_clear_pointer(&audit->signs, g_array_unref);
    g_clear_pointer(&audit->consequences, g_array_unref);
    g_clear_pointer(&audit->false_alarms, g_array_unref);
    statements_clear(&audit->said);
}

GArray *ledger_compare(const Twin *twin, const Inspection *inspection, const Statements *inherited)
{
    g_auto(Audit) audit = ledger_audit(twin, inspection, inherited);
    GArray *differences = g_array_ref(audit.false_alarms);
    g_autoptr(GHashTable) missed = g_hash_table_new(NULL, NULL);
    FOR_EACH (const FaultSign, sign, audit.signs)
        if (sign_is_missed(sign) &&
            g_hash_table_add(missed, (gpointer)words_intern("%s %s", sign->rule, sign->place)))
            g_array_append_val(differences, ((Difference){sign->rule, sign->place, true}));
    g_array_sort(differences, compare_differences);
    return differences;
}
