#include "inspector/collect/collect.h"

#include "inspector/collect/stages.h"
#include "models/base/error.h"
#include "models/evidence/planes.h"

#include <stdio.h>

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

static Snapshot *collect_stages(const Collection *collection, GError **error)
{
    /* libibnetdisc sends by itself: it cannot be paced, counted, stopped or given a key for each
     * device. One port at a time: ibsim cannot tell whose reply is whose. */
    const Access *access = collection->access ? collection->access : &(Access){0};
    g_autoptr(Snapshot) snapshot =
        collection->access || collect_is_too_large() ? NULL : collect_discover();
    g_autoptr(Querier) querier = querier_open_with(access, error);
    if (!querier)
        return NULL;
    snapshot = snapshot ? snapshot : collect_walk(querier);
    if (!snapshot) {
        error_set(error, "discovery failed: the local adapter did not answer. %s",
                  access->subnet_keys
                      ? "Is its M_Key among those given?"
                      : "If the fabric has an M_Key, use 'ibtwin collect --keys FILE'");
        return NULL;
    }
    for (PortId port = 0; port < snapshot->topology->port_count; port++)
        querier_learn_lid(querier, snapshot_lid(snapshot, port),
                          collect_port_guid(snapshot->topology, port));
    snapshot_note_whole(snapshot);
    if (querier_pace(querier)->stopped) /* the last device may lack its name or address */
        snapshot_set_number(snapshot, FIELD_WHOLE_FABRIC, 0, 0);
    /* A plain no: left unknown, it would be filled in from an earlier day's snapshot. */
    snapshot_set_number(snapshot, FIELD_MANAGERS_LISTED, 0,
                        snapshot_number(snapshot, FIELD_WHOLE_FABRIC, 0));
    for (NodeId node = 0; node < snapshot->topology->node_count; node++) {
        pace_report(querier_pace(querier), "Reading devices", node, snapshot->topology->node_count);
        if (snapshot->topology->nodes[node].kind != NODE_AGGREGATION)
            collect_node(querier, snapshot, node, collection);
        collect_add_silences(snapshot, node, querier_take_silences(querier));
        if (!has_address(snapshot, node) && snapshot_number(snapshot, FIELD_UNANSWERED, node) > 0)
            snapshot_set_number(snapshot, FIELD_MANAGERS_LISTED, 0, 0);
    }
    ask_first_devices_again(querier, snapshot);
    return planes_fold(snapshot);
}

Snapshot *collect_fabric(const Collection *collection, GError **error)
{
    /* Both libraries print a line for each unanswered request and offer no way to stop it. The
     * report says what could not be read. */
    FILE *terminal = stderr;
    FILE *nowhere = fopen("/dev/null", "we");
    stderr = nowhere ? nowhere : terminal;
    Snapshot *snapshot = collect_stages(collection, error);
    stderr = terminal;
    if (nowhere)
        fclose(nowhere);
    if (snapshot)
        snapshot->taken = collection->now;
    return snapshot;
}
