/* Escaping, and the axes of plots. */

#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/markdown.h"
#include "inspector/report/doc/page.h"
#include "inspector/report/doc/page_table.h"
#include "inspector/report/html/plot.h"
#include "inspector/report/html/writer.h"
#include "tests/support/support.h"

TEST(only_the_format_is_markup)
{
    g_autoptr(GString) out = g_string_new(NULL);
    html_write(out, "<p title=\"%s\">%s%s %u%% %.1f</p>", "\"><b>", "a&b\x1b\xff", "%s", 7U, 1.21);
    assert_string_equal(out->str,
                        "<p title=\"&quot;&gt;&lt;b&gt;\">a&amp;b\\x1b\xef\xbf\xbd%s 7% 1.2</p>");
}

TEST(prose_stays_plain_and_markup_becomes_code)
{
    const char *plain = "gpu-001 mlx5_0 (1/2/1) is at 95%: 1:1, -3 dBm.";
    assert_string_equal(markdown_prose(plain, false), plain);
    assert_string_equal(markdown_prose("1. _a_ @b #3 :x: www.c.d http://e <f>\ng", false),
                        "`1.` `_a_` `@b` `#3` `:x:` `www.c.d` `http://e` `<f>\\x0ag`");
    assert_string_equal(markdown_prose("a|b", true), "`a\\|b`");
}

TEST(a_line_of_output_cannot_close_its_fence)
{
    g_autoptr(Doc) doc = doc_new("Kind", "Title", "Basis", false);
    Page page = doc_page(doc, BLOCK_SECTION);
    for (unsigned i = 0; i < 2; i++) {
        page_write(&page, INK_PLAIN, "```");
        page_newline(&page);
    }
    g_autoptr(GString) out = g_string_new(NULL);
    doc_write_markdown(doc, out);
    assert_string_equal(out->str, "# Kind: Title\n\nBasis\n\n```text\n    ```\n    ```\n```\n");
}

static void assert_table(unsigned width, const char *expected)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Page page = {.out = out, .width = width};
    Doc *table = page_table(&page, ">Design (GB/s)|Limit");
    DOC_CELLS(table, "358.9", "one adapter of gpu-007 is down", DOC_DASH, "");
    page_end_table(&page, 2, table);
    assert_string_equal(out->str, expected);
}

TEST(a_table_folds_its_heads_and_then_wraps_to_fit)
{
    assert_table(47, "  Design (GB/s)  Limit\n"
                     "          358.9  one adapter of gpu-007 is down\n"
                     "              -\n");
    assert_table(30, "  Design  Limit\n"
                     "  (GB/s)\n"
                     "   358.9  one adapter of\n"
                     "          gpu-007 is down\n"
                     "       -\n");
}

TEST(a_list_is_cut_short_unless_one_entry_is_left)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Page page = {.out = out, .width = 80};
    g_autoptr(Listing) listing = listing_new();
    listing_add(listing, "a", "down", NULL);
    listing_add(listing, "b", "slow", NULL);
    listing_write(&page, 0, listing, 1);
    listing_add(listing, "c", "dark", NULL);
    listing_write(&page, 0, listing, 1);
    assert_string_equal(out->str,
                        "- a: down\n- b: slow\n- a: down\n... and 2 more (--all lists them)\n");
}

TEST(an_axis_holds_its_values_and_has_distinct_ticks)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < 3000; i++) {
        Scale scale = i % (SCALE_DATES + 1);
        double size = pow(10, g_rand_double_range(random, scale < SCALE_WHOLE ? -3 : 0, 8));
        double least = scale == SCALE_DATES ? 1.79e9 + size : scale == SCALE_LINEAR ? -size : size;
        double most = i % 7 == 0 ? least : least + size * g_rand_double_range(random, 0.01, 10);
        Axis axis = axis_fit(scale, least, most);
        assert_true(axis_place(&axis, least) > -1e-6 && axis_place(&axis, most) < 1 + 1e-6);
        assert_in_range(axis.tick_count, 1, 9);
        for (unsigned t = 1; t < axis.tick_count; t++)
            assert_string_not_equal(axis.ticks[t].label, axis.ticks[t - 1].label);
    }
}

TEST(a_line_breaks_where_nothing_is_known)
{
    g_autoptr(Doc) doc = doc_new("Kind", "Title", "Basis", false);
    Plot plot = {.x_scale = SCALE_WHOLE, .y_scale = SCALE_DECADES};
    plot_line(&plot, PEN_MODEL, "line");
    plot_point(&plot, 0, NAN);
    plot_limit(&plot, 1, "limit");
    assert_false(plot_finish(&plot, doc));

    const double values[] = {1, 10, 0, 100, 100};
    plot_line(&plot, PEN_MODEL, "line");
    for (unsigned i = 0; i < G_N_ELEMENTS(values); i++)
        plot_point(&plot, i, values[i]);
    assert_true(plot_finish(&plot, doc));
    assert_non_null(strstr(doc_block(doc, 0)->markup->str,
                           "d=\"M0.0 220.0L250.0 110.0M750.0 0.0L1000.0 0.0\""));
}

RUN_TESTS(cmocka_unit_test(only_the_format_is_markup),
          cmocka_unit_test(prose_stays_plain_and_markup_becomes_code),
          cmocka_unit_test(a_line_of_output_cannot_close_its_fence),
          cmocka_unit_test(a_table_folds_its_heads_and_then_wraps_to_fit),
          cmocka_unit_test(a_list_is_cut_short_unless_one_entry_is_left),
          cmocka_unit_test(an_axis_holds_its_values_and_has_distinct_ticks),
          cmocka_unit_test(a_line_breaks_where_nothing_is_known))
