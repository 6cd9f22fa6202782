/* mlxlink and mstlink, as text or with --json. Both come down to the same keys and values. The
 * output names no device, so that is taken from the command or heading above it, if any. */
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/link/fec.h"
#include "models/link/optics.h"
#include "replay/formats/lines.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"
#include "replay/io/terminal.h"

typedef struct {
    Recording *recording;
    const TextFile *file;
    unsigned reports; /* of this output, so far */
    GHashTable *values;
    const char *stated_command; /* as `ibtwin link` gives it above each report */
} Parser;

/* What grep leaves of a report is known by its keys, and a run that failed by its command. */
static bool recognise_text(const TextFile *file)
{
    return text_file_opens_with(
               file, "^\\h*(Operational Info\\s+-{4,}\\s+State|(Raw|Effective) Physical BER|"
                     "Status Opcode|Rx Power Current \\[dBm\\])\\h*:") ||
           (scan_matches(file->command, "\\b(mlx|mst)link ") &&
            text_file_opens_with(file, "^-E- "));
}

static const char JSON_SIGNATURE[] = "\"(Operational|Module) Info\"\\s*:\\s*\\{";

/* "" if the report lacks the key. */
static const char *value_at(const Parser *parser, const char *key)
{
    const char *value = g_hash_table_lookup(parser->values, key);
    return value ? value : "";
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

/* The command names the device of its first report. In a loop, the heading that was echoed does. */
static PortId find_port(const Parser *parser)
{
    Snapshot *snapshot = parser->recording->snapshot;
    Topology *topology = snapshot->topology;
    const TextFile *file = parser->file;
    bool varies = file->command && strchr(file->command, '$');
    const char *words = parser->stated_command     ? parser->stated_command
                        : parser->reports > 0      ? NULL
                        : varies || !file->command ? file->heading
                                                   : file->command;
    const char *lid_text = scan_group(words, "lid-((0x)?[[:xdigit:]]+)");
    const char *device = scan_group(words, "\\b(mlx\\d_\\w+|mt\\d+_pciconf[\\d.]+)");
    /* On a switch in split mode a label means another port, so ibtwin adds the number. */
    const char *label = scan_group(words, "# port (\\d+)$");
    label = label ? label : scan_group(words, "\\s(?:-p|--port|port)[\\s=]+(\\S+)");
    bool port_varies = varies && scan_matches(file->command, "\\s(-p|--port)[\\s=]");
    unsigned number = label ? port_number(label) : !port_varies;
    GHashTable *devices = parser->recording->devices;
    uint64_t lid = 0;
    if (number && parse_unsigned(lid_text, 0, &lid) && lid >= 1 && lid <= MAX_UNICAST_LID) {
        PortId port = reading_keyed_port(topology, devices, lid, NODE_UNKNOWN, number);
        snapshot_set_lid(snapshot, port, lid);
        return port;
    }
    if (number && file->host && device) {
        const char *name = words_intern("%s %s", file->host, device);
        PortId port =
            reading_keyed_port(topology, devices, GPOINTER_TO_SIZE(name), NODE_ADAPTER, number);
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
    if (strstr(type, "Passive") || strstr(type, "Copper") || strstr(technology, "Copper"))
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
    reading_set(snapshot, FIELD_MODULE_DATE, port, value_at(parser, "Manufacturing Date"));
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

static void set_link(const Parser *parser, PortId port)
{
    Snapshot *snapshot = parser->recording->snapshot;
    const char *state = value_at(parser, "State");
    reading_set_physical_state(snapshot, port, value_at(parser, "Physical state"));
    reading_set_physical_state(snapshot, port, g_str_equal(state, "Active") ? "LinkUp" : state);
    if (snapshot->topology->ports[port].state == LINK_DOWN ||
        (*state && snapshot->topology->ports[port].state != LINK_UP))
        return;
    Cursor speed = value_at(parser, "Speed");

    scan_literal(&speed, "IB-");

    snapshot_set_rate(snapshot, port, reading_width(value_at(parser, "Width")), speed_parse(speed));
    int fec = fec_parse(value_at(parser, "FEC"));
    if (fec >= 0)
        snapshot_set_number(snapshot, FIELD_FEC, port, fec);
}

static void set_counters(const Parser *parser, PortId port)
{
    static const KeyedField ROWS[] = {{"Symbol Errors", FIELD_SYMBOL_ERRORS},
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
        recording_note(recording, parser->file->path,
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

/* A whole report has a speed, which tells InfiniBand from Ethernet, and then a status. One that has
 * a state and stops before its speed is of no use. One without either has been through grep. */
static void close_report(Parser *parser)
{
    if (g_hash_table_size(parser->values) == 0)
        return;
    bool has_state = g_hash_table_contains(parser->values, "State");
    if (!has_state || g_hash_table_contains(parser->values, "Speed"))
        take_report(parser);
    if (!has_state || !g_hash_table_contains(parser->values, "Speed") ||
        !g_hash_table_contains(parser->values, "Status Opcode"))
        recording_note(parser->recording, parser->file->path, "a report is cut off or trimmed.");
    parser->reports++;
    parser->stated_command = NULL;
    g_hash_table_remove_all(parser->values);
}

/* Keys that a report has once, so that a second starts the next report. */
static bool starts_another(const Parser *parser, const char *key)
{
    static const char *const ONCE[] = {"State",
                                       "FEC",
                                       "Status Opcode",
                                       "Symbol Errors",
                                       "Symbol BER",
                                       "Effective Physical BER",
                                       "Raw Physical BER",
                                       "Vendor Serial Number",
                                       "Rx Power Current [dBm]",
                                       NULL};
    return g_hash_table_contains(parser->values, key) && g_strv_contains(ONCE, key);
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    const char *line = file->lines[index];
    const char *value = NULL;
    g_autofree char *key = line_split(line, ':', &value);
    if (g_str_has_prefix(line, "-E- ")) {
        recording_note(parser->recording, file->path,
                       "mlxlink printed errors, and what it could not read is unknown.");
        return LINE_TAKEN;
    }
    if (key && scan_matches(key, "^((Near|Far) end\\b.*|Node GUID|LID|With NVIDIA's tool)$")) {
        close_report(parser);
        parser->stated_command = *key == 'W' ? value : NULL;
        return LINE_TAKEN;
    }
    if (g_str_equal(line, "Operational Info") || (key && starts_another(parser, key)))
        close_report(parser);
    if (!key)
        return line_known_if(terminal_rule(line) || *line == '#' ||
                             (line_is_key(line) && (g_str_has_suffix(line, " Info") ||
                                                    (index + 1 < file->line_count &&
                                                     terminal_rule(file->lines[index + 1])))));
    if (!line_is_key(key))
        return LINE_UNKNOWN;
    if (lines_stop_within(file, index))
        return LINE_BROKEN;
    g_hash_table_insert(parser->values, g_steal_pointer(&key), g_strdup(value));
    return LINE_TAKEN;
}

static bool read_text(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Parser parser = {recording, file, .values = values};
    LinesEnd end =
        lines_read(file, recording, "a line as mlxlink prints it", take_line, &parser, error);
    close_report(&parser);
    return end != LINES_FAILED;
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
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Parser parser = {recording, file, .values = values};
    g_autoptr(GError) fault = NULL;
    for (unsigned index = 0;;) {
        g_autoptr(json_t) report = lines_next_json(file, &index, recording, &fault);
        if (!report)
            break;
        take_sections(&parser, json_object_get(json_object_get(report, "result"), "output"));
    }
    if (fault)
        return error_set(error, "%s", fault->message);
    return parser.reports > 0 ||
           error_at(error, file->path, 0, "has no port's State under result.output");
}

const Reader READER_MLXLINK = {
    "mlxlink", .recognise = recognise_text, .read = read_text, .gathers = true,
    .openings = {{.start = "Operational Info"}, {.start = "Near end"}, {.start = "Far end"}}};
const Reader READER_MLXLINK_JSON = {"mlxlink --json", JSON_SIGNATURE, read_json, .gathers = true};
