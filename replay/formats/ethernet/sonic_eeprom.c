/* SONiC's `show interfaces transceiver eeprom --dom`.
 *
 *     Ethernet0: SFP EEPROM detected
 *             Vendor SN: MT2412FT01234
 *             ChannelMonitorValues:
 *                     RX1Power: -0.729dBm
 */
#include "models/link/optics.h"
#include "replay/formats/ethernet/sonic_module.h"
#include "replay/io/scan.h"

typedef struct {
    Recording *recording;
    DeviceRecord *record;
    PortRecord *port;
    json_t *values; /* of its module, under STATE_DB's names */
    bool advertises;
} Parser;

static void end_module(Parser *parser)
{
    if (parser->port)
        sonic_module_add(parser->port, parser->values, parser->values, NULL);
    json_object_clear(parser->values);
}

static char *database_name(const char *key)
{
    static const char *const NAMES[][2] = {
        {"Vendor Name", "manufacturer"},
        {"Vendor PN", "model"},
        {"Vendor SN", "serial"},
        {"Vendor Date Code(YYYY-MM-DD Lot)", "vendor_date"},
        {"Length Cable Assembly(m)", "cable_length"},
        {"10/40G Ethernet Compliance Code", "specification_compliance"},
        {"RXPower", "rx1power"},
        {"TXPower", "tx1power"},
        {"TXBias", "tx1bias"}};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (g_str_equal(key, NAMES[i][0]))
            return g_strdup(NAMES[i][1]);
    return g_strdelimit(g_ascii_strdown(key, -1), " ", '_');
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    const char *value = NULL;
    g_autofree char *key = line_split(file->lines[index], ':', &value);
    if (lines_stop_within(file, index))
        return LINE_BROKEN;
    if (!line_is_key(key)) /* each further application has a line of its own */
        return line_known_if(parser->advertises || *file->lines[index] == '#');
    parser->advertises = g_str_equal(key, "Application Advertisement");
    if (g_str_has_prefix(value, "SFP EEPROM")) {
        end_module(parser);
        parser->port = record_port(parser->record, key, NULL);
        if (strstr(value, "Not detected"))
            readings_number(parser->port->readings, FIELD_MEDIUM, MEDIUM_EMPTY);
        recording_count(parser->recording, "modules", g_str_equal(value, "SFP EEPROM detected"));
        return LINE_TAKEN;
    }
    g_autofree char *name = database_name(key);
    recording_count(parser->recording, "lanes",
                    g_str_has_prefix(key, "RX") && g_str_has_suffix(key, "Power"));
    json_object_set_new(parser->values, name, json_text(value));
    return line_known_if(parser->port);
}

static bool read_modules(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(json_t) values = json_object();
    Parser parser = {recording, output_record(file, recording, NODE_SWITCH, TELLS_STATE),
                     .values = values};
    LinesEnd end = lines_read(file, recording, "a module's value", take_line, &parser, error);
    end_module(&parser);
    return end != LINES_FAILED;
}

const Reader READER_SONIC_EEPROM = {"SONiC modules", "^\\h*Ethernet\\S+: SFP EEPROM ", read_modules,
                                    .gathers = true, .unquoted = true};
