#include "replay/formats/readings.h"

#include "models/base/words.h"
#include "models/fabric/lookup.h"
#include "replay/io/scan.h"

/* Devices write "no error seen" as 15E-255. No measured ratio comes anywhere near. */
static const double NO_ERROR_BELOW = 1e-200;

const char *reading_text(const char *text)
{
    static const char *const NOTHING[] = {"", "N/A", "NA", "-", "(null)", NULL};
    return text && words_index(text, NOTHING) < 0 ? text : NULL;
}

static void set_ratio(Snapshot *snapshot, Field field, size_t row, double ratio)
{
    if (ratio >= 0 && ratio <= 1)
        snapshot_set_real(snapshot, field, row, ratio < NO_ERROR_BELOW ? 0 : ratio);
}

/* ibdiagnet prints YY-MM-DD, and mlxlink DD_MM_YY. Either puts a lot beside the day. */
static void set_module_date(Snapshot *snapshot, PortId port, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    if (length < 8)
        return;
    const char *end = text + length - 8;
    if (end[2] == '_' && end[5] == '_') {
        snapshot_set_date_code(snapshot, port,
                               (char[]){end[6], end[7], end[3], end[4], end[0], end[1]});
        return;
    }
    const char *start =
        length >= 10 && g_str_has_prefix(text, "20") && text[4] == '-' ? text + 2 : text;
    if (start[2] == '-' && start[5] == '-')
        snapshot_set_date_code(
            snapshot, port, (char[]){start[0], start[1], start[3], start[4], start[6], start[7]});
}

void reading_set(Snapshot *snapshot, Field field, size_t row, const char *text)
{
    uint64_t number = 0;
    switch (FIELDS[field].type) {
    case TYPE_NUMBER:
        if (parse_unsigned(text, 0, &number))
            snapshot_set_number(snapshot, field, row, number);
        break;
    case TYPE_COUNTER: /* the two highest values mean "not supported" and "not read" */
        if (parse_unsigned(text, 0, &number) && number < UINT64_MAX - 1)
            snapshot_set_number(snapshot, field, row,
                                MAX(number, snapshot_number(snapshot, field, row)));
        break;
    case TYPE_MEASURE:
        snapshot_set_real(snapshot, field, row, parse_real(text));
        break;
    case TYPE_RATIO:
        set_ratio(snapshot, field, row, parse_real(text));
        break;
    default:
        if (field == FIELD_MODULE_DATE)
            set_module_date(snapshot, row, text);
        else
            snapshot_set_text(snapshot, field, row, reading_text(text));
    }
}

static void set_shared(Snapshot *snapshot, Field field, PortId port, unsigned value)
{
    PortId peer = snapshot->topology->ports[port].peer;
    snapshot_set_number(snapshot, field, port, value);
    if (peer != NO_ID && !snapshot_known(snapshot, field, peer))
        snapshot_set_number(snapshot, field, peer, value);
}

void reading_set_rate(Snapshot *snapshot, PortId port, unsigned width, Speed speed)
{
    if (width)
        set_shared(snapshot, FIELD_WIDTH, port, width);
    if (speed != SPEED_UNKNOWN)
        set_shared(snapshot, FIELD_SPEED, port, speed);
}

unsigned reading_port_label(const char *label)
{
    Cursor rest = label;
    unsigned number = 0;
    if (scan_port_number(&rest, &number) && !*rest)
        return number;
    return port_number_parse(*label == 'B' && strchr(label, '/') ? strrchr(label, '/') + 1 : label);
}

Field reading_counter_field(const char *name)
{
    static const struct {
        Field field;
        const char *names[6]; /* perfquery's, an older one's, the kernel's and ibdiagnet's */
    } COUNTERS[] = {
        {FIELD_SYMBOL_ERRORS,
         {"SymbolErrorCounter", "SymbolErrors", "symbol_error", "symbol_error_counter"}},
        {FIELD_LINK_RECOVERIES,
         {"LinkErrorRecoveryCounter", "LinkRecovers", "link_error_recovery",
          "link_error_recovery_counter"}},
        {FIELD_LINK_DOWNED,
         {"LinkDownedCounter", "LinkDowned", "link_downed", "link_down_counter"}},
        {FIELD_RCV_ERRORS, {"PortRcvErrors", "RcvErrors", "port_rcv_errors"}},
        {FIELD_XMIT_DISCARDS,
         {"PortXmitDiscards", "XmtDiscards", "port_xmit_discards", "port_xmit_discard"}},
        {FIELD_XMIT_WAIT, {"PortXmitWait", "XmtWait", "port_xmit_wait"}},
        {FIELD_XMIT_WORDS,
         {"PortXmitData", "XmtData", "port_xmit_data", "port_xmit_data_extended"}},
        {FIELD_RCV_WORDS, {"PortRcvData", "RcvData", "port_rcv_data", "port_rcv_data_extended"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++)
        if (words_index(name, COUNTERS[i].names) >= 0)
            return COUNTERS[i].field;
    return FIELD_COUNT;
}

void reading_set_physical_state(Snapshot *snapshot, PortId port, const char *name)
{
    static const char *const UP[] = {"LinkUp", "Link Up", NULL};
    static const char *const DOWN[] = {"Polling", "Disabled", "Disable", "Sleep", "Down", NULL};
    Port *read = &snapshot->topology->ports[port];
    if (name && words_index(name, UP) >= 0)
        read->state = LINK_UP;
    else if (name && words_index(name, DOWN) >= 0 && read->peer == NO_ID)
        read->state = LINK_DOWN;
}

void reading_set_logical_state(Snapshot *snapshot, PortId port, const char *name)
{
    /* PortInfo.PortState, from 1: mad_dump_portstate in rdma-core's libibmad/dump.c. */
    static const char *const STATES[] = {"Down", "Init", "Arm", "Active"};
    for (unsigned i = 0; name && i < G_N_ELEMENTS(STATES); i++) {
        if (g_ascii_strncasecmp(name, STATES[i], strlen(STATES[i])) != 0)
            continue;
        snapshot_set_number(snapshot, FIELD_LOGICAL_STATE, port, i + 1);
        reading_set_physical_state(snapshot, port, i == 0 ? "Down" : "LinkUp");
    }
}

PortId reading_keyed_port(Topology *topology, GHashTable *nodes, uint64_t key, NodeKind kind,
                          unsigned number)
{
    NodeId node = GPOINTER_TO_UINT(g_hash_table_lookup(nodes, GSIZE_TO_POINTER(key))) - 1;
    if (node == NO_ID) {
        node = topology_add_node(topology, kind, 0);
        g_hash_table_insert(nodes, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(node + 1));
    }
    return topology_port(topology, node, number);
}

PortId reading_port_by_guid(Topology *topology, GHashTable *nodes, NodeKind kind,
                            uint64_t port_guid, unsigned number)
{
    if (kind == NODE_SWITCH)
        return topology_port(topology, topology_node(topology, kind, port_guid), number);
    PortId port = reading_keyed_port(topology, nodes, port_guid, kind, number);
    topology->ports[port].guid = port_guid;
    return port;
}

void reading_scan_description(Cursor *cursor, Topology *topology, NodeId node)
{
    const char *description = NULL;
    if (scan_quoted(cursor, '"', &description) && topology->nodes[node].description != description)
        topology_describe(topology, node, description);
}

unsigned reading_width(const char *text)
{
    unsigned lanes = 0;
    return text && scan_port_number(&text, &lanes) && width_to_code(lanes) ? lanes : 0;
}
