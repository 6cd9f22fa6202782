#include "replay/formats/ibdiagnet/db_csv.h"

#include "models/base/words.h"
#include "models/fabric/wire.h"
#include "replay/formats/ibdiagnet/db_columns.h"
#include "replay/formats/writers.h"
#include "replay/io/scan.h"

#include <inttypes.h>

#define GUID "0x%016" PRIx64
#define INDEX_POINTER "# INDEX_TABLE offset: %11zu, line: %11u\n"

enum { MOST_POWER_SUPPLIES = 64 };

typedef struct {
    const Snapshot *snapshot;
    const Topology *topology;
    GString *text;
    unsigned lines; /* in `text` */
    GString *index;
    GString *rows; /* of the next section, from its heading on */
} Writer;

static unsigned count_lines(const GString *text)
{
    unsigned lines = 0;
    for (size_t i = 0; i < text->len; i++)
        lines += text->str[i] == '\n';
    return lines;
}

/* Other tools find a section through the index. One without rows is left out unless `always`. */
static void close_section(Writer *writer, const char *name, bool always)
{
    unsigned lines = count_lines(writer->rows);
    if (lines > 1 || always) {
        g_string_append_printf(writer->text, "\n\nSTART_%s\n", name);
        g_string_append_printf(writer->index, "%s, %11zu, %11zu, %11u, %11u\n", name,
                               writer->text->len, writer->rows->len, writer->lines + 4, lines - 1);
        g_string_append_printf(writer->text, "%sEND_%s\n", writer->rows->str, name);
        writer->lines += lines + 4;
    }
    g_string_truncate(writer->rows, 0);
}

static bool is_written(const Writer *writer, PortId port)
{
    return port != NO_ID && topology_owner(writer->topology, port)->guid;
}

static void append_port_keys(Writer *writer, PortId port)
{
    const Node *owner = topology_owner(writer->topology, port);
    const Port *end = &writer->topology->ports[port];
    g_string_append_printf(writer->rows, GUID "," GUID ",%u", owner->guid,
                           owner->kind == NODE_SWITCH ? owner->guid : end->guid, end->number);
}

/* What the evidence does not cover is stated as ibdiagnet's own arguments would. */
static void write_run(Writer *writer)
{
    const Snapshot *snapshot = writer->snapshot;
    g_string_append_printf(
        writer->rows,
        "IBDIAGNET_Version,Date,Args\n\"ibtwin " IBTWIN_VERSION "\",\"%s\",\"%s%s\"\n",
        snapshot->taken ? moment_format(snapshot->taken, "%F %T UTC +0000") : "N/A",
        snapshot_number(snapshot, FIELD_WHOLE_FABRIC, 0) ? "" : " --scope recorded",
        snapshot_number(snapshot, FIELD_MANAGERS_LISTED, 0) ? "" : " --skip sm");
    close_section(writer, "RUN_INFO", true);
}

static void write_nodes(Writer *writer)
{
    static const unsigned TYPES[] = {
        [NODE_ADAPTER] = 1, [NODE_AGGREGATION] = 1, [NODE_SWITCH] = 2, [NODE_ROUTER] = 3};
    const Topology *topology = writer->topology;
    g_string_append(writer->rows, "NodeDesc,NumPorts,NodeType,SystemImageGUID,NodeGUID,PortGUID,"
                                  "DeviceID,VendorID\n");
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        PortId first = topology_next_port(topology, id, 0);
        uint64_t port_guid = first == NO_ID ? 0 : topology->ports[first].guid;
        if (node->guid)
            g_string_append_printf(writer->rows, "\"%s\",%u,%u," GUID "," GUID "," GUID ",%u,%u\n",
                                   writer_plain(node->description), node->port_count,
                                   TYPES[node->kind], node->system_guid, node->guid,
                                   port_guid ? port_guid : node->guid, node->device_id,
                                   node->vendor_id);
    }
    close_section(writer, "NODES", true);
}

static void append_headings(Writer *writer, const DbSection *section)
{
    for (const DbColumn *at = section->columns; at < section->columns + section->column_count; at++)
        for (unsigned i = 0; i < MOST_HEADINGS && at->headings[i]; i++)
            g_string_append_printf(writer->rows, ",%s", at->headings[i]);
    g_string_append_c(writer->rows, '\n');
}

static void append_readings(Writer *writer, const DbSection *section, uint32_t owner)
{
    for (unsigned i = 0; i < section->column_count; i++)
        db_column_write(&section->columns[i], writer->snapshot, owner, writer->rows);
    g_string_append_c(writer->rows, '\n');
}

/* A 0 would say that the port has none. */
static const char *lid_cell(const Snapshot *snapshot, PortId port)
{
    return port != NO_ID && (snapshot_lid(snapshot, port) || snapshot_lacks_lid(snapshot, port))
               ? words_intern("%u", snapshot_lid(snapshot, port))
               : "N/A";
}

static void write_ports(Writer *writer)
{
    static const char *const PHYSICAL[] = {
        [LINK_UNREAD] = "N/A", [LINK_DOWN] = "2", [LINK_UP] = "5"};
    const Topology *topology = writer->topology;
    g_string_append_printf(writer->rows, "%s,LID,PortPhyState", DB_PORTS.keys);
    append_headings(writer, &DB_PORTS);
    for (NodeId id = 0; id < topology->node_count; id++) {
        const Node *node = &topology->nodes[id];
        if (!node->guid)
            continue;
        if (node->kind == NODE_SWITCH) {
            g_string_append_printf(writer->rows, GUID "," GUID ",0,%s,N/A", node->guid, node->guid,
                                   lid_cell(writer->snapshot, topology_next_port(topology, id, 0)));
            append_readings(writer, &DB_PORTS, NO_ID);
        }
        FOR_EACH_PORT (port, topology, id) {
            append_port_keys(writer, port);
            g_string_append_printf(writer->rows, ",%s,%s",
                                   node->kind == NODE_SWITCH ? "0"
                                                             : lid_cell(writer->snapshot, port),
                                   PHYSICAL[topology->ports[port].state]);
            append_readings(writer, &DB_PORTS, port);
        }
    }
    close_section(writer, DB_PORTS.name, true);
}

static void write_special_ports(Writer *writer)
{
    g_string_append(writer->rows, "NodeGuid,PortGuid,PortNum,IsSpecialPort,SpecialPortType\n");
    for (PortId port = 0; port < writer->topology->port_count; port++) {
        if (is_written(writer, port) &&
            topology_owner(writer->topology, port)->kind == NODE_AGGREGATION) {
            append_port_keys(writer, port);
            g_string_append(writer->rows, ",1,1\n");
        }
    }
    close_section(writer, "EXTENDED_PORT_INFO", false);
}

static void write_links(Writer *writer)
{
    const Topology *topology = writer->topology;
    g_string_append(writer->rows, "NodeGuid1,PortNum1,NodeGuid2,PortNum2\n");
    for (PortId port = 0; port < topology->port_count; port++) {
        PortId peer = topology->ports[port].peer;
        if (port < peer && is_written(writer, port) && is_written(writer, peer))
            g_string_append_printf(
                writer->rows, GUID ",%u," GUID ",%u\n", topology_owner(topology, port)->guid,
                topology->ports[port].number, topology_owner(topology, peer)->guid,
                topology->ports[peer].number);
    }
    close_section(writer, "LINKS", true);
}

static void write_readings(Writer *writer, const DbSection *section)
{
    const Topology *topology = writer->topology;
    bool by_port = db_section_is_by_port(section);
    g_string_append(writer->rows, section->keys);
    append_headings(writer, section);
    for (uint32_t id = 0; id < (by_port ? topology->port_count : topology->node_count); id++) {
        bool known = false;
        for (unsigned i = 0; i < section->column_count; i++)
            known |= db_column_is_known(&section->columns[i], writer->snapshot, id);
        if (!known || !topology->nodes[by_port ? topology->ports[id].node : id].guid)
            continue;
        if (by_port)
            append_port_keys(writer, id);
        else
            g_string_append_printf(writer->rows, GUID, topology->nodes[id].guid);
        append_readings(writer, section, id);
    }
    close_section(writer, section->name,
                  section->columns[0].field == FIELD_SM_STATE &&
                      snapshot_number(writer->snapshot, FIELD_MANAGERS_LISTED, 0));
}

/* Evidence counts only the failed supplies, so one good row stands for a device that has none. */
static void write_power_supplies(Writer *writer)
{
    const Snapshot *snapshot = writer->snapshot;
    g_string_append(writer->rows, "NodeGuid,PSUIndex,IsPresent,DCState\n");
    for (NodeId node = 0; node < writer->topology->node_count; node++) {
        uint64_t guid = writer->topology->nodes[node].guid;
        uint64_t failed = snapshot_number(snapshot, FIELD_FAILED_POWER_SUPPLIES, node);
        if (guid && snapshot_known(snapshot, FIELD_FAILED_POWER_SUPPLIES, node))
            for (unsigned i = 0; i < CLAMP(failed, 1, MOST_POWER_SUPPLIES); i++)
                g_string_append_printf(writer->rows, GUID ",%u,Yes,%s\n", guid, i,
                                       failed ? "Error" : "OK");
    }
    close_section(writer, "POWER_SUPPLIES", false);
}

static void write_pkeys(Writer *writer)
{
    g_string_append(writer->rows, "NodeGUID,PortGUID,LocalPortNum,PKey,Membership\n");
    for (PortId port = 0; port < writer->topology->port_count; port++) {
        Cursor keys = snapshot_text(writer->snapshot, FIELD_PKEYS, port);
        for (uint64_t key = 0; keys && is_written(writer, port) && scan_unsigned(&keys, 16, &key);
             scan_literal(&keys, ",")) {
            append_port_keys(writer, port);
            g_string_append_printf(writer->rows, ",0x%04" PRIx64 ",%d\n", key & PKEY_NUMBER,
                                   key >= PKEY_FULL);
        }
    }
    close_section(writer, "PKEY", false);
}

/* Each line holds its own place, so the place's columns are left out. */
static void write_errors(Writer *writer)
{
    const char *errors = snapshot_text(writer->snapshot, FIELD_TOOL_ERRORS, 0);
    g_auto(GStrv) lines = g_strsplit(errors ? errors : "", "\n", -1);
    g_string_append(writer->rows, "Scope,Summary\n");
    for (char **line = lines; *line; line++)
        if (**line)
            g_string_append_printf(writer->rows, "CLUSTER,\"%s\"\n", writer_plain(*line));
    close_section(writer, "ERRORS_RECORDED", errors != NULL);
}

void write_db_csv(const Snapshot *snapshot, GString *out)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) index = g_string_new("Name, Offset, Size, Line, Rows\n");
    g_autoptr(GString) rows = g_string_new(NULL);
    Writer writer = {snapshot, snapshot->topology, text, 1, index, rows};
    g_string_printf(text, INDEX_POINTER, (size_t)0, 0U);
    size_t pointer_length = text->len;
    write_run(&writer);
    write_nodes(&writer);
    write_ports(&writer);
    write_special_ports(&writer);
    write_links(&writer);
    for (const DbSection *section = DB_READINGS; section->name; section++)
        write_readings(&writer, section);
    write_power_supplies(&writer);
    write_pkeys(&writer);
    write_errors(&writer);
    g_string_append(text, "\n\n");
    g_string_append_printf(out, INDEX_POINTER, text->len, writer.lines + 3);
    g_string_append(out, text->str + pointer_length);
    g_string_append_printf(out, "START_INDEX_TABLE\n%sEND_INDEX_TABLE\n", index->str);
}
