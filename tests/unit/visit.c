/* The plan's figures, against the collector and the inspector that they foretell. */
#include "tests/support/support.h"

#include "inspector/collect/collect.h"
#include "inspector/rules/rules.h"
#include "scenarios/rehearsal/prepare.h"
#include "scenarios/rehearsal/visit.h"
#include "twin/mad/agent.h"

#include <glib/gstdio.h>
#include <unistd.h>

static Visit *plan_for(const char *scenario, const Rules *rules)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    close(g_file_open_tmp("day-XXXXXX.yaml", &path, NULL));
    assert_true(g_file_set_contents(path, scenario, -1, NULL));
    VisitRequest request = {
        .source = {.files.paths = (char *[]){path, NULL}, .seed = SEED_AS_WRITTEN},
        .rules = rules,
        .window_s = 6 * HOUR_S};
    Visit *day = visit_schedule(&request, &error);
    g_unlink(path);
    assert_no_error(error);
    return day;
}

TEST(the_queries_are_those_that_the_collector_sends)
{
    const char *const fabrics[] = {"{preset: h100-ndr, nodes: 2}", "{preset: h100-ndr, nodes: 40}",
                                   "{preset: a100-hdr, nodes: 24}", "{preset: b300-xdr, nodes: 8}"};
    for (size_t i = 0; i < G_N_ELEMENTS(fabrics); i++) {
        g_autofree char *scenario = g_strdup_printf("fabric: %s\nduration: 1d\n", fabrics[i]);
        g_autoptr(Case) played = case_play("%s", scenario);
        g_autoptr(Visit) day = plan_for(scenario, played->rules);
        Pace pace = {0};
        assert_true(agent_attach(played->twin->state));
        g_autoptr(Snapshot) read =
            collect_fabric(&(Collection){.access = &(Access){.pace = &pace}}, NULL);
        agent_attach(NULL);
        assert_non_null(read);
        print_message("%s: %lu foretold, %lu sent\n", fabrics[i], day->queries.total, pace.queries);
        assert_near((double)day->queries.total, (double)pace.queries, 0.002);
        assert_int_equal(day->contradictions->len, 0);
    }
}

TEST(a_missing_paper_costs_what_was_foretold)
{
    const char *const papers[] = {"design", "schedule", "licence", "takeover", "history"};
    for (size_t i = 0; i < G_N_ELEMENTS(papers); i++) {
        g_autofree char *scenario =
            g_strdup_printf("fabric: {preset: a100-hdr, nodes: 6}\nwithhold: [%s]\n", papers[i]);
        g_autoptr(Case) played = case_play("%s", scenario);
        g_autoptr(Visit) day = plan_for(scenario, played->rules);
        const MissingPaper *missing = &g_array_index(day->missing, MissingPaper, 0);
        assert_string_equal(missing->key, papers[i]);
        assert_true(missing->best.unchecked->len > 0);
        assert_int_equal(missing->best.score.result, played->inspection->score.result);
        assert_int_equal(missing->best.score.out_of, played->inspection->score.out_of);
    }
}

TEST(the_soak_is_when_the_inspector_first_trusts_a_ratio)
{
    g_autoptr(Rules) rules = rules_load(NULL, NULL);
    g_autoptr(Visit) day = plan_for("fabric: {preset: h100-ndr, nodes: 2}\nduration: 1d\n", rules);
    double longest_s = 0;
    FOR_EACH (const Soak, soak, day->soaks)
        longest_s = fmax(longest_s, soak->soak_s);
    g_autoptr(Case) early =
        case_play("fabric: {preset: h100-ndr, nodes: 2}\nduration: %.0fs", longest_s - 5);
    g_autoptr(Case) late =
        case_play("fabric: {preset: h100-ndr, nodes: 2}\nduration: %.0fs", longest_s + 5);
    assert_true(case_finding(early, "high-ber")->gaps->len > 0);
    assert_int_equal(case_finding(late, "high-ber")->gaps->len, 0);
}

RUN_TESTS(cmocka_unit_test(the_queries_are_those_that_the_collector_sends),
          cmocka_unit_test(a_missing_paper_costs_what_was_foretold),
          cmocka_unit_test(the_soak_is_when_the_inspector_first_trusts_a_ratio))
