/* Plans on the twin's evidence: their cost against exhaustive search, and their attribution. */

#include "inspector/repair/repair_plan.h"
#include "tests/support/support.h"

enum { SEEDS = 4, MOST_STEPS = 9 };

#define SMALL_CASE                                                                                 \
    "fabric: {preset: a100-hdr, nodes: 40}\nduration: 1d\nseed: %u\nfaults:\n"                     \
    "- {kind: dark, tier: host, count: 2, per_host: 2}\n"                                          \
    "- {kind: dark, tier: host, count: 1}\n"                                                       \
    "- {kind: half-width, tier: host, count: 2}\n"                                                 \
    "- {kind: dark, tier: uplink, count: 2}\n"                                                     \
    "- {kind: rail-swap, count: 1}\n"

typedef struct {
    double GBps, cost, hours;
} Deal;

static Deal deal_of(const Planner *planner, const Costs *costs, const GPtrArray *steps)
{
    Deal deal = {.GBps = planner_GBps(planner, steps)};
    FOR_EACH_POINTER (const Step, step, steps) {
        deal.hours += step->hours;
        deal.cost += step->hours * costs->hourly_rate + step->parts;
    }
    return deal;
}

static GArray *every_deal(const Planner *planner, const Costs *costs)
{
    REQUIRE(planner->steps->len <= MOST_STEPS);
    GArray *deals = g_array_new(FALSE, FALSE, sizeof(Deal));
    for (unsigned set = 0; set < 1U << planner->steps->len; set++) {
        g_autoptr(GPtrArray) steps = g_ptr_array_new();
        for (unsigned i = 0; i < planner->steps->len; i++)
            if (set >> i & 1)
                g_ptr_array_add(steps, planner->steps->pdata[i]);
        Deal deal = deal_of(planner, costs, steps);
        g_array_append_val(deals, deal);
    }
    return deals;
}

static Deal pursue(const Planner *planner, const Costs *costs, double share, double budget_hours)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    assert_true(
        target_pursue(planner, (Goal){share, budget_hours, costs->hourly_rate}, steps).optimality ==
        OPTIMALITY_CHEAPEST);
    return deal_of(planner, costs, steps);
}

static void compare_with_every_set(const Planner *planner, const Costs *costs)
{
    g_autoptr(GArray) deals = every_deal(planner, costs);
    double all_hours = g_array_index(deals, Deal, deals->len - 1).hours;
    const double shares[] = {0.8, 0.86, 0.95};
    for (size_t level = 0; level < G_N_ELEMENTS(shares); level++) {
        double needed_GBps = shares[level] * planner_design_GBps(planner, planner->nodes);
        double budget_hours = all_hours * (double)(level + 1) / 5;
        double least_cost = INFINITY;
        double most_GBps = 0;
        FOR_EACH_VALUE (Deal, deal, deals) {
            least_cost = deal.GBps >= needed_GBps ? fmin(least_cost, deal.cost) : least_cost;
            most_GBps = deal.hours <= budget_hours + 1e-9 ? fmax(most_GBps, deal.GBps) : most_GBps;
        }
        Deal planned = pursue(planner, costs, shares[level], NAN);
        assert_true(planned.GBps >= needed_GBps);
        assert_near(planned.cost, least_cost, 1e-9);
        planned = pursue(planner, costs, NAN, budget_hours);
        assert_true(planned.hours <= budget_hours + 1e-9);
        assert_near(planned.GBps, most_GBps, 0.002);
    }
}

TEST(targets_and_budgets_do_as_well_as_exhaustive_search)
{
    g_autoptr(Costs) costs = costs_load(NULL, NULL);
    REQUIRE(costs);
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(Case) played = case_play(SMALL_CASE, seed);
        assert_true(inspection_benchmark(played->inspection, NULL));
        g_auto(Planner) planner;
        planner_open(&planner, played->inspection, costs, 0);
        compare_with_every_set(&planner, costs);
    }
}

static double gain_alone_GBps(const Planner *planner, unsigned step)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, planner->steps->pdata[step]);
    return planner_GBps(planner, alone) - planner_GBps(planner, NULL);
}

/* EditSet either alone gains little. Each gets its own gain, and half of what needs both. */
TEST(faults_that_mask_each_other_share_the_loss)
{
    g_autoptr(Costs) costs = costs_load(NULL, NULL);
    g_autoptr(Case) played = case_play(
        "fabric: {preset: h100-ndr, nodes: 16}\nduration: 1d\nfaults:\n"
        "- {kind: dark, ports: [gpu-003 mlx5_0]}\n- {kind: half-width, ports: [gpu-009 mlx5_0]}\n"
        "- {kind: stale-runbook}\n");
    assert_true(inspection_benchmark(played->inspection, NULL));
    g_auto(Planner) planner;
    planner_open(&planner, played->inspection, costs, 0);
    Attribution shares = attribution_make(&planner);
    g_autoptr(GArray) blames = shares.blames;
    assert_string_equal(case_findings(played), "dark=1 reduced-width=1 runbook-stale=1");
    double lost_GBps = shares.repaired_GBps - shares.now_GBps;
    assert_near(shares.now_GBps, shares.repaired_GBps * 7 / 8, 0.05);
    double own_GBps = gain_alone_GBps(&planner, 0);
    double joint_GBps = lost_GBps - own_GBps - gain_alone_GBps(&planner, 1);
    assert_true(joint_GBps > lost_GBps / 2);
    assert_near(g_array_index(blames, Blame, 0).lost_GBps, own_GBps + joint_GBps / 2, 1e-9);
    assert_near(g_array_index(blames, Blame, 0).lost_GBps +
                    g_array_index(blames, Blame, 1).lost_GBps,
                lost_GBps, 1e-9);
    assert_true(g_array_index(blames, Blame, 2).lost_GBps == 0);
}

RUN_TESTS(cmocka_unit_test(targets_and_budgets_do_as_well_as_exhaustive_search),
          cmocka_unit_test(faults_that_mask_each_other_share_the_loss))
