#include "models/evidence/bisection.h"

#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/fabric/labels.h"

/* A switch with hosts on it. */
typedef struct {
    uint32_t vertex;
    const Position *position;
    const char *label;
    double gbps; /* of its hosts' links */
} Leaf;

/* The switches alone, with parallel links as one edge. Two more vertices stand for the halves. */
typedef struct {
    const Snapshot *snapshot;
    const Layout *layout;
    double assumed_gbps;
    uint32_t *vertices; /* by NodeId */
    uint32_t source;    /* the sink is the next */
    Edges edges;
    igraph_vector_t capacities;
    GArray *leaves;
    double hosts_gbps[3]; /* by plane */
    bool unrated;
} CutGraph;

/* An adapter that nobody has named may well be a GPU node's. */
static bool counts_as_host(const Layout *layout, NodeId node)
{
    const Node *adapter = &layout->topology->nodes[node];
    return adapter->kind == NODE_ADAPTER &&
           (layout->units == 0 || (!adapter->name.full && layout->positions[node].host == NO_ID) ||
            layout->positions[node].rail != NO_RAIL);
}

static double rate_of(CutGraph *cut, PortId port)
{
    double gbps = snapshot_link_gbps(cut->snapshot, port);
    gbps = gbps > 0 ? gbps : cut->assumed_gbps;
    cut->unrated |= gbps == 0;
    return gbps;
}

static void add_edge(CutGraph *cut, uint32_t a, uint32_t b, double gbps)
{
    edges_add(&cut->edges, a, b);
    igraph_vector_push_back(&cut->capacities, gbps);
}

static void add_switch(CutGraph *cut, NodeId node)
{
    const Topology *topology = cut->snapshot->topology;
    Leaf leaf = {cut->vertices[node], &cut->layout->positions[node],
                 topology_node_label(topology, node), 0};
    NodeId last = NO_ID;
    FOR_EACH_PORT (port, topology, node) {
        NodeId far = topology_neighbour(topology, port);
        if (far != NO_ID && counts_as_host(cut->layout, far))
            leaf.gbps += rate_of(cut, port);
        if (!topology_is_trunk(topology, port) || far < node)
            continue;
        if (far == last)
            *(cut->capacities.end - 1) += rate_of(cut, port);
        else
            add_edge(cut, leaf.vertex, cut->vertices[far], rate_of(cut, port));
        last = far;
    }
    cut->hosts_gbps[leaf.position->plane] += leaf.gbps;
    if (leaf.gbps > 0)
        g_array_append_val(cut->leaves, leaf);
}

static int compare_by_unit(gconstpointer a, gconstpointer b)
{
    const Leaf *x = a;
    const Leaf *y = b;
    if (x->position->unit != y->position->unit)
        return x->position->unit < y->position->unit ? -1 : 1;
    int rails = x->position->rail - y->position->rail;
    return rails ? rails : words_compare(x->label, y->label);
}

static int compare_by_rail(gconstpointer a, gconstpointer b)
{
    int rails = ((const Leaf *)a)->position->rail - ((const Leaf *)b)->position->rail;
    return rails ? rails : compare_by_unit(a, b);
}

/* The leaf on which the halves meet has hosts in both. Planes do not meet, so each is halved. */
static double cut_gbps(CutGraph *cut, GCompareFunc order)
{
    igraph_integer_t trunks = igraph_vector_size(&cut->capacities);
    double rooms[3] = {0}; /* by plane */
    for (size_t plane = 0; plane < G_N_ELEMENTS(rooms); plane++)
        rooms[plane] = cut->hosts_gbps[plane] / 2;
    g_array_sort(cut->leaves, order);
    FOR_EACH (const Leaf, leaf, cut->leaves) {
        double sending = MIN(rooms[leaf->position->plane], leaf->gbps);
        rooms[leaf->position->plane] -= sending;
        if (sending > 0)
            add_edge(cut, cut->source, leaf->vertex, sending);
        if (sending < leaf->gbps)
            add_edge(cut, leaf->vertex, cut->source + 1, leaf->gbps - sending);
    }
    igraph_t graph;
    igraph_real_t gbps = 0;
    igraph_create(&graph, &cut->edges.ends, cut->edges.vertices, IGRAPH_UNDIRECTED);
    igraph_st_mincut_value(&graph, &gbps, cut->source, cut->source + 1, &cut->capacities);
    igraph_destroy(&graph);
    igraph_vector_int_resize(&cut->edges.ends, 2 * trunks);
    igraph_vector_resize(&cut->capacities, trunks);
    return gbps;
}

Bisection bisection_measure(const Snapshot *snapshot, const Layout *layout, double assumed_gbps)
{
    const Topology *topology = snapshot->topology;
    g_autofree uint32_t *vertices = g_new0(uint32_t, topology->node_count + 1);
    g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(Leaf));
    CutGraph cut = {snapshot, layout, assumed_gbps, vertices, .leaves = leaves};
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH)
            vertices[node] = cut.source++;
    edges_init(&cut.edges, cut.source + 2);
    igraph_vector_init(&cut.capacities, 0);
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH)
            add_switch(&cut, node);

    Bisection bisection = {NAN, NULL};
    if (leaves->len > 0 && !cut.unrated) {
        double by_unit = cut_gbps(&cut, compare_by_unit);
        double by_rail = layout->rail_optimized ? cut_gbps(&cut, compare_by_rail) : INFINITY;
        bool rail = layout->rail_optimized && (by_rail < by_unit || layout->units == 1);
        bisection = (Bisection){MIN(by_unit, by_rail) / 1000, rail ? "rail" : "unit"};
    }
    edges_clear(&cut.edges);
    igraph_vector_destroy(&cut.capacities);
    return bisection;
}

const char *bisection_words(double Tbps)
{
    return words_intern(Tbps < 10 ? "%.3g Tb/s" : "%.1f Tb/s", Tbps);
}
