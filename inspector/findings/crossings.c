#include "inspector/findings/crossings.h"

#include "inspector/findings/cases.h"
#include "inspector/findings/margins.h"
#include "models/base/words.h"

static GHashTable *record_all(const Survey *survey, const Check *check)
{
    GHashTable *by_place = margins_new();
    g_autoptr(Finding) finding = finding_new(rules_find(survey->rules, check));
    finding->margins = by_place;
    cases_run(survey, finding);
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
