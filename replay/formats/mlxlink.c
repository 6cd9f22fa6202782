/* mlxlink and mstlink, as text or with --json. Both come down to the same keys and values. The
 * output names no device, so that is taken from the command line above it, if it was captured. */
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/link/fec.h"
#include "models/link/optics.h"
#include "replay/formats/capture.h"
#include "replay/formats/readings.h"
#include "replay/text/scan.h"

typedef struct {
    Recording *recording;
    const char *path;
    GHashTable *devices; /* by LID or by interned description */
    const char *command; /* the line that asked for the report being read, or NULL */
    GHashTable *values;
} Parser;

static bool recognise_text(const TextFile *file)
{
    return text_file_opens_with(file, "^\\h*Operational Info\\s+-{4,}\\s+State\\h*:");
}

static bool recognise_json(const TextFile *file)
{
    return text_file_opens_with(file, "\"(Operational|Module) Info\"\\s*:\\s*\\{");
}

/* "" if the report lacks the key. */
static const char *value_at(const Parser *parser, const char *key)
{
    const char *value = g_hash_table_lookup(parser->values, key);
    return value ? value : "";
}

/* The pattern's group in the command line, or NULL. */
static char *command_part(const Parser *parser, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return parser->command && g_regex_match(regex, parser->command, 0, &match)
               ? g_match_info_fetch(match, 1)
               : NULL;
}

/* "34", "17/2" for the second port of cage 17, or "17/2/1" for a half of that. 0 for any other. */
static unsigned port_number(Cursor label)
{
    unsigned number = 0;
    unsigned half = 0;
    if (!scan_port_number(&label, &number))
        return 0;
    for (unsigned part = 0; number && part < 2 && scan_literal(&label, "/"); part++)
        number = scan_port_number(&label, &half) && half <= 2 ? 2 * (number - 1) + half : 0;
    return *label || number > MAX_PORT_NUMBER ? 0 : number;
}

static PortId find_port(const Parser *parser)
{
    Snapshot *snapshot = parser->recording->snapshot;
    Topology *topology = snapshot->topology;
    g_autofree char *lid_text = command_part(parser, "lid-((0x)?[[:xdigit:]]+)");
    g_autofree char *device = command_part(parser, "\\s(?:-d|--device)[\\s=]*(mlx\\d_\\w+)");
    /* On a switch in split mode a label means another port, so ibtwin adds the number. */
    g_autofree char *label = command_part(parser, "# port (\\d+)$");
    label = label ? label : command_part(parser, "\\s(?:-p|--port)[\\s=]+(\\S+)");
    const char *host = parser->command ? capture_command_host(parser->command) : NULL;
    unsigned number = label ? port_number(label) : 1;
    uint64_t lid = 0;
    if (number && parse_unsigned(lid_text, 0, &lid) && lid >= 1 && lid <= MAX_UNICAST_LID) {
        PortId port = reading_keyed_port(topology, parser->devices, lid, NODE_UNKNOWN, number);
        snapshot_set_lid(snapshot, port, lid);
        return port;
    }
    if (number && host && device) {
        const char *name = words_intern("%s %s", host, device);
        PortId port = reading_keyed_port(topology, parser->devices, GPOINTER_TO_SIZE(name),
                                         NODE_ADAPTER, number);
        topology_describe(topology, topology->ports[port].node, name);
        return port;
    }
    return topology_port(topology, topology_add_node(topology, NODE_UNKNOWN, 0), 1);
}

/* "v1,v2,v3,v4 [low..high]", or one value for a field that is not by lane. */
static void set_values(Snapshot *snapshot, Field field, PortId port, const char *text)
{
    if (strstr(text, "[0..0]")) /* a module that measures nothing */
        return;
    g_autofree char *list = g_strndup(text, strcspn(text, "["));
    g_auto(GStrv) values = g_strsplit(list, ",", LANES + 1);
    bool by_lane = FIELDS[field].scope == SCOPE_LANE;
    for (unsigned lane = 0; lane < (by_lane ? LANES : 1) && values[lane]; lane++)
        reading_set(snapshot, field, by_lane ? lane_row(port, lane) : port, values[lane]);
}

/* One type, "Active cable (active copper / optics)", covers both media. */
static Medium find_medium(const Parser *parser)
{
    const char *type = value_at(parser, "Cable Type");
    const char *technology = value_at(parser, "Cable Technology");
    if (strstr(type, "unplugged"))
        return MEDIUM_EMPTY;
    if (strstr(type, "Passive") || strstr(technology, "Copper"))
        return MEDIUM_COPPER;
    if (strstr(type, "Optical") || strstr(technology, " nm"))
        return MEDIUM_OPTICAL;
    return MEDIUM_UNKNOWN;
}

static void set_module(const Parser *parser, PortId port)
{
    Snapshot *snapshot = parser->recording->snapshot;
    Medium medium = find_medium(parser);
    if (medium != MEDIUM_UNKNOWN)
        snapshot_set_number(snapshot, FIELD_MEDIUM, port, medium);
    reading_set(snapshot, FIELD_MODULE_VENDOR, port, value_at(parser, "Vendor Name"));
    reading_set(snapshot, FIELD_MODULE_PART, port, value_at(parser, "Vendor Part Number"));
    reading_set(snapshot, FIELD_MODULE_SERIAL, port, value_at(parser, "Vendor Serial Number"));
    if (medium == MEDIUM_COPPER || medium == MEDIUM_EMPTY)
        return;
    Cursor received = value_at(parser, "Rx Power Current [dBm]");
    set_values(snapshot, FIELD_MODULE_TEMPERATURE_C, port, value_at(parser, "Temperature [C]"));
    set_values(snapshot, FIELD_BIAS_MA, port, value_at(parser, "Bias Current [mA]"));
    set_values(snapshot, FIELD_TX_POWER_DBM, port, value_at(parser, "Tx Power Current [dBm]"));
    set_values(snapshot, FIELD_RX_POWER_DBM, port, received);
    if (!strstr(received, "[0..0]") && scan_past(&received, "[") && strstr(received, "..")) {
        g_autofree char *low = g_strndup(received, strstr(received, "..") - received);
        reading_set(snapshot, FIELD_RX_POWER_ALARM_DBM, port, low);
    }
}

static void set_fec(Snapshot *snapshot, PortId port, const char *name)
{
    static const struct {
        const char *mark;
        bool retransmits;
        Fec fec;
    } CODES[] = {{"No FEC", false, FEC_NONE},    {"(528,", false, FEC_RS528},
                 {"(271,", false, FEC_RS271},    {"(544,", false, FEC_RS544},
                 {"(544,", true, FEC_RS544_PLR}, {"(271,", true, FEC_RS271_PLR},
                 {"(272,", true, FEC_RS272_PLR}};
    if (strstr(name, "Interleaved")) /* other opcodes, for which there are no limits */
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(CODES); i++)
        if (strstr(name, CODES[i].mark) && (strstr(name, "PLR") != NULL) == CODES[i].retransmits)
            snapshot_set_number(snapshot, FIELD_FEC, port, CODES[i].fec);
}

static void set_link(const Parser *parser, PortId port)
{
    Snapshot *snapshot = parser->recording->snapshot;
    const char *state = value_at(parser, "State");
    reading_set_physical_state(snapshot, port, value_at(parser, "Physical state"));
    reading_set_physical_state(snapshot, port, g_str_equal(state, "Active") ? "LinkUp" : state);
    if (snapshot->topology->ports[port].state != LINK_UP)
        return;
    Cursor speed = value_at(parser, "Speed");
    Cursor width = value_at(parser, "Width");
    unsigned lanes = 0;
    scan_literal(&speed, "IB-");
    scan_port_number(&width, &lanes);
    snapshot_set_rate(snapshot, port, width_to_code(lanes) ? lanes : 0, speed_parse(speed));
    set_fec(snapshot, port, value_at(parser, "FEC"));
}

static void set_counters(const Parser *parser, PortId port)
{
    static const struct {
        const char *key;
        Field field;
    } ROWS[] = {{"Symbol Errors", FIELD_SYMBOL_ERRORS},
                {"Symbol BER", FIELD_SYMBOL_BER},
                {"Effective Physical Errors", FIELD_EFFECTIVE_ERRORS},
                {"Effective Physical BER", FIELD_EFFECTIVE_BER},
                {"Raw Physical BER", FIELD_RAW_BER},
                {"Raw Physical BER Per Lane", FIELD_LANE_RAW_BER},
                {"Raw Physical Errors Per Lane", FIELD_RAW_ERRORS},
                {"Link Down Counter", FIELD_LINK_DOWNED},
                {"Link Error Recovery Counter", FIELD_LINK_RECOVERIES}};
    Snapshot *snapshot = parser->recording->snapshot;
    bool down = snapshot->topology->ports[port].state == LINK_DOWN; /* no bits, so no ratios */
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++)
        if (!down || FIELDS[ROWS[i].field].type != TYPE_RATIO)
            set_values(snapshot, ROWS[i].field, port, value_at(parser, ROWS[i].key));
    double minutes = parse_real(value_at(parser, "Time Since Last Clear [Min]"));
    if (minutes >= 0 && minutes < UINT32_MAX)
        snapshot_set_number(snapshot, FIELD_BER_WINDOW_S, port, llround(minutes * MINUTE_S));
}

static void set_status(const Parser *parser, PortId port)
{
    Snapshot *snapshot = parser->recording->snapshot;
    reading_set(snapshot, FIELD_LINK_STATUS, port, value_at(parser, "Status Opcode"));
    if (snapshot_number(snapshot, FIELD_LINK_STATUS, port))
        reading_set(snapshot, FIELD_LINK_ADVICE, port, value_at(parser, "Recommendation"));
}

static bool is_ethernet(const Parser *parser)
{
    const char *speed = value_at(parser, "Speed");
    return !g_str_has_prefix(speed, "IB-") &&
           (g_ascii_isdigit(*speed) || strstr(value_at(parser, "Physical state"), "ETH_") ||
            g_hash_table_contains(parser->values, "Enabled Link Speed (Ext.)"));
}

static void take_report(const Parser *parser)
{
    Recording *recording = parser->recording;
    recording_count(recording, "ports", 1);
    recording_count(recording, "ethernet_ports", is_ethernet(parser));
    if (is_ethernet(parser)) {
        recording_note(recording, parser->path,
                       "a port in Ethernet mode is left out, as no part of the fabric.");
        return;
    }
    PortId port = find_port(parser);
    set_link(parser, port);
    set_module(parser, port);
    set_counters(parser, port);
    set_status(parser, port);
    reading_set(recording->snapshot, FIELD_FIRMWARE,
                recording->snapshot->topology->ports[port].node,
                value_at(parser, "Firmware Version"));
}

/* Every report has a speed, which tells InfiniBand from Ethernet, and then a status. */
static void close_report(Parser *parser)
{
    if (g_hash_table_contains(parser->values, "State")) {
        if (g_hash_table_contains(parser->values, "Speed"))
            take_report(parser);
        if (!g_hash_table_contains(parser->values, "Status Opcode"))
            recording_note(parser->recording, parser->path, "a report is cut off or trimmed.");
        parser->command = NULL;
    }
    g_hash_table_remove_all(parser->values);
}

static bool is_command(const char *line)
{
    return (strstr(line, "mlxlink ") || strstr(line, "mstlink ")) && strstr(line, " -");
}

static bool take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    const char *line = file->lines[index];
    const char *value = NULL;
    g_autofree char *key = capture_split(line, ':', &value);
    if (is_command(line) || g_str_equal(line, "Operational Info")) {
        close_report(parser);
        parser->command = is_command(line) ? line : parser->command;
    } else if (key && !capture_prompt_host(line)) {
        if (capture_stops_within(file, index))
            return false;
        g_hash_table_insert(parser->values, g_steal_pointer(&key), g_strdup(value));
    }
    return true;
}

static bool read_text(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GHashTable) devices = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Parser parser = {recording, file->path, devices, NULL, values};
    CaptureEnd end = capture_read_lines(file, recording, "a line as mlxlink prints it", take_line,
                                        &parser, error);
    close_report(&parser);
    return end != CAPTURE_FAILED;
}

/* A value is a string, or {"values": [...]} with a string for each lane. */
static char *flatten(const json_t *value)
{
    GString *text = g_string_new(json_string_value(value));
    const json_t *lanes = json_object_get(value, "values");
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        const char *lane = json_string_value(json_array_get(lanes, i));
        g_string_append_printf(text, "%s%s", i ? "," : "", lane ? lane : "");
    }
    return g_strstrip(g_string_free(text, FALSE));
}

static void take_sections(Parser *parser, json_t *output)
{
    const char *title = NULL;
    const char *key = NULL;
    json_t *section = NULL;
    json_t *value = NULL;
    json_object_foreach (output, title, section)
        json_object_foreach (section, key, value)
            g_hash_table_insert(parser->values, g_strdup(key), flatten(value));
    close_report(parser);
}

static bool read_json(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GHashTable) devices = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Parser parser = {recording, file->path, devices, NULL, values};
    recording->snapshot->taken = recording_date(file);
    for (unsigned index = 0; index < file->line_count;) {
        const char *line = file->lines[index];
        if (*line != '{') {
            parser.command = is_command(line) ? line : parser.command;
            index++;
            continue;
        }
        g_autoptr(json_t) report = capture_next_json(file, &index, error);
        if (!report)
            return false;
        take_sections(&parser, json_object_get(json_object_get(report, "result"), "output"));
    }
    return recording->count_count > 0 ||
           error_at(error, file->path, 0, "has no port's State under result.output");
}

const Reader READER_MLXLINK = {"mlxlink", recognise_text, read_text};
const Reader READER_MLXLINK_JSON = {"mlxlink --json", recognise_json, read_json};
