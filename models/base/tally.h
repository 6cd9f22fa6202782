/* Finding what most of a group have in common. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint64_t value;
    unsigned votes; /* for that value */
    unsigned cast;  /* for all values */
} Winner;

typedef GArray Tally;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, g_array_unref)

/* Free it with g_array_unref. */
Tally *tally_new(void);
void tally_add(Tally *tally, uint64_t value);

/* The most frequent value, the larger on a tie; no votes when the tally is empty. Empties it. */
Winner tally_close(Tally *tally);

static inline gboolean winner_has_majority(Winner winner)
{
    return 2 * winner.votes > winner.cast;
}
