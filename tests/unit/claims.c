/* The design's claims, set against the evidence. */
#include "models/base/words.h"
#include "tests/support/support.h"

#define UNIT "fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 8, spines: 4}\nduration: 8d\n"
#define FARM "fabric: {preset: b300-xdr, nodes: 32, unit_nodes: 32, spines: 4%s}\nduration: 8d\n"

static const Claim *claim_of(const Case *subject, const char *key)
{
    const GArray *claims = subject->inspection->claims;
    unsigned i = 0;
    while (i < claims->len && !g_str_equal(g_array_index(claims, Claim, i).key, key))
        i++;
    REQUIRE(i < claims->len);
    return &g_array_index(claims, Claim, i);
}

/* Those that are not confirmed: "tiers=not-met". */
static const char *doubts(const Case *subject)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const Claim, claim, subject->inspection->claims)
        if (claim->status != CLAIM_CONFIRMED)
            g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", claim->key,
                                   CLAIM_STATUS_NAMES[claim->status]);
    return words_keep(text->str);
}

static void withhold_design(Case *subject)
{
    g_clear_pointer(&subject->evidence->papers.design, snapshot_unref);
    case_reinspect(subject);
}

TEST(the_farm_is_one_to_one_and_with_32_uplinks_eight_to_one)
{
    g_autoptr(Case) farm = case_play(FARM, "");
    assert_string_equal(doubts(farm), "");
    assert_near(claim_of(farm, "oversubscription")->found_value, 1, 0);
    assert_near(claim_of(farm, "bisection_Tbps")->found_value, 102.4, 1e-12);

    g_autoptr(Case) thin =
        case_play(FARM "site: {claims: {oversubscription: 1:1}}", ", uplinks: 4");
    assert_string_equal(case_findings(thin), "claim-not-met=1");
    const Item *item = finding_item(case_finding(thin, "claim-not-met"), 0);
    assert_contains(item->detail, "8:1 at worst, against a claim of 1:1");
    assert_int_equal(item->place_count, 0);
    assert_near(thin->inspection->survey->bisection.Tbps, 12.8, 1e-12);
}

TEST(both_directions_are_not_added)
{
    g_autoptr(Case) farm = case_play(FARM "site: {claims: {bisection_Tbps: 204.8}}", "");
    assert_string_equal(doubts(farm), "bisection_Tbps=not-met");
    assert_contains(claim_of(farm, "bisection_Tbps")->remark, "both directions");
    g_autoptr(Case) halved = case_play(UNIT "faults: [{kind: oversubscription}]");
    assert_contains(claim_of(halved, "bisection_Tbps")->remark, "does not meet it either");
}

TEST(broken_links_explain_a_claim_that_the_design_meets)
{
    static const char *const ROWS[][3] = {
        {"dark, tier: host", "dark=1", "bisection_Tbps=explained"},
        {"dark, tier: uplink", "dark=1", "oversubscription=explained bisection_Tbps=explained"},
        {"half-width, tier: uplink", "reduced-width=1",
         "oversubscription=explained bisection_Tbps=explained"},
        {"dead-switch, tier: spine", "missing-switch=1",
         "oversubscription=explained bisection_Tbps=explained"},
        {"rail-swap", "miswired=2", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        g_autoptr(Case) played = case_play(UNIT "faults: [{kind: %s}]", ROWS[i][0]);
        assert_string_equal(case_findings(played), ROWS[i][1]);
        assert_string_equal(doubts(played), ROWS[i][2]);
    }
}

TEST(a_broken_link_does_not_excuse_a_false_claim)
{
    g_autoptr(Case) played =
        case_play(UNIT "faults: [{kind: oversubscription}, {kind: dark, tier: host}]");
    assert_string_equal(case_findings(played), "dark=1 claim-not-met=2");
    withhold_design(played);
    assert_string_equal(case_findings(played), "dark=1 claim-not-met=2");
}

TEST(without_the_design_a_near_miss_is_not_verified)
{
    g_autoptr(Case) played = case_play(UNIT "faults: [{kind: dark, tier: uplink}]");
    withhold_design(played);
    assert_string_equal(case_findings(played), "uneven-uplinks=1");
    assert_string_equal(doubts(played),
                        "oversubscription=not-verified bisection_Tbps=not-verified");
}

TEST(part_of_a_fabric_verifies_nothing)
{
    g_autoptr(Case) played = case_play(UNIT "faults: [{kind: mute-switch, tier: leaf}]");
    assert_string_equal(case_findings(played), "unreadable=1");
    assert_int_equal(case_finding(played, "claim-not-met")->gaps->len, 5);
    assert_true(isnan(played->inspection->survey->bisection.Tbps));
}

TEST(a_partial_unit_does_not_hide_the_full_one)
{
    g_autoptr(Case) played = case_play("fabric: {preset: h100-ndr, nodes: 33, uplinks: 16}\n"
                                       "duration: 8d\nsite: {claims: {oversubscription: 1.5}}");
    assert_string_equal(doubts(played), "oversubscription=not-met");
}

TEST(tiers_rails_and_sharp_can_each_fail)
{
    /* Each of eight hosts has all its adapters on one leaf. */
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 8);
    Topology *topology = fabric->topology;
    NodeId first_adapter = topology_census(topology).switches;
    for (unsigned i = 0; i < 64; i++)
        topology_connect(topology, topology_port(topology, first_adapter + i, 1),
                         topology_port(topology, i / 8, i % 8 + 1));
    snapshot_note_whole(fabric);
    g_autoptr(Case) subject = case_of(fabric, NULL);
    assert_int_equal(subject->inspection->claims->len, 0);
    subject->evidence->papers.site.claims =
        (Claims){.tiers = 3, .rail_optimized = ANSWER_YES, .sharp = ANSWER_YES};
    case_reinspect(subject);
    assert_string_equal(doubts(subject), "tiers=not-met rail_optimized=not-met sharp=not-met");
    assert_string_equal(case_findings(subject), "claim-not-met=3");
}

TEST(the_cut_finds_a_thin_core)
{
    g_autoptr(Case) played =
        case_play("fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 8, tiers: 3}\nduration: 1d");
    g_autoptr(Snapshot) thin = snapshot_copy(played->twin->as_built);
    const Layout *layout = played->twin->layout;
    for (PortId port = 0; port < thin->topology->port_count; port++)
        if (layout->positions[thin->topology->ports[port].node].tier == 3 &&
            thin->topology->ports[port].number % 4 != 0 && topology_is_cabled(thin->topology, port))
            topology_disconnect(thin->topology, port);
    Bisection bisection = bisection_measure(thin, layout, 0);
    assert_near(bisection.Tbps, 25.6 / 4, 1e-12);
    assert_string_equal(bisection.halving, "unit");

    snapshot_forget(thin, FIELD_SPEED, port_named(thin->topology, "gpu-001 mlx5_0"));
    snapshot_forget(thin, FIELD_SPEED, port_named(thin->topology, "leaf-su01-r0 port 1"));
    assert_true(isnan(bisection_measure(thin, layout, 0).Tbps));
}

RUN_TESTS(cmocka_unit_test(the_farm_is_one_to_one_and_with_32_uplinks_eight_to_one),
          cmocka_unit_test(both_directions_are_not_added),
          cmocka_unit_test(broken_links_explain_a_claim_that_the_design_meets),
          cmocka_unit_test(a_broken_link_does_not_excuse_a_false_claim),
          cmocka_unit_test(without_the_design_a_near_miss_is_not_verified),
          cmocka_unit_test(part_of_a_fabric_verifies_nothing),
          cmocka_unit_test(a_partial_unit_does_not_hide_the_full_one),
          cmocka_unit_test(tiers_rails_and_sharp_can_each_fail),
          cmocka_unit_test(the_cut_finds_a_thin_core))
