#include "inspector/collect/collect.h"

#include "inspector/collect/contact.h"
#include "models/evidence/planes/planes.h"

static void collect_node(Querier *querier, Snapshot *snapshot, NodeId node,
                         const Collection *collection)
{
    collect_configuration(querier, snapshot, node);
    collect_counters(querier, snapshot, node);
    collect_registers(querier, snapshot, node);
    if (collection->tables && snapshot->topology->nodes[node].kind == NODE_SWITCH)
        collect_table(querier, snapshot, node);
}

/* The PortInfo that gives a device's LID also says whether a manager runs there. */
static bool has_address(const Snapshot *snapshot, NodeId node)
{
    FOR_EACH_PORT (port, snapshot->topology, node)
        if (snapshot_lid(snapshot, port))
            return true;
    return false;
}

/* Until some device has answered the vendor class, silence may only mean that the fabric lacks it.
 */
static void ask_first_devices_again(Querier *querier, Snapshot *snapshot)
{
    for (NodeId node = 0;
         snapshot_has(snapshot, FIELD_FIRMWARE) && node < snapshot->topology->node_count &&
         !snapshot_known(snapshot, FIELD_FIRMWARE, node);
         node++)
        if (snapshot->topology->nodes[node].kind != NODE_AGGREGATION) {
            collect_registers(querier, snapshot, node);
            /* If it answers now, the first request was lost every time that it was sent. */
            unsigned lost = snapshot_known(snapshot, FIELD_FIRMWARE, node) ? QUERY_ATTEMPTS : 0;
            collect_add_silences(snapshot, node, lost + querier_take_silences(querier));
        }
}

static void read_devices(Querier *querier, Snapshot *snapshot, const Collection *collection,
                         NodeId except)
{
    for (NodeId node = 0; node < snapshot->topology->node_count; node++) {
        pace_report(querier_pace(querier), "Reading devices", node, snapshot->topology->node_count);
        if (snapshot->topology->nodes[node].kind != NODE_AGGREGATION && node != except)
            collect_node(querier, snapshot, node, collection);
        collect_add_silences(snapshot, node, querier_take_silences(querier));
        if (!has_address(snapshot, node) && snapshot_number(snapshot, FIELD_UNANSWERED, node) > 0)
            snapshot_set_number(snapshot, FIELD_MANAGERS_LISTED, 0, 0);
    }
}

/* The first devices' silence may only mean that stale tables do not lead to them. The switch beside
 * the collector needs no route. Returns it if it answers, and otherwise NO_ID. */
static NodeId read_own_switch(Querier *querier, Snapshot *snapshot, const Collection *collection)
{
    const Topology *topology = snapshot->topology;
    for (PortId port = 0; port < topology->port_count; port++) {
        if (topology->ports[port].guid != querier_own_guid(querier) ||
            !topology_is_cabled(topology, port))
            continue;
        NodeId near = topology_neighbour(topology, port);
        querier_try_again(querier);
        collect_node(querier, snapshot, near, collection);
        querier_take_silences(querier);
        return snapshot_has(snapshot, FIELD_LINK_DOWNED) ? near : NO_ID;
    }
    return NO_ID;
}

Snapshot *collect_fabric(const Collection *collection, GError **error)
{
    g_auto(Contact) contact;
    if (!contact_open(&contact, collection->access, error))
        return NULL;
    Querier *querier = contact.querier;
    Snapshot *snapshot = contact.snapshot;
    if (querier_pace(querier)->stopped) /* the last device may lack its name or address */
        snapshot_set_number(snapshot, FIELD_WHOLE_FABRIC, 0, 0);
    /* A plain no: left unknown, it would be filled in from an earlier day's snapshot. */
    snapshot_set_number(snapshot, FIELD_MANAGERS_LISTED, 0,
                        snapshot_number(snapshot, FIELD_WHOLE_FABRIC, 0));
    read_devices(querier, snapshot, collection, NO_ID);
    NodeId near = snapshot_has(snapshot, FIELD_LINK_DOWNED)
                      ? NO_ID
                      : read_own_switch(querier, snapshot, collection);
    if (near != NO_ID)
        read_devices(querier, snapshot, collection, near);
    ask_first_devices_again(querier, snapshot);
    Snapshot *folded = planes_fold(snapshot);
    folded->taken = collection->now;
    return folded;
}
