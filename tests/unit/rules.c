/* Rules files that extend the shipped one, and rescoring under them. */
#include "tests/support/support.h"

#include "inspector/report/doc/markdown.h"
#include "inspector/rules/ber_limits.h"
#include "inspector/score/rescore.h"
#include "models/base/words.h"

#define HEAD "name: mine\nextends: standard\n"
#define FABRIC "fabric: {preset: h100-ndr, nodes: 4}\n"

static Rules *extended(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TextFile) file = text_of(words_intern(HEAD "%s", text));
    Rules *rules = rules_parse(file, &error);
    assert_no_error(error);
    REQUIRE(rules);
    return rules;
}

static const char *changes_between(const Rules *old, const Rules *new)
{
    g_autoptr(RulesDiff) diff = rules_diff_new(old, new);
    const char *all = "";
    for (unsigned i = 0; i < diff->changes->len; i++) {
        const RulesChange *change = rules_change_at(diff, i);
        all = words_intern("%s%s%s %s %s>%s", all, i ? "; " : "",
                           change->check ? change->check->id : "-", change->key, change->before,
                           change->after);
    }
    return all;
}

TEST(an_override_changes_what_it_names_and_nothing_else)
{
    const char *const CASES[][2] = {
        {"", ""},
        {"rules: {flapping: {limits: {max_downs: 2}}}", "flapping limits.max_downs 4>2"},
        {"rules: {dark: {severity: low}}", "dark severity high>low"},
        {"rules: {dark: {required: no, layer: health}}",
         "dark layer cabling>health; dark required true>false"},
        {"rules: {wrong-fec: {deductions: {2%: 9}}}",
         "wrong-fec deductions {0%: 1, 1%: 3}>{2%: 9}"},
        {"rules: {small-mtu: off}", "small-mtu rule on>off"},
        {"lines: {total: {pass: 95}, coverage: 99%}",
         "- lines.total.pass 90>95; - lines.coverage 95%>99%"},
        {"ber_limits: [{speed: NDR, raw_optical: 1e-6}]",
         "high-ber ber_limits[NDR, FEC 12/13/14].raw_optical 1e-05>1e-06; "
         "high-ber ber_limits[NDR].raw_optical 1e-05>1e-06"},
        {"ber_limits: [{speed: XDR, symbol: 1e-15}]",
         "high-ber ber_limits[XDR].symbol 1e-14>1e-15"}};
    g_autoptr(Rules) standard = rules_load("standard", NULL);
    g_autoptr(GHashTable) hashes = g_hash_table_new(NULL, NULL);
    g_hash_table_add(hashes, (gpointer)standard->sha256);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Rules) rules = extended(CASES[i][0]);
        assert_string_equal(changes_between(standard, rules), CASES[i][1]);
        assert_true(g_hash_table_add(hashes, (gpointer)rules->sha256));
    }
}

TEST(nonsense_is_refused_with_its_line)
{
    const char *const CASES[][2] = {
        {"rules:\n  flaping: off", "4: unknown rule 'flaping': did you mean 'flapping'?"},
        {"rules:\n  dark: on", "4: 'dark' must hold keys and values"},
        {"rules:\n  dark:", "4: 'dark' must hold keys and values"},
        {"rules:\n  dark: off\n  Dark: {severity: low}", "5: 'dark' is there twice"},
        {"rules:\n  dark: off\n  dark: off", "5: not valid YAML: duplicate key"},
        {"rules:\n  dark:\n    severity:", "5: 'severity' has no value"},
        {"rules:\n  dark:\n    limits: {most: 1}", "5: 'dark' has no limits"},
        {"rules:\n  dark:\n    deductions: {0%: 3, 1%: 2}", "5: the bands are out of order"},
        {"rules:\n  dark:\n    deductions: {1%: 3, 1.0%: 4}", "5: the bands are out of order"},
        {"rules:\n  dark:\n    deductions: {100%: 3}", "5: a band starts above its share"},
        {"rules:\n  runbook-stale:\n    limits: {max_age_days: -1}", "5: 'max_age_days' must be"},
        {"rules:\n  flapping:\n    limits: {per_days: 0}", "5: 'per_days' must be"},
        {"rules:\n  weak-lane:\n    limits: {max_bias_ratio: 0.35}", "5: 'max_bias_ratio' must be"},
        {"rules:\n  rx-power-drift:\n    limits: {min_days: 60}", "5: 'min_days' must be"},
        {"lines:\n  total: {pass: 60}", "4: the lines are out of order: 'conditions' is 70"},
        {"lines:\n  layer:\n    conditions: 9", "5: the lines are out of order: 'wrecked' is 10"},
        {"ber_limits:\n- {speed: NDR}", "4: the row sets none"},
        {"ber_limits:\n- {speed: , symbol: 1e-9}", "4: 'speed' has no value"},
        {"ber_limits:\n- {symbol: 1e14}", "4: 'symbol' must be a number"},
        {"ber_limits:\n- {symbol: 1e-9}\n- {speed: NDR, symbol: 1e-8}",
         "5: this row's 'symbol' can never apply"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(TextFile) file = text_of(words_intern(HEAD "%s\n", CASES[i][0]));
        assert_null(rules_parse(file, &error));
        REQUIRE(error);
        assert_contains(error->message, words_intern("sample:%s", CASES[i][1]));
    }
}

static bool fits(const BerLimit *row, const BerLimit *link)
{
    return (!row->speed || row->speed == link->speed) &&
           (!row->process_nm || row->process_nm == link->process_nm) &&
           (!row->fec_modes || row->fec_modes & link->fec_modes);
}

static BerLimit *row_for(const GArray *table, const BerLimit *link)
{
    unsigned i = 0;
    while (i < table->len && !fits(&g_array_index(table, BerLimit, i), link))
        i++;
    REQUIRE(i < table->len);
    return &g_array_index(table, BerLimit, i);
}

TEST(each_link_gets_the_first_override_that_fits_it_or_else_the_shipped_limit)
{
    g_autoptr(Rules) standard = rules_load(NULL, NULL);
    g_autoptr(Rules) rules = extended("ber_limits:\n- {fec: [3, 12], symbol: 1e-3}\n"
                                      "- {chip_nm: 7, symbol: 2e-3, effective: 3e-3}\n"
                                      "- {speed: HDR, effective: 4e-3, raw_copper: 5e-3}");
    g_autoptr(RulesDiff) diff = rules_diff_new(standard, rules);
    for (Speed speed = SPEED_EDR; speed <= SPEED_XDR; speed++)
        for (unsigned kind = 0; kind < 2 * 16; kind++) {
            BerLimit link = {
                .speed = speed, .process_nm = kind % 2 ? 7 : 16, .fec_modes = 1U << kind / 2};
            BerLimit *shipped = row_for(standard->ber_limits, &link);
            BerLimit due = *shipped;
            bool small = link.process_nm == 7;
            due.symbol = kind / 2 == 3 || kind / 2 == 12 ? 1e-3 : small ? 2e-3 : due.symbol;
            due.effective = small ? 3e-3 : speed == SPEED_HDR ? 4e-3 : due.effective;
            due.raw_copper = speed == SPEED_HDR ? 5e-3 : due.raw_copper;
            for (unsigned r = 0; r < BER_RATIOS; r++) {
                assert_true(*ber_ratio(row_for(rules->ber_limits, &link), r) ==
                            *ber_ratio(&due, r));
                assert_true(*ber_ratio(row_for(diff->new_ber, &link), r) == *ber_ratio(&due, r));
                assert_true(*ber_ratio(row_for(diff->old_ber, &link), r) == *ber_ratio(shipped, r));
            }
        }
}

TEST(a_blend_of_no_change_is_the_old_rules_and_of_all_the_new)
{
    g_autoptr(Rules) old = extended("rules: {dark: off, licence-not-assignable: off}");
    g_autoptr(Rules) new = extended(
        "lines: {layer: {wrecked: 3}}\nber_limits: [{fec: 3, symbol: 1e-3}]\nrules: {small-mtu: "
        "off, "
        "flapping: {limits: {per_days: 7}, deductions: {0%: 1}, why: So., severity: low}}");
    Rule moved = g_array_index(new->rules, Rule, 3);
    g_array_append_val(g_array_remove_index(new->rules, 3), moved);
    g_autoptr(RulesDiff) diff = rules_diff_new(old, new);
    assert_contains(changes_between(old, new), "order of the rules");
    g_autofree bool *made = g_new0(bool, diff->changes->len);
    g_autoptr(Rules) none = rules_diff_blend(diff, made);
    assert_string_equal(changes_between(none, old), "");
    memset(made, true, diff->changes->len);
    g_autoptr(Rules) all = rules_diff_blend(diff, made);
    assert_string_equal(changes_between(all, new), "");
}

static const Shift *shift_of(const Rescore *rescore, const char *rule)
{
    unsigned i = 0;
    while (i < rescore->shifts->len && !g_str_equal(rescore_shift(rescore, i)->check->id, rule))
        i++;
    REQUIRE(i < rescore->shifts->len);
    return rescore_shift(rescore, i);
}

/* The finding goes, its place crosses with the item's own figures, and back the other way. */
static void assert_crosses(const Case *subject, const char *rule, const char *eased)
{
    print_message("%s\n", eased);
    g_autoptr(Rules) lenient = extended(eased);
    const Item *item = finding_item(case_finding(subject, rule), 0);
    for (int tightens = 0; tightens < 2; tightens++) {
        g_autoptr(RulesDiff) diff = tightens ? rules_diff_new(lenient, subject->rules)
                                             : rules_diff_new(subject->rules, lenient);
        g_autoptr(Rescore) rescore = rescore_new(subject->evidence, diff);
        const Shift *shift = shift_of(rescore, rule);
        assert_int_equal((tightens ? shift->added : shift->removed)->len, 1);
        assert_int_not_equal(shift->causes->len, 0);
        bool matched = false;
        FOR_EACH (const Crossing, crossing, shift->crossings) {
            double strict = tightens ? crossing->new_limit : crossing->old_limit;
            double easy = tightens ? crossing->old_limit : crossing->new_limit;
            assert_int_equal(crossing->now_beyond, tightens);
            assert_true((crossing->value - strict) * (crossing->value - easy) <= 0);
            matched |= crossing->value == item->value && strict == item->limit;
        }
        assert_true(matched);
    }
}

TEST(every_check_with_limits_tells_what_crosses_them)
{
    const char *const CASES[][3] = {
        {"kind: flapping", "flapping", "max_downs: 1000"},
        {"kind: dirty-connector", "light-loss", "max_path_loss_db: 9, max_step_db: 9"},
        {"kind: dying-lane", "weak-lane", "max_bias_ratio: 50, max_fade_db: 99"},
        {"kind: hot-switch", "overheating", "max_module_c: 150, max_chip_c: 200"},
        {"kind: rx-power-drift", "rx-power-drift", "max_loss_db: 5"},
        {"kind: mad-loss, share: 0.1", "unreadable", "max_unanswered: 100000"},
        {"kind: counters-cleared", "counters-cleared", "min_hours: 0"},
        {"kind: stale-runbook", "runbook-stale", "max_age_days: 400"},
        {"kind: stale-takeover", "takeover-stale", "max_age_days: 400"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Case) subject = case_play(FABRIC "faults: [{%s}]", CASES[i][0]);
        assert_crosses(subject, CASES[i][1],
                       words_intern("rules: {%s: {limits: {%s}}}", CASES[i][1], CASES[i][2]));
    }
    g_autoptr(Case) noisy = case_play(FABRIC "faults: [{kind: ber-drift}]");
    assert_crosses(noisy, "high-ber", "ber_limits: [{raw_optical: 1, effective: 1, symbol: 1}]");
    g_autoptr(Case) erring = case_play(FABRIC);
    Snapshot *snapshot = erring->evidence->latest;
    snapshot_set_number(snapshot, FIELD_SYMBOL_ERRORS,
                        port_named(snapshot->topology, "gpu-001 mlx5_0"), 65535);
    case_reinspect(erring);
    assert_crosses(erring, "link-errors", "rules: {link-errors: {limits: {min_errors: 70000}}}");
}

static const char *causes_of(const RulesDiff *diff, const GArray *causes)
{
    const char *all = "";
    for (unsigned i = 0; i < causes->len; i++) {
        const RulesChange *change = rules_change_at(diff, g_array_index(causes, unsigned, i));
        all = words_intern("%s%s%s", all, i ? " " : "",
                           change->check ? change->check->id : change->key);
    }
    return all;
}

TEST(only_the_changes_that_matter_are_blamed)
{
    g_autoptr(Case) stale = case_play(FABRIC "faults: [{kind: stale-runbook}]");
    /* The verdict needs both the line and the deduction to move. */
    g_autoptr(Rules) rules =
        extended("lines: {total: {pass: 97, conditions: 60}}\nrules: {dark: {severity: low}, "
                 "runbook-stale: {deductions: {0%: 4}, limits: {max_age_days: 100}}}");
    g_autoptr(RulesDiff) diff = rules_diff_new(stale->rules, rules);
    g_autoptr(Rescore) rescore = rescore_new(stale->evidence, diff);
    assert_int_equal(rescore->after->score.result, RESULT_CONDITIONS);
    assert_string_equal(causes_of(diff, rescore->causes), "lines.total.pass runbook-stale");
    assert_int_equal(rescore->shifts->len, 1);
    assert_string_equal(causes_of(diff, rescore_shift(rescore, 0)->causes), "runbook-stale");
}

TEST(a_finding_that_another_explained_is_put_down_to_that_rule)
{
    g_autoptr(Case) dying = case_play(FABRIC "faults: [{kind: dying-lane}]");
    g_autoptr(Rules) rules = extended("rules: {weak-lane: off, reduced-width: {why: So.}}");
    g_autoptr(RulesDiff) diff = rules_diff_new(dying->rules, rules);
    g_autoptr(Rescore) rescore = rescore_new(dying->evidence, diff);
    assert_null(shift_of(rescore, "weak-lane")->after);
    assert_string_equal(causes_of(diff, shift_of(rescore, "reduced-width")->causes), "weak-lane");
}

TEST(the_price_of_what_a_cause_explains_is_blamed_for_the_points_of_the_cause)
{
    g_autoptr(Case) dying = case_play(FABRIC "faults: [{kind: dying-lane}]");
    g_autoptr(Rules) rules = extended("rules: {reduced-width: {deductions: {0%: 9}}}");
    g_autoptr(RulesDiff) diff = rules_diff_new(dying->rules, rules);
    g_autoptr(Rescore) rescore = rescore_new(dying->evidence, diff);
    const Finding *narrow = inspection_find(dying->inspection, "reduced-width");
    assert_int_equal(shift_of(rescore, "weak-lane")->after->points -
                         shift_of(rescore, "weak-lane")->before->points,
                     9 - rule_deduction(narrow->rule, 1, narrow->population));
    assert_string_equal(causes_of(diff, shift_of(rescore, "weak-lane")->causes), "reduced-width");
}

TEST(markdown_keeps_text_as_text)
{
    assert_string_equal(markdown_code("@all <b>#1"), "`@all <b>#1`");
    assert_string_equal(markdown_code("`a``\n# b"), "``` `a``\\x0a# b ```");
    assert_string_equal(markdown_code(""), "` `");
    assert_string_equal(markdown_cell("a|b"), "`a\\|b`");
}

RUN_TESTS(
    cmocka_unit_test(an_override_changes_what_it_names_and_nothing_else),
    cmocka_unit_test(nonsense_is_refused_with_its_line),
    cmocka_unit_test(each_link_gets_the_first_override_that_fits_it_or_else_the_shipped_limit),
    cmocka_unit_test(a_blend_of_no_change_is_the_old_rules_and_of_all_the_new),
    cmocka_unit_test(every_check_with_limits_tells_what_crosses_them),
    cmocka_unit_test(only_the_changes_that_matter_are_blamed),
    cmocka_unit_test(a_finding_that_another_explained_is_put_down_to_that_rule),
    cmocka_unit_test(the_price_of_what_a_cause_explains_is_blamed_for_the_points_of_the_cause),
    cmocka_unit_test(markdown_keeps_text_as_text))
