/* SONiC's `show version`, and the platform's port_config.ini and pg_profile_lookup.ini. */
#include "replay/formats/ethernet/sonic_tables.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

typedef struct {
    Recording *recording;
    DeviceRecord *record;
    GStrv headings;
    bool in_images;
} Parser;

static LineUse take_version(void *context, const TextFile *file, unsigned index)
{
    static const KeyedField KEYS[] = {{"SONiC Software Version", FIELD_FIRMWARE},
                                      {"HwSKU", FIELD_PSID},
                                      {"Serial Number", FIELD_DEVICE_SERIAL},
                                      {"Model Number", FIELD_DEVICE_PART}};
    Parser *parser = context;
    Cursor value = NULL;
    g_autofree char *key = line_split(file->lines[index], ':', &value);
    parser->in_images |= g_strcmp0(key, "Docker images") == 0;
    if (parser->in_images || *file->lines[index] == '#')
        return LINE_TAKEN;
    if (lines_stop_within(file, index))
        return LINE_BROKEN;
    for (size_t i = 0; key && i < G_N_ELEMENTS(KEYS); i++)
        if (g_str_equal(key, KEYS[i].key)) {
            scan_literal(&value, "SONiC.");
            readings_parse(parser->record->readings, KEYS[i].field, value);
        }
    return line_known_if(line_is_key(key));
}

static bool read_version(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {recording, .record = output_record(file, recording, NODE_SWITCH, TELLS_STATE)};
    return lines_read(file, recording, "a line of show version", take_version, &parser, error) !=
           LINES_FAILED;
}

static const char *word_under(const Parser *parser, GStrv words, const char *heading)
{
    for (unsigned i = 0; parser->headings[i] && words[i]; i++)
        if (g_str_equal(parser->headings[i], heading))
            return words[i];
    return NULL;
}

static bool take_port(const Parser *parser, GStrv words)
{
    const char *lanes = word_under(parser, words, "lanes");
    if (!lanes || ethernet_port_kind(words[0]) != NODE_SWITCH)
        return false;
    g_autoptr(json_t) fields = json_object();
    for (char **heading = parser->headings; *heading; heading++)
        json_object_set_new(fields, *heading, json_text(word_under(parser, words, *heading)));
    const PortRecord *port = sonic_port_add(parser->record, words[0], fields);
    recording_count(parser->recording, "ports", 1);
    recording_count(parser->recording, "ports_from_400g", port->configured_mbps >= 400000);
    return true;
}

static bool take_profile(const Parser *parser, GStrv words)
{
    HeadroomRow row = {0};
    if (!parse_unsigned(word_under(parser, words, "speed"), 10, &row.mbps) ||
        !parse_unsigned(scan_group(word_under(parser, words, "cable"), "^(\\d+)m$"), 10,
                        &row.cable_m) ||
        !parse_unsigned(word_under(parser, words, "xoff"), 10, &row.headroom_bytes))
        return false;
    g_array_append_val(parser->record->headroom, row);
    recording_count(parser->recording, "rows", 1);
    return true;
}

#define HEADING "^#\\h*(name\\h+lanes|speed\\h+cable\\h+size)\\b"

static LineUse take_row(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    const char *line = file->lines[index];
    if (*line == '#' && !scan_matches(line, HEADING))
        return LINE_TAKEN;
    if (lines_stop_within(file, index))
        return LINE_BROKEN;
    g_auto(GStrv) words = g_regex_split(scan_regex("\\s+"), line + strspn(line, "# \t"), 0);
    if (*line == '#') {
        g_strfreev(parser->headings);
        parser->headings = g_steal_pointer(&words);
        return LINE_TAKEN;
    }
    return line_known_if(parser->headings &&
                         (take_port(parser, words) || take_profile(parser, words)));
}

static bool read_ini(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {recording,
                     .record = output_record(file, recording, NODE_SWITCH, TELLS_SETTINGS)};
    LinesEnd end = lines_read(file, recording, "a row of the table", take_row, &parser, error);
    g_strfreev(parser.headings);
    return end != LINES_FAILED;
}

const Reader READER_SONIC_VERSION = {"SONiC version", "^SONiC Software Version: ", read_version,
                                     .gathers = true, .unquoted = true};
const Reader READER_SONIC_INI = {"SONiC platform table", HEADING, read_ini, .gathers = true,
                                 .unquoted = true};
