/* A topology's named adapters in the order of their hosts' names, and then of their own. Two sets
 * of names for one fabric mostly keep that order. */
#pragma once

#include "models/fabric/topology.h"

typedef struct AdapterOrder AdapterOrder;

/* Sorts the NodeIds of named adapters so. */
int adapter_order_compare(gconstpointer a, gconstpointer b, gpointer topology);

/* Borrows the topology. Free it with adapter_order_free. */
AdapterOrder *adapter_order_new(const Topology *topology);
void adapter_order_free(AdapterOrder *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AdapterOrder, adapter_order_free)

/* An adapter's place within its host, from 1; 0 for any other node, and for NO_ID. */
unsigned adapter_order_place(const AdapterOrder *order, NodeId node);

/* The adapter in that place of the host, whose name is interned or NULL; or NO_ID. */
NodeId adapter_order_find(const AdapterOrder *order, const char *host, unsigned place);

/* The host that stands where `host` does in `other`; or NULL. */
const char *adapter_order_host_like(const AdapterOrder *order, const AdapterOrder *other,
                                    const char *host);
