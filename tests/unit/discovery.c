/* libibnetdisc and the walk see the same fabric, and the subnet's size chooses between them. */
#include "inspector/collect/stages.h"
#include "tests/support/snapshots.h"
#include "tests/support/support.h"
#include "twin/mad/agent.h"

#define FAULTS                                                                                     \
    "faults: [{kind: dark, count: 3}, {kind: half-width, count: 2},\n"                             \
    "  {kind: rail-swap, unit: 1, rails: [3, 4], count: 1}]"

/* Returns whether the collector would have walked. */
static bool assert_both_see_the_same(const char *fabric)
{
    g_autoptr(Case) played = case_play("fabric: {%s}\nduration: 1h\n" FAULTS, fabric);
    assert_true(agent_attach(played->twin->state));
    bool too_large = collect_is_too_large();
    g_autoptr(Snapshot) discovered = collect_discover();
    g_autoptr(Querier) querier = querier_open(NULL);
    REQUIRE(discovered && querier);
    g_autoptr(Snapshot) walked = collect_walk(querier);
    g_clear_pointer(&querier, querier_close);
    agent_attach(NULL);

    REQUIRE(walked);
    assert_true(topology_census(walked->topology).links > 0);
    snapshot_forget_all(walked, FIELD_UNANSWERED); /* which libibnetdisc does not count */
    assert_same_snapshot(discovered, walked);
    return too_large;
}

TEST(small_subnets_are_left_to_libibnetdisc)
{
    assert_false(assert_both_see_the_same("preset: h100-ndr, nodes: 40"));
    assert_false(assert_both_see_the_same("preset: a100-hdr, nodes: 24, tiers: 3"));
    assert_false(assert_both_see_the_same("preset: b300-xdr, nodes: 4"));
}

TEST(a_large_subnet_is_walked)
{
    assert_true(assert_both_see_the_same("preset: h100-ndr, nodes: 512"));
}

RUN_TESTS(cmocka_unit_test(small_subnets_are_left_to_libibnetdisc),
          cmocka_unit_test(a_large_subnet_is_walked))
