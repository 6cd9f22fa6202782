/* Times and cells as people type them and spreadsheets save them. */
#include "models/base/words.h"
#include "replay/io/scan.h"
#include "replay/io/table.h"
#include "tests/support/support.h"

/* As a YAML file's date; or "refused". */
static const char *time_in_yaml(const char *text)
{
    g_autoptr(TextFile) file = text_of(words_intern("when: %s\n", text));
    g_autoptr(YamlFile) yaml = yaml_open(file, 1, NULL);
    REQUIRE(yaml);
    Moment moment = yaml_date(yaml_get(yaml_root(yaml), "when"), MOMENT_UNKNOWN);
    return yaml_finish(yaml, NULL) ? moment_iso8601(moment) : "refused";
}

TEST(one_time_has_many_spellings)
{
    static const char *const SPELLINGS[] = {
        "2026-10-18T15:30:00Z",    "2026-10-18T15:30:00.000Z", "2026-10-18 15:30",
        "2026-10-18 15:30 UTC",    "2026-10-18T17:30+02:00",   "2026-10-18 07:30:00 -0800",
        "2026-10-18 17:30 GMT+02", "10/18/2026 3:30:00 PM",    "18 Oct 2026 3:30pm",
        "18.10.2026 15:30",        "Sun Oct 18 15:30:00 2026"};
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++)
        assert_string_equal(time_in_yaml(SPELLINGS[i]), "2026-10-18T15:30:00Z");
    assert_string_equal(time_in_yaml("10/18/2026 12:05 AM"), "2026-10-18T00:05:00Z");
    assert_string_equal(time_in_yaml("10/18/2026 12:05 PM"), "2026-10-18T12:05:00Z");
}

TEST(a_time_that_could_be_another_is_refused)
{
    assert_string_equal(time_in_yaml("2026-10-18 15:30 CET"), "refused");
    assert_string_equal(time_in_yaml("2026-10-18 15:30 UTC+2"), "refused");
    assert_string_equal(time_in_yaml("10/08/2026 15:30"), "refused");
}

TEST(a_no_break_space_in_a_cell_is_one_space)
{
    const char *text = NO_BREAK_SPACE "gpu-1" NO_BREAK_SPACE "mlx5_0" NO_BREAK_SPACE;
    g_autoptr(Table) table = table_new("sheet");
    table_set(table, 1, 0, text, strlen(text));
    assert_string_equal(row_cell(table_row(table, 0), 0), "gpu-1 mlx5_0");
}

TEST(a_quoted_cell_may_span_lines_but_must_end)
{
    g_autoptr(TextFile) file = text_of("a,b\n1,\"two\nlines\"\n3,19\" rack\n4,\"open\n5,lost\n");
    g_autoptr(Table) closed = table_from_csv(file, 0, 4);
    assert_true(table_is_whole(closed, NULL));
    assert_string_equal(row_cell(table_row(closed, 2), 1), "19\" rack");
    g_autoptr(Table) open = table_from_csv(file, 0, file->line_count);
    g_autoptr(GError) error = NULL;
    REQUIRE(!table_is_whole(open, &error));
    assert_contains(error->message, ":5: a quote mark in this row is never closed");
}

RUN_TESTS(cmocka_unit_test(one_time_has_many_spellings),
          cmocka_unit_test(a_time_that_could_be_another_is_refused),
          cmocka_unit_test(a_no_break_space_in_a_cell_is_one_space),
          cmocka_unit_test(a_quoted_cell_may_span_lines_but_must_end))
