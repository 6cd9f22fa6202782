/* The values of options. Each function sets an error that names the option if its value is wrong.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool option_is_within(const char *option, gint64 value, gint64 least, gint64 most, GError **error);

/* A whole number from `least` to `most`; `usual` if the option is absent, or wrong. */
unsigned option_whole(const char *option, const char *text, unsigned usual, unsigned least,
                      unsigned most, GError **error);

/* The index of `word` among the NULL-terminated `choices`; `usual` likewise. */
int option_choice(const char *option, const char *word, const char *const *choices, int usual,
                  GError **error);
