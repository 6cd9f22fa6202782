#include "inspector/report/diff.h"

#include "inspector/report/doc/listing.h"
#include "models/base/words.h"
#include "replay/io/json.h"

enum { CHANGES_LISTED = 10 };

static const struct {
    const char *id;
    const char *title;
} KINDS[CHANGE_KINDS] = {
    [CHANGE_DEVICE_GONE] = {"device-gone", "Devices gone, or no longer reachable"},
    [CHANGE_DEVICE_ADDED] = {"device-added", "Devices added"},
    [CHANGE_DEVICE_REPLACED] = {"device-replaced", "Devices replaced"},
    [CHANGE_DEVICE_RENAMED] = {"device-renamed", "Devices renamed"},
    [CHANGE_CABLE_MOVED] = {"cable-moved", "Cables moved"},
    [CHANGE_CABLE_LOST] = {"cable-lost", "Cables lost"},
    [CHANGE_CABLE_NEW] = {"cable-new", "New cables"},
    [CHANGE_RATE] = {"rate", "Width and speed"},
    [CHANGE_FIRMWARE] = {"firmware", "Firmware"},
    [CHANGE_MODULE] = {"module", "Modules replaced, fitted or removed"},
    [CHANGE_CHASSIS] = {"chassis", "Chassis, power supplies and fans"},
    [CHANGE_COUNTER] = {"counter", "Error counters that grew"},
    [CHANGE_BER] = {"ber", "Bit error ratios that moved more than tenfold"},
    [CHANGE_RX_POWER] = {"rx-power", "Receive power that moved by 1 dB or more"},
    [CHANGE_CONFIGURATION] = {"configuration", "Configuration"},
};

static unsigned count_of(const Diff *diff, ChangeKind kind)
{
    unsigned count = 0;
    FOR_EACH (const Change, change, diff->changes)
        count += change->kind == kind;
    return count;
}

static const char *sentence(const Change *change)
{
    if (change->kind == CHANGE_CABLE_LOST || change->kind == CHANGE_CABLE_NEW)
        return words_intern("%s to %s", change->subject,
                            change->before ? change->before : change->after);
    if (!change->before && !change->after)
        return change->subject;
    g_autofree char *text =
        g_strdup_printf("%s: %s%s%s -> %s", change->subject, change->reading ? change->reading : "",
                        change->reading ? " " : "", change->before ? change->before : "none",
                        change->after ? change->after : "none");
    return words_keep(g_strdelimit(text, "\n", ';'));
}

static const char *dated(const char *title, const Snapshot *snapshot)
{
    return words_intern("%s (%s)", title,
                        snapshot->taken == MOMENT_UNKNOWN ? "undated"
                                                          : moment_date(snapshot->taken));
}

void diff_text(Page *page, const Diff *diff, const char *const titles[2], bool all)
{
    page_paragraph(page, 0, INK_BOLD, "From %s to %s: %s", dated(titles[0], diff->before),
                   dated(titles[1], diff->after),
                   diff->changes->len ? words_count(diff->changes->len, "change") : "no changes");
    for (ChangeKind kind = 0; kind < CHANGE_KINDS; kind++) {
        g_autoptr(GPtrArray) sentences = g_ptr_array_new();
        FOR_EACH (const Change, change, diff->changes)
            if (change->kind == kind)
                g_ptr_array_add(sentences, (gpointer)sentence(change));
        listing_section(page,
                        words_intern("%s: %s", KINDS[kind].title, words_number(sentences->len)),
                        sentences, all ? LIST_ALL : CHANGES_LISTED);
    }
    listing_section(page, "Notes", diff->notes, LIST_ALL);
}

static json_t *side_json(const char *title, const Snapshot *snapshot)
{
    return json_pack("{so so}", "title", json_text(title), "taken", json_moment(snapshot->taken));
}

static json_t *change_json(const Change *change)
{
    return json_pack("{ss so so so so so so so}", "kind", KINDS[change->kind].id, "subject",
                     json_text(change->subject), "guid", json_guid(change->guid), "port",
                     change->port ? json_integer(change->port) : json_null(), "reading",
                     json_text(change->reading), "before", json_text(change->before), "after",
                     json_text(change->after), "size", json_figure(change->size));
}

json_t *diff_json(const Diff *diff, const char *const titles[2])
{
    json_t *counts = json_object();
    for (ChangeKind kind = 0; kind < CHANGE_KINDS; kind++)
        json_object_set_new(counts, KINDS[kind].id, json_integer(count_of(diff, kind)));
    json_t *changes = json_array();
    FOR_EACH (Change, change, diff->changes)
        json_array_append_new(changes, change_json(change));
    return json_pack("{si so so so so so}", "schema", JSON_SCHEMA, "before",
                     side_json(titles[0], diff->before), "after", side_json(titles[1], diff->after),
                     "counts", counts, "changes", changes, "notes", json_texts(diff->notes));
}
