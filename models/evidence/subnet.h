/* The subnet's configuration, in the text forms that snapshots keep it in. */
#pragma once

#include "models/evidence/snapshot.h"

/* `map` is an SLtoVLMappingTable: four bits for each service level, SL 0 highest. Interned. */
const char *sl_to_vl_text(uint64_t map);

/* Whether SL 0, which NCCL uses unless told otherwise, goes to the lane that drops. Takes NULL. */
bool sl_to_vl_drops(const char *map);

/* The keys that are in use among `count` table entries, for FIELD_PKEYS. Interned. */
const char *pkeys_text(const uint16_t *table, size_t count);

/* Whether every device was asked, and none runs a master subnet manager. */
bool subnet_lacks_master(const Snapshot *snapshot);

/* NVIDIA's adaptive engines are "ar_updn", "ar_ftree" and so on. `engine` may be a list. */
bool routing_is_adaptive(const char *engine);

/* The first of a list such as "ftree,minhop", or NULL for NULL. Interned. */
const char *routing_first_engine(const char *engines);

/* Moves past the next time in a FIELD_MASTER_CHANGES, which may be NULL, and gives it. 0 at the
 * end. */
Moment master_changes_next(const char **changes);
