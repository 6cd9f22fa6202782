/* Evidence that can be shared: the same findings, with nothing to say whose fabric it is.
 * docs/trace.md lists what is replaced and what is kept. */
#pragma once

#include "models/evidence/evidence.h"

enum { SHORTEST_KEY_BYTES = 16 };

typedef struct Anonymiser Anonymiser;

/* The same key gives the same GUIDs and serials. With no path, a random key is used once. NULL,
 * with an error, if the key cannot be read or is too short. Free it with anonymiser_free. */
Anonymiser *anonymiser_new(const char *key_path, GError **error);
void anonymiser_free(Anonymiser *anonymiser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Anonymiser, anonymiser_free)

/* A SnapshotTap whose context is the anonymiser. It holds the snapshots, packed as in a trace. */
void anonymiser_add(Snapshot *snapshot, void *context);

/* Adds those snapshots and the rest of `original`, anonymised, to new evidence. Call it once. */
void anonymiser_finish(Anonymiser *anonymiser, const Evidence *original, Evidence *shared);
