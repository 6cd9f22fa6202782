/* A topology's nodes by GUID and by name, for many searches. Each index is made on first use. */
#pragma once

#include "models/fabric/name_index.h"

typedef struct NodeIndex NodeIndex;

/* Borrows the topology. Free it with node_index_free. */
NodeIndex *node_index_new(const Topology *topology);
void node_index_free(NodeIndex *node_index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NodeIndex, node_index_free)

/* For a node that is new, or has got a GUID, a port's GUID or a name where it had none. */
void node_index_update(NodeIndex *node_index, NodeId node);

/* Both give NO_ID for what no node has, or more than one. A GUID is a node's own, or else a port's.
 */
NodeId node_index_find_guid(NodeIndex *node_index, uint64_t guid);
NodeId node_index_find_name(NodeIndex *node_index, const NodeName *name);

/* As name_index_fits. */
NameFit node_index_name_fits(NodeIndex *node_index, const NodeName *name, NodeId *node);
