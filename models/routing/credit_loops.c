#include "models/routing/credit_loops.h"

#include "models/fabric/graph.h"

/* The graph has a vertex for each port, and an edge for each of these. */
typedef struct {
    LoopLink link;
    PortId next;
} Dependency;

typedef struct {
    const Snapshot *fabric;
    const Topology *topology;
    const Tables *tables;
    GArray *dependencies;
    uint64_t (
        *known)[(MAX_PORT_NUMBER + 64) / 64]; /* by PortId: the next ports' numbers, as bits */
    PortId *visited_for;                      /* by NodeId: the last destination */
} Walk;

static PortId trunk_towards(const Walk *walk, NodeId node, unsigned lid)
{
    PortId port = topology_find_port(walk->topology, node, walk->tables->ports[node][lid]);
    return port != NO_ID && topology_is_trunk(walk->topology, port) ? port : NO_ID;
}

/* Routes to one destination merge and never part, so each switch is passed once. */
static void follow(Walk *walk, PortId source, PortId destination, unsigned lid)
{
    NodeId node = topology_neighbour(walk->topology, source);
    PortId port = trunk_towards(walk, node, lid);
    while (port != NO_ID && walk->visited_for[node] != destination) {
        walk->visited_for[node] = destination;
        node = topology_neighbour(walk->topology, port);
        PortId next = trunk_towards(walk, node, lid);
        unsigned number = next == NO_ID ? 0 : walk->topology->ports[next].number;
        /* A route that never arrives is from tables that are older than the cabling. */
        if (number && !(walk->known[port][number / 64] >> number % 64 & 1) &&
            tables_trace(walk->tables, walk->fabric, source, destination, &(Path){0})) {
            walk->known[port][number / 64] |= UINT64_C(1) << number % 64;
            g_array_append_val(walk->dependencies,
                               ((Dependency){{port, source, destination}, next}));
        }
        port = next;
    }
}

static GArray *list_dependencies(const Snapshot *fabric, const Tables *tables)
{
    const Topology *topology = fabric->topology;
    g_autoptr(GArray) adapters = g_array_new(FALSE, FALSE, sizeof(PortId));
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(PortId)); /* one on each leaf */
    g_autofree PortId *visited_for = g_new(PortId, topology->node_count);
    g_autofree bool *has_source = g_new0(bool, topology->node_count);
    memset(visited_for, 0xff, topology->node_count * sizeof *visited_for);
    for (PortId port = 0; port < topology->port_count; port++) {
        NodeId leaf = topology_neighbour(topology, port);
        if (leaf == NO_ID || !tables->ports[leaf] ||
            topology_owner(topology, port)->kind != NODE_ADAPTER)
            continue;
        g_array_append_val(adapters, port);
        if (!has_source[leaf])
            g_array_append_val(sources, port);
        has_source[leaf] = true;
    }
    Walk walk = {fabric,
                 topology,
                 tables,
                 g_array_new(FALSE, FALSE, sizeof(Dependency)),
                 g_malloc0_n(topology->port_count, sizeof *walk.known),
                 visited_for};
    FOR_EACH_VALUE (PortId, destination, adapters) {
        unsigned lid = snapshot_lid(fabric, destination);
        FOR_EACH_VALUE (PortId, source, or_empty(lid && lid < tables->lid_count ? sources : NULL))
            follow(&walk, source, destination, lid);
    }
    g_free(walk.known);
    return walk.dependencies;
}

/* The dependency, and the shortest way back from its end to its start. */
static GArray *loop_through(const igraph_t *graph, const GArray *dependencies, unsigned index)
{
    const Dependency *first = &g_array_index(dependencies, Dependency, index);
    GArray *loop = g_array_new(FALSE, FALSE, sizeof(LoopLink));
    igraph_vector_int_t back;
    igraph_vector_int_init(&back, 0);
    igraph_get_shortest_path(graph, NULL, &back, first->next, first->link.sender, IGRAPH_OUT);
    g_array_append_val(loop, first->link);
    for (igraph_integer_t i = 0; i < igraph_vector_int_size(&back); i++)
        g_array_append_val(loop, g_array_index(dependencies, Dependency, VECTOR(back)[i]).link);
    igraph_vector_int_destroy(&back);
    return loop;
}

GPtrArray *credit_loops(const Snapshot *fabric, const Tables *tables)
{
    g_autoptr(GArray) dependencies = list_dependencies(fabric, tables);
    g_auto(Edges) edges;
    edges_init(&edges, fabric->topology->port_count);
    FOR_EACH (const Dependency, dependency, dependencies)
        edges_add(&edges, dependency->link.sender, dependency->next);
    igraph_t graph;
    igraph_vector_int_t groups;
    igraph_create(&graph, &edges.ends, edges.vertices, IGRAPH_DIRECTED);
    igraph_vector_int_init(&groups, 0);
    igraph_connected_components(&graph, &groups, NULL, NULL, IGRAPH_STRONG);

    GPtrArray *loops = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree bool *listed = g_new0(bool, edges.vertices + 1);
    for (unsigned i = 0; i < dependencies->len; i++) {
        const Dependency *dependency = &g_array_index(dependencies, Dependency, i);
        igraph_integer_t group = VECTOR(groups)[dependency->link.sender];
        if (group == VECTOR(groups)[dependency->next] && !listed[group]) {
            listed[group] = true;
            g_ptr_array_add(loops, loop_through(&graph, dependencies, i));
        }
    }
    igraph_vector_int_destroy(&groups);
    igraph_destroy(&graph);
    return loops;
}
