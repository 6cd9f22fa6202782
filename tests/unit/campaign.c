#include "tests/support/support.h"

#include "inspector/checks/catalogue.h"
#include "inspector/rules/rules.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/campaign/shrink.h"

enum { DRAWN = 400, DRAWN_ON_ETHERNET = 100 };

static Draft drawn(DrawSettings settings, unsigned run)
{
    Draft draft;
    settings.paths = ALL_PATHS;
    REQUIRE(draft_draw(&draft, &settings, run, NULL));
    return draft;
}

static const char *text_drawn(uint64_t seed, unsigned run)
{
    Draft draft = drawn((DrawSettings){.seed = seed}, run);
    g_autofree char *text = draft_text(&draft, false);
    return words_keep(text);
}

TEST(a_run_depends_on_its_seed_and_number_alone)
{
    const char *first = text_drawn(3, 8);
    assert_ptr_not_equal(text_drawn(4, 8), first);
    assert_ptr_not_equal(text_drawn(3, 9), first);
    assert_ptr_equal(text_drawn(3, 8), first);
}

/* Temperature has no zero to double from: its dose doubles the rise, so it is only past here. */
static void assert_twice_past_its_limit(Draft draft, unsigned fault)
{
    draft.faults[0] = draft.faults[fault];
    draft.fault_count = 1;
    draft.path = (EvidencePath){PATH_MADS, 0};
    draft.untidy &= ~UNTIDY_PAPERS;
    draft.no_design = draft.no_claims = false;
    g_autofree char *text = draft_text(&draft, false);
    g_autoptr(Case) played = case_play("%s", text);
    const char *rule = draft.faults[0].kind->found_as;
    const Finding *finding = case_finding(played, rule);
    if (finding->items->len + finding->folded->len == 0)
        fail_msg("%s finds nothing in\n%s", rule, text);
    bool measured = finding->rule->check->limits[0].name || g_str_equal(rule, "high-ber");
    if (!measured)
        return;
    REQUIRE(finding->items->len > 0);
    double excess = finding_item(finding, 0)->value / finding_item(finding, 0)->limit;
    if (excess < (g_str_equal(rule, "overheating") ? 1.2 : 2) && excess > 0.5)
        fail_msg("only %.2f times the limit in\n%s", excess, text);
}

TEST(every_kind_is_drawn_and_is_twice_past_its_limit)
{
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    for (unsigned run = 1; run <= DRAWN + DRAWN_ON_ETHERNET; run++) {
        Draft draft = drawn(
            (DrawSettings){.seed = 1, .only = run > DRAWN ? ON_ETHERNET : ON_ANY_FABRIC}, run);
        for (unsigned i = 0; i < draft.fault_count; i++)
            if (g_hash_table_add(kinds, (gpointer)draft.faults[i].kind) &&
                kind_is_plain(draft.faults[i].kind))
                assert_twice_past_its_limit(draft, i);
    }
    for (const FaultKind *const *kind = FAULT_KINDS; *kind; kind++)
        if (!g_hash_table_contains(kinds, *kind))
            fail_msg("%s is never drawn", (*kind)->name);
}

static Draft narrow_then(const char *kind, const char *arguments)
{
    return (Draft){.fabric = {preset_find("h100-ndr", NULL), .nodes = 8, .unit_nodes = 8},
                   .seed = 1,
                   .routing = ROUTING_ADAPTIVE,
                   .days = 3,
                   .fault_count = 3,
                   .faults = {{fault_kind_find("no-escrow", NULL), NULL, "", 0, 1},
                              {fault_kind_find("half-width", NULL), "gpu-001 mlx5_0", "", 0, 1},
                              {fault_kind_find(kind, NULL), "gpu-001 mlx5_0", arguments, 1, 1}}};
}

/* The rule costs 9 points for one link, and nothing for two. */
static Rules *rules_that_reward(const char *id)
{
    Rules *rules = rules_load(NULL, NULL);
    FOR_EACH (Rule, rule, rules->rules) {
        if (!g_str_equal(rule->check->id, id))
            continue;
        rule->band_count = 2;
        rule->bands[0] = (Band){.points = 9};
        rule->bands[1] = (Band){.over_share = 0.01};
    }
    return rules;
}

TEST(the_score_may_rise_when_evidence_is_hidden)
{
    g_autoptr(Rules) rules = rules_that_reward("reduced-width");
    Draft draft = narrow_then("dark", "");
    g_autoptr(json_t) outcome = run_outcome(&draft, rules, NULL, NULL);
    assert_true(json_count_at(outcome, "total") > json_count_at(outcome, "total_without_last"));
    assert_int_equal(json_array_size(json_object_get(outcome, "failures")), 0);
    assert_string_equal(json_text_at(json_array_get(json_object_get(outcome, "faults"), 1), "fate"),
                        "link-down");
}

TEST(any_other_rise_fails_and_is_shrunk)
{
    g_autoptr(Rules) rules = rules_that_reward("reduced-width");
    Draft draft = narrow_then("half-width", "");
    draft.faults[2].target = "gpu-002 mlx5_0";
    g_autoptr(json_t) outcome = run_outcome(&draft, rules, NULL, NULL);
    const json_t *failure = json_array_get(json_object_get(outcome, "failures"), 0);
    assert_string_equal(json_text_at(failure, "detail"),
                        "one more half-width takes the score from 88 to 97");
    g_autoptr(json_t) shrunk = shrink(&draft, failure, rules, NULL);
    assert_int_equal(json_count_at(shrunk, "faults"), 2);
    assert_int_equal(json_count_at(shrunk, "nodes"), 5); /* with fewer, one link is over 1% */
    assert_contains(json_text_at(shrunk, "scenario"), "total: 91");
}

TEST(the_manual_gives_every_reason_of_the_masking_table)
{
    g_autofree char *path =
        g_build_filename(g_getenv("IBTWIN_FIXTURES"), "../../docs/campaigns.md", NULL);
    g_autoptr(TextFile) manual = text_file_open(path, NULL);
    REQUIRE(manual);
    for (const Mask *mask = MASKS; mask->id; mask++) {
        assert_contains(manual->text, words_intern("| `%s` | %s |", mask->id, mask->reason));
        for (const char *const *rule = mask->rules; rule && *rule; rule++)
            assert_non_null(check_find(*rule, NULL, NULL));
    }
    for (const Consequence *row = CONSEQUENCES; row->reason; row++)
        assert_contains(manual->text, row->reason);
}

RUN_TESTS(cmocka_unit_test(a_run_depends_on_its_seed_and_number_alone),
          cmocka_unit_test(every_kind_is_drawn_and_is_twice_past_its_limit),
          cmocka_unit_test(the_score_may_rise_when_evidence_is_hidden),
          cmocka_unit_test(any_other_rise_fails_and_is_shrunk),
          cmocka_unit_test(the_manual_gives_every_reason_of_the_masking_table))
