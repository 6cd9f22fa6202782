/* Arista EOS: `show lldp neighbors detail`, `show interfaces status` and `show interfaces counters`
 * as JSON, and `show interfaces transceiver detail` as text. */
#include "models/base/words.h"
#include "models/link/optics.h"
#include "replay/formats/ethernet/neighbours.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

typedef struct {
    Recording *recording;
    DeviceRecord *record;
    const KeyedField *measure; /* of the table being read; NULL for one of no use */
} Parser;

static void take_neighbours(const Parser *parser, const char *port, const json_t *listed)
{
    const json_t *neighbours = json_object_get(listed, "lldpNeighborInfo");
    for (size_t i = 0; i < json_array_size(neighbours); i++) {
        const json_t *neighbour = json_array_get(neighbours, i);
        const json_t *far = json_object_get(neighbour, "neighborInterfaceInfo");
        neighbour_add(parser->recording, parser->record,
                      (NeighbourTexts){port, json_member(neighbour, "systemName"),
                                       json_member(neighbour, "chassisId"),
                                       scan_group(json_member(far, "interfaceId"), "([^\"]+)"),
                                       json_member(far, "interfaceDescription")});
    }
    parser->record->lists_neighbours = true;
}

static bool whole_member(const json_t *object, const char *key, uint64_t *whole)
{
    const json_t *member = json_object_get(object, key);
    double value = json_is_number(member) ? json_number_value(member) : -1;
    bool fits = value >= 0 && value < 0x1p64;
    *whole = fits ? (uint64_t)value : 0;
    return fits;
}

static void take_counters(const Parser *parser, const char *name, const json_t *counters)
{
    static const KeyedField KEYS[] = {{"inOctets", FIELD_RCV_WORDS},
                                      {"outOctets", FIELD_XMIT_WORDS},
                                      {"inDiscards", FIELD_RCV_DISCARDS},
                                      {"outDiscards", FIELD_XMIT_DISCARDS}};
    PortRecord *port = record_port(parser->record, name, NULL);
    uint64_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (whole_member(counters, KEYS[i].key, &count))
            readings_number(port->readings, KEYS[i].field,
                            g_str_has_suffix(KEYS[i].key, "Octets") ? count / WORD_BYTES : count);
}

static void take_status(const Parser *parser, const char *name, const json_t *status)
{
    static const char *const STATES[] = {"connected", "notconnect", "disabled", "errdisabled",
                                         NULL};
    PortRecord *port = record_port(parser->record, name, NULL);
    const char *word = json_member(status, "linkStatus");
    int state = word ? words_index(word, STATES) : -1;
    port->state = state < 0 ? LINK_UNREAD : state == 0 ? LINK_UP : LINK_DOWN;
    whole_member(status, "bandwidth", &port->mbps);
    port->mbps /= 1000000;
}

static void take_json(json_t *json, void *context)
{
    static const struct {
        const char *key;
        void (*take)(const Parser *parser, const char *port, const json_t *value);
    } REPLIES[] = {{"lldpNeighbors", take_neighbours},
                   {"interfaces", take_counters},
                   {"interfaceStatuses", take_status}};
    const Parser *parser = context;
    const char *port = NULL;
    json_t *value = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(REPLIES); i++)
        json_object_foreach (json_object_get(json, REPLIES[i].key), port, value) {
            recording_count(parser->recording, "ports", 1);
            if (ethernet_port_kind(port) == NODE_SWITCH || ethernet_port_is_management(port))
                REPLIES[i].take(parser, port, value);
        }
}

static bool read_json(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {recording, output_record(file, recording, NODE_SWITCH, TELLS_STATE), NULL};
    return output_each_json(file, recording, take_json, &parser, error);
}

/* After the value come its limits: high alarm, high warning, low alarm and low warning. */
static bool take_row(const Parser *parser, const char *line)
{
    enum { VALUE = 1, LOW_ALARM = 4, CELLS = 6 };
    g_auto(GStrv) cells = g_regex_split(scan_regex("\\s+(?:[+-]{1,2}\\s+)?"), line, 0);
    if (g_strv_length(cells) < CELLS)
        return false;
    unsigned before = parser->record->ports->len;
    PortRecord *port = record_port(parser->record, ethernet_port_in_full(cells[0]), NULL);
    port->is_lane = strchr(cells[0], '/') != NULL;
    recording_count(parser->recording, "ports", parser->record->ports->len - before);
    recording_count(parser->recording, "rows", 1);
    Field field = parser->measure ? parser->measure->field : FIELD_COUNT;
    if (field != FIELD_COUNT)
        readings_parse(port->readings, field, cells[VALUE]);
    if (field == FIELD_RX_POWER_DBM && isfinite(parse_real(cells[VALUE]))) {
        readings_number(port->readings, FIELD_MEDIUM, MEDIUM_OPTICAL);
        readings_parse(port->readings, FIELD_RX_POWER_ALARM_DBM, cells[LOW_ALARM]);
    }
    return true;
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    static const KeyedField MEASURES[] = {{"Temperature", FIELD_MODULE_TEMPERATURE_C},
                                          {"Current", FIELD_BIAS_MA},
                                          {"Tx Power", FIELD_TX_POWER_DBM},
                                          {"Rx Power", FIELD_RX_POWER_DBM}};
    Parser *parser = context;
    const char *line = file->lines[index];
    if (ethernet_port_kind(line) == NODE_SWITCH)
        return lines_stop_within(file, index) && !g_str_has_suffix(file->text, " ")
                   ? LINE_BROKEN
                   : line_known_if(take_row(parser, line));
    if (!g_str_has_suffix(line, "Threshold"))
        return line_known_if(scan_matches(
            line, "^(#|mA: |\\+\\+ : |A2D |The threshold values|High Alarm|Port +\\(|[- ]+$)"));
    parser->measure = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(MEASURES); i++)
        if (g_str_has_prefix(line, MEASURES[i].key))
            parser->measure = &MEASURES[i];
    return LINE_TAKEN;
}

static bool read_transceivers(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {recording, output_record(file, recording, NODE_SWITCH, TELLS_STATE), NULL};
    return lines_read(file, recording, "a row of the table", take_line, &parser, error) !=
           LINES_FAILED;
}

const Reader READER_EOS_JSON = {
    "EOS JSON",
    "^\\h*\\{\\s*\"(lldpNeighbors\"|interfaceStatuses\"|"
    "interfaces\"\\s*:\\s*\\{\\s*\"\\w[^\"]*\"\\s*:\\s*\\{[^{}]*\"inOctets\")",
    read_json, .gathers = true, .unquoted = true};
const Reader READER_EOS_TRANSCEIVERS = {"EOS transceivers",
                                        "^\\h*High Alarm +High Warn +Low Alarm +Low Warn",
                                        read_transceivers, .gathers = true, .unquoted = true};
