#include "inspector/report/inspection/incidents.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "models/base/each.h"
#include "models/base/words.h"
#include "replay/io/json.h"

enum { INDENT = 2, ROWS_LISTED = 12, PLACES_LISTED = 4 };

static bool was_off_long(const Incident *reboot)
{
    return reboot->to - reboot->from > HOUR_S;
}

static const char *when_words(const Incident *incident)
{
    if (incident->kind == INCIDENT_REBOOT)
        return was_off_long(incident) ? words_intern("%s to %s", moment_date(incident->from),
                                                     moment_format(incident->to, "%F %R"))
                                      : moment_format(incident->to, "%F %R");
    const char *format = incident->kind == INCIDENT_FAILOVER ? "%F %R" : "%F";
    const char *from = moment_format(incident->from, format);
    const char *to = moment_format(incident->to, format);
    return from == to ? from : words_intern("%s to %s", from, to);
}

static const char *what_words(const Incident *first, unsigned places, double total, double highest)
{
    switch (first->kind) {
    case INCIDENT_FLAP_STORM:
        return words_intern("Flap storm: %s on %s", words_count((guint64)total, "drop"),
                            words_count(places, "link"));
    case INCIDENT_REBOOT:
        return words_intern("%s %s", words_count(places, "switch"),
                            was_off_long(first) ? "off, and then started" : "rebooted");
    case INCIDENT_FAILOVER:
        return total > 1 ? "The master changed twice" : "The master changed";
    case INCIDENT_HEAT:
        return words_intern("%s too hot, up to %.0f C", words_count(places, "device"), highest);
    default:
        return words_intern("%s dark", words_count(places, first->port ? "link" : "switch"));
    }
}

static bool shares_row(const Incident *first, const Incident *other)
{
    return other->kind == first->kind && !other->port == !first->port &&
           when_words(other) == when_words(first);
}

/* Returns the first incident that is not in the row. */
static const Incident *add_row(Doc *table, const Incident *first, const Incident *end,
                               unsigned most_places)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    double total = 0;
    double highest = 0;
    const Incident *next = first;
    for (; next < end && shares_row(first, next); next++) {
        g_ptr_array_add(places, (gpointer)next->place);
        total += next->amount;
        highest = fmax(highest, next->amount);
    }
    if (table)
        DOC_CELLS(table, when_words(first), what_words(first, places->len, total, highest),
                  words_list(places, most_places));
    return next;
}

void incidents_text(Page *page, const Evidence *evidence, bool every_item)
{
    g_autoptr(GArray) all = incidents_list(history_incidents(evidence->history));
    g_autoptr(GArray) over = g_array_new(FALSE, FALSE, sizeof(Incident));
    FOR_EACH (const Incident, incident, all)
        if (!incident->ongoing)
            g_array_append_val(over, *incident);
    if (over->len == 0)
        return;
    const Incident *first = &g_array_index(over, Incident, 0);
    const Incident *end = first + over->len;
    unsigned rows = 0;
    for (const Incident *next = first; next < end; rows++)
        next = add_row(NULL, next, end, 0);
    unsigned most = every_item ? rows : ROWS_LISTED;
    page_heading(page, words_intern("Incidents of the last %d days", INCIDENT_DAYS));
    Doc *table = page_table(page, "When (UTC)|What|Where");
    for (unsigned row = 0; row < listing_shown(rows, most); row++)
        first = add_row(table, first, end, every_item ? over->len : PLACES_LISTED);
    page_end_table(page, INDENT, table);
    listing_rest(page, INDENT, rows, most);
}

json_t *incidents_json(const Evidence *evidence)
{
    g_autoptr(GArray) all = incidents_list(history_incidents(evidence->history));
    json_t *list = json_array();
    FOR_EACH (const Incident, incident, all)
        json_array_append_new(
            list, json_pack("{ss so so so so sb}", "kind", INCIDENT_NAMES[incident->kind], "place",
                            json_text(incident->place), "from", json_moment(incident->from), "to",
                            json_moment(incident->to), "amount",
                            json_figure(incident->amount > 0 ? incident->amount : NAN), "ongoing",
                            incident->ongoing));
    return list;
}
