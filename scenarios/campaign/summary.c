#include "scenarios/campaign/summary.h"

#include "inspector/report/inspection/json_parts.h"
#include "replay/io/json.h"
#include "scenarios/campaign/near_limits.h"
#include "scenarios/oracle/masks.h"

static void add_fault(json_t *summary, const json_t *fault)
{
    const char *fate = json_text_at(fault, "fate");
    const char *shares = json_text_at(fault, "shares");
    if (g_str_equal(fate, FATE_IN_A_HOST)) {
        json_count_one(summary, "host_faults");
        return;
    }
    json_t *kind = json_object_get(json_object_get(summary, "kinds"), json_text_at(fault, "kind"));
    json_t *mask = json_object_get(json_object_get(summary, "masks"), fate);
    json_t *totals[] = {summary, kind};
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++) {
        json_count_one(totals[i], "planted");
        json_count_one(totals[i], mask                         ? "hidden"
                                  : g_str_equal(fate, "found") ? "found"
                                                               : "missed");
    }
    if (mask)
        json_count_one(mask, "hidden");
    if (shares)
        json_count_one(json_object_get(summary, "overlaps"), shares);
}

/* Failures of one type and kind share an entry, which shows the first. */
static void add_failure(json_t *summary, json_t *failure, unsigned run)
{
    static const char *const KEYS[][2] = {
        {FAILURE_FALSE_ALARM, "false_alarms"},  {FAILURE_SCORE_ROSE, "score_rose"},
        {FAILURE_NOT_RESTORED, "not_restored"}, {BROKEN_PASS, "false_passes"},
        {BROKEN_BANDWIDTH, "overstated"},       {BROKEN_PROJECTION, "projections_wrong"},
        {BROKEN_BY_HARM, "harmful_plans"},      {FAILURE_ERROR, "errors"}};
    const char *type = json_text_at(failure, "type");
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (g_str_equal(type, KEYS[i][0]))
            json_count_one(summary, KEYS[i][1]);
    if (g_str_equal(type, FAILURE_FALSE_ALARM))
        json_count_one(json_object_get(summary, "false_alarms_by_rule"),
                       json_text_at(failure, "kind"));
    if (!run_failure_like(summary, failure)) {
        json_object_set_new(failure, "run", json_integer(run));
        json_array_append(json_object_get(summary, "failures"), failure);
    }
    json_count_one(run_failure_like(summary, failure), "count");
}

static void add_fabric(json_t *fabrics, const json_t *outcome)
{
    unsigned nodes = json_count_at(outcome, "nodes");
    unsigned fewest = json_count_at(fabrics, "fewest_nodes");
    if (!json_text_at(outcome, "preset"))
        return;
    json_count_one(json_object_get(fabrics, "presets"), json_text_at(outcome, "preset"));
    if (json_is_true(json_object_get(outcome, "untidy")))
        json_count_one(fabrics, "untidy");
    if (json_count_at(outcome, "units") > 1)
        json_count_one(fabrics, "several_units");
    if (nodes > json_count_at(fabrics, "most_nodes"))
        json_object_set_new(fabrics, "most_nodes", json_integer(nodes));
    if (fewest == 0 || nodes < fewest)
        json_object_set_new(fabrics, "fewest_nodes", json_integer(nodes));
}

static void add_to(json_t *object, const char *key, const json_t *from)
{
    json_object_set_new(object, key,
                        json_integer(json_integer_value(json_object_get(object, key)) +
                                     json_integer_value(json_object_get(from, key))));
}

static void add_trial(json_t *limits, const json_t *trial)
{
    json_t *limit = json_array_get(limits, json_count_at(trial, "limit"));
    json_t *dose = json_array_get(json_object_get(limit, "doses"), json_count_at(trial, "dose"));
    json_count_one(dose, "trials");
    if (json_is_true(json_object_get(trial, "found")))
        json_count_one(dose, "found");
    add_to(limit, "healthy", trial);
    add_to(limit, "accused", trial);
}

/* Adds one to the member of an object that the outcome's `key` names, if it names any. */
static void count_by(json_t *summary, const char *object, const json_t *outcome, const char *key)
{
    if (json_text_at(outcome, key))
        json_count_one(json_object_get(summary, object), json_text_at(outcome, key));
}

static void add_outcome(json_t *summary, const json_t *outcome, unsigned run)
{
    json_count_one(summary, "runs");
    add_fabric(json_object_get(summary, "fabrics"), outcome);
    count_by(summary, "paths", outcome, "path");
    count_by(summary, "designs", outcome, "design");
    count_by(summary, "plans", outcome, "plan");
    if (json_is_true(json_object_get(outcome, "passed")))
        json_count_one(summary, "plain_passes");
    if (json_object_get(outcome, "near_limit"))
        add_trial(json_object_get(summary, "near_limits"), json_object_get(outcome, "near_limit"));
    FOR_EACH_JSON (fault, json_object_get(outcome, "faults"))
        add_fault(summary, fault);
    FOR_EACH_JSON (failure, json_object_get(outcome, "failures"))
        add_failure(summary, failure, run);
    if (json_array_size(json_object_get(outcome, "failures")) > 0)
        json_count_one(summary, "failed_runs");
}

#define ZEROS(...) zeros((const char *const[]){__VA_ARGS__, NULL})

static json_t *zeros(const char *const *keys)
{
    json_t *object = json_object();
    for (; *keys; keys++)
        json_object_set_new(object, *keys, json_integer(0));
    return object;
}

static json_t *empty_near_limits(void)
{
    json_t *limits = json_array();
    for (unsigned i = 0; near_limit_name(i); i++) {
        json_t *doses = json_array();
        for (unsigned dose = 0; dose < DOSE_COUNT; dose++)
            json_array_append_new(doses, json_pack("{so si si}", "dose", json_figure(DOSES[dose]),
                                                   "trials", 0, "found", 0));
        json_array_append_new(limits, json_pack("{ss so si si}", "limit", near_limit_name(i),
                                                "doses", doses, "healthy", 0, "accused", 0));
    }
    return limits;
}

static json_t *empty_designs(void)
{
    json_t *designs = ZEROS(DESIGN_NONE, DESIGN_TIDY);
    json_object_update_new(designs, zeros(UNTIDY_NAMES + UNTIDY_DESIGN_BY_NAME));
    return designs;
}

static json_t *empty_summary(const Campaign *campaign)
{
    json_t *kinds = json_object();
    json_t *masks = json_object();
    json_t *presets = json_object();
    for (const FaultKind *const *kind = FAULT_KINDS; *kind; kind++)
        json_object_set_new(kinds, (*kind)->name, ZEROS("planted", "found", "hidden", "missed"));
    for (const Mask *mask = MASKS; mask->id; mask++)
        json_object_set_new(masks, mask->id,
                            json_pack("{ss si}", "reason", mask->reason, "hidden", 0));
    for (const Preset *preset = PRESETS; preset->name; preset++)
        json_object_set_new(presets, preset->name, json_integer(0));
    json_t *fabrics = ZEROS("fewest_nodes", "most_nodes", "several_units", "untidy");
    json_object_set_new(fabrics, "presets", presets);
    json_t *summary = json_pack("{si sI so s{si si}}", "schema", JSON_SCHEMA, "seed",
                                (json_int_t)campaign->draw.seed, "rules",
                                rules_json(campaign->rules->name, campaign->rules->sha256), "shard",
                                "number", campaign->shard.number, "of", campaign->shard.count);
    json_object_update_new(summary,
                           ZEROS("runs", "failed_runs", "planted", "found", "hidden", "missed",
                                 "false_alarms", "score_rose", "not_restored", "errors",
                                 "false_passes", "overstated", "projections_wrong", "harmful_plans",
                                 "plain_passes", "host_faults"));
    json_object_update_new(summary,
                           json_pack("{so so so so}", "paths", zeros(PATH_NAMES), "designs",
                                     empty_designs(), "plans", ZEROS("borne_out", "warned"),
                                     "near_limits", empty_near_limits()));
    json_object_update_new(summary, json_pack("{so so so s{} so s[]}", "fabrics", fabrics,
                                              "overlaps", ZEROS("link", "device"), "kinds", kinds,
                                              "false_alarms_by_rule", "masks", masks, "failures"));
    return summary;
}

json_t *summary_json(const Campaign *campaign)
{
    json_t *summary = empty_summary(campaign);
    for (unsigned run = campaign->shard.number; run <= campaign->runs;
         run += campaign->shard.count) {
        g_autoptr(json_t) outcome = json_loads(campaign->outcomes[run], 0, NULL);
        add_outcome(summary, outcome, run);
    }
    return summary;
}
