/* Text from fabrics and files, in GitHub's Markdown. Only a code span keeps it from every kind of
 * markup: backslashes do not stop a link, an @mention, a #reference or an :emoji:. */
#pragma once

#include <stdbool.h>

/* The text as a code span on one line, with control characters as escapes. Interned. */
const char *markdown_code(const char *text);

/* The same, for a cell of a table. */
const char *markdown_cell(const char *text);

/* A sentence in which names are mixed with words. Each word that could be markup becomes a code
 * span, so the rest reads as prose. Interned. */
const char *markdown_prose(const char *text, bool in_table);
