/* Lists that may be long: a finding's items, a gate's defects, a breach's evidence. Each shows its
 * first `most` entries and says how many are left, unless only one would be. */
#pragma once

#include "inspector/report/doc/page.h"

/* For `most`. */
#define LIST_ALL G_MAXUINT

typedef GArray Listing;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, g_array_unref)

Listing *listing_new(void);

/* The texts are borrowed. `detail` is NULL in all entries of a list or in none, and `remark`, a
 * further sentence, may be NULL. */
void listing_add(Listing *listing, const char *subject, const char *detail, const char *remark);

/* Bullets. In a Doc, entries with details make a table. */
void listing_write(Page *page, unsigned indent, const Listing *listing, unsigned most);

/* Bullets for an array of sentences. */
void listing_sentences(Page *page, unsigned indent, const GPtrArray *sentences, unsigned most);

/* The same under a heading; nothing if there are none. */
void listing_section(Page *page, const char *heading, const GPtrArray *sentences, unsigned most);

/* For the rows of a table: how many of `count` to show, and the line that says how many are left.
 */
unsigned listing_shown(unsigned count, unsigned most);
void listing_rest(Page *page, unsigned indent, unsigned count, unsigned most);
