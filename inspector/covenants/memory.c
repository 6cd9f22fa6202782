#include "inspector/covenants/memory.h"

typedef struct {
    GPtrArray *memos[FIELD_COUNT]; /* by port number, or 0 for the device itself; or NULL */
    unsigned turn;                 /* the last in which a node was taken for it */
} Device;

struct Memory {
    GPtrArray *devices;
    GHashTable *by_guid;
    GHashTable *by_name;
    Device *fabric;
    Topology *topology;
    Device **present; /* by NodeId */
    unsigned turn;
};

static void device_free(gpointer data)
{
    Device *device = data;
    for (Field field = 0; field < FIELD_COUNT; field++)
        g_clear_pointer(&device->memos[field], g_ptr_array_unref);
    g_free(device);
}

static Device *add_device(Memory *memory)
{
    Device *device = g_new0(Device, 1);
    g_ptr_array_add(memory->devices, device);
    return device;
}

Memory *memory_new(void)
{
    Memory *memory = g_new(Memory, 1);
    *memory = (Memory){.devices = g_ptr_array_new_with_free_func(device_free),
                       .by_guid = g_hash_table_new(NULL, NULL),
                       .by_name = g_hash_table_new(NULL, NULL)};
    memory->fabric = add_device(memory);
    return memory;
}

void memory_free(Memory *memory)
{
    g_ptr_array_unref(memory->devices);
    g_hash_table_unref(memory->by_guid);
    g_hash_table_unref(memory->by_name);
    g_clear_pointer(&memory->topology, topology_unref);
    g_free(memory->present);
    g_free(memory);
}

static void claim(Memory *memory, NodeId node, Device *device)
{
    if (memory->present[node] || !device || device->turn == memory->turn)
        return;
    memory->present[node] = device;
    device->turn = memory->turn;
}

/* Those that GUID and name agree on go first, so that a repeat of either takes nobody's place. */
static void recognise(Memory *memory)
{
    const Topology *topology = memory->topology;
    enum { BY_BOTH, BY_GUID, BY_NAME };
    for (unsigned basis = BY_BOTH; basis <= BY_NAME; basis++)
        for (NodeId id = 0; id < topology->node_count; id++) {
            const Node *node = &topology->nodes[id];
            Device *of_guid = g_hash_table_lookup(memory->by_guid, GSIZE_TO_POINTER(node->guid));
            Device *of_name = g_hash_table_lookup(memory->by_name, node->name.exact);
            of_name = of_name ? of_name : g_hash_table_lookup(memory->by_name, node->name.key);
            if (basis != BY_BOTH || of_guid == of_name)
                claim(memory, id, basis == BY_NAME ? of_name : of_guid);
        }
}

void memory_turn_to(Memory *memory, Topology *topology)
{
    if (memory->topology == topology)
        return;
    g_clear_pointer(&memory->topology, topology_unref);
    memory->topology = topology_ref(topology);
    g_free(memory->present);
    memory->present = g_new0(Device *, topology->node_count + 1);
    memory->turn++;
    recognise(memory);
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        if (!memory->present[id])
            memory->present[id] = add_device(memory);
        if (node->guid && topology_find_guid(topology, node->guid) == id)
            g_hash_table_insert(memory->by_guid, GSIZE_TO_POINTER(node->guid), memory->present[id]);
        if (!node->name.key)
            continue;
        g_hash_table_insert(memory->by_name, (gpointer)node->name.key, memory->present[id]);
        g_hash_table_insert(memory->by_name, (gpointer)node->name.exact, memory->present[id]);
    }
}

Memo *memory_memo(Memory *memory, Field field, size_t row)
{
    Scope scope = FIELDS[field].scope;
    const Port *port = scope == SCOPE_PORT ? &memory->topology->ports[row] : NULL;
    Device *device =
        scope == SCOPE_FABRIC ? memory->fabric : memory->present[port ? port->node : row];
    unsigned number = port ? port->number : 0;
    if (!device->memos[field])
        device->memos[field] = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *memos = device->memos[field];
    if (number >= memos->len)
        g_ptr_array_set_size(memos, (int)number + 1);
    if (!memos->pdata[number])
        memos->pdata[number] = g_new0(Memo, 1);
    return memos->pdata[number];
}
