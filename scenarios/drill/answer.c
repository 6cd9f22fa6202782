#include "scenarios/drill/answer.h"

#include "inspector/checks/catalogue.h"
#include "models/base/words.h"

/* How a finding's credit is earned, and the share of the marks that the verdict carries. */
static const double FOR_THE_RULE = 0.4;
static const double FOR_THE_PORTS = 0.45;
static const double FOR_THE_SEVERITY = 0.15;
static const double FOR_THE_VERDICT = 0.25;

unsigned hint_cost(const Hint *hint)
{
    static const unsigned COSTS[HINT_LEVELS] = {2, 3, 5};
    return COSTS[hint->level - 1];
}

static void entry_clear(gpointer pointer)
{
    Entry *entry = pointer;
    g_array_unref(entry->namings);
    g_ptr_array_unref(entry->missed);
    g_ptr_array_unref(entry->wrong);
}

static Entry *entry_for(Grade *grade, const char *rule)
{
    for (unsigned i = 0; i < grade->entries->len; i++)
        if (g_str_equal(grade_entry(grade, i)->rule, rule))
            return &g_array_index(grade->entries, Entry, i);
    Entry entry = {.rule = rule,
                   .severity = UNSTATED,
                   .namings = g_array_new(FALSE, FALSE, sizeof(ItemFilter)),
                   .missed = g_ptr_array_new(),
                   .wrong = g_ptr_array_new()};
    g_array_append_val(grade->entries, entry);
    return &g_array_index(grade->entries, Entry, grade->entries->len - 1);
}

static void read_finding(Yaml mapping, const Survey *survey, Grade *grade)
{
    YAML_ALLOW(mapping, "rule", "severity", "ports", "note");
    GError *unknown = NULL;
    const Check *check =
        check_find(yaml_text(yaml_require(mapping, "rule"), ""), survey->rules, &unknown);
    yaml_fail_with(mapping, &unknown);
    if (!check)
        return;
    Entry *entry = entry_for(grade, check->id);
    entry->reported = true;
    entry->severity = yaml_choice(yaml_require(mapping, "severity"), SEVERITY_NAMES, 0);
    g_autoptr(GArray) names = yaml_list(yaml_get(mapping, "ports"));
    FOR_EACH_VALUE (Yaml, yaml, names) {
        ItemFilter filter = item_filter_of(survey, yaml_text(yaml, ""));
        if (!item_filter_is_known(&filter))
            yaml_fail(yaml, "'%s' is no port or device of this fabric or its plan", filter.text);
        g_array_append_val(entry->namings, filter);
    }
}

static bool read_answer(const TextFile *answer, const Survey *survey, Grade *grade, GError **error)
{
    g_autoptr(YamlFile) yaml = yaml_open(answer, DRILL_FORMAT, error);
    if (!yaml)
        return false;
    Yaml root = yaml_root(yaml);
    YAML_ALLOW(root, "format", "verdict", "findings");
    Yaml verdict = yaml_get(root, "verdict");
    if (!yaml_present(verdict))
        yaml_fail(verdict, "give a 'verdict': pass, pass-with-conditions, incomplete or fail");
    grade->verdict = yaml_choice(verdict, RESULT_NAMES, 0);
    g_autoptr(GArray) findings = yaml_list(yaml_get(root, "findings"));
    FOR_EACH_VALUE (Yaml, finding, findings)
        read_finding(finding, survey, grade);
    return yaml_finish(yaml, error);
}

/* The share of the places that are right, of all that are either wanted or given. */
static double match_places(Entry *entry)
{
    const Finding *finding = entry->finding;
    g_autofree bool *used = g_new0(bool, entry->namings->len + 1);
    unsigned placed = 0;
    FOR_EACH (const Item, item, finding->items) {
        bool named = false;
        for (unsigned n = 0; n < entry->namings->len; n++)
            if (item_filter_fits(&g_array_index(entry->namings, ItemFilter, n), item))
                named = used[n] = true;
        placed += item->place_count > 0;
        if (item->place_count > 0 && !named)
            g_ptr_array_add(entry->missed, (gpointer)item);
    }
    for (unsigned n = 0; placed > 0 && n < entry->namings->len; n++)
        if (!used[n])
            words_add_once(entry->wrong, g_array_index(entry->namings, ItemFilter, n).text);
    return placed ? (double)(placed - entry->missed->len) / (placed + entry->wrong->len) : 1;
}

static double credit_for(Entry *entry, Grade *grade)
{
    if (!entry->finding) {
        grade->invented++;
        return 0;
    }
    double places = match_places(entry);
    if (!entry->reported) {
        grade->missed++;
        return 0;
    }
    bool right_severity = entry->severity == (int)finding_severity(entry->finding);
    grade->found++;
    grade->missed_ports += entry->missed->len;
    grade->wrong_ports += entry->wrong->len;
    grade->wrong_severities += !right_severity;
    return FOR_THE_RULE + FOR_THE_PORTS * places + FOR_THE_SEVERITY * right_severity;
}

Grade *grade_answer(const TextFile *answer, const Drill *drill, const Solution *solution,
                    GError **error)
{
    const Inspection *inspection = solution->inspection;
    g_autoptr(Grade) grade = g_new0(Grade, 1);
    grade->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(grade->entries, entry_clear);
    FOR_EACH_POINTER (const Finding, finding, inspection->findings)
        entry_for(grade, finding->rule->check->id)->finding = finding;
    if (!read_answer(answer, inspection->survey, grade, error))
        return NULL;
    double credit = 0;
    FOR_EACH (Entry, entry, grade->entries)
        credit += credit_for(entry, grade);
    FOR_EACH (Hint, hint, drill->hints)
        grade->hint_cost += hint_cost(hint);
    grade->right_verdict = grade->verdict == inspection->score.result;
    double share =
        (1 - FOR_THE_VERDICT) * (grade->entries->len ? credit / grade->entries->len : 1) +
        FOR_THE_VERDICT * grade->right_verdict;
    grade->marks = (unsigned)fmax(floor(100 * share + 1e-9) - grade->hint_cost, 0);
    return g_steal_pointer(&grade);
}

void grade_free(Grade *grade)
{
    g_array_unref(grade->entries);
    g_free(grade);
}

GPtrArray *answer_rules(const TextFile *answer)
{
    GPtrArray *rules = g_ptr_array_new();
    g_autoptr(YamlFile) yaml = answer ? yaml_open(answer, DRILL_FORMAT, NULL) : NULL;
    g_autoptr(GArray) findings = yaml ? yaml_list(yaml_get(yaml_root(yaml), "findings")) : NULL;
    for (unsigned i = 0; i < length_of(findings); i++)
        g_ptr_array_add(rules, (gpointer)yaml_text(yaml_get(yaml_at(findings, i), "rule"), ""));
    return rules;
}
