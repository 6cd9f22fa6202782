#include "inspector/findings/margins.h"

#include "models/base/words.h"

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

GHashTable *margins_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, place_margins_free);
}

void margins_take(GHashTable *to, GHashTable *from,
                  bool (*is_wanted)(const Place *place, void *context), void *context)
{
    GHashTableIter iter;
    gpointer key = NULL;
    gpointer at_place = NULL;
    for (g_hash_table_iter_init(&iter, from); g_hash_table_iter_next(&iter, &key, &at_place);)
        if (is_wanted(&((PlaceMargins *)at_place)->place, context)) {
            g_hash_table_iter_steal(&iter);
            g_hash_table_insert(to, key, at_place);
        }
}
