/* A port's past: its end, and whose past a port has after repairs. */
#include "models/evidence/history.h"
#include "tests/support/support.h"

enum { DAYS = 6, STEADY = 0, PATCHY = 1, SILENT = 2 };

/* STEADY counts a drop a day. PATCHY counts ten, and is read on days 1 and 3 alone. */
static History *history_of(Topology *topology)
{
    History *history = history_new();
    for (unsigned day = 0; day < DAYS; day++) {
        g_autoptr(Snapshot) snapshot = snapshot_new(topology);
        snapshot->taken = (Moment)(20000 + day) * DAY_S;
        snapshot_set_number(snapshot, FIELD_LINK_DOWNED, STEADY, day);
        if (day == 1 || day == 3)
            snapshot_set_number(snapshot, FIELD_LINK_DOWNED, PATCHY, UINT64_C(10) * day);
        history_add(history, snapshot);
    }
    return history;
}

static void assert_ends_with(const History *history, PortId port, int before, int last)
{
    Series series = history_last_two(history, SERIES_LINK_DOWNED, port);
    REQUIRE(series.length == 2);
    assert_int_equal((int)series.values[0], before);
    assert_int_equal((int)series.values[1], last);
}

TEST(the_last_two_readings_skip_days_without_one)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 2);
    History *history = history_of(design->topology);
    assert_ends_with(history, STEADY, DAYS - 2, DAYS - 1);
    assert_ends_with(history, PATCHY, 10, 30);
    assert_int_equal(history_last_two(history, SERIES_LINK_DOWNED, SILENT).length, 0);
    history_free(history);
}

TEST(a_recast_history_follows_its_sources_and_outlives_them)
{
    g_autoptr(Snapshot) design = design_of("h100-ndr", 2);
    g_autofree PortId *sources = g_new(PortId, design->topology->port_count);
    for (PortId port = 0; port < design->topology->port_count; port++)
        sources[port] = port == PATCHY ? STEADY : port == SILENT ? PATCHY : NO_ID;
    History *first = history_of(design->topology);
    History *second = history_recast(first, design, sources);
    History *third = history_recast(second, design, sources);
    history_free(first);

    assert_int_equal(history_series(second, SERIES_LINK_DOWNED, STEADY).length, 0);
    assert_int_equal(history_series(second, SERIES_LINK_DOWNED, PATCHY).length, DAYS);
    assert_ends_with(second, SILENT, 10, 30);
    history_free(second);
    assert_int_equal(history_series(third, SERIES_LINK_DOWNED, PATCHY).length, 0);
    assert_ends_with(third, SILENT, DAYS - 2, DAYS - 1);
    history_free(third);
}

RUN_TESTS(cmocka_unit_test(the_last_two_readings_skip_days_without_one),
          cmocka_unit_test(a_recast_history_follows_its_sources_and_outlives_them))
