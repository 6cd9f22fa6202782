#include "replay/formats/port_rows.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/readings.h"

/* The three tables hold a NodeId plus 1, or SHARED where two nodes have one key. */
#define SHARED GUINT_TO_POINTER(NO_ID)

typedef struct {
    Snapshot *snapshot;
    GHashTable *by_port_guid;
    GHashTable *by_lid;
    GHashTable *by_description;
    GHashTable *listed; /* PortId to its PortRow */
    GHashTable *links;  /* pairs of PortIds */
    unsigned disputed;  /* rows whose far port is linked elsewhere */
} Joiner;

static void remember(GHashTable *table, gconstpointer key, NodeId node)
{
    gpointer known = g_hash_table_lookup(table, key);
    gpointer value = GUINT_TO_POINTER(node + 1);
    g_hash_table_insert(table, (gpointer)key, !known || known == value ? value : SHARED);
}

static bool has_lid(const RowEnd *end)
{
    return end->lid >= 1 && end->lid <= MAX_UNICAST_LID;
}

static void describe_end(Joiner *joiner, PortId port, const RowEnd *end)
{
    Topology *topology = joiner->snapshot->topology;
    NodeId node = topology->ports[port].node;
    if (end->description && *end->description &&
        topology->nodes[node].description != end->description)
        topology_describe(topology, node, end->description);
    snapshot_read_lid(joiner->snapshot, port, end->lid);
}

static PortId port_by_guid(Joiner *joiner, const RowEnd *end)
{
    return reading_port_by_guid(joiner->snapshot->topology, joiner->by_port_guid, end->kind,
                                end->guid, end->number);
}

/* The ports of one adapter are listed together, and their GUIDs run with their numbers. */
static bool same_adapter(const RowEnd *a, const RowEnd *b)
{
    return a->kind == NODE_ADAPTER && b->kind == NODE_ADAPTER && a->number != b->number &&
           a->description == b->description && a->guid - a->number == b->guid - b->number;
}

static PortId add_near_end(Joiner *joiner, const PortRow *row, const PortRow *above)
{
    const RowEnd *end = &row->near;
    if (above && same_adapter(end, &above->near))
        g_hash_table_insert(
            joiner->by_port_guid, GSIZE_TO_POINTER(end->guid),
            g_hash_table_lookup(joiner->by_port_guid, GSIZE_TO_POINTER(above->near.guid)));
    PortId port = port_by_guid(joiner, end);
    NodeId node = joiner->snapshot->topology->ports[port].node;
    describe_end(joiner, port, end);
    remember(joiner->by_lid, GSIZE_TO_POINTER(end->lid), node);
    remember(joiner->by_description, end->description, node);
    return port;
}

/* Before a subnet manager has run there are no LIDs, and only a unique name tells. */
static PortId find_far_end(Joiner *joiner, const RowEnd *end)
{
    Topology *topology = joiner->snapshot->topology;
    if (end->guid)
        return port_by_guid(joiner, end);
    if (has_lid(end) && g_hash_table_lookup(joiner->by_lid, GSIZE_TO_POINTER(end->lid)) != SHARED)
        return reading_keyed_port(topology, joiner->by_lid, end->lid, NODE_UNKNOWN, end->number);
    gpointer named = g_hash_table_lookup(joiner->by_description, end->description);
    if (!named || named == SHARED)
        return NO_ID;
    return topology_port(topology, GPOINTER_TO_UINT(named) - 1, end->number);
}

static void link_ends(Joiner *joiner, PortId port, const RowEnd *far)
{
    Topology *topology = joiner->snapshot->topology;
    PortId peer = find_far_end(joiner, far);
    topology->ports[port].state = LINK_UP;
    if (peer == NO_ID || peer == port)
        return;
    g_hash_table_add(joiner->links,
                     GSIZE_TO_POINTER((uint64_t)MIN(port, peer) << 32 | MAX(port, peer)));
    if (topology->ports[port].peer == NO_ID && topology->ports[peer].peer == NO_ID)
        topology_connect(topology, port, peer);
    if (topology->ports[port].peer == peer)
        describe_end(joiner, peer, far);
    else
        joiner->disputed++;
}

static void add_link(Joiner *joiner, PortId port, const PortRow *row)
{
    Snapshot *snapshot = joiner->snapshot;
    if (row->far.number)
        link_ends(joiner, port, &row->far);
    else if (!row->logical_state)
        reading_set_physical_state(snapshot, port, "Down");
    reading_set_logical_state(snapshot, port, row->logical_state);
    if (snapshot->topology->ports[port].state == LINK_UP)
        reading_set_rate(snapshot, port, row->width, row->speed);
    if (row->possible_width)
        snapshot_set_number(snapshot, FIELD_POSSIBLE_WIDTH, port, row->possible_width);
    if (row->possible_speed)
        snapshot_set_number(snapshot, FIELD_POSSIBLE_SPEED, port, row->possible_speed);
}

/* Ports that have no row, of nodes that are switches or may be. */
static unsigned count_unlisted(const Joiner *joiner)
{
    const Topology *topology = joiner->snapshot->topology;
    unsigned unlisted = 0;
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        if (node->kind != NODE_SWITCH && node->kind != NODE_UNKNOWN)
            continue;
        for (unsigned number = 1; number <= node->port_count; number++)
            unlisted +=
                !g_hash_table_contains(joiner->listed, GUINT_TO_POINTER(node->ports[number]));
    }
    return unlisted;
}

/* iblinkinfo lists a switch's ports upwards and does not say how many there are. A listing that
 * ends in a switch has all of them only if that is as large as the largest of the others. */
static bool may_end_early(const Topology *topology, PortId last)
{
    const Node *ending = topology_owner(topology, last);
    unsigned largest = 0;
    for (const Node *node = topology->nodes; node < topology->nodes + topology->node_count; node++)
        if (node != ending && node->kind == NODE_SWITCH)
            largest = MAX(largest, node->port_count);
    if (ending->kind != NODE_SWITCH)
        return largest == 0;
    return topology->ports[last].number == ending->port_count && ending->port_count != largest;
}

static void judge_listing(const Joiner *joiner, LinesEnd end, PortId last, const char *path,
                          Recording *recording)
{
    bool early = may_end_early(joiner->snapshot->topology, last);
    unsigned unlisted = count_unlisted(joiner);
    unsigned links = g_hash_table_size(joiner->links);
    recording_count(recording, "listed_links", links);
    if (unlisted > 0)
        recording_note(recording, path,
                       "the listing is cut off or trimmed: it has no row for at least %s. Links "
                       "that it does not reach are unread, not dark.",
                       words_count(unlisted, "port"));
    else if (early)
        recording_note(recording, path,
                       "the listing may be cut off: its last device may have more ports. Links "
                       "that it does not reach are unread, not dark.");
    if (joiner->disputed > 0)
        recording_note(recording, path,
                       "the listing links a port to two others, in %s; the first link is kept.",
                       words_count(joiner->disputed, "row"));
    if (end == LINES_READ && links > 0 && unlisted == 0 && !early && joiner->disputed == 0)
        snapshot_note_whole(joiner->snapshot);
}

static bool same_far_end(const RowEnd *a, const RowEnd *b)
{
    return a->number == b->number && a->guid == b->guid && (a->guid || a->lid == b->lid);
}

bool port_rows_join(const GArray *rows, LinesEnd end, const char *path, Recording *recording,
                    GError **error)
{
    g_autoptr(GHashTable) by_port_guid = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_lid = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_description = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) links = g_hash_table_new(NULL, NULL);
    Joiner joiner = {recording->snapshot, by_port_guid, by_lid, by_description, listed, links, 0};
    g_autofree PortId *ports = g_new(PortId, rows->len);
    for (unsigned i = 0; i < rows->len; i++) {
        PortRow *row = &g_array_index(rows, PortRow, i);
        ports[i] = add_near_end(&joiner, row, i > 0 ? row - 1 : NULL);
        const PortRow *earlier = g_hash_table_lookup(listed, GUINT_TO_POINTER(ports[i]));
        if (earlier && !same_far_end(&earlier->far, &row->far))
            return error_at(error, path, row->line,
                            "line %u lists this port differently; if the file holds two "
                            "listings, split it",
                            earlier->line);
        g_hash_table_insert(listed, GUINT_TO_POINTER(ports[i]), row);
        recording_count(recording, "ports", 1);
        recording_count(recording, "adapter_ports", row->near.kind == NODE_ADAPTER);
        recording_count(recording, "unlinked_ports", row->far.number == 0);
    }
    recording_count(recording, "listed_switches",
                    topology_census(recording->snapshot->topology).switches);
    for (unsigned i = 0; i < rows->len; i++)
        add_link(&joiner, ports[i], &g_array_index(rows, PortRow, i));
    if (rows->len > 0)
        judge_listing(&joiner, end, ports[rows->len - 1], path, recording);
    return true;
}
