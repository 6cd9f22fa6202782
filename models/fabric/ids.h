/* Arrays and hash tables of NodeIds or PortIds, in which NO_ID stands for none. */
#pragma once

#include "models/fabric/topology.h"

/* `count` times NO_ID. Free it with g_free. */
static inline uint32_t *ids_new(size_t count)
{
    uint32_t *ids = g_new0(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = NO_ID;
    return ids;
}

/* NO_ID if the key is not there. A table holds each id plus 1. */
static inline uint32_t ids_lookup(GHashTable *table, gconstpointer key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, key)) - 1;
}

/* A key that is entered for two different ids stands for neither. A NULL key is left out. */
static inline void ids_enter_unique(GHashTable *table, gconstpointer key, uint32_t id)
{
    if (!key)
        return;
    bool shared = g_hash_table_contains(table, key) && ids_lookup(table, key) != id;
    g_hash_table_insert(table, (gpointer)key, GUINT_TO_POINTER(shared ? 0 : id + 1));
}
