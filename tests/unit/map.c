/* The map leaves out no link and no finding, with a design or without. */
#include "inspector/report/map/map.h"
#include "inspector/report/map/build.h"
#include "inspector/report/map/grids.h"
#include "inspector/report/map/tiles.h"
#include "tests/support/support.h"

#define TWO_UNITS "fabric: {preset: h100-ndr, nodes: 40}\nduration: 2d\n"

static void assert_each_link_has_one_cell(const MapModel *model)
{
    g_autoptr(GPtrArray) chapters = grids_arrange(model);
    g_autofree unsigned *cells = g_new0(unsigned, model->links->len);
    FOR_EACH_POINTER (const Chapter, chapter, chapters) {
        const GPtrArray *grids = chapter->grids;
        FOR_EACH_POINTER (const Grid, grid, grids) {
            assert_in_range(grid->rows->len, 1, 40);
            assert_in_range(grid->columns->len, 1, 40);
            for (unsigned i = 0; !grid->summary && i < grid->spots->len; i++)
                cells[g_array_index(grid->spots, TileSpot, i).link]++;
        }
    }
    for (unsigned link = 0; link < model->links->len; link++)
        assert_int_equal(cells[link], 1);
}

static unsigned links_that_are(const MapModel *model, Presence presence)
{
    unsigned count = 0;
    FOR_EACH (const MapLink, each, model->links)
        count += each->presence == presence;
    return count;
}

static void assert_whole(const Inspection *inspection)
{
    g_autoptr(MapModel) model = map_new(inspection);
    assert_each_link_has_one_cell(model);
    assert_int_equal(links_that_are(model, PRESENCE_SEEN), inspection->survey->census.links);
    unsigned items = 0;
    FOR_EACH_POINTER (const Finding, finding, inspection->findings)
        items += map_shows(finding) ? finding->items->len : 0;
    assert_int_equal(model->items->len, items);
}

TEST(every_link_and_item_is_drawn)
{
    static const char *const FAULTS[] = {
        "{kind: missing-switch, tier: leaf}, {kind: extra-cable}",
        "{kind: missing-switch, tier: spine}, {kind: host-on-spine}",
        "{kind: mute-switch, tier: leaf, at: 1d}, {kind: firmware-drift}",
        "{kind: dark, tier: host, count: 3}, {kind: wrong-unit}, {kind: duplicate-guid}",
        "{kind: crossed, count: 4}, {kind: dark, tier: uplink}, {kind: optic-swapped}"};
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        g_autoptr(Case) planned = case_play(TWO_UNITS "faults: [%s]", FAULTS[i]);
        assert_true(planned->inspection->findings->len > 0);
        assert_whole(planned->inspection);
        g_autoptr(Case) bare = case_of(planned->evidence->latest, NULL);
        assert_whole(bare->inspection);
    }
}

TEST(a_missing_leaf_takes_its_links_with_it)
{
    g_autoptr(Case) planned =
        case_play(TWO_UNITS "faults: [{kind: missing-switch, tier: leaf, unit: 1}]");
    g_autoptr(MapModel) by_design = map_new(planned->inspection);
    assert_int_equal(links_that_are(by_design, PRESENCE_ABSENT), 64);
    /* Without a design, only its hosts' links are known to be missing. */
    g_autoptr(Case) bare = case_of(planned->evidence->latest, NULL);
    g_autoptr(MapModel) by_pattern = map_new(bare->inspection);
    assert_int_equal(links_that_are(by_pattern, PRESENCE_ABSENT), 32);
    assert_int_equal(g_array_index(by_pattern->items, MapItem, 0).links->len, 32);
}

TEST(what_could_not_be_read_is_not_drawn_as_dark)
{
    g_autoptr(Case) mute =
        case_play(TWO_UNITS "faults: [{kind: mute-switch, tier: leaf, unit: 1}]");
    g_autoptr(MapModel) model = map_new(mute->inspection);
    assert_int_equal(links_that_are(model, PRESENCE_ABSENT), 0);
    assert_int_equal(links_that_are(model, PRESENCE_UNREAD), 64);
}

TEST(a_large_fabric_says_what_its_page_leaves_out)
{
    g_autoptr(Snapshot) fabric = design_of("h100-ndr", 384);
    g_autoptr(Snapshot) read = snapshot_copy(fabric);
    snapshot_set_real(read, FIELD_RAW_BER, port_named(read->topology, "gpu-001 mlx5_0"), 1e-3);
    g_autoptr(Case) large = case_of(read, fabric);
    assert_whole(large->inspection);
    g_autoptr(GString) page = g_string_new(NULL);
    map_write_html(page, large->inspection);
    assert_contains(page->str, "readings and history only for 1 link with findings");
}

RUN_TESTS(cmocka_unit_test(every_link_and_item_is_drawn),
          cmocka_unit_test(a_missing_leaf_takes_its_links_with_it),
          cmocka_unit_test(what_could_not_be_read_is_not_drawn_as_dark),
          cmocka_unit_test(a_large_fabric_says_what_its_page_leaves_out))
