/* How days count, on histories written out as one character for each day. */
#include "tests/support/support.h"

#include "inspector/covenants/covenant.h"
#include "models/base/words.h"

enum { WEEK = 7, RANDOM_DAYS = 40, RANDOM_HISTORIES = 2000 };

static const Moment START = (Moment)20000 * DAY_S;
static const CovenantLimits LIMITS = {
    .max_gap_s = 36 * HOUR_S,
    .dark_or_narrow = {.limit = 0.005, .hold_s = WEEK * DAY_S, .due_s = 14 * DAY_S}};

/* '.' is within the limit, 'x' beyond it, '?' unreadable, and ' ' a day with no snapshot. Each
 * day's snapshot is `slip_s` later in its day than the one before. */
static Covenant lived(const char *days, int64_t slip_s)
{
    Covenant covenant;
    covenant_open(&covenant, COVENANT_DARK_OR_NARROW, &LIMITS, START);
    Moment now = START;
    for (int day = 0; days[day]; day++) {
        now = START + day * (DAY_S + slip_s);
        PointState seen = days[day] == '.'   ? POINT_WITHIN
                          : days[day] == 'x' ? POINT_BEYOND
                                             : POINT_UNKNOWN;
        if (days[day] != ' ')
            covenant_observe(&covenant,
                             &(Observation){.point = {now, seen, 0, 0}, .summary = "why"});
    }
    covenant_close(&covenant, now);
    return covenant;
}

static const char *day_words(Moment moment)
{
    return moment ? words_intern("%d", (int)((moment - START + DAY_S / 2) / DAY_S)) : "-";
}

/* The status; each episode's start, trip, due date and end; each gap. */
static const char *told(const char *days, int64_t slip_s)
{
    static const char *const KINDS[] = {"breach", "unproven", "pending", "mended"};
    Covenant covenant = lived(days, slip_s);
    const char *words = COVENANT_STATUS_NAMES[covenant.status];
    FOR_EACH_POINTER (const Episode, episode, covenant.episodes)
        words = words_intern("%s, %s %s %s %s %s", words, KINDS[episode->kind],
                             day_words(episode->started), day_words(episode->tripped),
                             day_words(episode->due), day_words(episode->ended));
    FOR_EACH (const CovenantGap, gap, covenant.gaps)
        words = words_intern("%s, gap %s %s", words, day_words(gap->from), day_words(gap->to));
    covenant_clear(&covenant);
    return words;
}

TEST(seven_days_run_from_the_first_sighting_to_the_eighth)
{
    assert_string_equal(told(".xxxxxx.", 0), "kept, mended 1 - - 7");
    assert_string_equal(told(".xxxxxxx.", 0), "kept, mended 1 - - 8");
    assert_string_equal(told(".xxxxxxxx.", 0), "breached, breach 1 8 22 9");
    assert_string_equal(told(".xxxxxx.xxxxxx", 0), "kept, mended 1 - - 7, pending 8 15 - -");
}

TEST(a_collection_may_be_minutes_early_and_not_hours)
{
    assert_contains(told(".xxxxxxxx", -(int64_t)5 * MINUTE_S), "breached");
    assert_contains(told(".xxxxxxxx", -(int64_t)HOUR_S), "pending");
}

TEST(a_gap_proves_neither_compliance_nor_a_breach)
{
    assert_string_equal(told(".. ..", 0), "incomplete, gap 1 3");
    assert_string_equal(told("?...?", 0), "incomplete, gap 0 1, gap 3 4");
    assert_string_equal(told("..   ", 0), "incomplete, gap 1 4");
    assert_string_equal(told("???", 0), "not-assessed, gap 0 2");
    assert_string_equal(told(".xxxx?xxxx.", 0), "incomplete, unproven 1 - - 10, gap 4 6");
    assert_string_equal(told(".xxx      ", 0), "incomplete, unproven 1 - - -, gap 3 9");
    assert_string_equal(told(".      xx.", 0), "incomplete, unproven 7 - - 9, gap 0 7");
    assert_string_equal(told(".x x.", 0), "incomplete, mended 1 - - 4, gap 1 3");
}

TEST(a_gap_restarts_the_count_and_ends_no_breach)
{
    assert_string_equal(told(".xxx xxxxxxxx", 0), "breached, breach 5 12 26 -, gap 3 5");
    assert_string_equal(told("xxxxxxxx   x.", 0), "breached, breach 0 7 21 12, gap 7 11");
}

/* The oracle is a search of the text. */
TEST(withholding_days_never_makes_a_breach_or_earns_a_pass)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(9);
    unsigned breached = 0;
    for (unsigned run = 0; run < RANDOM_HISTORIES; run++) {
        char days[RANDOM_DAYS + 1] = {0};
        for (unsigned day = 0; day < RANDOM_DAYS; day++)
            days[day] = g_rand_int_range(dice, 0, 4) ? 'x' : '.';
        bool truth = strstr(days, "xxxxxxxx") != NULL;
        breached += truth;
        assert_true(g_str_has_prefix(told(days, 0), truth ? "breached" : "kept"));
        days[g_rand_int_range(dice, 1, RANDOM_DAYS - 1)] = g_rand_boolean(dice) ? ' ' : '?';
        assert_true(
            g_str_has_prefix(told(days, 0), strstr(days, "xxxxxxxx") ? "breached" : "incomplete"));
    }
    assert_in_range(breached, RANDOM_HISTORIES / 10, RANDOM_HISTORIES * 9 / 10);
}

RUN_TESTS(cmocka_unit_test(seven_days_run_from_the_first_sighting_to_the_eighth),
          cmocka_unit_test(a_collection_may_be_minutes_early_and_not_hours),
          cmocka_unit_test(a_gap_proves_neither_compliance_nor_a_breach),
          cmocka_unit_test(a_gap_restarts_the_count_and_ends_no_breach),
          cmocka_unit_test(withholding_days_never_makes_a_breach_or_earns_a_pass))
