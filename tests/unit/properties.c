/* What a long-lived twin and other kinds of server rest on. */
#include "tests/support/support.h"

#include "models/base/words.h"
#include "models/fabric/fat_tree.h"
#include "models/fabric/layout/infer.h"

TEST(a_scope_frees_only_the_strings_that_it_made)
{
    const char *before = words_keep("kept before the scope");
    unsigned count = words_kept_count();
    for (unsigned request = 0; request < 100; request++) {
        words_open_scope();
        assert_ptr_equal(words_intern("reading %u", request), words_intern("reading %u", request));
        assert_ptr_equal(words_keep("kept before the scope"), before);
        assert_int_equal(words_kept_count(), count + 1);
        words_close_scope();
    }
    assert_int_equal(words_kept_count(), count);
    assert_ptr_equal(words_keep("kept before the scope"), before);
}

TEST(a_preset_says_how_many_rails_and_lanes_it_has)
{
    Preset preset = *preset_find("h100-ndr", NULL);
    preset.rails = 4;
    preset.lanes = 2;
    g_autoptr(Snapshot) design = fat_tree_build(&(FatTree){.preset = &preset, .nodes = 6}, NULL);
    REQUIRE(design);
    Layout *layout = layout_infer(design, NULL);
    assert_int_equal(layout->rails, 4);
    assert_int_equal(topology_census(design->topology).adapters, 24);
    assert_near(
        snapshot_link_gbps(design, layout_adapter_port(layout, layout->hosts[0].adapters[0])), 200,
        0);
    layout_free(layout);
}

RUN_TESTS(cmocka_unit_test(a_scope_frees_only_the_strings_that_it_made),
          cmocka_unit_test(a_preset_says_how_many_rails_and_lanes_it_has))
