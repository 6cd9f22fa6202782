/* ibdiagnet2.cables: for each port a line "Port=3 Lid=0x0018 GUID=0x.. Port Name=..", and then
 * what its module says as "Key: value". */
#include "replay/formats/ibdiagnet/run.h"

#include "replay/formats/ibdiagnet/values.h"
#include "replay/formats/lines.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

/* The counters of a .pm file have the same heading, but for a "Device=". */
static const char SIGNATURE[] =
    "^Port=\\d+ Lid=0x\\w+ GUID=0x\\w+ Port Name=.*\\n-+\\s+(Source|Vendor|Identifier):";

/* "RX2 Power:" and its like. */
static void read_lane(Cursor cursor, Snapshot *snapshot, PortId port)
{
    bool receives = scan_literal(&cursor, "RX");
    unsigned lane = 0;
    if (!(receives || scan_literal(&cursor, "TX")) || !scan_port_number(&cursor, &lane) ||
        lane > LANES)
        return;
    Field field = scan_literal(&cursor, "Bias:")     ? FIELD_BIAS_MA
                  : !scan_literal(&cursor, "Power:") ? FIELD_COUNT
                  : receives                         ? FIELD_RX_POWER_DBM
                                                     : FIELD_TX_POWER_DBM;
    if (field != FIELD_COUNT && scan_literal(&cursor, ""))
        module_measure_set(snapshot, field, port, lane - 1, cursor);
}

static void read_value(Cursor cursor, Snapshot *snapshot, PortId port)
{
    static const KeyedField KEYS[] = {{"Vendor:", FIELD_MODULE_VENDOR},
                                      {"PN:", FIELD_MODULE_PART},
                                      {"SN:", FIELD_MODULE_SERIAL},
                                      {"DateCode:", FIELD_MODULE_DATE},
                                      {"Type:", FIELD_MEDIUM},
                                      {"Temperature:", FIELD_MODULE_TEMPERATURE_C},
                                      {"RXPowerLowThresh:", FIELD_RX_POWER_ALARM_DBM}};
    read_lane(cursor, snapshot, port);
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        if (!scan_literal(&cursor, KEYS[i].key) || !scan_literal(&cursor, ""))
            continue;
        if (KEYS[i].field == FIELD_MEDIUM)
            medium_set(snapshot, port, cursor);
        else if (FIELDS[KEYS[i].field].type == TYPE_MEASURE)
            module_measure_set(snapshot, KEYS[i].field, port, 0, cursor);
        else
            reading_set(snapshot, KEYS[i].field, port, cursor);
        return;
    }
}

static bool take_line(const char *line, Snapshot *snapshot, PortId port)
{
    const char *value = NULL;
    g_autofree char *key = line_split(line, ':', &value);
    if (port != NO_ID)
        read_value(line, snapshot, port);
    return line_is_key(key);
}

static bool read_cables(const TextFile *file, Recording *recording, GError **error)
{
    return run_read_ports(file, recording, "modules", take_line, error);
}

const Reader READER_CABLES = {"ibdiagnet cables", SIGNATURE, .read = read_cables};
