/* Small helpers for lists that the whole inspector keeps. A list of sentences is a GPtrArray of
 * interned strings. */
#pragma once

#include "models/base/words.h"

/* Both append a formatted sentence; the second only if the list does not have it yet. */
void sentences_add(GPtrArray *sentences, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sentences_add_once(GPtrArray *sentences, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sorts `names` and, if there are any, adds "LEAD a, b and 7 more." once. */
void sentences_add_names(GPtrArray *sentences, const char *lead, GPtrArray *names, unsigned most);
