#include "inspector/survey/listed_adapters.h"

NodeId listed_adapter(const Topology *topology, const char *name)
{
    for (NodeId node = 0; name && topology_is_ethernet(topology) && node < topology->node_count;
         node++)
        if (topology->nodes[node].name.full == name && is_listed_adapter(topology, node))
            return node;
    return NO_ID;
}

Host host_with_listed_adapters(const Layout *layout, const Host *host)
{
    Host whole = *host;
    for (unsigned rail = 0; topology_is_ethernet(layout->topology) && rail < layout->rails; rail++)
        if (whole.adapters[rail] == NO_ID) {
            whole.adapters[rail] =
                listed_adapter(layout->topology, layout_adapter_name(host, rail));
            whole.adapter_count += whole.adapters[rail] != NO_ID;
        }
    return whole;
}
