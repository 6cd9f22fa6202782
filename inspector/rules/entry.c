#include "inspector/rules/entry.h"

#include "inspector/findings/cases.h"
#include "inspector/findings/expression.h"
#include "inspector/rules/own_check.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/scan.h"

#define SHARED_KEYS                                                                                \
    "layer", "severity", "required", "fails_fabric", "limits", "deductions", "cases", "why", "fix"

static void read_band_start(Yaml key, Band *band)
{
    const char *text = yaml_text(key, "");
    uint64_t count = parse_unsigned_or_0(scan_group(text, "^(\\d{1,7}) ?\\+$"), 10);
    if (count > 0)
        band->from_count = count;
    else if (scan_matches(text, "^\\d+ ?\\+?$"))
        yaml_fail(
            key,
            "a band starts above a share, such as 5%%, or at a count, such as 1+, and not at '%s'",
            text);
    else
        band->over_share = yaml_share(key, 0);
}

static void read_bands(Yaml mapping, Rule *rule)
{
    if (!yaml_present(mapping))
        return;
    g_autoptr(GArray) entries = yaml_entries(mapping);
    if (entries->len > MOST_BANDS)
        yaml_fail(mapping, "a rule has at most %d bands", MOST_BANDS);
    memset(rule->bands, 0, sizeof rule->bands);
    rule->band_count = MIN(entries->len, MOST_BANDS);
    for (unsigned i = 0; i < rule->band_count; i++) {
        Yaml entry = yaml_at(entries, i);
        Band *band = &rule->bands[i];
        read_band_start(yaml_key(mapping, entry), band);
        band->points = yaml_whole(yaml_require(mapping, entry.key), 0, 0, LAYER_POINTS);
        if (band->over_share >= 1)
            yaml_fail(entry, "a band starts above its share, so one at 100%% can never apply");
        if (i > 0 && !band->from_count != !band[-1].from_count)
            yaml_fail(entry, "the bands must be all shares or all counts");
        if (i > 0 &&
            (band->over_share + band->from_count <= band[-1].over_share + band[-1].from_count ||
             band->points < band[-1].points))
            yaml_fail(entry,
                      "the bands are out of order: each must cover a larger %s than the last, and "
                      "cost no fewer points",
                      band->from_count ? "count" : "share");
    }
}

static void read_limits(Yaml mapping, Getter get, Rule *rule)
{
    const Limit *limits = rule->check->limits;
    const char *names[MOST_LIMITS + 1] = {0};
    for (unsigned i = 0; limits[i].name; i++)
        names[i] = limits[i].name;
    g_autoptr(GArray) entries = yaml_entries(mapping);
    if (entries->len > 0 && !names[0])
        yaml_fail(mapping, "'%s' has no limits%s", rule->check->id,
                  rule->check->traits & TRAIT_USES_BER_LIMITS ? " here: they are in 'ber_limits'"
                                                              : "");
    yaml_allow(mapping, names);
    yaml_refuse_blanks(mapping);
    for (unsigned i = 0; names[i]; i++)
        if (limits[i].is_text)
            rule->limit_texts[i] = yaml_text(get(mapping, names[i]), rule->limit_texts[i]);
        else
            rule->limits[i] = yaml_number(get(mapping, names[i]), rule->limits[i], limits[i].least,
                                          limits[i].most);
}

/* Returns a bit for each limit that it names. */
static unsigned check_condition(Yaml value, const SqlTable *table, const Rule *rule)
{
    unsigned used = 0;
    const char *mistake =
        yaml_present(value) ? condition_mistake(table, yaml_text(value, ""), rule, &used) : NULL;
    if (mistake)
        yaml_fail(value, "in '%s' of '%s', %s", value.key, rule->check->id, mistake);
    return used;
}

static Rule read_case(Yaml mapping, const Rule *rule)
{
    YAML_ALLOW(mapping, "when", "severity", "fails_fabric", "limits", "deductions");
    yaml_refuse_blanks(mapping);
    Yaml when = yaml_require(mapping, "when");
    Yaml severity = yaml_get(mapping, "severity");
    Yaml fatal = yaml_get(mapping, "fails_fabric");
    Rule given = {.check = rule->check,
                  .severity = yaml_choice(severity, SEVERITY_NAMES, 0),
                  .fatal = yaml_flag(fatal, false),
                  .when = yaml_text(when, ""),
                  .origin = yaml_origin(when),
                  .gives_severity = yaml_present(severity),
                  .gives_fatal = yaml_present(fatal)};
    for (unsigned i = 0; i < MOST_LIMITS; i++)
        given.limits[i] = NAN;
    read_limits(yaml_get(mapping, "limits"), yaml_get, &given);
    read_bands(yaml_get(mapping, "deductions"), &given);
    check_condition(when, cases_table(rule->check), rule);
    g_autoptr(GArray) entries = yaml_entries(mapping);
    if (entries->len < 2)
        yaml_fail(mapping, "the case changes nothing: give it limits, a severity or deductions");
    return given;
}

static void read_cases(Yaml list, Rule *rule, RulesStore *store)
{
    g_autoptr(GArray) entries = yaml_list(list);
    if (entries->len == 0)
        return;
    if (!cases_table(rule->check)) {
        yaml_fail(list, "'%s' can have no cases, since what it reports is no link, optic or device",
                  rule->check->id);
        return;
    }
    if (entries->len > MOST_CASES)
        yaml_fail(list, "a rule has at most %d cases", MOST_CASES);
    Rule *cases = g_new0(Rule, MOST_CASES);
    g_ptr_array_add(store->blocks, cases);
    rule->cases = cases;
    rule->case_count = MIN(entries->len, MOST_CASES);
    for (unsigned i = 0; i < rule->case_count; i++) {
        cases[i] = read_case(yaml_at(entries, i), rule);
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (cases[earlier].when == cases[i].when)
                yaml_fail(yaml_at(entries, i),
                          "the case can never apply, since an earlier one has its condition");
    }
}

static void read_terms(Yaml mapping, Getter get, Rule *rule, RulesStore *store)
{
    rule->layer = yaml_choice(get(mapping, "layer"), LAYER_NAMES, rule->layer);
    rule->severity = yaml_choice(get(mapping, "severity"), SEVERITY_NAMES, rule->severity);
    rule->fatal = yaml_flag(yaml_get(mapping, "fails_fabric"), rule->fatal);
    rule->why = yaml_text(get(mapping, "why"), rule->why);
    rule->fix = yaml_text(get(mapping, "fix"), rule->fix);
    read_bands(get(mapping, "deductions"), rule);
    read_limits(yaml_get(mapping, "limits"), get, rule);
    read_cases(yaml_get(mapping, "cases"), rule, store);
    /* There can be no verdict without the evidence for what would fail the fabric. */
    bool decisive = false;
    for (unsigned number = 0; number <= rule->case_count; number++)
        decisive |= rule_in_case(rule, number).fatal;
    Yaml required = yaml_get(mapping, "required");
    rule->required = yaml_flag(required, rule->required || decisive);
    if (decisive && !rule->required)
        yaml_fail(required, "a rule that fails the fabric is always required");
}

void entry_read(Yaml mapping, Getter get, Rule *rule, RulesStore *store)
{
    YAML_ALLOW(mapping, SHARED_KEYS);
    read_terms(mapping, get, rule, store);
    if (get == yaml_get)
        yaml_refuse_blanks(mapping);
}

bool entry_is_own(Yaml entry)
{
    return yaml_is_mapping(entry) &&
           (yaml_present(yaml_get(entry, "for")) || yaml_present(yaml_get(entry, "where")));
}

Rule entry_read_own(Yaml entry, RulesStore *store)
{
    YAML_ALLOW(entry, OWN_CHECK_KEYS, SHARED_KEYS);
    yaml_refuse_blanks(entry);
    Rule rule = {.check = own_check_read(entry, store)};
    if (!rule.check)
        return rule;
    read_terms(entry, yaml_require, &rule, store);
    const Expression *expression = &rule.check->expression;
    unsigned used = check_condition(yaml_get(entry, "only"), expression->table, &rule);
    /* A case can give a text that does not fit its column. */
    for (unsigned number = 0; number <= rule.case_count; number++) {
        Rule in_case = rule_in_case(&rule, number);
        used |= check_condition(yaml_get(entry, "where"), expression->table, &in_case);
    }
    for (unsigned i = 0; rule.check->limits[i].name; i++)
        if (!(used >> i & 1))
            yaml_fail(yaml_get(entry, "limits"),
                      "the limit '%s' is not used: name it in 'where' as :%s",
                      rule.check->limits[i].name, rule.check->limits[i].name);
    const char *mistake = expression->message ? message_mistake(&rule) : NULL;
    if (mistake)
        yaml_fail(yaml_get(entry, "message"), "in the message of '%s', %s", rule.check->id,
                  mistake);
    return rule;
}
