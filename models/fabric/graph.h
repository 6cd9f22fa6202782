/* The fabric as an igraph graph, and the graph questions that several models ask of it. */
#pragma once

#include "models/fabric/topology.h"

#include <igraph.h>

/* Collects edges between NodeIds; every node of the topology is a vertex. */
typedef struct {
    uint32_t vertices;
    igraph_vector_int_t ends;
} Edges;

/* Starts with no edges. End with edges_clear. */
void edges_init(Edges *edges, uint32_t vertices);
void edges_add(Edges *edges, NodeId a, NodeId b);
void edges_clear(Edges *edges);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edges, edges_clear)

/* Adds one edge for each cable between two switches. */
void edges_add_trunks(Edges *edges, const Topology *topology);

/* The connected component of each vertex, numbered from 0. Free it with g_free. */
uint32_t *edges_components(const Edges *edges);

/* The hops from each vertex to the nearest one marked in `sources`, or NO_ID. Free with g_free. */
uint32_t *edges_distances(const Edges *edges, const bool *sources);

/* The vertices whose loss would split their component, in order: a GArray of NodeId, which the
 * caller unrefs. */
GArray *edges_cut_vertices(const Edges *edges);

/* Whether the port is one end of a cable between two different switches. */
static inline bool topology_is_trunk(const Topology *topology, PortId port)
{
    NodeId neighbour = topology_neighbour(topology, port);
    return neighbour != NO_ID && neighbour != topology->ports[port].node &&
           topology->nodes[neighbour].kind == NODE_SWITCH &&
           topology_owner(topology, port)->kind == NODE_SWITCH;
}
