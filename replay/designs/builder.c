#include "replay/designs/builder.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

typedef struct {
    NodeName first_dotted;
    bool in_several_domains;
    bool short_form;
} NameUses;

/* False once a name has been used without a domain, and with several. */
static bool note_use(const DesignBuilder *builder, const NodeName *name)
{
    NameUses *uses = g_hash_table_lookup(builder->uses, name->key);
    if (!uses) {
        uses = g_new0(NameUses, 1);
        g_hash_table_insert(builder->uses, (gpointer)name->key, uses);
    }
    if (name->exact == name->key)
        uses->short_form = true;
    else if (!uses->first_dotted.key)
        uses->first_dotted = *name;
    else
        uses->in_several_domains |= names_differ_in_domain(name, &uses->first_dotted);
    return !uses->short_form || !uses->in_several_domains;
}

static void index_node(DesignBuilder *builder, NodeId node)
{
    const Node *named = &builder->recording->snapshot->topology->nodes[node];
    GHashTable *nodes = builder->nodes[named->kind == NODE_SWITCH];
    if (!named->name.key)
        return;
    note_use(builder, &named->name);
    g_hash_table_insert(nodes, (gpointer)named->name.key, GUINT_TO_POINTER(node + 1));
    g_hash_table_insert(nodes, (gpointer)named->name.exact, GUINT_TO_POINTER(node + 1));
}

DesignBuilder design_builder_new(Recording *recording, const char *path)
{
    DesignBuilder builder = {recording,
                             path,
                             {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
                             g_hash_table_new_full(NULL, NULL, NULL, g_free),
                             g_hash_table_new(NULL, NULL)};
    for (NodeId node = 0; node < recording->snapshot->topology->node_count; node++)
        index_node(&builder, node);
    return builder;
}

void design_builder_clear(DesignBuilder *builder)
{
    g_hash_table_unref(builder->nodes[0]);
    g_hash_table_unref(builder->nodes[1]);
    g_hash_table_unref(builder->uses);
    g_hash_table_unref(builder->lines);
}

/* The node that has this name, or a longer or shorter form of it; or NO_ID. */
static NodeId find_named(DesignBuilder *builder, const DesignEnd *end, const NodeName *name)
{
    const Topology *topology = builder->recording->snapshot->topology;
    GHashTable *nodes = builder->nodes[end->kind == NODE_SWITCH];
    gpointer found = g_hash_table_lookup(nodes, name->exact);
    NodeId node = GPOINTER_TO_UINT(found ? found : g_hash_table_lookup(nodes, name->key)) - 1;
    return node == NO_ID || names_differ_in_domain(name, &topology->nodes[node].name) ? NO_ID
                                                                                      : node;
}

/* NO_ID if the end has neither a name nor a GUID. */
static NodeId node_of(DesignBuilder *builder, const DesignEnd *end, const NodeName *name)
{
    Topology *topology = builder->recording->snapshot->topology;
    NodeId node = topology_find_guid(topology, end->guid);
    if (node != NO_ID || (!name->key && !end->guid))
        return node;
    node = find_named(builder, end, name);
    if (node == NO_ID || (end->guid && topology->nodes[node].guid)) {
        node = topology_add_node(topology, end->kind, 0);
        topology_describe(topology, node, end->name);
        index_node(builder, node);
    }
    if (end->guid)
        topology_set_guid(topology, node, end->guid);
    return node;
}

static bool fail_taken(const DesignBuilder *builder, unsigned line, PortId port, PortId wanted,
                       GError **error)
{
    const Topology *topology = builder->recording->snapshot->topology;
    unsigned first = GPOINTER_TO_UINT(g_hash_table_lookup(builder->lines, GUINT_TO_POINTER(port)));
    return error_at(error, builder->path, line, "%s is used twice: here for %s, and %s for %s",
                    topology_port_label(topology, port), topology_port_label(topology, wanted),
                    first ? words_intern("on line %u", first) : "in an earlier plan",
                    topology_port_label(topology, topology->ports[port].peer));
}

static bool ports_are_free(const DesignBuilder *builder, unsigned line, const PortId *ports,
                           GError **error)
{
    const Topology *topology = builder->recording->snapshot->topology;
    if (ports[0] == ports[1])
        return error_at(error, builder->path, line, "%s is cabled to itself",
                        topology_port_label(topology, ports[0]));
    for (unsigned i = 0; i < 2; i++) {
        PortId peer = topology->ports[ports[i]].peer;
        if (peer != NO_ID && peer != ports[!i])
            return fail_taken(builder, line, ports[i], ports[!i], error);
    }
    return true;
}

bool design_builder_add(DesignBuilder *builder, const DesignCable *cable, GError **error)
{
    Snapshot *snapshot = builder->recording->snapshot;
    Topology *topology = snapshot->topology;
    PortId ports[2];
    for (unsigned i = 0; i < 2; i++) {
        const DesignEnd *end = &cable->ends[i];
        NodeName name = name_parse(end->name, end->kind == NODE_SWITCH);
        NodeId node = node_of(builder, end, &name);
        if (name.key && !end->guid && !note_use(builder, &name))
            return error_at(error, builder->path, cable->line,
                            "'%s' is short for several devices, which differ after the dot: write "
                            "each in full",
                            name.key);
        if (node == NO_ID)
            return error_at(error, builder->path, cable->line,
                            "'%s' is a factory name, which many devices share: give a name of "
                            "its own or a GUID",
                            cable->ends[i].name);
        ports[i] = topology_port(topology, node, cable->ends[i].number);
        if (!topology->ports[ports[i]].name)
            topology->ports[ports[i]].name = end->port;
        if (end->kind == NODE_ADAPTER && end->rack && *end->rack)
            snapshot_set_text(snapshot, FIELD_RACK, node, end->rack);
    }
    GPtrArray *conflicts = builder->recording->conflicts;
    g_autoptr(GError) conflict = NULL;
    if (!ports_are_free(builder, cable->line, ports, conflicts ? &conflict : error)) {
        if (conflict)
            g_ptr_array_add(conflicts, (gpointer)words_keep(conflict->message));
        return conflict != NULL;
    }
    recording_count(builder->recording, "rows", 1);
    if (topology->ports[ports[0]].peer == NO_ID) {
        topology_connect(topology, ports[0], ports[1]);
        recording_count(builder->recording, "cables", 1);
        for (unsigned i = 0; i < 2; i++)
            g_hash_table_insert(builder->lines, GUINT_TO_POINTER(ports[i]),
                                GUINT_TO_POINTER(cable->line));
    }
    snapshot_set_rate(snapshot, ports[0], cable->width, cable->speed);
    for (unsigned i = 0; i < 2 && cable->length_m > 0; i++)
        snapshot_set_real(snapshot, FIELD_CABLE_M, ports[i], cable->length_m);
    return true;
}
