/* Files of format 1, which every later version must read as this one does: docs/compatibility.md.
 * A test lists what it read, and compares that with the listing beside the file. Members are named
 * one by one, so that a new one changes no listing. */
#pragma once

#include "models/base/words.h"
#include "tests/support/support.h"

/* Adds a line to the listing. */
void list(const char *format, ...) G_GNUC_PRINTF(1, 2);
void list_site(const Site *site);
void list_bandwidth(const BandwidthClaim *claims, unsigned count);

/* Compares the lines so far with the fixture of this name, and forgets them. */
void assert_listed_as(const char *name);

/* All are interned. */
const char *format_1_path(const char *name);
const char *or_none(const char *text);
const char *all_of(const GPtrArray *texts);

/* Visits the elements of a GArray, which may be NULL. */
#define FOR_EACH_OF(Type, each, array)                                                             \
    for (const Type *(each) = (array) ? (const void *)(array)->data : NULL;                        \
         (each) && (each) < (const Type *)(const void *)(array)->data + (array)->len; (each)++)
