#include "models/fabric/adapter_order.h"

#include "models/base/words.h"
#include "models/fabric/ids.h"

struct AdapterOrder {
    const Topology *topology;
    GArray *adapters;  /* of NodeId */
    GArray *firsts;    /* for each host, where its adapters start among those */
    GHashTable *hosts; /* a name to its index in `firsts` */
    unsigned *places;  /* by NodeId */
};

int adapter_order_compare(gconstpointer a, gconstpointer b, gpointer topology)
{
    const NodeName *x = &((const Topology *)topology)->nodes[*(const NodeId *)a].name;
    const NodeName *y = &((const Topology *)topology)->nodes[*(const NodeId *)b].name;
    if (x->host != y->host)
        return words_compare(x->host, y->host);
    return words_compare(x->device ? x->device : "", y->device ? y->device : "");
}

static const char *host_at(const AdapterOrder *order, unsigned index)
{
    return order->topology->nodes[g_array_index(order->adapters, NodeId, index)].name.host;
}

AdapterOrder *adapter_order_new(const Topology *topology)
{
    AdapterOrder *order = g_new(AdapterOrder, 1);
    *order =
        (AdapterOrder){topology, g_array_new(FALSE, FALSE, sizeof(NodeId)),
                       g_array_new(FALSE, FALSE, sizeof(unsigned)), g_hash_table_new(NULL, NULL),
                       g_new0(unsigned, topology->node_count + 1)};
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_ADAPTER && topology->nodes[node].name.full)
            g_array_append_val(order->adapters, node);
    g_array_sort_with_data(order->adapters, adapter_order_compare, (gpointer)topology);
    for (unsigned i = 0, first = 0; i < order->adapters->len; i++) {
        if (i == 0 || host_at(order, i) != host_at(order, first)) {
            first = i;
            ids_enter_unique(order->hosts, host_at(order, i), order->firsts->len);
            g_array_append_val(order->firsts, first);
        }
        order->places[g_array_index(order->adapters, NodeId, i)] = i - first + 1;
    }
    return order;
}

void adapter_order_free(AdapterOrder *order)
{
    g_array_unref(order->adapters);
    g_array_unref(order->firsts);
    g_hash_table_unref(order->hosts);
    g_free(order->places);
    g_free(order);
}

unsigned adapter_order_place(const AdapterOrder *order, NodeId node)
{
    return node == NO_ID ? 0 : order->places[node];
}

NodeId adapter_order_find(const AdapterOrder *order, const char *host, unsigned place)
{
    uint32_t number = ids_lookup(order->hosts, host);
    if (number == NO_ID)
        return NO_ID;
    unsigned index = g_array_index(order->firsts, unsigned, number) + place - 1;
    return index < order->adapters->len && host_at(order, index) == host
               ? g_array_index(order->adapters, NodeId, index)
               : NO_ID;
}

const char *adapter_order_host_like(const AdapterOrder *order, const AdapterOrder *other,
                                    const char *host)
{
    uint32_t number = ids_lookup(other->hosts, host);
    return number < order->firsts->len
               ? host_at(order, g_array_index(order->firsts, unsigned, number))
               : NULL;
}
