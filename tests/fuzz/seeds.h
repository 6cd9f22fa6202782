/* The inputs that fuzzing starts from: the project's own files, and what it writes of a twin. */
#pragma once

#include "tests/fuzz/fuzz.h"

/* From an interned name to GBytes. The name is a path in the checkout, or starts with "made/". */
typedef GTree Seeds;

Seeds *seeds_new(void);

/* Takes `contents` over. */
void seeds_add(Seeds *seeds, const char *name, GString *contents);

/* Adds the files of the checkout that match a glob pattern. */
void seeds_add_files(Seeds *seeds, const char *pattern);

/* Adds those of every target. */
void seeds_sow(Seeds *seeds);
void mads_sow(Seeds *seeds);
void replies_sow(Seeds *seeds);
