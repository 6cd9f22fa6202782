/* igraph's default error handler aborts, and only exhausted memory can reach it from here. */
#include "models/fabric/graph.h"

void edges_init(Edges *edges, uint32_t vertices)
{
    edges->vertices = vertices;
    igraph_vector_int_init(&edges->ends, 0);
}

void edges_add(Edges *edges, NodeId a, NodeId b)
{
    igraph_vector_int_push_back(&edges->ends, a);
    igraph_vector_int_push_back(&edges->ends, b);
}

void edges_clear(Edges *edges)
{
    igraph_vector_int_destroy(&edges->ends);
}

void edges_add_trunks(Edges *edges, const Topology *topology)
{
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology_starts_cable(topology, port) && topology_is_trunk(topology, port))
            edges_add(edges, topology->ports[port].node, topology_neighbour(topology, port));
}

uint32_t *edges_components(const Edges *edges)
{
    igraph_t graph;
    igraph_vector_int_t membership;
    igraph_create(&graph, &edges->ends, edges->vertices, IGRAPH_UNDIRECTED);
    igraph_vector_int_init(&membership, 0);
    igraph_connected_components(&graph, &membership, NULL, NULL, IGRAPH_WEAK);
    uint32_t *components = g_new(uint32_t, edges->vertices);
    for (uint32_t vertex = 0; vertex < edges->vertices; vertex++)
        components[vertex] = VECTOR(membership)[vertex];
    igraph_vector_int_destroy(&membership);
    igraph_destroy(&graph);
    return components;
}

uint32_t *edges_distances(const Edges *edges, const bool *sources)
{
    /* One extra vertex beside every source turns many searches into one. */
    uint32_t root = edges->vertices;
    g_auto(Edges) rooted = {.vertices = root + 1};
    igraph_vector_int_init_copy(&rooted.ends, &edges->ends);
    for (uint32_t vertex = 0; vertex < root; vertex++)
        if (sources[vertex])
            edges_add(&rooted, root, vertex);

    igraph_t graph;
    igraph_matrix_t hops;
    igraph_create(&graph, &rooted.ends, rooted.vertices, IGRAPH_UNDIRECTED);
    igraph_matrix_init(&hops, 0, 0);
    igraph_distances(&graph, &hops, igraph_vss_1(root), igraph_vss_all(), IGRAPH_ALL);
    uint32_t *distances = g_new(uint32_t, root);
    for (uint32_t vertex = 0; vertex < root; vertex++) {
        double from_root = MATRIX(hops, 0, vertex);
        distances[vertex] = isfinite(from_root) ? (uint32_t)from_root - 1 : NO_ID;
    }
    igraph_matrix_destroy(&hops);
    igraph_destroy(&graph);
    return distances;
}

GArray *edges_cut_vertices(const Edges *edges)
{
    igraph_t graph;
    igraph_vector_int_t points;
    igraph_create(&graph, &edges->ends, edges->vertices, IGRAPH_UNDIRECTED);
    igraph_vector_int_init(&points, 0);
    igraph_articulation_points(&graph, &points);
    igraph_vector_int_sort(&points);
    GArray *vertices = g_array_new(FALSE, FALSE, sizeof(NodeId));
    for (igraph_integer_t i = 0; i < igraph_vector_int_size(&points); i++)
        g_array_append_val(vertices, (NodeId){VECTOR(points)[i]});
    igraph_vector_int_destroy(&points);
    igraph_destroy(&graph);
    return vertices;
}
