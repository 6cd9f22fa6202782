#include "inspector/report/doc/markdown.h"

#include "inspector/report/doc/page.h"
#include "models/base/words.h"

#include <string.h>

const char *markdown_code(const char *text)
{
    g_autofree char *printable = words_printable(*text ? text : " ");
    size_t longest = 0;
    for (const char *at = printable; *at; at++)
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    /* A renderer takes one space off each end. */
    const char *pad = longest > 0 || (printable[0] == ' ' && printable[1]) ? " " : "";
    return words_intern("%s%s%s%s%s", fence, pad, printable, pad, fence);
}

const char *markdown_cell(const char *text)
{
    g_autoptr(GString) code = g_string_new(markdown_code(text));
    g_string_replace(code, "|", "\\|", 0);
    return words_keep(code->str);
}

/* Letters, digits and plain punctuation; "_" only inside a word, where it marks nothing. Two colons
 * may be an emoji, and "//" or "www." a link. A lone arrow marks nothing. */
static bool is_plain(const char *word)
{
    static GRegex *markup;
    if (!markup)
        markup = g_regex_new(
            "[][<>&*`~|\\\\#@$^{}]|(?<![[:alnum:]])_|_(?![[:alnum:]])|:.*:|//|www\\.|GH-[0-9]",
            G_REGEX_CASELESS, 0, NULL);
    return g_str_equal(word, "->") || !g_regex_match(markup, word, 0, NULL);
}

const char *markdown_prose(const char *text, bool in_table)
{
    g_autofree char *printable = g_strstrip(words_printable(text));
    g_auto(GStrv) words = g_strsplit(printable, " ", -1);
    g_autoptr(GString) prose = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        bool opens_block = word == words && !in_table &&
                           g_regex_match_simple("^([-+=]+|[0-9]+[.)])$", *word, 0, 0);
        g_string_append(prose, word > words ? " " : "");
        g_string_append(prose, is_plain(*word) && !opens_block ? *word
                               : in_table                      ? markdown_cell(*word)
                                                               : markdown_code(*word));
    }
    return words_keep(prose->str);
}
