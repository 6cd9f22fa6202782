/* Editing YAML in place. */

#include "replay/io/yaml_edit.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "tests/support/support.h"

/* Keys and elements have "/" between them. */
static void assert_edit(const char *before, const char *path, const char *value, bool list,
                        const char *after)
{
    g_autoptr(GString) text = g_string_new(before);
    g_auto(GStrv) keys = g_strsplit(path, "/", -1);
    g_auto(GStrv) elements = g_strsplit(value, "/", -1);
    assert_true(list ? yaml_edit_list(text, keys, elements, NULL)
                     : yaml_edit_set(text, keys, value, NULL));
    assert_string_equal(text->str, after);
}

TEST(values_change_and_the_rest_stays)
{
    const char *const cases[][3] = {
        {"a:  1 # c\n", "a", "a:  9 # c\n"},
        {"\xef\xbb\xbf# \xc3\xa9\n\"a\": '1'\n", "a", "\xef\xbb\xbf# \xc3\xa9\n\"a\": 9\n"},
        {"a: # c\nb: 2", "a", "a: 9 # c\nb: 2"},
        {"a:\nb: 2", "a/x", "a: {x: 9}\nb: 2"},
        {"a: {} # }\n", "a/x", "a: {x: 9} # }\n"},
        {"{a: {b: [1, '}']}}", "a/x/y", "{a: {b: [1, '}'], x: {y: 9}}}"},
        {"a:\n    b: {c: 1 # }\n     } # d\nz: 1\n", "a/x",
         "a:\n    b: {c: 1 # }\n     } # d\n    x: 9\nz: 1\n"},
        {"a:\r\n- 1", "b/c", "a:\r\n- 1\r\nb:\r\n  c: 9"},
        {"a: >-\n  long\n  text\n", "b", "a: >-\n  long\n  text\nb: 9\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_edit(cases[i][0], cases[i][1], "9", false, cases[i][2]);
}

TEST(lists_gain_and_lose_elements)
{
    const char *const cases[][3] = {
        {"a: [p1, p2, p3]", "p2/q: x", "a: [p2, \"q: x\"]"},
        {"a: [p1, \"p2\"] # c", "", "a: [] # c"},
        {"a: p1", "p1/p2", "a: [p1, p2]"},
        {"a:\n  - p1 # c\n  - p2\n  - p3\nb: 1", "p3/p4", "a:\n  # c\n  - p3\n  - p4\nb: 1"},
        {"a:\n  - p1\nb: 1", "", "a: []\nb: 1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_edit(cases[i][0], "a", cases[i][1], true, cases[i][2]);
}

TEST(what_is_shared_is_left_alone)
{
    g_autoptr(GString) text = g_string_new("a: &x {n: 1}\nb: *x\n");
    for (const char *key = "a\0b\0"; *key; key += 2) {
        g_auto(GStrv) keys = g_strsplit(words_intern("%s n", key), " ", -1);
        g_autoptr(GError) error = NULL;
        assert_false(yaml_edit_set(text, keys, "2", &error));
        assert_contains(error_words(error), "anchor");
    }
}

RUN_TESTS(cmocka_unit_test(values_change_and_the_rest_stays),
          cmocka_unit_test(lists_gain_and_lose_elements),
          cmocka_unit_test(what_is_shared_is_left_alone))
