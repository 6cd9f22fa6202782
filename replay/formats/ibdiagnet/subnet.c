/* ibdiagnet2.sm and ibdiagnet2.pkey: ports listed under a manager's state, or under a partition.
 *
 *     SM - master
 *       Port=0 lid=0x0001 guid=0x2c5eab0300b87b40 dev=54002 priority:15
 *
 *     GROUP PKey:0x7fff Hosts:9
 *       Full gpu-1/mlx5_0/B24D0F0/0/0/1 lid=0x0005 guid=0xe09d7303007a4bd8 dev=4129 */
#include "replay/formats/ibdiagnet/run.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/ibdiagnet/values.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

#include <string.h>

typedef struct {
    uint64_t number; /* 0 for a switch */
    uint64_t guid;
} Member;

/* The port's number is what stands last before "lid=". */
static bool scan_member(Cursor *cursor, Member *member)
{
    Cursor digits = strstr(*cursor, " lid=");
    while (digits && digits > *cursor && g_ascii_isdigit(digits[-1]))
        digits--;
    return digits && scan_unsigned(&digits, 10, &member->number) &&
           member->number <= MAX_PORT_NUMBER && scan_past(cursor, " guid=0x") &&
           scan_unsigned(cursor, 16, &member->guid) && member->guid;
}

static NodeId member_node(Topology *topology, GHashTable *adapters, Member member)
{
    if (member.number == 0)
        return topology_node(topology, NODE_SWITCH, member.guid);
    PortId port =
        reading_port_by_guid(topology, adapters, NODE_ADAPTER, member.guid, member.number);
    return topology->ports[port].node;
}

static bool read_managers(const TextFile *file, Recording *recording, GError **error)
{
    /* In the order of SMInfo.SMState's codes, as in rdma-core's infiniband-diags/sminfo.c. */
    static const char *const STATES[] = {"not active", "discovering", "standby", "master", NULL};
    Snapshot *snapshot = recording->snapshot;
    g_autoptr(GHashTable) adapters = g_hash_table_new(NULL, NULL);
    RunFile run = run_file_open(file, recording);
    int state = -1;
    for (unsigned i = 0; i < run.end; i++) {
        Cursor cursor = file->lines[i];
        Member member;
        uint64_t priority = 0;
        if (scan_literal(&cursor, "SM - "))
            state = words_index(cursor, STATES);
        if (!strstr(cursor, "guid=")) {
            if (words_index(cursor, STATES) < 0 &&
                !g_str_equal(cursor, "ibdiagnet fabric SM report"))
                run_pass_over(file, i, recording);
            continue;
        }
        if (!scan_member(&cursor, &member))
            return error_at(error, file->path, text_file_line(file, i),
                            "this manager has no valid port or GUID");
        NodeId node = member_node(snapshot->topology, adapters, member);
        if (state >= 0)
            snapshot_set_number(snapshot, FIELD_SM_STATE, node, state);
        if (scan_past(&cursor, "priority:") && scan_unsigned(&cursor, 10, &priority))
            snapshot_set_number(snapshot, FIELD_SM_PRIORITY, node, priority);
        recording_count(recording, "managers", 1);
    }
    if (run.whole)
        snapshot_set_number(snapshot, FIELD_MANAGERS_LISTED, 0, 1);
    return true;
}

static bool read_partitions(const TextFile *file, Recording *recording, GError **error)
{
    Topology *topology = recording->snapshot->topology;
    g_autoptr(GHashTable) adapters = g_hash_table_new(NULL, NULL);
    g_autoptr(Memberships) memberships = memberships_new();
    RunFile run = run_file_open(file, recording);
    uint64_t pkey = 0;
    for (unsigned i = 0; i < run.end; i++) {
        Cursor cursor = file->lines[i];
        Member member;
        if (scan_literal(&cursor, "GROUP PKey:")) {
            if (!scan_unsigned(&cursor, 16, &pkey) || pkey > UINT16_MAX)
                return error_at(error, file->path, text_file_line(file, i),
                                "this group has no valid PKey");
            recording_count(recording, "partitions", 1);
            continue;
        }
        if (!strstr(cursor, "guid=")) {
            run_pass_over(file, i, recording);
            continue;
        }
        bool full = scan_literal(&cursor, "Full");
        if (!scan_member(&cursor, &member))
            return error_at(error, file->path, text_file_line(file, i),
                            "this member has no valid port or GUID");
        NodeId node = member_node(topology, adapters, member);
        if (member.number > 0)
            memberships_add(memberships, topology_port(topology, node, member.number), pkey, full);
        recording_count(recording, "members", 1);
    }
    if (!run.cut_off) /* any port may be in one more partition, further down */
        memberships_set(memberships, recording->snapshot);
    return true;
}

static const char MANAGERS_SIGNATURE[] = "^ibdiagnet fabric SM report";

static const char PARTITIONS_SIGNATURE[] = "^GROUP PKey:0x";

const Reader READER_IBDIAGNET_SM = {"ibdiagnet sm", MANAGERS_SIGNATURE, .read = read_managers};
const Reader READER_IBDIAGNET_PKEY = {"ibdiagnet pkey", PARTITIONS_SIGNATURE,
                                      .read = read_partitions};
