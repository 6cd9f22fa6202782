/* Which of some patterns is the first to match a name. Case does not count, and `*` and
 * `?` are wildcards. A pattern without them is found in constant time. */
#pragma once

#include <glib.h>

#define NO_PATTERN G_MAXUINT

typedef struct Patterns Patterns;

/* Free it with patterns_free. */
Patterns *patterns_new(void);
void patterns_free(Patterns *patterns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patterns, patterns_free)

/* Copies the pattern. Numbers must rise from one call to the next. */
void patterns_add(Patterns *patterns, const char *pattern, unsigned number);

/* The lowest number among the patterns that match, or NO_PATTERN. */
unsigned patterns_match(const Patterns *patterns, const char *name);

/* The same, where a host's name stands for its adapters. */
unsigned patterns_match_device(const Patterns *patterns, const char *device);
