/* ibdiagnet2.db_csv. Any section may be missing. PORTS leaves out the ports that are down, so only
 * a run that is known to have listed every link makes them down. Key columns are never read. */
#include "replay/formats/recording.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/wire.h"
#include "replay/formats/ibdiagnet/db_columns.h"
#include "replay/formats/ibdiagnet/db_sections.h"
#include "replay/formats/ibdiagnet/run.h"
#include "replay/formats/ibdiagnet/values.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

#include <inttypes.h>

#define PORT_NUMBER "PortNum|PortNumber|LocalPortNum"
#define FOR_EACH_RECORD(i, table) for (unsigned(i) = 1; (table) && (i) < (table)->rows->len; (i)++)

enum { SPECIAL_PORT_AGGREGATION = 1 };

static const char SIGNATURE[] = "^(# INDEX_TABLE offset|START_(RUN_INFO|NODES)[,;\\s])";

static NodeId node_at(const Topology *topology, const Table *table, unsigned i, const char *heading)
{
    return topology_find_guid(topology, db_number(table, i, heading));
}

/* NO_ID for a switch's port 0 too. */
static PortId port_at(Topology *topology, const Table *table, unsigned i, const char *node_heading,
                      const char *port_heading)
{
    NodeId node = node_at(topology, table, i, node_heading);
    uint64_t number = db_number(table, i, port_heading);
    bool exists = node != NO_ID && number >= 1 && number <= MAX_PORT_NUMBER;
    return exists ? topology_port(topology, node, number) : NO_ID;
}

static bool read_nodes(const Table *nodes, Topology *topology, GError **error)
{
    static const NodeKind KINDS[] = {NODE_UNKNOWN, NODE_ADAPTER, NODE_SWITCH, NODE_ROUTER};
    FOR_EACH_RECORD (i, nodes) {
        uint64_t guid = db_number(nodes, i, "NodeGUID");
        uint64_t type = db_number(nodes, i, "NodeType");
        if (!guid || type >= G_N_ELEMENTS(KINDS) ||
            db_number(nodes, i, "NumPorts") > MAX_PORT_NUMBER)
            return error_at(error, nodes->path, table_row(nodes, i)->line,
                            "this row of NODES has no valid NodeGUID, NodeType or NumPorts");
        NodeId id = topology_node(topology, KINDS[type], guid);
        const char *description = db_cell(nodes, i, "NodeDesc");
        topology_describe(topology, id, description ? description : "");
        topology->nodes[id].system_guid = db_number(nodes, i, "SystemImageGUID");
        topology->nodes[id].vendor_id = db_number(nodes, i, "VendorID");
        topology->nodes[id].device_id = db_number(nodes, i, "DeviceID");
    }
    return true;
}

static void read_ports(const Table *ports, Snapshot *snapshot)
{
    Topology *topology = snapshot->topology;
    FOR_EACH_RECORD (i, ports) {
        NodeId node = node_at(topology, ports, i, "NodeGUID");
        PortId port = port_at(topology, ports, i, "NodeGUID", PORT_NUMBER);
        bool of_switch = node != NO_ID && topology->nodes[node].kind == NODE_SWITCH;
        uint64_t lid = 0;
        if (node != NO_ID && of_switch == (port == NO_ID) && /* a switch's is its port 0's */
            parse_unsigned(db_cell(ports, i, "LID"), 0, &lid))
            snapshot_read_lid(snapshot, of_switch ? topology_port(topology, node, 1) : port, lid);
        if (port == NO_ID)
            continue;
        uint64_t physical = db_number(ports, i, "PortPhyState");
        if (physical)
            topology->ports[port].state = physical == PHYS_STATE_LINK_UP ? LINK_UP : LINK_DOWN;
        if (!of_switch)
            topology->ports[port].guid = db_number(ports, i, "PortGUID");
    }
}

static bool read_links(const DbFile *db, Topology *topology, GError **error)
{
    g_autoptr(Table) links = db_file_table(db, "LINKS");
    FOR_EACH_RECORD (i, links) {
        PortId a = port_at(topology, links, i, "NodeGuid1", "PortNum1");
        PortId b = port_at(topology, links, i, "NodeGuid2", "PortNum2");
        unsigned line = table_row(links, i)->line;
        if (a == NO_ID || b == NO_ID)
            return error_at(error, links->path, line,
                            "this row of LINKS names a node that NODES lacks, or no valid port");
        if (!run_connect(topology, a, b, links->path, line, error))
            return false;
    }
    return true;
}

static void add_down_ports(const Table *nodes, Topology *topology)
{
    FOR_EACH_RECORD (i, nodes) {
        NodeId node = node_at(topology, nodes, i, "NodeGUID");
        unsigned count = db_number(nodes, i, "NumPorts");
        for (unsigned number = 1; number <= count; number++) {
            if (topology_find_port(topology, node, number) != NO_ID)
                continue;
            PortId port = topology_port(topology, node, number);
            topology->ports[port].state = LINK_DOWN;
        }
    }
}

/* An aggregation node may have been given a description of its own. */
static void read_special_ports(const DbFile *db, Topology *topology)
{
    g_autoptr(Table) ports = db_file_table(db, "EXTENDED_PORT_INFO");
    FOR_EACH_RECORD (i, ports) {
        NodeId node = node_at(topology, ports, i, "NodeGUID");
        if (node != NO_ID && topology->nodes[node].kind == NODE_ADAPTER &&
            db_number(ports, i, "IsSpecialPort") &&
            db_number(ports, i, "SpecialPortType") == SPECIAL_PORT_AGGREGATION)
            topology->nodes[node].kind = NODE_AGGREGATION;
    }
}

static void read_readings(const Table *table, const DbSection *section, Recording *recording)
{
    if (!table)
        return;
    Topology *topology = recording->snapshot->topology;
    g_autofree int *places = g_new0(int, (size_t)MOST_HEADINGS * section->column_count);
    for (unsigned i = 0; i < MOST_HEADINGS * section->column_count; i++) {
        const char *heading = section->columns[i / MOST_HEADINGS].headings[i % MOST_HEADINGS];
        places[i] = row_find(table_row(table, 0), heading, NO_COLUMN);
    }
    unsigned unlisted = 0;
    FOR_EACH_RECORD (i, table) {
        uint32_t owner = node_at(topology, table, i, "NodeGUID");
        if (db_number(table, i, "NodeGUID") == 0)
            unread_add(&recording->unread, table_row(table, i)->line, NULL); /* it may hold keys */
        else
            unlisted += owner == NO_ID;
        if (db_section_is_by_port(section))
            owner = port_at(topology, table, i, "NodeGUID", PORT_NUMBER);
        for (unsigned column = 0; owner != NO_ID && column < section->column_count; column++) {
            const char *cells[MOST_HEADINGS];
            for (unsigned part = 0; part < MOST_HEADINGS; part++)
                cells[part] = row_cell(table_row(table, i), places[MOST_HEADINGS * column + part]);
            db_column_read(&section->columns[column], cells, recording->snapshot, owner);
        }
    }
    if (section->count)
        recording_count(recording, section->count, table->rows->len - 1);
    if (unlisted > 0)
        recording_note(recording, table->path, "left out %s of %s, for devices that NODES lacks.",
                       words_count(unlisted, "row"), section->name);
}

/* An empty bay is no failure: a director's blades report those. */
static void read_power_supplies(const DbFile *db, Snapshot *snapshot)
{
    static const char *const YES[] = {"Yes", "1", "True", NULL};
    static const char *const GOOD[] = {"OK", "1", NULL};
    g_autoptr(Table) supplies = db_file_table(db, "POWER_SUPPLIES");
    FOR_EACH_RECORD (i, supplies) {
        NodeId node = node_at(snapshot->topology, supplies, i, "NodeGUID");
        const char *present = db_cell(supplies, i, "IsPresent");
        const char *state = reading_text(db_cell(supplies, i, "DCState"));
        if (node != NO_ID && state && present && words_index(present, YES) >= 0)
            snapshot_set_number(snapshot, FIELD_FAILED_POWER_SUPPLIES, node,
                                snapshot_number(snapshot, FIELD_FAILED_POWER_SUPPLIES, node) +
                                    (words_index(state, GOOD) < 0));
    }
}

static void read_pkeys(const DbFile *db, Snapshot *snapshot)
{
    g_autoptr(Table) keys = db_file_table(db, "PKEY");
    g_autoptr(Memberships) memberships = memberships_new();
    FOR_EACH_RECORD (i, keys) {
        PortId port = port_at(snapshot->topology, keys, i, "NodeGUID", PORT_NUMBER);
        if (port != NO_ID && topology_owner(snapshot->topology, port)->kind != NODE_SWITCH)
            memberships_add(memberships, port, db_number(keys, i, "PKey"),
                            db_number(keys, i, "Membership"));
    }
    memberships_set(memberships, snapshot);
}

/* AR_INFO has a row only for a switch on which adaptive routing is enabled. */
static void read_static_switches(Snapshot *snapshot)
{
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        if (snapshot->topology->nodes[node].kind == NODE_SWITCH &&
            !snapshot_known(snapshot, FIELD_ADAPTIVE_ROUTING, node))
            snapshot_set_number(snapshot, FIELD_ADAPTIVE_ROUTING, node, 0);
}

/* Each check that failed has a section ERRORS_..., with all its errors; the log stops at five. */
static void read_errors(const DbFile *db, Snapshot *snapshot)
{
    g_autoptr(GString) lines = g_string_new("\n");
    g_autoptr(GPtrArray) names = db_file_names(db, "ERRORS_");
    FOR_EACH_POINTER (const char, name, names) {
        g_autoptr(Table) errors = db_file_table(db, name);
        FOR_EACH_RECORD (i, errors) {
            uint64_t guid = db_number(errors, i, "NodeGUID");
            uint64_t number = db_number(errors, i, "PortNumber");
            const char *summary = db_cell(errors, i, "Summary|EventName");
            g_autofree char *text = g_strdup(summary ? summary : name);
            if (guid)
                g_string_append_printf(lines, "0x%016" PRIx64 "%s - ", guid,
                                       number ? words_intern("/P%" PRIu64, number) : "");
            g_string_append_printf(lines, "%s\n", g_strdelimit(text, "\n", ' '));
        }
    }
    if (names->len > 0 || db_file_has_whole(db, "STAGE_PERF_INFO"))
        snapshot_set_text(snapshot, FIELD_TOOL_ERRORS, 0, lines->str);
}

/* Dates the snapshot, and returns the run's arguments. Interned. */
static const char *read_run(const DbFile *db, Snapshot *snapshot)
{
    g_autoptr(Table) run = db_file_table(db, "RUN_INFO");
    bool stated = run && run->rows->len > 1;
    const char *date = stated ? db_cell(run, 1, "Date") : NULL;
    const char *arguments = stated ? db_cell(run, 1, "Args") : NULL;
    snapshot->taken = date ? parse_moment(date) : snapshot->taken;
    return words_keep(arguments ? arguments : "");
}

static bool read_topology(const DbFile *db, bool lists_all, Recording *recording, GError **error)
{
    Snapshot *snapshot = recording->snapshot;
    g_autoptr(Table) nodes = db_file_table(db, "NODES");
    g_autoptr(Table) ports = db_file_table(db, "PORTS");
    if (!read_nodes(nodes, snapshot->topology, error))
        return false;
    read_ports(ports, snapshot);
    read_special_ports(db, snapshot->topology);
    if (!read_links(db, snapshot->topology, error))
        return false;
    read_readings(ports, &DB_PORTS, recording);
    if (lists_all && snapshot->topology->node_count > 0) {
        add_down_ports(nodes, snapshot->topology);
        snapshot_note_whole(snapshot);
    }
    return true;
}

static bool read_db(const TextFile *file, Recording *recording, GError **error)
{
    Snapshot *snapshot = recording->snapshot;
    g_auto(DbFile) db = {0};
    if (!db_file_open(&db, file, error))
        return false;
    const char *arguments = read_run(&db, snapshot);
    bool lists_all = db_file_has_whole(&db, "NODES") && db_file_has_whole(&db, "LINKS") &&
                     !run_is_scoped(arguments);
    if (!read_topology(&db, lists_all, recording, error))
        return false;
    for (const DbSection *section = DB_READINGS; section->name; section++) {
        g_autoptr(Table) table = db_file_table(&db, section->name);
        read_readings(table, section, recording);
    }
    /* Several rows make one reading in these two, so half of one would mislead. */
    if (db_file_has_whole(&db, "POWER_SUPPLIES"))
        read_power_supplies(&db, snapshot);
    if (db_file_has_whole(&db, "PKEY"))
        read_pkeys(&db, snapshot);
    if (lists_all && db_file_has_whole(&db, "SM_INFO") &&
        !g_regex_match_simple("--skip[ =]\\S*\\b(sm|all)\\b", arguments, 0, 0))
        snapshot_set_number(snapshot, FIELD_MANAGERS_LISTED, 0, 1);
    if (db_file_has_whole(&db, "AR_INFO") && !run_is_scoped(arguments))
        read_static_switches(snapshot);
    read_errors(&db, snapshot);
    unread_join(&recording->unread, db.unread);
    if (db.cut_off)
        recording_note(recording, file->path, "the file is cut off. %s",
                       lists_all ? "Every link is listed, but some readings may be lost."
                                 : "Links that it does not reach are unread, not dark.");
    return true;
}

const Reader READER_DB_CSV = {
    "ibdiagnet db_csv", SIGNATURE, read_db,
    .openings = {{"# This database file was automatically generated", .once = true},
                 {"# INDEX_TABLE offset", .once = true}}};
