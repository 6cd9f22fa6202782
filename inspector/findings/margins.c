#include "inspector/findings/margins.h"

#include "inspector/findings/check.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"

/* Everything that was read at one place. */
typedef struct {
    Place place;
    GArray *readings; /* of Margin, in the check's order */
} PlaceMargins;

static void place_margins_free(gpointer at_place)
{
    g_array_unref(((PlaceMargins *)at_place)->readings);
    g_free(at_place);
}

static void record(Finding *finding, Place place, Margin reading)
{
    if (isnan(reading.value))
        return;
    /* Labels can repeat. */
    gpointer key = (gpointer)words_intern("%s %u", place.label, place.node);
    PlaceMargins *at_place = g_hash_table_lookup(finding->margins, key);
    if (!at_place) {
        at_place = g_new(PlaceMargins, 1);
        *at_place = (PlaceMargins){place, g_array_new(FALSE, FALSE, sizeof(Margin))};
        g_hash_table_insert(finding->margins, key, at_place);
    }
    g_array_append_val(at_place->readings, reading);
}

void margins_at_port(Finding *finding, const Layout *layout, PortId port, Margin reading)
{
    if (finding->margins)
        record(finding, place_of_port(layout, port), reading);
}

void margins_at_node(Finding *finding, const Layout *layout, NodeId node, Margin reading)
{
    if (finding->margins)
        record(finding, place_of_node(layout, node), reading);
}

void margins_named(Finding *finding, const char *name, Margin reading)
{
    if (finding->margins)
        record(finding, (Place){.label = words_keep(name)}, reading);
}

static GHashTable *record_all(const Survey *survey, const Check *check)
{
    GHashTable *by_place = g_hash_table_new_full(NULL, NULL, NULL, place_margins_free);
    g_autoptr(Finding) finding = finding_new(rules_find(survey->rules, check));
    finding->margins = by_place;
    if (check->run)
        check->run(survey, finding);
    return by_place;
}

/* The first reading of `quantity`; or for NULL, the first that is beyond its limit. */
static const Margin *first_reading(const PlaceMargins *at_place, const char *quantity)
{
    FOR_EACH (const Margin, reading, or_empty(at_place ? at_place->readings : NULL))
        if (quantity ? g_str_equal(reading->quantity, quantity) : reading->beyond)
            return reading;
    return NULL;
}

static void add_crossings(GHashTable *failing, GHashTable *passing, bool now, GArray *crossings)
{
    GHashTableIter iter;
    gpointer key = NULL;
    gpointer at_place = NULL;
    for (g_hash_table_iter_init(&iter, failing); g_hash_table_iter_next(&iter, &key, &at_place);) {
        const Margin *beyond = first_reading(at_place, NULL);
        const PlaceMargins *other = g_hash_table_lookup(passing, key);
        if (!beyond || first_reading(other, NULL))
            continue;
        const Margin *within = first_reading(other, beyond->quantity);
        double eased = within ? within->limit : NAN;
        Crossing crossing = {((PlaceMargins *)at_place)->place,
                             beyond->quantity,
                             beyond->value,
                             now ? eased : beyond->limit,
                             now ? beyond->limit : eased,
                             now};
        g_array_append_val(crossings, crossing);
    }
}

static int compare_crossings(gconstpointer a, gconstpointer b)
{
    const Place *x = &((const Crossing *)a)->place;
    const Place *y = &((const Crossing *)b)->place;
    int order = words_compare(x->label, y->label);
    return order ? order : (x->node > y->node) - (x->node < y->node);
}

GArray *margins_crossings(const Survey *old, const Survey *new, const Check *check)
{
    g_autoptr(GHashTable) before = record_all(old, check);
    g_autoptr(GHashTable) after = record_all(new, check);
    GArray *crossings = g_array_new(FALSE, FALSE, sizeof(Crossing));
    add_crossings(after, before, true, crossings);
    add_crossings(before, after, false, crossings);
    g_array_sort(crossings, compare_crossings);
    return crossings;
}
