/* The subnet's configuration, in the text forms that snapshots keep it in. */
#pragma once

#include "models/evidence/snapshot.h"

/* `map` is an SLtoVLMappingTable: four bits for each service level, SL 0 highest. Interned. */
const char *sl_to_vl_text(uint64_t map);

/* The reverse. `otherwise` for NULL. */
uint64_t sl_to_vl_map(const char *text, uint64_t otherwise);

/* Whether SL 0, which NCCL uses unless told otherwise, goes to the lane that drops. Takes NULL. */
bool sl_to_vl_drops(const char *map);

/* The keys that are in use among `count` table entries, for FIELD_PKEYS. Interned. */
const char *pkeys_text(const uint16_t *table, size_t count);

/* Moves past the next of the keys in a FIELD_PKEYS, and gives it; 0 at the end. */
unsigned pkeys_next(const char **keys);
bool pkeys_hold(const char *keys, unsigned wanted);

/* Whether two end ports share a partition, and one is a full member of it. True
 * if either's keys are NULL, which is unknown. */
bool pkeys_can_talk(const char *a, const char *b);

/* Whether every device was asked, and none runs a master subnet manager. */
bool subnet_lacks_master(const Snapshot *snapshot);

/* NVIDIA's adaptive engines are "ar_updn", "ar_ftree" and so on. `engine` may be a list. */
bool routing_is_adaptive(const char *engine);

/* The first of a list such as "ftree,minhop", or NULL for NULL. Interned. */
const char *routing_first_engine(const char *engines);

/* Moves past the next time in a FIELD_MASTER_CHANGES, which may be NULL, and gives it. 0 at the
 * end. */
Moment master_changes_next(const char **changes);
