/* A site has several fabrics (compute, storage), and their files get handed over together. Taken
 * for days of one fabric, they would lend each other readings and the last would be judged. */
#include "replay/intake/intake.h"

#include "models/base/words.h"

enum { FILES_LISTED = 3 };

static bool is_whole(const Snapshot *snapshot)
{
    return snapshot && snapshot_number(snapshot, FIELD_WHOLE_FABRIC, 0) &&
           g_hash_table_size(snapshot->topology->by_guid) > 0;
}

/* A trace's fabric if there is one, or else the largest. Its snapshot is NULL if none is whole. */
static Part main_fabric(const Intake *intake)
{
    if (is_whole(intake->evidence->latest))
        return (Part){.snapshot = intake->evidence->latest, .path = "the trace"};
    Part largest = {0};
    FOR_EACH (const Part, part, intake->parts)
        if (is_whole(part->snapshot) &&
            (!largest.snapshot ||
             part->snapshot->topology->node_count > largest.snapshot->topology->node_count))
            largest = *part;
    return largest;
}

/* Adapters do not count, since one with two ports may be on two fabrics. */
static bool shares_a_switch(const Topology *topology, const Topology *other)
{
    for (const Node *node = topology->nodes; node < topology->nodes + topology->node_count; node++)
        if (node->kind == NODE_SWITCH && topology_find_guid(other, node->guid) != NO_ID)
            return true;
    return false;
}

static void add_guids(GHashTable *guids, const Topology *topology)
{
    for (NodeId node = 0; node < topology->node_count; node++)
        g_hash_table_add(guids, GSIZE_TO_POINTER(topology->nodes[node].guid));
    for (PortId port = 0; port < topology->port_count; port++)
        g_hash_table_add(guids, GSIZE_TO_POINTER(topology->ports[port].guid));
    g_hash_table_remove(guids, NULL);
}

static gboolean is_among(gpointer guid, gpointer value G_GNUC_UNUSED, gpointer guids)
{
    return g_hash_table_contains(guids, guid);
}

static bool lists_only_down_adapters(const Snapshot *snapshot)
{
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        if (!snapshot_known(snapshot, FIELD_HOST_ADAPTERS, node) ||
            !topology_is_unplugged(snapshot->topology, node))
            return false;
    return true;
}

/* A file without GUIDs, such as opensm.conf or perfquery's, cannot be told to be foreign. Nor can
 * the listing of a host that is on no fabric at all. */
static bool is_foreign(const Snapshot *snapshot, const Topology *fabric, GHashTable *known)
{
    if (is_whole(snapshot) && topology_census(snapshot->topology).switches > 0)
        return !shares_a_switch(snapshot->topology, fabric);
    if (lists_only_down_adapters(snapshot))
        return false;
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    add_guids(own, snapshot->topology);
    return g_hash_table_size(own) > 0 && !g_hash_table_find(own, is_among, known);
}

void intake_skip(Intake *intake, const Part *part, const char *reason)
{
    SourceFile *listed = &g_array_index(intake->evidence->files, SourceFile, part->file);
    if (listed->outputs > 1) {
        listed->outputs--;
        evidence_note(intake->evidence, "%s: left out an output of %s: %s.", part->path,
                      part->reader->name, reason);
        return;
    }
    listed->skipped = reason;
    listed->foreign = true;
}

void intake_keep_one_fabric(Intake *intake)
{
    Part chosen = main_fabric(intake);
    if (!chosen.snapshot || intake->parts->len < (intake->evidence->latest ? 1U : 2U))
        return;
    const Topology *fabric = chosen.snapshot->topology;
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL); /* on any day */
    add_guids(known, fabric);
    FOR_EACH (const Part, part, intake->parts)
        if (is_whole(part->snapshot) && shares_a_switch(part->snapshot->topology, fabric))
            add_guids(known, part->snapshot->topology);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (unsigned i = 0; i < intake->parts->len;) {
        const Part *part = &g_array_index(intake->parts, Part, i);
        if (!is_foreign(part->snapshot, fabric, known)) {
            i++;
            continue;
        }
        intake_skip(intake, part, words_intern("it is not of the fabric in %s", chosen.path));
        g_ptr_array_add(others, (gpointer)part->path);
        g_array_remove_index(intake->parts, i);
    }
    if (others->len > 0)
        evidence_note(intake->evidence,
                      "Only the fabric in %s was taken. Inspect separately what is not of it: %s.",
                      chosen.path, words_list(others, FILES_LISTED));
}
