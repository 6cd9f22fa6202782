#include "tests/support/support.h"

#include "inspector/report/inspection/text.h"
#include "inspector/rules/rules.h"
#include "models/base/words.h"

#define UNIT "fabric: {preset: h100-ndr, nodes: 32}\n"

static Result verdict(const Case *subject)
{
    return subject->inspection->score.result;
}

TEST(a_wrecked_layer_reaches_zero_and_fails_the_fabric)
{
    g_autoptr(Case) wrecked = case_play(UNIT "faults: [{kind: half-width, count: 200}]");
    assert_int_equal(wrecked->inspection->score.layers[LAYER_HEALTH].score, 0);
    assert_int_equal(wrecked->inspection->score.total, 80);
    assert_int_equal(verdict(wrecked), RESULT_FAIL);
}

TEST(a_high_finding_caps_the_verdict)
{
    g_autoptr(Case) dark = case_play(UNIT "faults: [{kind: dark}]");
    assert_int_equal(dark->inspection->score.total, 98);
    assert_int_equal(verdict(dark), RESULT_CONDITIONS);
}

TEST(missing_papers_make_it_incomplete)
{
    g_autoptr(Case) subject = case_play(UNIT);
    assert_int_equal(verdict(subject), RESULT_PASS);
    subject->evidence->papers.site.licence = (Licence){0};
    case_reinspect(subject);
    assert_int_equal(subject->inspection->score.layers[LAYER_TAKEOVER].result, RESULT_INCOMPLETE);
    assert_int_equal(verdict(subject), RESULT_INCOMPLETE);
    g_clear_pointer(&subject->evidence->papers.schedule, g_array_unref);
    case_reinspect(subject);
    assert_int_equal(subject->inspection->score.layers[LAYER_INVENTORY].result,
                     RESULT_NOT_ASSESSED);
    assert_int_equal(subject->inspection->score.out_of, 80);
}

TEST(one_unread_port_withholds_the_pass)
{
    g_autoptr(Case) subject = case_play(UNIT);
    Snapshot *latest = subject->evidence->latest;
    PortId port = port_named(latest->topology, "gpu-007 mlx5_3");
    snapshot_forget(latest, FIELD_RAW_BER, port);
    snapshot_forget(latest, FIELD_EFFECTIVE_BER, port);
    snapshot_forget(latest, FIELD_SYMBOL_BER, port);
    case_reinspect(subject);
    assert_int_equal(subject->inspection->score.total, 100);
    assert_int_equal(verdict(subject), RESULT_CONDITIONS);
}

TEST(a_short_soak_is_not_yet_known)
{
    g_autoptr(Case) hasty = case_play(UNIT "duration: 12m");
    assert_contains(finding_gap_at(case_finding(hasty, "high-ber"), 0)->reason, "not yet known");
    assert_int_equal(verdict(hasty), RESULT_INCOMPLETE);
    g_autoptr(Case) patient = case_play(UNIT "duration: 13m");
    assert_int_equal(case_finding(patient, "high-ber")->gaps->len, 0);
    assert_int_equal(verdict(patient), RESULT_PASS);
}

TEST(a_link_that_went_bad_yesterday_is_not_diluted)
{
    g_autoptr(Case) recent = case_play(UNIT "faults: [{kind: ber-drift, at: 29d, over: 0}]");
    assert_string_equal(case_findings(recent), "high-ber=1");
    assert_contains(finding_item(case_finding(recent, "high-ber"), 0)->detail,
                    "since the last snapshot");
}

TEST(thresholds_have_two_sides)
{
    g_autoptr(Case) under =
        case_play(UNIT "faults: [{kind: ber-drift, ber: 8e-6}, {kind: rx-power-drift, loss_db: "
                       "0.8}, {kind: stale-runbook, age: 60d}]");
    assert_string_equal(case_findings(under), "");
    g_autoptr(Case) over =
        case_play(UNIT "faults: [{kind: ber-drift, ber: 1.3e-5}, {kind: rx-power-drift, loss_db: "
                       "1.2}, {kind: stale-runbook, age: 61d}]");
    assert_string_equal(case_findings(over), "high-ber=1 runbook-stale=1 rx-power-drift=1");
}

static Rules *edited_rules(const char *from, const char *to, GError **error)
{
    g_autoptr(GString) text = g_string_new(rules_shipped_text());
    assert_int_equal(g_string_replace(text, from, to, 1), 1);
    g_autoptr(TextFile) file = text_of(text->str);
    return rules_parse(file, error);
}

TEST(other_rules_rescore_the_same_evidence)
{
    g_autoptr(Case) subject = case_play(UNIT "faults: [{kind: stale-runbook}]");
    assert_int_equal(subject->inspection->score.total, 98);
    g_autoptr(Rules) lenient = edited_rules("max_age_days: 90", "max_age_days: 400", NULL);
    g_autoptr(Inspection) again = inspect(subject->evidence, lenient);
    assert_int_equal(again->score.total, 100);
    assert_string_not_equal(lenient->sha256, subject->rules->sha256);
}

TEST(bad_rules_are_refused_with_their_line)
{
    const char *const CASES[][3] = {
        {"  miswired:", "  miswried:", "did you mean 'miswired'?"},
        {"{0%: 3, 1%: 5,", "{1%: 3, 0%: 5,", "the bands are out of order"},
        {"max_age_days: 90", "max_age: 90", "unknown key 'max_age'"},
        {"severity: high", "severity: hihg", "did you mean 'high'?"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(edited_rules(CASES[i][0], CASES[i][1], &error));
        REQUIRE(error);
        unsigned line = 1;
        for (const char *at = rules_shipped_text(); at < strstr(rules_shipped_text(), CASES[i][0]);
             at++)
            line += *at == '\n';
        assert_contains(error->message, words_intern("sample:%u: ", line));
        assert_contains(error->message, CASES[i][2]);
    }
}

TEST(a_name_cannot_steer_the_terminal)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 2);
    PortId port = port_named(design->topology, "gpu-001 mlx5_0");
    topology_describe(design->topology, design->topology->ports[port].node,
                      "evil\033[2J%s\n mlx5_0");
    g_autoptr(Snapshot) fabric = snapshot_copy(design);
    topology_disconnect(fabric->topology, port);
    g_autoptr(Case) subject = case_of(fabric, design);
    g_autoptr(GString) out = g_string_new(NULL);
    report_text(&(Page){.out = out, .width = 100}, subject->inspection, "title", true);
    assert_contains(out->str, "evil\\x1b[2J%s\\x0a mlx5_0");
    assert_null(strchr(out->str, '\033'));
}

RUN_TESTS(cmocka_unit_test(a_wrecked_layer_reaches_zero_and_fails_the_fabric),
          cmocka_unit_test(a_high_finding_caps_the_verdict),
          cmocka_unit_test(missing_papers_make_it_incomplete),
          cmocka_unit_test(one_unread_port_withholds_the_pass),
          cmocka_unit_test(a_short_soak_is_not_yet_known),
          cmocka_unit_test(a_link_that_went_bad_yesterday_is_not_diluted),
          cmocka_unit_test(thresholds_have_two_sides),
          cmocka_unit_test(other_rules_rescore_the_same_evidence),
          cmocka_unit_test(bad_rules_are_refused_with_their_line),
          cmocka_unit_test(a_name_cannot_steer_the_terminal))
