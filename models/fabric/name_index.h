/* Finds things by the names that people and tools give them. Case does not matter, and a name may
 * leave off its domain or the end of it, so long as only one thing then fits. Free an index with
 * name_index_free. */
#pragma once

#include "models/fabric/topology.h"

typedef struct NameIndex NameIndex;

NameIndex *name_index_new(void);
void name_index_free(NameIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NameIndex, name_index_free)

/* A new index of NodeIds by label, without the aggregation nodes. `topology` may be NULL. Papers do
 * not say which of their names are switches', so all are read as adapters' are. */
NameIndex *name_index_of_labels(const Topology *topology);

/* A name without a key is left out. Under the value NO_ID a name is known and stands for nothing.
 */
void name_index_add(NameIndex *index, NodeName name, uint32_t value);

typedef enum { NAME_UNKNOWN, NAME_FOUND, NAME_REPEATED, NAME_TOO_SHORT } NameFit;

/* `value` is NO_ID unless the name is found. */
NameFit name_index_fits(const NameIndex *index, NodeName name, uint32_t *value);

/* The same for a host's or device's name as it was typed. `text` may be NULL. The second gives
 * NO_ID unless the name is found. */
bool name_index_knows(const NameIndex *index, const char *text);
uint32_t name_index_find(const NameIndex *index, const char *text);
