/* ibdiagnet2.lst and opensm-subnet.lst: a line for each link, with every number in hex.
 *
 *     { CA Ports:01 SystemGUID:.. NodeGUID:.. PortGUID:.. VenID:.. DevID:.. Rev:.. {gpu-1 mlx5_0}
 *       LID:00b5 PN:01 } { SW ... } PHY=4x LOG=ACT SPD=100
 *
 * ibdiagnet lists a link once and closes its file. OpenSM lists it from both ends, which is the
 * only sign there that none is missing. */
#include "replay/formats/ibdiagnet/run.h"

#include "models/base/error.h"
#include "replay/formats/ibdiagnet/values.h"
#include "replay/io/scan.h"

#include <string.h>

static const char SIGNATURE[] = "^ *\\{ (SW|CA|RT|Rt)\\S* Ports:[0-9a-fA-F]+ SystemGUID:";

static bool scan_hex(Cursor *cursor, const char *key, uint64_t *value)
{
    return scan_past(cursor, key) && scan_unsigned(cursor, 16, value);
}

/* `sizes` keeps each node's number of ports. */
static bool scan_end(Cursor *cursor, Snapshot *snapshot, GHashTable *sizes, PortId *port)
{
    enum { PORTS, SYSTEM, NODE, PORT, VENDOR, DEVICE, KEY_COUNT };
    static const char *const KEYS[KEY_COUNT] = {
        "Ports:", "SystemGUID:", "NodeGUID:", "PortGUID:", "VenID:", "DevID:"};
    uint64_t values[KEY_COUNT] = {0};
    if (!scan_literal(cursor, "{"))
        return false;
    NodeKind kind = scan_literal(cursor, "SW")   ? NODE_SWITCH
                    : scan_literal(cursor, "CA") ? NODE_ADAPTER
                                                 : NODE_ROUTER;
    for (unsigned i = 0; i < KEY_COUNT; i++)
        if (!scan_hex(cursor, KEYS[i], &values[i]))
            return false;
    Cursor close = scan_past(cursor, "{") ? strstr(*cursor, "} LID:") : NULL;
    g_autofree char *description = close ? g_strndup(*cursor, close - *cursor) : NULL;
    uint64_t lid = 0;
    uint64_t number = 0;
    if (!close || !scan_hex(cursor, "} LID:", &lid) || !scan_hex(cursor, "PN:", &number) ||
        !scan_literal(cursor, "}") || !values[NODE] || number < 1 || number > MAX_PORT_NUMBER ||
        values[PORTS] > MAX_PORT_NUMBER)
        return false;

    Topology *topology = snapshot->topology;
    NodeId id = topology_node(topology, kind, values[NODE]);
    if (g_hash_table_insert(sizes, GUINT_TO_POINTER(id), GUINT_TO_POINTER(values[PORTS])))
        topology_describe(topology, id, description);
    topology->nodes[id].system_guid = values[SYSTEM];
    topology->nodes[id].vendor_id = values[VENDOR];
    /* Some releases print the device's id with four zeros after it. */
    topology->nodes[id].device_id = values[DEVICE] >> (values[DEVICE] > UINT16_MAX ? 16 : 0);
    *port = topology_port(topology, id, number);
    topology->ports[*port].guid = kind == NODE_SWITCH ? 0 : values[PORT];
    snapshot_read_lid(snapshot, *port, lid);
    return true;
}

static void read_rate(Cursor cursor, Snapshot *snapshot, PortId port)
{
    unsigned width = scan_past(&cursor, "PHY=") ? width_parse(cursor) : 0;
    if (scan_past(&cursor, "LOG="))
        logical_state_set(snapshot, port, cursor);
    g_autofree char *speed =
        scan_past(&cursor, "SPD=") ? g_strndup(cursor, strcspn(cursor, " ")) : NULL;
    snapshot_set_rate(snapshot, port, width, lane_speed_parse(speed));
}

static void judge_ending(const TextFile *file, RunFile run, unsigned lines, GHashTable *sizes,
                         Recording *recording)
{
    Topology *topology = recording->snapshot->topology;
    Census census = topology_census(topology);
    unsigned links = census.links + census.aggregation_links;
    if (links > 0 && (run.whole || (lines == 2 * links && !run.cut_off && !run.scoped))) {
        for (NodeId node = 0; node < topology->node_count; node++)
            topology_add_down_ports(
                topology, node,
                GPOINTER_TO_UINT(g_hash_table_lookup(sizes, GUINT_TO_POINTER(node))));
        snapshot_note_whole(recording->snapshot);
    } else if (!run.cut_off && !run.scoped) {
        recording_note(recording, file->path, "%s, so ports without a link are unread, not dark.",
                       lines > links ? "the file is cut off: it lists some links from one end only"
                                     : "nothing shows whether the file is whole or cut off");
    }
}

static bool read_list(const TextFile *file, Recording *recording, GError **error)
{
    Snapshot *snapshot = recording->snapshot;
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    RunFile run = run_file_open(file, recording);
    unsigned lines = 0;
    for (unsigned i = 0; i < run.end; i++) {
        Cursor cursor = file->lines[i];
        PortId ends[2];
        if (*cursor != '{') {
            run_pass_over(file, i, recording);
            continue;
        }
        if (!scan_end(&cursor, snapshot, sizes, &ends[0]) ||
            !scan_end(&cursor, snapshot, sizes, &ends[1]))
            return error_at(error, file->path, text_file_line(file, i),
                            "this is not a link as a .lst file has it");
        if (!run_connect(snapshot->topology, ends[0], ends[1], file->path, text_file_line(file, i),
                         error))
            return false;
        read_rate(cursor, snapshot, ends[0]);
        lines++;
    }
    recording_count(recording, "link_lines", lines);
    judge_ending(file, run, lines, sizes, recording);
    return true;
}

const Reader READER_LST = {"ibdiagnet lst", SIGNATURE, .read = read_list};
