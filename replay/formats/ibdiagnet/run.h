/* What the files of an ibdiagnet run share: a header, a closing line, and ways to name a port. A
 * function that takes `error` sets it when it returns false. */
#pragma once

#include "replay/formats/recording.h"

typedef struct {
    unsigned end; /* lines from here on are not to be read */
    bool cut_off;
    bool scoped; /* the run was told to visit only part of the fabric */
    bool whole;  /* known to be neither */
} RunFile;

/* Notes a file that is cut off. */
RunFile run_file_open(const TextFile *file, Recording *recording);

/* For a line that was not used: counts it, unless it is blank, a comment or a rule. */
void run_pass_over(const TextFile *file, unsigned index, Recording *recording);

/* False if the line is no "key: value" or "key=value". `port` is NO_ID for a switch's own. */
typedef bool (*PortLineTaker)(const char *line, Snapshot *snapshot, PortId port);

/* Reads a file that has a block for each port, under "Port=3 Lid=0x0018 GUID=0x..". Counts them
 * under the name `count`. */
bool run_read_ports(const TextFile *file, Recording *recording, const char *count,
                    PortLineTaker take, GError **error);

/* Whether ibdiagnet's arguments limit it to part of the fabric. */
bool run_is_scoped(const char *arguments);

/* Links two ports, unless either is linked elsewhere. */
bool run_connect(Topology *topology, PortId a, PortId b, const char *path, unsigned line,
                 GError **error);
