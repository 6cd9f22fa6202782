/* ethtool: an interface's link, `--show-fec`, `-i`, and its module with `-m`. */
#include "models/link/optics.h"
#include "replay/formats/ethernet/output.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

typedef struct {
    Recording *recording;
    DeviceRecord *record;
    PortRecord *port;
    bool attached; /* the module cannot be parted from its cable */
} Parser;

static void take_link(PortRecord *port, const char *key, const char *value)
{
    if (g_str_equal(key, "Speed")) {
        port->mbps = parse_unsigned_or_0(scan_group(value, "^(\\d+)Mb/s$"), 10);
    } else if (g_str_equal(key, "Lanes")) {
        port->lanes = reading_width(value);
    } else if (g_str_equal(key, "Link detected")) {
        port->state = g_str_has_prefix(value, "yes")  ? LINK_UP
                      : g_str_has_prefix(value, "no") ? LINK_DOWN
                                                      : LINK_UNREAD;
        if (strstr(value, "(No cable)"))
            readings_number(port->readings, FIELD_MEDIUM, MEDIUM_EMPTY);
    } else if (g_str_has_suffix(key, "Configured FEC encodings")) {
        readings_fec(port->readings, FIELD_CONFIGURED_FEC, value);
    } else if (g_str_has_prefix(key, "Active FEC encoding")) {
        readings_fec(port->readings, FIELD_FEC, value);
    } else if (g_str_equal(key, "firmware-version")) {
        readings_parse(port->readings, FIELD_FIRMWARE, scan_group(value, "^([^\\s,]+)"));
        readings_parse(port->readings, FIELD_PSID, scan_group(value, "\\((\\w+)\\)$"));
    }
}

/* "0.8183 mW / -0.87 dBm", of which the first is the finer. */
static double power_dbm(const char *value)
{
    double milliwatts = strstr(value, " mW") ? leading_real(value) : NAN;
    return milliwatts == 0 ? DARK_DBM : 10 * log10(milliwatts);
}

static void take_lane(const Parser *parser, const char *key, const char *value)
{
    static const KeyedField KEYS[] = {
        {"Laser tx bias current", FIELD_BIAS_MA},
        {"Laser bias current", FIELD_BIAS_MA},
        {"Transmit avg optical power", FIELD_TX_POWER_DBM},
        {"Laser output power", FIELD_TX_POWER_DBM},
        {"Rcvr signal avg optical power", FIELD_RX_POWER_DBM},
        {"Receiver signal average optical power", FIELD_RX_POWER_DBM}};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        Cursor rest = key;
        unsigned channel = 1;
        if (!scan_literal(&rest, KEYS[i].key) ||
            (*rest && !(scan_literal(&rest, "(Channel") && scan_port_number(&rest, &channel))))
            continue;
        GArray *readings = parser->port->readings;
        Field field = KEYS[i].field;
        readings_real(readings, field, channel - 1,
                      field == FIELD_BIAS_MA ? leading_real(value) : power_dbm(value));
        recording_count(parser->recording, "lanes", field == FIELD_RX_POWER_DBM);
        if (field == FIELD_BIAS_MA && leading_real(value) > 0)
            readings_number(readings, FIELD_MEDIUM, MEDIUM_OPTICAL);
    }
}

static void take_module(Parser *parser, const char *key, const char *value)
{
    static const KeyedField LABEL[] = {{"Vendor name", FIELD_MODULE_VENDOR},
                                       {"Vendor PN", FIELD_MODULE_PART},
                                       {"Vendor SN", FIELD_MODULE_SERIAL}};
    GArray *readings = parser->port->readings;
    for (size_t i = 0; i < G_N_ELEMENTS(LABEL); i++)
        if (g_str_equal(key, LABEL[i].key))
            readings_parse(readings, LABEL[i].field, value);
    if (g_str_equal(key, "Date code") && strspn(value, G_CSET_DIGITS) >= strlen("YYMMDD")) {
        g_autofree char *date = g_strdup_printf("%.2s-%.2s-%.2s", value, value + 2, value + 4);
        readings_parse(readings, FIELD_MODULE_DATE, date);
    } else if (g_str_equal(key, "Connector")) {
        parser->attached = scan_matches(value, "No separable|pigtail");
    } else if (g_str_equal(key, "Transmitter technology")) {
        if (scan_matches(value, "Copper| nm "))
            readings_number(readings, FIELD_MEDIUM,
                            strstr(value, "Copper") ? MEDIUM_COPPER : MEDIUM_OPTICAL);
    } else if (g_str_equal(key, "Cable assembly length") ||
               g_str_has_prefix(key, "Length (Copper")) {
        if (parser->attached && leading_real(value) > 0)
            readings_real(readings, FIELD_CABLE_M, 0, leading_real(value));
    } else if (g_str_equal(key, "Module temperature") && leading_real(value) != 0) {
        readings_real(readings, FIELD_MODULE_TEMPERATURE_C, 0, leading_real(value));
    } else if (g_str_equal(key, "Laser rx power low alarm threshold") && leading_real(value) > 0) {
        readings_real(readings, FIELD_RX_POWER_ALARM_DBM, 0, power_dbm(value));
    } else {
        take_lane(parser, key, value);
    }
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    Cursor value = NULL;
    g_autofree char *key = line_split(file->lines[index], ':', &value);
    Cursor interface = key;
    if (*file->lines[index] == '#')
        return LINE_TAKEN;
    if (lines_stop_within(file, index))
        return LINE_BROKEN;
    if (!line_is_key(key)) /* lists of link modes and of message levels go on over lines */
        return line_known_if(
            scan_matches(file->lines[index], "^(\\d+base\\S+\\s*)+$|^(drv|link)\\b"));
    if (scan_literal(&interface, "Settings for ") ||
        scan_literal(&interface, "FEC parameters for "))
        parser->port = record_port(parser->record, interface, NULL);
    else if (!parser->port)
        parser->port = output_port(file, parser->recording, parser->record);
    take_link(parser->port, key, value);
    take_module(parser, key, value);
    return LINE_TAKEN;
}

static bool read_output(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {recording,
                     .record = output_record(file, recording, NODE_UNKNOWN, TELLS_STATE)};
    return lines_read(file, recording, "a line as ethtool prints it", take_line, &parser, error) !=
           LINES_FAILED;
}

const Reader READER_ETHTOOL = {"ethtool",
                               "^(Settings|FEC parameters) for \\S+:\\h*$|^firmware-version: "
                               "|^\\h*Identifier\\h+: 0x\\w\\w \\(",
                               read_output, .gathers = true, .unquoted = true};
