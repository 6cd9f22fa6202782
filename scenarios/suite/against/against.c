#include "scenarios/suite/against/against.h"

#include "inspector/report/inspection/json_parts.h"
#include "inspector/score/rescore.h"
#include "replay/io/json.h"
#include "scenarios/suite/against/terms.h"
#include "scenarios/suite/engagement.h"
#include "scenarios/suite/workers.h"

typedef struct {
    const GArray *suite;
    const RulesDiff *diff;
    json_t *sources;
    json_t *counts;
} Round;

static json_t *change_json(const RulesChange *change)
{
    return json_pack("{ss? ss so so}", "rule", change->check ? change->check->id : NULL, "key",
                     change->key, "old", json_text(change->before), "new",
                     json_text(change->after));
}

static json_t *causes_json(const RulesDiff *diff, const GArray *causes)
{
    json_t *array = json_array();
    FOR_EACH_VALUE (unsigned, cause, causes)
        json_array_append_new(array, change_json(rules_change_at(diff, cause)));
    return array;
}

/* NULL for a rule that is off. */
static json_t *standing_json(const Finding *finding)
{
    return !finding
               ? json_null()
               : json_pack("{si si ss ss}", "count", finding->items->len, "points", finding->points,
                           "severity", SEVERITY_NAMES[finding_severity(finding)], "layer",
                           LAYER_NAMES[finding->rule->layer]);
}

static json_t *crossing_json(const Crossing *crossing)
{
    const Place *place = &crossing->place;
    const char *now = crossing->now_beyond         ? "fails"
                      : isnan(crossing->new_limit) ? "unjudged"
                                                   : "passes";
    return json_pack("{so so so so ss so so so ss}", "label", json_text(place->label), "device",
                     json_text(place->device), "guid", json_guid(place->guid), "port",
                     place->port ? json_integer(place->port) : json_null(), "quantity",
                     crossing->quantity, "value", json_figure(crossing->value), "old_limit",
                     json_figure(crossing->old_limit), "new_limit",
                     json_figure(crossing->new_limit), "now", now);
}

/* `crossed` holds the label of each crossing, and of its device. */
static json_t *items_json(const GPtrArray *items, GHashTable *crossed)
{
    json_t *array = json_array();
    FOR_EACH_POINTER (const Item, item, items) {
        bool crosses = g_hash_table_contains(crossed, item->subject);
        for (unsigned p = 0; p < item->place_count; p++)
            crosses |= g_hash_table_contains(crossed, item->places[p].label);
        json_t *object = item_json(item);
        json_object_set_new(object, "crosses", json_boolean(crosses));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *shift_json(const RulesDiff *diff, const Shift *shift)
{
    json_t *crossings = json_array();
    g_autoptr(GHashTable) crossed = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Crossing, crossing, shift->crossings) {
        json_array_append_new(crossings, crossing_json(crossing));
        g_hash_table_add(crossed, (gpointer)crossing->place.label);
        g_hash_table_add(crossed, (gpointer)crossing->place.device);
    }
    return json_pack("{ss so so so so so so}", "rule", shift->check->id, "old",
                     standing_json(shift->before), "new", standing_json(shift->after), "causes",
                     causes_json(diff, shift->causes), "crossings", crossings, "added",
                     items_json(shift->added, crossed), "removed",
                     items_json(shift->removed, crossed));
}

static json_t *terms_json(const RulesDiff *diff, const GArray *shifts)
{
    json_t *array = json_array();
    FOR_EACH (const TermShift, shift, shifts)
        json_array_append_new(array,
                              json_pack("{ss ss ss ss so}", "kind", shift->kind, "name",
                                        shift->name, "old", shift->before, "new", shift->after,
                                        "causes", causes_json(diff, shift->causes)));
    return array;
}

static json_t *compare_one(unsigned index, void *context, GError **error)
{
    const Round *round = context;
    const SuiteEntry *entry = suite_at(round->suite, index);
    SourceRequest request = {.files.paths = (char *[]){(char *)entry->path, NULL},
                             .seed = SEED_AS_WRITTEN};
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    g_autoptr(Source) source = entry->is_scenario ? source_open_scenario(&request, error)
                                                  : engagement_open(&request, notes, error);
    if (!source)
        return NULL;
    g_autoptr(Rescore) rescore = rescore_new(source->evidence, round->diff);
    if (!rules_ran_well(round->diff->old, error) || !rules_ran_well(round->diff->new, error))
        return NULL;
    g_autoptr(GArray) terms = terms_shifts(&request, source, round->diff, notes);
    json_t *findings = json_array();
    FOR_EACH (Shift, shift, rescore->shifts)
        json_array_append_new(findings, shift_json(round->diff, shift));
    bool changed = rescore->score_moved || rescore->shifts->len > 0 || terms->len > 0;
    return json_pack("{ss so so so so so so}", "status", changed ? "changed" : "unchanged", "old",
                     score_json(rescore->before, &rescore->before->score), "new",
                     score_json(rescore->after, &rescore->after->score), "causes",
                     causes_json(round->diff, rescore->causes), "findings", findings, "terms",
                     terms_json(round->diff, terms), "notes", json_texts(notes));
}

static bool keep(unsigned index, json_t *result, const char *failure, void *context)
{
    const Round *round = context;
    const SuiteEntry *entry = suite_at(round->suite, index);
    json_t *source =
        json_pack("{so so ss ss so}", "name", json_text(entry->name), "path",
                  json_text(entry->path), "kind", entry->is_scenario ? "scenario" : "engagement",
                  "status", "failed", "error", json_text(failure));
    json_object_update(source, result);
    json_count_one(round->counts, json_text_at(source, "status"));
    if (result && !json_equal(json_object_get(json_object_get(result, "old"), "result"),
                              json_object_get(json_object_get(result, "new"), "result")))
        json_count_one(round->counts, "verdicts");
    json_array_append_new(round->sources, source);
    return true;
}

json_t *against_compare(const GArray *suite, const RulesDiff *diff, unsigned jobs,
                        unsigned timeout_s, GError **error)
{
    json_t *changes = json_array();
    FOR_EACH (const RulesChange, change, diff->changes)
        json_array_append_new(changes, change_json(change));
    Round round = {
        suite, diff, json_array(),
        json_pack("{si si si si}", "changed", 0, "unchanged", 0, "failed", 0, "verdicts", 0)};
    g_autoptr(json_t) report = json_pack("{si so so so so so}", "schema", JSON_SCHEMA, "rules",
                                         rules_json(diff->new->name, diff->new->sha256), "against",
                                         rules_json(diff->old->name, diff->old->sha256), "changes",
                                         changes, "counts", round.counts, "sources", round.sources);
    Workers workers = {suite->len, jobs, timeout_s, compare_one, keep, &round};
    return workers_run(&workers, error) ? g_steal_pointer(&report) : NULL;
}

unsigned against_count(const json_t *report, const char *status)
{
    return json_count_at(json_object_get(report, "counts"), status);
}
