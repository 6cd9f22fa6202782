#include "models/fabric/name_index.h"

#include "models/fabric/labels.h"

typedef struct {
    NodeName name;
    uint32_t value;
    bool repeated; /* the very same name has another value too */
} Entry;

struct NameIndex {
    GHashTable *exact;  /* a name with its domain, if it has one, to its Entry */
    GHashTable *dotted; /* a key to a GPtrArray of the entries that add a domain to it */
};

NameIndex *name_index_new(void)
{
    NameIndex *index = g_new(NameIndex, 1);
    index->exact = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    index->dotted = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    return index;
}

void name_index_free(NameIndex *index)
{
    g_hash_table_unref(index->exact);
    g_hash_table_unref(index->dotted);
    g_free(index);
}

NameIndex *name_index_of_labels(const Topology *topology)
{
    NameIndex *index = name_index_new();
    for (NodeId node = 0; topology && node < topology->node_count; node++) {
        const Node *device = &topology->nodes[node];
        if (device->kind == NODE_ADAPTER && device->name.key)
            name_index_add(index, device->name, node);
        else if (device->kind != NODE_AGGREGATION)
            name_index_add(index, name_parse(topology_node_label(topology, node), false), node);
    }
    return index;
}

void name_index_add(NameIndex *index, NodeName name, uint32_t value)
{
    Entry *entry = g_hash_table_lookup(index->exact, name.exact);
    if (entry)
        entry->repeated |= entry->value != value;
    if (entry || !name.key)
        return;
    entry = g_memdup2(&(Entry){name, value, false}, sizeof *entry);
    g_hash_table_insert(index->exact, (gpointer)name.exact, entry);
    if (name.exact == name.key)
        return;
    if (!g_hash_table_contains(index->dotted, name.key))
        g_hash_table_insert(index->dotted, (gpointer)name.key, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(index->dotted, name.key), entry);
}

NameFit name_index_fits(const NameIndex *index, NodeName name, uint32_t *value)
{
    const Entry *best = g_hash_table_lookup(index->exact, name.exact);
    const GPtrArray *dotted = best ? NULL : g_hash_table_lookup(index->dotted, name.key);
    best = best ? best : g_hash_table_lookup(index->exact, name.key);
    bool several = false;
    for (unsigned i = 0; dotted && !several && i < dotted->len; i++) {
        const Entry *entry = dotted->pdata[i];
        if (names_differ_in_domain(&name, &entry->name))
            continue;
        several = best && best->value != entry->value;
        best = entry;
    }
    NameFit fit = !best            ? NAME_UNKNOWN
                  : several        ? NAME_TOO_SHORT
                  : best->repeated ? NAME_REPEATED
                                   : NAME_FOUND;
    *value = fit == NAME_FOUND ? best->value : NO_ID;
    return fit;
}

bool name_index_knows(const NameIndex *index, const char *text)
{
    return text && name_index_fits(index, name_parse(text, false), &(uint32_t){0}) != NAME_UNKNOWN;
}

uint32_t name_index_find(const NameIndex *index, const char *text)
{
    uint32_t value = NO_ID;
    if (text)
        name_index_fits(index, name_parse(text, false), &value);
    return value;
}
