/* The earlier inspection is always read from its JSON, which alone holds the numbers as issued. */
#include "inspector/reverify/since.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/json.h"

enum { HIGHEST_NUMBER = 1 << 20 };

static const char *text_at(const json_t *object, const char *key)
{
    return words_keep(json_string_value(json_object_get(object, key)));
}

static double figure_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static unsigned whole_at(const json_t *object, const char *key)
{
    return (unsigned)json_integer_value(json_object_get(object, key));
}

static uint64_t guid_of(const json_t *value)
{
    return json_is_string(value) ? g_ascii_strtoull(json_string_value(value), NULL, 16) : 0;
}

static bool read_item(const json_t *object, Item *item)
{
    const json_t *ports = json_object_get(object, "ports");
    *item = (Item){.subject = text_at(object, "subject"),
                   .detail = text_at(object, "detail"),
                   .suspect = text_at(object, "suspect"),
                   .place_count = MIN(json_array_size(ports), MOST_PLACES),
                   .inferred = json_is_true(json_object_get(object, "inferred")),
                   .value = figure_at(object, "value"),
                   .limit = figure_at(object, "limit")};
    bool whole = item->subject && json_is_array(ports);
    for (unsigned i = 0; i < item->place_count; i++) {
        const json_t *port = json_array_get(ports, i);
        item->places[i] = (Place){.device = text_at(port, "device"),
                                  .guid = guid_of(json_object_get(port, "guid")),
                                  .port = whole_at(port, "port"),
                                  .label = text_at(port, "label"),
                                  .id = NO_ID};
        whole &= item->places[i].device && item->places[i].label;
    }
    return whole;
}

static bool read_finding(const json_t *object, GArray *findings)
{
    const char *id = text_at(object, "id");
    const char *severity = text_at(object, "severity");
    const json_t *items = json_object_get(object, "items");
    int grade = severity ? words_index(severity, SEVERITY_NAMES) : -1;
    guint64 number = 0;
    if (!id || !g_str_has_prefix(id, "F-") || grade < 0 || !json_is_array(items) ||
        !g_ascii_string_to_unsigned(id + 2, 10, 1, HIGHEST_NUMBER, &number, NULL))
        return false;
    Tracked tracked = {number, text_at(object, "rule"), text_at(object, "summary"), grade,
                       .items = g_array_new(FALSE, FALSE, sizeof(TrackedItem))};
    g_array_append_val(findings, tracked);
    for (size_t i = 0; i < json_array_size(items); i++) {
        TrackedItem entry = {0};
        if (!read_item(json_array_get(items, i), &entry.item))
            return false;
        if (g_strcmp0(text_at(json_array_get(items, i), "status"), "fixed") != 0)
            g_array_append_val(tracked.items, entry);
    }
    return tracked.rule && tracked.summary;
}

static void read_baseline(const json_t *object, Baseline *earlier)
{
    const json_t *closing = json_object_get(object, "closing");
    const json_t *rules = json_object_get(closing, "fix");
    for (size_t i = 0; i < json_array_size(rules); i++) {
        const char *rule = words_keep(json_string_value(json_array_get(rules, i)));
        if (rule)
            g_array_append_val(earlier->closing.rules, rule);
    }
    earlier->closing.bandwidth_share = fmax(figure_at(closing, "bandwidth_share"), 0);
    const json_t *design = json_object_get(object, "largest_job");
    if (figure_at(design, "design_GBps") > 0)
        earlier->design = (DesignFigure){whole_at(design, "gpus"), figure_at(design, "design_GBps"),
                                         g_strcmp0(text_at(design, "design_origin"), "claim") == 0};
    const json_t *guids = json_object_get(object, "switch_guids");
    for (size_t i = 0; i < json_array_size(guids); i++) {
        uint64_t guid = guid_of(json_array_get(guids, i));
        g_array_append_val(earlier->switch_guids, guid);
    }
}

static void read_summary(const json_t *report, Baseline *earlier)
{
    const json_t *evidence = json_object_get(report, "evidence");
    const char *taken = text_at(evidence, "taken");
    g_autoptr(GDateTime) date = taken ? g_date_time_new_from_iso8601(taken, NULL) : NULL;
    *earlier = (Baseline){.name = text_at(report, "name"),
                          .taken = date ? g_date_time_to_unix(date) : MOMENT_UNKNOWN,
                          .simulated = json_is_true(json_object_get(evidence, "simulated")),
                          .total = whole_at(json_object_get(report, "score"), "total"),
                          .out_of = whole_at(json_object_get(report, "score"), "out_of"),
                          .switches = whole_at(json_object_get(report, "fabric"), "switches"),
                          .rules_name = text_at(json_object_get(report, "rules"), "name"),
                          .rules_sha256 = text_at(json_object_get(report, "rules"), "sha256"),
                          .closing.rules = g_array_new(FALSE, FALSE, sizeof(const char *)),
                          .switch_guids = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                          .file_hashes = g_hash_table_new(NULL, NULL)};
    const json_t *files = json_object_get(report, "files");
    for (size_t i = 0; i < json_array_size(files); i++)
        g_hash_table_add(earlier->file_hashes,
                         (gpointer)text_at(json_array_get(files, i), "sha256"));
    read_baseline(json_object_get(report, "baseline"), earlier);
}

bool since_read(Since *since, json_t *report, GError **error)
{
    read_summary(report, &since->earlier);
    if (whole_at(report, "schema") > JSON_SCHEMA)
        return error_set(error, "was written by a newer ibtwin");
    /* A report that was itself a re-inspection also holds what it could not re-check. */
    const json_t *chained = json_object_get(report, "since");
    const json_t *findings = json_object_get(chained ? chained : report, "findings");
    if (!json_is_array(findings) || !since->earlier.name || !since->earlier.rules_name ||
        !since->earlier.rules_sha256)
        return error_set(error, "is not the JSON of an inspection");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (!read_finding(json_array_get(findings, i), since->findings))
            return error_set(error, "its finding %zu is not as ibtwin writes one", i + 1);
    return true;
}
