/* The search for the cheapest set, against trying every set. */

#include "inspector/repair/cheapest.h"
#include "models/base/noise.h"
#include "tests/support/support.h"

enum { THINGS = 10, NEEDS = 4, ROUNDS = 300, MANY = 40, AMPLE_TESTS = 1000 };

/* Like leaves that each need so much capacity back, from repairs that some of them share. */
typedef struct {
    double gives[NEEDS][THINGS];
    double needs[NEEDS];
    double costs[THINGS];
} Puzzle;

static bool meets_needs(const bool *taken, void *context)
{
    const Puzzle *puzzle = context;
    for (unsigned need = 0; need < NEEDS; need++) {
        double sum = 0;
        for (unsigned i = 0; i < THINGS; i++)
            sum += taken[i] * puzzle->gives[need][i];
        if (sum < puzzle->needs[need])
            return false;
    }
    return true;
}

static Puzzle puzzle_of(uint64_t key)
{
    Puzzle puzzle = {0};
    for (unsigned i = 0; i < THINGS; i++) {
        key = noise_key(key, i);
        puzzle.costs[i] = (double)(1 + key % 9);
        for (unsigned need = 0; need < NEEDS; need++) {
            key = noise_key(key, need);
            puzzle.gives[need][i] = key % 6 < 3 ? (double)(key % 6) : 0;
            puzzle.needs[need] += puzzle.gives[need][i] * 0.6;
        }
    }
    return puzzle;
}

static double cost_of(const Puzzle *puzzle, const bool *taken)
{
    double cost = 0;
    for (unsigned i = 0; i < THINGS; i++)
        cost += taken[i] * puzzle->costs[i];
    return cost;
}

TEST(it_is_as_cheap_as_exhaustive_search)
{
    unsigned beat_trimming = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        Puzzle puzzle = puzzle_of(round);
        bool taken[THINGS];
        double least = INFINITY;
        for (unsigned set = 0; set < 1U << THINGS; set++) {
            for (unsigned i = 0; i < THINGS; i++)
                taken[i] = set >> i & 1;
            if (meets_needs(taken, &puzzle))
                least = fmin(least, cost_of(&puzzle, taken));
        }
        const Choice choice = {THINGS, puzzle.costs, meets_needs, &puzzle, AMPLE_TESTS};
        assert_int_equal(cheapest_trim(&choice, taken), OPTIMALITY_MINIMAL);
        beat_trimming += cost_of(&puzzle, taken) > least;
        assert_int_equal(cheapest_set(&choice, taken), OPTIMALITY_CHEAPEST);
        assert_true(meets_needs(taken, &puzzle));
        assert_near(cost_of(&puzzle, taken), least, 1e-9);
    }
    assert_true(beat_trimming > 0);
}

static bool takes_half(const bool *taken, void *context G_GNUC_UNUSED)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < MANY; i++)
        sum += taken[i];
    return 2 * sum >= MANY;
}

TEST(a_proof_that_takes_too_long_is_not_claimed)
{
    double costs[MANY];
    bool taken[MANY];
    for (unsigned i = 0; i < MANY; i++)
        costs[i] = 1;
    assert_int_equal(cheapest_set(&(Choice){MANY, costs, takes_half, NULL, AMPLE_TESTS}, taken),
                     OPTIMALITY_MINIMAL);
    assert_true(takes_half(taken, NULL));
}

enum { CROWD = 5000, FIRST_NEEDED = 1234, NEEDED = 1000, FEW_TESTS = 64 };

static bool takes_the_needed(const bool *taken, void *tests)
{
    ++*(unsigned *)tests;
    return !memchr(taken + FIRST_NEEDED, false, NEEDED);
}

TEST(a_crowd_takes_few_tests_and_is_not_called_minimal)
{
    g_autofree double *costs = g_new0(double, CROWD);
    bool taken[CROWD];
    unsigned tests = 0;
    const Choice choice = {CROWD, costs, takes_the_needed, &tests, FEW_TESTS};
    assert_int_equal(cheapest_set(&choice, taken), OPTIMALITY_ROUGH);
    assert_in_range(tests, 1, 4 * FEW_TESTS);
    assert_true(takes_the_needed(taken, &tests));
    unsigned count = 0;
    for (unsigned i = 0; i < CROWD; i++)
        count += taken[i];
    assert_in_range(count, NEEDED, NEEDED * 11 / 10);
}

RUN_TESTS(cmocka_unit_test(it_is_as_cheap_as_exhaustive_search),
          cmocka_unit_test(a_proof_that_takes_too_long_is_not_claimed),
          cmocka_unit_test(a_crowd_takes_few_tests_and_is_not_called_minimal))
