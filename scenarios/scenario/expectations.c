/* Setting an inspection against what was expected of it. */
#include "scenarios/scenario/expectations.h"

#include "inspector/checks/catalogue.h"
#include "inspector/findings/item_filter.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/scan.h"
#include "scenarios/oracle/ledger.h"

/* Equal texts are an expectation met. */
static void add_outcome(GArray *outcomes, const char *what, const char *keys, const char *expected,
                        const char *actual)
{
    Outcome outcome = {.what = what,
                       .expected = expected,
                       .actual = actual,
                       .met = g_str_equal(expected, actual),
                       .keys = keys,
                       .value = actual};
    g_array_append_val(outcomes, outcome);
}

static void add_figure(GArray *outcomes, const char *what, const char *keys, int expected,
                       int actual)
{
    if (expected == UNSTATED)
        return;
    const char *none = RESULT_NAMES[RESULT_NOT_ASSESSED];
    add_outcome(outcomes, what, keys, expected == NOT_ASSESSED ? none : words_number(expected),
                actual == NOT_ASSESSED ? none : words_number(actual));
    if (actual != NOT_ASSESSED)
        g_array_index(outcomes, Outcome, outcomes->len - 1).value = words_intern("%d", actual);
}

static void check_score(const Expectations *expectations, const Score *score, GArray *outcomes)
{
    add_figure(outcomes, "total", "total", expectations->total, (int)score->total);
    if (expectations->verdict != UNSTATED)
        add_outcome(outcomes, "verdict", "verdict", RESULT_NAMES[expectations->verdict],
                    RESULT_NAMES[score->result]);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const LayerScore *actual = &score->layers[layer];
        const char *what = words_intern("layer %s", LAYER_NAMES[layer]);
        const char *keys = words_intern("layers\n%s", LAYER_NAMES[layer]);
        add_figure(outcomes, what, keys, expectations->layers[layer],
                   actual->result == RESULT_NOT_ASSESSED ? NOT_ASSESSED : (int)actual->score);
        if (expectations->layer_results[layer] != UNSTATED)
            add_outcome(outcomes, what, keys, RESULT_NAMES[expectations->layer_results[layer]],
                        RESULT_NAMES[actual->result]);
    }
}

/* Each item must be named, by any of its places, and each name must be in some item. */
static void check_places(const ExpectedFinding *wanted, const Survey *survey,
                         const Finding *finding, GArray *outcomes)
{
    g_autofree bool *named = g_new0(bool, finding->items->len + 1);
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned first = outcomes->len;
    FOR_EACH_POINTER (const char, name, wanted->ports) {
        ItemFilter filter = item_filter_of(survey, name);
        bool found = false;
        for (unsigned i = 0; i < finding->items->len; i++)
            if (item_filter_fits(&filter, finding_item(finding, i)))
                found = named[i] = true;
        add_outcome(outcomes, words_intern("%s at %s", wanted->rule, name), NULL, "found",
                    found ? "found" : "not found");
        if (found)
            g_string_append_printf(list, "%s\n", name);
    }
    for (unsigned i = 0; i < finding->items->len; i++) {
        const Item *item = finding_item(finding, i);
        const char *name = item->place_count ? item->places[0].label : item->subject;
        if (named[i])
            continue;
        add_outcome(outcomes, words_intern("%s at %s", wanted->rule, name), NULL, "not found",
                    "found");
        g_string_append_printf(list, "%s\n", name);
    }
    const char *value = words_keep(g_strchomp(list->str));
    for (Outcome *outcome = (Outcome *)outcomes->data + first; first < outcomes->len;
         first++, outcome++) {
        outcome->keys = words_intern("findings\n%s\nports", wanted->rule);
        outcome->value = value;
        outcome->is_list = true;
    }
}

static void check_words(const ExpectedFinding *wanted, const Finding *finding, GArray *outcomes)
{
    const char *said = finding->items->len ? finding_item(finding, 0)->detail : NULL;
    FOR_EACH (const Item, item, finding->items)
        if (item->detail && strstr(item->detail, wanted->says))
            said = wanted->says;
    add_outcome(outcomes, words_intern("words of %s", wanted->rule), NULL, wanted->says,
                said ? said : "nothing");
}

/* Only manual findings can share a rule. */
static int count_items(const Inspection *inspection, const char *rule)
{
    int count = 0;
    FOR_EACH_POINTER (const Finding, finding, inspection->findings)
        count += g_str_equal(finding->rule->check->id, rule) ? (int)finding->items->len : 0;
    return count;
}

static void check_finding(const ExpectedFinding *wanted, const Inspection *inspection,
                          GArray *outcomes)
{
    const char *rule = wanted->rule;
    const Finding *finding = inspection_find(inspection, rule);
    int count = finding && finding->coverage != COVERAGE_NONE ? count_items(inspection, rule)
                                                              : NOT_ASSESSED;
    const char *what = words_intern("finding %s", rule);
    add_figure(outcomes, what,
               words_intern("findings\n%s%s", rule, wanted->in_full ? "\ncount" : ""),
               wanted->count, count);
    if (wanted->count == UNSTATED && count <= 0) /* to list it is to expect it */
        add_outcome(outcomes, what, NULL, "some", count ? RESULT_NAMES[RESULT_NOT_ASSESSED] : "0");
    if (!finding)
        return;
    if (wanted->severity != UNSTATED)
        add_outcome(outcomes, words_intern("severity of %s", rule),
                    words_intern("findings\n%s\nseverity", rule), SEVERITY_NAMES[wanted->severity],
                    SEVERITY_NAMES[finding_severity(finding)]);
    add_figure(outcomes, words_intern("points for %s", rule),
               words_intern("findings\n%s\npoints", rule), wanted->points, (int)finding->points);
    if (wanted->ports)
        check_places(wanted, inspection->survey, finding, outcomes);
    if (wanted->says)
        check_words(wanted, finding, outcomes);
}

static void check_findings(const GArray *expected, const Inspection *inspection, GArray *outcomes)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const ExpectedFinding, wanted, expected) {
        check_finding(wanted, inspection, outcomes);
        g_hash_table_add(listed, (gpointer)wanted->rule);
    }
    unsigned before = outcomes->len;
    FOR_EACH_POINTER (const Finding, finding, inspection->findings) {
        const char *rule = finding->rule->check->id;
        if (g_hash_table_add(listed, (gpointer)rule))
            add_figure(outcomes, words_intern("finding %s", rule),
                       words_intern("findings\n%s", rule), 0, count_items(inspection, rule));
    }
    if (outcomes->len == before)
        add_outcome(outcomes, "other findings", NULL, "0", "0");
}

static void check_ledger(const Inspection *inspection, const Twin *twin,
                         const Statements *inherited, GArray *outcomes)
{
    g_autoptr(GArray) differences = ledger_compare(twin, inspection, inherited);
    FOR_EACH (const Difference, difference, differences)
        add_outcome(outcomes, words_intern("%s at %s", difference->rule, difference->place), NULL,
                    difference->missed ? "found" : "not found",
                    difference->missed ? "not found" : "found");
    if (differences->len == 0)
        add_outcome(outcomes, "ports", NULL, "as planted", "as planted");
}

static void check_bandwidth(const BandwidthClaim *expected, double tolerance,
                            const Inspection *inspection, GArray *outcomes)
{
    Outcome outcome = {.what = words_intern("all-reduce on %s", words_count(expected->gpus, "GPU")),
                       .expected =
                           words_intern("%g +/- %g%%", expected->busbw_GBps, tolerance * 100),
                       .actual = "no job of that size"};
    for (unsigned i = 0; i < inspection_benchmark_count(inspection); i++) {
        const Benchmark *run = inspection_benchmark_at(inspection, i);
        if (run->gpus != expected->gpus)
            continue;
        outcome.actual = outcome.value = words_intern("%.1f", run->model.busbw_GBps);
        outcome.keys = words_intern("all_reduce_GBps\n%u", run->gpus);
        outcome.met = fabs(run->model.busbw_GBps / expected->busbw_GBps - 1) <= tolerance;
    }
    g_array_append_val(outcomes, outcome);
}

GArray *expectations_check(const Expectations *expectations, const Inspection *inspection,
                           const Twin *twin, const Statements *inherited)
{
    GArray *outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    check_score(expectations, &inspection->score, outcomes);
    if (expectations->findings)
        check_findings(expectations->findings, inspection, outcomes);
    if (expectations->planted_ports)
        check_ledger(inspection, twin, inherited, outcomes);
    for (unsigned i = 0; i < expectations->bandwidth_count; i++)
        check_bandwidth(&expectations->bandwidth[i], expectations->tolerance, inspection, outcomes);
    return outcomes;
}

void expectations_check_gates(const Expectations *expectations, const Acceptance *acceptance,
                              GArray *outcomes)
{
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        if (expectations->gates[gate] != UNSTATED)
            add_outcome(outcomes, words_intern("gate %s", GATE_NAMES[gate]),
                        words_intern("gates\n%s", GATE_NAMES[gate]),
                        GATE_STATUS_NAMES[expectations->gates[gate]],
                        GATE_STATUS_NAMES[gate_status(acceptance, gate)]);
}

bool outcomes_all_met(const GArray *outcomes)
{
    FOR_EACH (const Outcome, outcome, outcomes)
        if (!outcome->met)
            return false;
    return true;
}

When expectations_read_when(Yaml key, const TwinSpan *span)
{
    When when = {.date = parse_moment(yaml_text(key, ""))};
    if (when.date == MOMENT_UNKNOWN)
        when.elapsed_s = yaml_duration_s(key, 0);
    else if (span)
        when.elapsed_s = when.date - span->start;
    if (span && (when.elapsed_s < 0 || when.elapsed_s > span->duration_s))
        yaml_fail(key, "%s is outside the scenario, which runs for %s from %s", yaml_text(key, ""),
                  span_words(span->duration_s), moment_date(span->start));
    return when;
}

static bool are_known(const GArray *findings, const Rules *rules, GError **error)
{
    FOR_EACH (const ExpectedFinding, wanted, or_empty(findings)) {
        g_autoptr(GError) unknown = NULL;
        if (!g_str_equal(wanted->rule, CHECK_MANUAL.id) &&
            !check_find(wanted->rule, rules, &unknown))
            return error_set(error, "%s: %s%s", wanted->origin, unknown->message,
                             g_str_has_suffix(unknown->message, "?")
                                 ? ""
                                 : ". A rule of your own needs --rules");
    }
    return true;
}

bool expectations_name_known_rules(const Expectations *expectations, const Rules *rules,
                                   GError **error)
{
    FOR_EACH (const Checkpoint, checkpoint, or_empty(expectations->checkpoints))
        if (!are_known(checkpoint->expectations.findings, rules, error))
            return false;
    return are_known(expectations->findings, rules, error);
}
