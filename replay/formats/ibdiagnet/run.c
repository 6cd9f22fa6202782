#include "replay/formats/ibdiagnet/run.h"

#include "models/base/error.h"
#include "models/fabric/labels.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"
#include "replay/io/terminal.h"

#include <string.h>

enum { MOST_ADAPTER_PORTS = 2 };

bool run_is_scoped(const char *arguments)
{
    return strstr(arguments, "--scope") || strstr(arguments, "--exclude_scope");
}

RunFile run_file_open(const TextFile *file, Recording *recording)
{
    RunFile run = {.end = file->line_count};
    bool opened = false; /* older releases write neither this line nor the closing one */
    bool closed = false;
    for (unsigned i = 0; i < file->line_count; i++) {
        opened |= g_str_has_prefix(file->lines[i], "# File created at");
        closed |= g_str_has_prefix(file->lines[i], "# File closed at");
        if (g_str_has_prefix(file->lines[i], "# Running command"))
            run.scoped = run_is_scoped(file->lines[i]);
    }
    run.cut_off = !closed && (opened || text_file_ends_abruptly(file));
    run.whole = closed && !run.scoped;
    run.end -= run.cut_off && text_file_ends_abruptly(file);
    if (run.cut_off)
        recording_note(recording, file->path,
                       "the file is cut off. What it does not reach is unread.");
    return run;
}

void run_pass_over(const TextFile *file, unsigned index, Recording *recording)
{
    const char *line = file->lines[index];
    if (*line && *line != '#' && !terminal_rule(line))
        recording_not_understood(recording, file, index);
}

static bool scan_heading(Cursor cursor, unsigned *number, uint64_t *guid)
{
    return scan_literal(&cursor, "Port=") && scan_port_number(&cursor, number) &&
           scan_past(&cursor, "GUID=") && scan_unsigned(&cursor, 16, guid) && *guid;
}

/* The file does not say what a device is. Only a high port number shows a switch. */
static void add_switches(const TextFile *file, Topology *topology)
{
    unsigned number = 0;
    uint64_t guid = 0;
    for (unsigned i = 0; i < file->line_count; i++)
        if (scan_heading(file->lines[i], &number, &guid) && number > MOST_ADAPTER_PORTS)
            topology_node(topology, NODE_SWITCH, guid);
}

bool run_read_ports(const TextFile *file, Recording *recording, const char *count,
                    PortLineTaker take, GError **error)
{
    Topology *topology = recording->snapshot->topology;
    RunFile run = run_file_open(file, recording);
    add_switches(file, topology);
    PortId port = NO_ID;
    const char *first_key = NULL; /* of this port's lines; meeting it again means a lost heading */
    for (unsigned i = 0; i < run.end; i++) {
        const char *line = file->lines[i];
        unsigned number = 0;
        uint64_t guid = 0;
        if (scan_heading(line, &number, &guid)) {
            NodeKind kind =
                topology_find_guid(topology, guid) == NO_ID ? NODE_UNKNOWN : NODE_SWITCH;
            port = reading_port_by_guid(topology, recording->devices, kind, guid, number);
            first_key = NULL;
            recording_count(recording, count, 1);
        } else if (g_str_has_prefix(line, "Port=0 ")) {
            port = NO_ID;
        } else if (g_str_has_prefix(line, "Port=") ||
                   (first_key && strncmp(line, first_key, strcspn(first_key, ":=") + 1) == 0)) {
            return error_at(error, file->path, text_file_line(file, i),
                            "a heading with a valid port and GUID is needed here");
        } else if (take(line, recording->snapshot, port)) {
            first_key = first_key || port == NO_ID ? first_key : line;
        } else {
            run_pass_over(file, i, recording);
        }
    }
    return true;
}

bool run_connect(Topology *topology, PortId a, PortId b, const char *path, unsigned line,
                 GError **error)
{
    PortId peers[] = {topology->ports[a].peer, topology->ports[b].peer};
    if (a == b)
        return error_at(error, path, line, "%s is linked to itself",
                        topology_port_label(topology, a));
    if (peers[0] != b && (peers[0] != NO_ID || peers[1] != NO_ID))
        return error_at(error, path, line,
                        "another line links %s elsewhere; if the file holds two runs, split it",
                        topology_port_label(topology, peers[0] != NO_ID ? a : b));
    topology_connect(topology, a, b);
    return true;
}
