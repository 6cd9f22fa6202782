#include "inspector/findings/common_cause.h"

#include "inspector/findings/check.h"
#include "models/base/tally.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"

enum { RARE_BATCH = 5 }; /* fewer than one module in this many */

/* What a place has that others could share, in words and interned; NULL if it has no such thing. */
typedef const char *(*Trait)(const Survey *survey, const Place *place);

static const char *module_of(const Survey *survey G_GNUC_UNUSED, const Place *place)
{
    return place->cage && place->on_switch
               ? words_intern("the module in cage %u of %s", place->cage, place->device)
               : NULL;
}

static const char *host_of(const Survey *survey G_GNUC_UNUSED, const Place *place)
{
    return place->host ? words_intern("the host %s", place->host) : NULL;
}

static const char *switch_of(const Survey *survey G_GNUC_UNUSED, const Place *place)
{
    return place->on_switch && place->port ? place->device : NULL;
}

static const char *serial_at(const Survey *survey, const Place *place)
{
    bool planned = survey->comparison && place->layout == survey->comparison->layout;
    PortId port = planned ? match_port(survey->comparison->match, place->id)
                  : place->layout == survey->layout ? place->id
                                                    : NO_ID;
    return port == NO_ID ? NULL : snapshot_text(survey->snapshot, FIELD_MODULE_SERIAL, port);
}

static const char *batch_words(const char *serial)
{
    const char *batch = serial ? device_serial_batch(serial) : NULL;
    return batch ? words_intern("modules of the batch %s", batch) : NULL;
}

static const char *batch_of(const Survey *survey, const Place *place)
{
    return batch_words(serial_at(survey, place));
}

/* The twin-port module of a DGX host shows only in the serial of its two adapters' ports. */
static const char *serial_of(const Survey *survey, const Place *place)
{
    const char *serial = serial_at(survey, place);
    return serial ? words_intern("the module %s", serial) : NULL;
}

static const char *unit_of(const Survey *survey, const Place *place)
{
    return place->unit && survey->layout->units > 1 ? words_intern("unit %u", place->unit) : NULL;
}

/* The trait that more than half of the items have, or no votes. */
static Winner shared_trait(const Survey *survey, const Finding *finding, Trait trait)
{
    g_autoptr(Tally) tally = tally_new();
    g_autoptr(GPtrArray) first_met = g_ptr_array_new();
    /* Values are tallied by the order in which they are met, so that ties always fall alike. */
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Item, item, finding->items) {
        const char *last = NULL;
        for (unsigned p = 0; p < item->place_count; p++) {
            const char *value = trait(survey, &item->places[p]);
            if (!value || value == last)
                continue;
            if (!g_hash_table_contains(numbers, value)) {
                g_hash_table_insert(numbers, (gpointer)value, GUINT_TO_POINTER(first_met->len));
                g_ptr_array_add(first_met, (gpointer)value);
            }
            tally_add(tally, GPOINTER_TO_UINT(g_hash_table_lookup(numbers, value)));
            last = value;
        }
    }
    Winner winner = tally_close(tally);
    if (2 * winner.votes <= finding->items->len)
        return (Winner){0};
    winner.value = GPOINTER_TO_SIZE(first_met->pdata[winner.value]);
    return winner;
}

/* A batch that a good part of the fleet is from explains nothing. */
static bool is_rare_batch(const Survey *survey, const char *batch)
{
    unsigned modules = 0;
    unsigned of_batch = 0;
    for (PortId port = 0; port < survey->topology->port_count; port++) {
        modules += snapshot_known(survey->snapshot, FIELD_MODULE_SERIAL, port);
        of_batch +=
            batch_words(snapshot_text(survey->snapshot, FIELD_MODULE_SERIAL, port)) == batch;
    }
    return RARE_BATCH * of_batch < modules;
}

static const char *how_many(const Finding *finding, unsigned sharing)
{
    const char *all = words_count(finding->items->len, finding->rule->check->noun);
    if (sharing < finding->items->len)
        return words_intern("%s of the %s", words_number(sharing), all);
    return sharing == 2 ? "Both" : words_intern("All %s", all);
}

void common_cause_note(const Survey *survey, Finding *finding)
{
    static const struct {
        Trait trait;
        unsigned fewest; /* any fewer could well share it by chance */
    } TRAITS[] = {{module_of, 2}, {serial_of, 2}, {host_of, 2},
                  {switch_of, 3}, {batch_of, 5},  {unit_of, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(TRAITS); i++) {
        Trait trait = TRAITS[i].trait;
        if (trait == batch_of && !finding_has_trait(finding, TRAIT_OF_LINK_PARTS))
            continue;
        Winner shared = shared_trait(survey, finding, trait);
        const char *what = GSIZE_TO_POINTER(shared.value);
        if (shared.votes < TRAITS[i].fewest || (trait == batch_of && !is_rare_batch(survey, what)))
            continue;
        if (trait == unit_of)
            finding_note(finding, "%s are in %s.", how_many(finding, shared.votes), what);
        else
            finding_note(finding, "%s share %s: look for one cause there first.",
                         how_many(finding, shared.votes), what);
        return;
    }
}
