/* Words for people: ordering names, counting things, suggesting a spelling. */
#pragma once

#include "models/base/each.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

/* An interned string: equal texts are equal pointers, and no caller frees one. It lives as long as
 * the process, unless it was first made in a scope. */
const char *words_keep(const char *text); /* NULL for NULL */
const char *words_intern(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *words_intern_va(const char *format, va_list args) G_GNUC_PRINTF(1, 0);

/* For work that a long-lived process repeats, such as a request to `serve`. Closing frees the
 * strings that were first interned since the opening, so nothing may hold on to those. Scopes do
 * not nest: opening or closing twice does nothing. */
void words_open_scope(void);
void words_close_scope(void);
unsigned words_kept_count(void);

/* Appends an interned sentence to `sentences`, unless it is there already. */
void words_add_once(GPtrArray *sentences, const char *sentence);

/* Orders runs of digits by value and ignores case, so that mlx5_9 precedes mlx5_10. */
int words_compare(const char *a, const char *b);

/* words_compare for g_ptr_array_sort and qsort. */
int words_compare_indirect(const void *a, const void *b);

/* "4,096". Interned. */
const char *words_number(guint64 number);

/* "1 link", "4,096 links", "2 switches". Interned. */
const char *words_count(guint64 count, const char *noun);

/* "8 B", "1.5 KiB", "16 GiB". Interned. */
const char *words_bytes(guint64 bytes);

/* "a, b and c", or "a, b and 7 more" past `most` entries. Interned. */
const char *words_list(const GPtrArray *entries, unsigned most);

/* The index of `word` among the NULL-terminated `choices`, ignoring case, or -1. */
int words_index(const char *word, const char *const *choices);

/* "did you mean 'x'?" when a choice is close to `word`, or else the choices. Interned. */
const char *words_suggest(const char *word, const char *const *choices);

/* The text as one word of a shell command, quoted only if need be. Interned. */
const char *words_for_shell(const char *text);

/* The text with control characters as escapes, so that it cannot steer a terminal. Free it with
 * g_free. */
char *words_printable(const char *text);

/* `part` as a percentage of `whole`, rounded down to a tenth, so that 94.96 never reads as 95.0. */
static inline double percent_of(double part, double whole)
{
    return floor(1000 * part / whole + 1e-9) / 10;
}
