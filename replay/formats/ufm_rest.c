/* Replies of UFM's /ufmRest/resources/systems, ports and links: an array of records, or a page of
 * one under "data". UFM calls a port "<guid>_<number>", where an adapter's GUID is the port's, and
 * describes a switch's port as "<switch>:<port>". A reply may be filtered, so none is whole. */
#include "replay/formats/ufm_rest.h"

#include "models/base/error.h"
#include "models/fabric/ids.h"
#include "replay/formats/lines.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

const char *const UFM_RESOURCE_NAMES[] = {"ports", "links", "systems", NULL};

typedef struct {
    Recording *recording;
    const char *path;
    GHashTable *by_port_guid;
} Parser;

typedef struct {
    uint64_t guid;
    unsigned number;
} PortName;

static bool recognise(const TextFile *file)
{
    return text_file_opens_with(file, "^\\h*[\\[{]") &&
           text_file_opens_with(file, "\"(source_guid|guid)\"\\s*:\\s*\"") &&
           text_file_opens_with(file, "\"(destination_guid|physical_state|system_name)\"\\s*:");
}

static const char *text_at(const json_t *record, const char *key)
{
    return reading_text(json_string_value(json_object_get(record, key)));
}

/* UFM writes numbers bare or as strings. NaN if there is none. */
static double real_at(const json_t *record, const char *key)
{
    const json_t *value = json_object_get(record, key);
    return json_is_number(value) ? json_number_value(value) : parse_real(json_string_value(value));
}

/* 0 unless it is from 1 to `most`. */
static unsigned whole_at(const json_t *record, const char *key, unsigned most)
{
    double value = real_at(record, key);
    return value >= 1 && value <= most ? (unsigned)value : 0;
}

static uint64_t guid_at(const json_t *record, const char *key)
{
    return parse_unsigned_or_0(text_at(record, key), 16);
}

static unsigned width_at(const json_t *record, const char *key)
{
    Cursor text = text_at(record, key);
    if (text)
        scan_literal(&text, "IB_");
    return reading_width(text);
}

static bool scan_port_name(Cursor *cursor, PortName *name)
{
    return *cursor && scan_unsigned(cursor, 16, &name->guid) && name->guid &&
           scan_literal(cursor, "_") && scan_port_number(cursor, &name->number);
}

/* A switch's port is described as "leaf-1:7", "leaf-1:1/4/1", "core:L02/U1/7" or "leaf-1:sw4p1". */
static NodeKind kind_described(const char *description)
{
    const char *colon = description ? strrchr(description, ':') : NULL;
    if (colon && colon[1] && !colon[strspn(colon, ":/LSUswp" G_CSET_DIGITS)])
        return NODE_SWITCH;
    return description ? NODE_ADAPTER : NODE_UNKNOWN;
}

/* The GUIDs of an adapter's two ports run with their numbers. */
static void join_second_port(const Parser *parser, PortName name)
{
    const Topology *topology = parser->recording->snapshot->topology;
    uint64_t other_guid = name.number == 1 ? name.guid + 1 : name.guid - 1;
    NodeId node = ids_lookup(parser->by_port_guid, GSIZE_TO_POINTER(other_guid));
    PortId other = node == NO_ID || name.number > 2
                       ? NO_ID
                       : topology_find_port(topology, node, 3 - name.number);
    if (other != NO_ID && topology->ports[other].guid == other_guid &&
        !g_hash_table_contains(parser->by_port_guid, GSIZE_TO_POINTER(name.guid)))
        g_hash_table_insert(parser->by_port_guid, GSIZE_TO_POINTER(name.guid),
                            GUINT_TO_POINTER(node + 1));
}

static PortId add_port(const Parser *parser, PortName name, NodeKind kind, const char *description)
{
    Topology *topology = parser->recording->snapshot->topology;
    if (kind == NODE_ADAPTER)
        join_second_port(parser, name);
    bool by_node = kind == NODE_SWITCH || topology_find_guid(topology, name.guid) != NO_ID ||
                   (kind == NODE_UNKNOWN &&
                    !g_hash_table_contains(parser->by_port_guid, GSIZE_TO_POINTER(name.guid)));
    PortId port =
        by_node ? topology_port(topology, topology_node(topology, kind, name.guid), name.number)
                : reading_keyed_port(topology, parser->by_port_guid, name.guid, kind, name.number);
    if (kind != NODE_SWITCH)
        topology->ports[port].guid = name.guid;
    if (description && !*topology_owner(topology, port)->description) {
        g_autofree char *text = g_strdup(description);
        if (kind == NODE_SWITCH && kind_described(text) == NODE_SWITCH)
            *strrchr(text, ':') = '\0';
        topology_describe(topology, topology->ports[port].node, text);
    }
    return port;
}

static void add_link(const Parser *parser, PortId a, PortId b)
{
    Topology *topology = parser->recording->snapshot->topology;
    if (a != b && topology->ports[a].peer == NO_ID && topology->ports[b].peer == NO_ID)
        topology_connect(topology, a, b);
    if (topology->ports[a].peer != b)
        recording_note(parser->recording, parser->path,
                       "records link a port to two others; the first link is kept.");
    topology->ports[a].state = LINK_UP;
}

static void take_cable(Snapshot *snapshot, PortId port, const json_t *record)
{
    const json_t *cable = json_object_get(record, "cable_info");
    snapshot_set_text(snapshot, FIELD_MODULE_PART, port, text_at(cable, "part_number"));
    snapshot_set_text(snapshot, FIELD_MODULE_SERIAL, port, text_at(cable, "serial_number"));
}

static bool take_port(const Parser *parser, const json_t *record)
{
    Snapshot *snapshot = parser->recording->snapshot;
    PortName name = {guid_at(record, "guid"), whole_at(record, "number", MAX_PORT_NUMBER)};
    if (!name.guid || !name.number)
        return name.guid && real_at(record, "number") == 0; /* a switch's own port */
    const char *type = text_at(record, "description");
    const char *description = text_at(record, "node_description");
    NodeKind kind = kind_described(description);
    if (type && (strstr(type, "Switch") || strstr(type, "Computer")))
        kind = strstr(type, "Switch") ? NODE_SWITCH : NODE_ADAPTER;
    PortId port = add_port(parser, name, kind, description);
    if (real_at(record, "lid") >= 0)
        snapshot_read_lid(snapshot, port, whole_at(record, "lid", UINT16_MAX));
    take_cable(snapshot, port, record);
    reading_set_logical_state(snapshot, port, text_at(record, "logical_state"));
    reading_set_physical_state(snapshot, port, text_at(record, "physical_state"));
    if (snapshot->topology->ports[port].state != LINK_UP)
        return true; /* UFM keeps the last peer of a port that is down */

    Cursor peer_name = text_at(record, "peer");
    if (scan_port_name(&peer_name, &name)) {
        description = text_at(record, "peer_node_description");
        PortId peer = add_port(parser, name, kind_described(description), description);
        snapshot_set_lid(snapshot, peer, whole_at(record, "peer_lid", MAX_UNICAST_LID));
        add_link(parser, port, peer);
    } else {
        snapshot_set_text(snapshot, FIELD_PEER_NAME, port, text_at(record, "peer_node_name"));
    }
    const char *speed = text_at(record, "active_speed");
    reading_set_rate(snapshot, port, width_at(record, "active_width"),
                     speed ? speed_parse(speed) : SPEED_UNKNOWN);
    unsigned mtu = whole_at(record, "mtu", UINT16_MAX);
    if (mtu)
        snapshot_set_number(snapshot, FIELD_MTU_BYTES, port, mtu);
    return true;
}

/* The two GUIDs are those of whole systems, which a host's adapters share. The link's name gives
 * the ports themselves. */
static bool take_link(const Parser *parser, const json_t *record)
{
    PortName source = {guid_at(record, "source_guid"),
                       whole_at(record, "source_port", MAX_PORT_NUMBER)};
    PortName target = {guid_at(record, "destination_guid"),
                       whole_at(record, "destination_port", MAX_PORT_NUMBER)};
    PortName ends[2];
    Cursor name = text_at(record, "name");
    if (scan_port_name(&name, &ends[0]) && scan_literal(&name, ":") &&
        scan_port_name(&name, &ends[1])) {
        bool reversed = source.guid != target.guid &&
                        (ends[0].guid == target.guid || ends[1].guid == source.guid);
        source = ends[reversed];
        target = ends[!reversed];
    }
    if (!source.guid || !source.number || !target.guid || !target.number)
        return false;
    Snapshot *snapshot = parser->recording->snapshot;
    const char *near = text_at(record, "source_port_node_description");
    const char *far = text_at(record, "destination_port_node_description");
    PortId port = add_port(parser, source, kind_described(near), near);
    add_link(parser, port, add_port(parser, target, kind_described(far), far));
    snapshot_set_rate(snapshot, port, width_at(record, "width"), SPEED_UNKNOWN);
    /* A link may have a module at each end, and does not say which of them this is. */
    if (!snapshot_known(snapshot, FIELD_MODULE_SERIAL, port))
        take_cable(snapshot, port, record);
    return true;
}

/* A host's record does not say which adapter is which, so they stay unnamed; its firmware is that
 * of the adapter whose GUID it bears. */
static bool take_system(const Parser *parser, const json_t *record)
{
    Snapshot *snapshot = parser->recording->snapshot;
    Topology *topology = snapshot->topology;
    uint64_t guid = guid_at(record, "guid");
    const char *type = text_at(record, "type");
    if (!guid)
        return false;
    NodeKind kind = g_strcmp0(type, "switch") == 0 ? NODE_SWITCH
                    : g_strcmp0(type, "host") == 0 ? NODE_ADAPTER
                                                   : NODE_UNKNOWN;
    NodeId node = kind == NODE_ADAPTER ? NO_ID : topology_node(topology, kind, guid);
    if (node != NO_ID && text_at(record, "system_name"))
        topology_describe(topology, node, text_at(record, "system_name"));
    const json_t *ports = json_object_get(record, "ports");
    for (size_t i = 0; i < json_array_size(ports); i++) {
        Cursor text = json_string_value(json_array_get(ports, i));
        PortName name;
        if (!scan_port_name(&text, &name))
            continue;
        PortId port = add_port(parser, name, kind, NULL);
        node = name.guid == guid ? topology->ports[port].node : node;
    }
    if (node == NO_ID)
        return true;
    snapshot_set_text(snapshot, FIELD_FIRMWARE, node, text_at(record, "fw_version"));
    snapshot_set_text(snapshot, FIELD_PSID, node, text_at(record, "psid"));
    if (real_at(record, "temperature") > 0)
        snapshot_set_real(snapshot, FIELD_CHIP_TEMPERATURE_C, node, real_at(record, "temperature"));
    return true;
}

static bool take_records(const Parser *parser, const json_t *records, GError **error)
{
    if (!json_is_array(records))
        return error_at(error, parser->path, 0,
                        "is neither an array of UFM's records nor a page with one under \"data\"");
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        bool taken = json_object_get(record, "source_guid") ? take_link(parser, record)
                     : json_object_get(record, "number")    ? take_port(parser, record)
                                                            : take_system(parser, record);
        if (!taken)
            return error_at(error, parser->path, 0, "record %zu lacks a usable GUID or port number",
                            i + 1);
    }
    return true;
}

bool ufm_read_records(const json_t *records, const char *path, Recording *recording, GError **error)
{
    g_autoptr(GHashTable) by_port_guid = g_hash_table_new(NULL, NULL);
    return take_records(&(Parser){recording, path, by_port_guid}, records, error);
}

static bool read_replies(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GHashTable) by_port_guid = g_hash_table_new(NULL, NULL);
    Parser parser = {recording, file->path, by_port_guid};
    size_t count = 0;
    size_t total = 0;
    for (unsigned index = 0;;) {
        GError *fault = NULL;
        g_autoptr(json_t) reply = lines_next_json(file, &index, recording, &fault);
        if (fault) {
            g_propagate_error(error, fault);
            return false;
        }
        if (!reply)
            break;
        const json_t *records = json_is_array(reply) ? reply : json_object_get(reply, "data");
        if (!take_records(&parser, records, error))
            return false;
        count += json_array_size(records);
        total = MAX(total, whole_at(reply, "total_resources", UINT32_MAX));
    }
    recording_count(recording, "records", count);
    if (count < total)
        recording_note(recording, file->path, "this page holds %zu of UFM's %zu records.", count,
                       total);
    return true;
}

const Reader READER_UFM_REST = {"UFM REST", .recognise = recognise, .read = read_replies};
