#include "replay/formats/ibdiagnet/db_columns.h"

#include "models/base/words.h"
#include "models/link/optics.h"
#include "replay/formats/ibdiagnet/values.h"
#include "replay/formats/readings.h"
#include "replay/formats/writers.h"
#include "replay/io/scan.h"

#include <inttypes.h>
#include <string.h>

#define COLUMN(f, c, ...)                                                                          \
    {                                                                                              \
        .field = (f), .coding = (c), .headings = { __VA_ARGS__ }                                   \
    }
#define LANE(f, c, n, heading)                                                                     \
    {                                                                                              \
        .field = (f), .coding = (c), .headings = {heading}, .lane = (n)                            \
    }
#define MODULE_LANES(field, before, after)                                                         \
    LANE(field, CODING_MODULE, 0, before "1" after),                                               \
        LANE(field, CODING_MODULE, 1, before "2" after),                                           \
        LANE(field, CODING_MODULE, 2, before "3" after),                                           \
        LANE(field, CODING_MODULE, 3, before "4" after)
#define COUNTER(field, name, suffix) COLUMN(field, CODING_COUNTER, name, name suffix)
#define SECTION(name, keys, count, columns)                                                        \
    {                                                                                              \
        name, keys, count, columns, G_N_ELEMENTS(columns)                                          \
    }

enum { NO_ERRORS_EXPONENT = 255, MOST_BITS = 32 };

static const DbColumn PORTS[] = {
    COLUMN(FIELD_LOGICAL_STATE, CODING_STATE, "PortState"),
    COLUMN(FIELD_WIDTH, CODING_WIDTH, "LinkWidthActv"),
    COLUMN(FIELD_SPEED, CODING_SPEED, "LinkSpeedActv"),
    COLUMN(FIELD_MTU_BYTES, CODING_MTU, "NMTU"),
    COLUMN(FIELD_FEC, CODING_FEC, "FECActv"),
};

static const DbColumn NODES_INFO[] = {
    COLUMN(FIELD_UPTIME_S, CODING_HEX, "HWInfo_UpTime"),
    COLUMN(FIELD_PSID, CODING_PLAIN, "FWInfo_PSID"),
    /* Newer devices leave the short version at zero, and older ones the extended. */
    COLUMN(FIELD_FIRMWARE, CODING_VERSION, "FWInfo_Major", "FWInfo_Minor", "FWInfo_SubMinor"),
    COLUMN(FIELD_FIRMWARE, CODING_VERSION, "FWInfo_Extended_Major", "FWInfo_Extended_Minor",
           "FWInfo_Extended_SubMinor"),
};

static const DbColumn SYSTEM[] = {
    COLUMN(FIELD_DEVICE_SERIAL, CODING_PLAIN, "SerialNumber"),
    COLUMN(FIELD_DEVICE_PART, CODING_PLAIN, "PartNumber"),
};

static const DbColumn SM_INFO[] = {
    COLUMN(FIELD_SM_STATE, CODING_PLAIN, "SmState"),
    COLUMN(FIELD_SM_PRIORITY, CODING_PLAIN, "Priority"),
};

static const DbColumn AR_INFO[] = {COLUMN(FIELD_ADAPTIVE_ROUTING, CODING_PLAIN, "e")};
static const DbColumn FANS[] = {COLUMN(FIELD_FAILED_FANS, CODING_BITS, "FansUnderLimit")};
static const DbColumn TEMPERATURE[] = {
    COLUMN(FIELD_CHIP_TEMPERATURE_C, CODING_PLAIN, "CurrentTemperature")};

static const DbColumn PM_INFO[] = {
    COUNTER(FIELD_LINK_DOWNED, "LinkDownedCounter", "Ext"),
    COUNTER(FIELD_LINK_RECOVERIES, "LinkErrorRecoveryCounter", "Ext"),
    COUNTER(FIELD_SYMBOL_ERRORS, "SymbolErrorCounter", "Ext"),
    COUNTER(FIELD_RCV_ERRORS, "PortRcvErrors", "Ext"),
    COUNTER(FIELD_XMIT_DISCARDS, "PortXmitDiscards", "Ext"),
    COUNTER(FIELD_XMIT_WAIT, "PortXmitWait", "Ext"),
    COUNTER(FIELD_XMIT_WORDS, "PortXmitData", "Extended"),
    COUNTER(FIELD_RCV_WORDS, "PortRcvData", "Extended"),
};

static const DbColumn CABLE_INFO[] = {
    COLUMN(FIELD_MODULE_VENDOR, CODING_PLAIN, "Vendor"),
    COLUMN(FIELD_MODULE_PART, CODING_PLAIN, "PN"),
    COLUMN(FIELD_MODULE_SERIAL, CODING_PLAIN, "SN"),
    COLUMN(FIELD_MEDIUM, CODING_MEDIUM, "TypeDesc"),
    COLUMN(FIELD_MODULE_TEMPERATURE_C, CODING_MODULE, "Temperature"),
    MODULE_LANES(FIELD_RX_POWER_DBM, "RX", "Power"),
    MODULE_LANES(FIELD_BIAS_MA, "TX", "Bias"),
    MODULE_LANES(FIELD_TX_POWER_DBM, "TX", "Power"),
    COLUMN(FIELD_RX_POWER_ALARM_DBM, CODING_MODULE, "RXPowerLowThresh"),
};

static const DbColumn PHY_DB16[] = {
    COLUMN(FIELD_RAW_BER, CODING_BER, "field12", "field13"),
    COLUMN(FIELD_EFFECTIVE_BER, CODING_BER, "field14", "field15"),
    COLUMN(FIELD_SYMBOL_BER, CODING_BER, "field16", "field17"),
    /* Which numbered fields hold these is not published, so ibtwin writes them by name. */
    COLUMN(FIELD_BER_WINDOW_S, CODING_PLAIN, "SecondsSinceLastClear"),
    COLUMN(FIELD_EFFECTIVE_ERRORS, CODING_PLAIN, "EffectiveErrors"),
    LANE(FIELD_RAW_ERRORS, CODING_PLAIN, 0, "RawErrorsLane0"),
    LANE(FIELD_RAW_ERRORS, CODING_PLAIN, 1, "RawErrorsLane1"),
    LANE(FIELD_RAW_ERRORS, CODING_PLAIN, 2, "RawErrorsLane2"),
    LANE(FIELD_RAW_ERRORS, CODING_PLAIN, 3, "RawErrorsLane3"),
};

const DbSection DB_PORTS = SECTION("PORTS", "NodeGuid,PortGuid,PortNum", "ports", PORTS);

const DbSection DB_READINGS[] = {
    SECTION("NODES_INFO", "NodeGUID", "firmware_records", NODES_INFO),
    SECTION("SYSTEM_GENERAL_INFORMATION", "NodeGuid", NULL, SYSTEM),
    SECTION("SM_INFO", "NodeGUID", "managers", SM_INFO),
    SECTION("AR_INFO", "NodeGUID", NULL, AR_INFO),
    SECTION("TEMP_SENSING", "NodeGUID", NULL, TEMPERATURE),
    SECTION("FANS_ALERT", "NodeGuid", NULL, FANS),
    SECTION("PM_INFO", "NodeGUID,PortGUID,PortNumber", "counter_records", PM_INFO),
    SECTION("CABLE_INFO", "NodeGuid,PortGuid,PortNum", "modules", CABLE_INFO),
    SECTION("PHY_DB16", "NodeGuid,PortGuid,PortNum", "ber_records", PHY_DB16),
    {0},
};

static size_t row_of(const DbColumn *column, uint32_t owner)
{
    return FIELDS[column->field].scope == SCOPE_LANE ? lane_row(owner, column->lane) : owner;
}

/* Either register can be the one that counts. A 64-bit one with its top bit set has run backwards
 * past zero or is a mark for "not supported": no port counts that far. */
static void read_counter(Snapshot *snapshot, Field field, size_t row, const char *const *cells)
{
    for (unsigned i = 0; i < 2; i++) {
        uint64_t value = 0;
        if (parse_unsigned(cells[i], 0, &value) && value <= INT64_MAX)
            reading_set(snapshot, field, row, cells[i]);
    }
}

static void read_version(Snapshot *snapshot, NodeId node, const char *const *cells)
{
    uint64_t parts[MOST_HEADINGS] = {0};
    for (unsigned i = 0; i < MOST_HEADINGS; i++)
        if (!parse_unsigned(cells[i], 0, &parts[i]))
            return;
    if (parts[0] > 0)
        snapshot_set_text(
            snapshot, FIELD_FIRMWARE, node,
            words_intern("%" PRIu64 ".%" PRIu64 ".%04" PRIu64, parts[0], parts[1], parts[2]));
}

/* A mantissa of 0, or an exponent that fits no byte, was not measured. */
static void read_ber(Snapshot *snapshot, Field field, PortId port, const char *const *cells)
{
    if (!(parse_real(cells[0]) > 0 && parse_real(cells[1]) <= NO_ERRORS_EXPONENT))
        return;
    g_autofree char *text = g_strdup_printf("%se-%s", cells[0], cells[1]);
    reading_set(snapshot, field, port, text);
}

void db_column_read(const DbColumn *column, const char *const *cells, Snapshot *snapshot,
                    uint32_t owner)
{
    Field field = column->field;
    size_t row = row_of(column, owner);
    uint64_t number = 0;
    bool is_number = parse_unsigned(cells[0], 0, &number);
    if (column->coding >= CODING_WIDTH && snapshot->topology->ports[owner].state != LINK_UP)
        return;
    switch (column->coding) {
    case CODING_COUNTER:
        read_counter(snapshot, field, row, cells);
        break;
    case CODING_VERSION:
        read_version(snapshot, owner, cells);
        break;
    case CODING_BER:
        read_ber(snapshot, field, owner, cells);
        break;
    case CODING_BITS:
        if (is_number && number <= UINT32_MAX)
            snapshot_set_number(snapshot, field, row, __builtin_popcountll(number));
        break;
    case CODING_MEDIUM:
        medium_set(snapshot, owner, cells[0]);
        break;
    case CODING_MODULE:
        module_measure_set(snapshot, field, owner, column->lane, cells[0]);
        break;
    case CODING_STATE:
        if (number >= 1 && number <= 4)
            snapshot_set_number(snapshot, field, row, number);
        break;
    case CODING_WIDTH:
        snapshot_set_rate(snapshot, owner, width_from_code(MIN(number, UINT8_MAX)), SPEED_UNKNOWN);
        break;
    case CODING_SPEED:
        snapshot_set_rate(snapshot, owner, 0, speed_from_mask(number));
        break;
    case CODING_FEC:
        fec_set(snapshot, owner, cells[0]);
        break;
    case CODING_MTU:
        mtu_set(snapshot, owner, cells[0]);
        break;
    default:
        reading_set(snapshot, field, row, cells[0]);
    }
}

bool db_column_is_known(const DbColumn *column, const Snapshot *snapshot, uint32_t owner)
{
    return snapshot_known(snapshot, column->field, row_of(column, owner));
}

static void write_version(const char *version, GString *out)
{
    for (unsigned i = 0; i < MOST_HEADINGS; i++) {
        uint64_t part = 0;
        if (scan_unsigned(&version, 10, &part))
            g_string_append_printf(out, ",0x%08" PRIx64, part);
        else
            g_string_append(out, ",N/A");
        scan_literal(&version, ".");
    }
}

/* With the fewest digits that give the ratio back: one, for what a device reported. */
static void write_ber(double ratio, GString *out)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
    int decimals = -1;
    while (decimals < 16 && parse_real(text) != ratio)
        g_snprintf(text, sizeof text, "%.*e", ++decimals, ratio);
    if (ratio > 0)
        g_string_append_printf(out, ",%c%.*s,%d", text[0], decimals, text + 2,
                               decimals - (int)parse_real(strchr(text, 'e') + 1));
    else
        g_string_append_printf(out, ",15,%d", NO_ERRORS_EXPONENT);
}

static uint64_t encode_number(Coding coding, uint64_t number)
{
    switch (coding) {
    case CODING_BITS:
        return (UINT64_C(1) << MIN(number, MOST_BITS)) - 1;
    case CODING_WIDTH:
        return width_to_code(number);
    case CODING_SPEED:
        return speed_to_mask(number);
    case CODING_MTU:
        return g_bit_storage(number >> 8);
    default:
        return number;
    }
}

void db_column_write(const DbColumn *column, const Snapshot *snapshot, uint32_t owner, GString *out)
{
    static const char *const MEDIA[] = {[MEDIUM_UNKNOWN] = "N/A",
                                        [MEDIUM_OPTICAL] = "Optical module",
                                        [MEDIUM_COPPER] = "Copper cable",
                                        [MEDIUM_EMPTY] = "Unplugged"};
    const FieldInfo *info = &FIELDS[column->field];
    size_t row = row_of(column, owner);
    uint64_t number = snapshot_number(snapshot, column->field, row);
    if (!db_column_is_known(column, snapshot, owner))
        for (unsigned i = 0; i < MOST_HEADINGS && column->headings[i]; i++)
            g_string_append(out, ",N/A");
    else if (column->coding == CODING_COUNTER)
        g_string_append_printf(out, ",%" PRIu64 ",%" PRIu64,
                               MIN(number, (UINT64_C(1) << info->legacy_bits) - 1), number);
    else if (column->coding == CODING_VERSION)
        write_version(snapshot_text(snapshot, column->field, row), out);
    else if (column->coding == CODING_BER)
        write_ber(snapshot_real(snapshot, column->field, row), out);
    else if (column->coding == CODING_HEX)
        g_string_append_printf(out, ",0x%08" PRIx64, number);
    else if (column->coding == CODING_FEC)
        g_string_append_printf(out, ",%d", fec_to_code(number));
    else if (column->coding == CODING_MEDIUM)
        g_string_append_printf(out, ",\"%s\"", MEDIA[number < G_N_ELEMENTS(MEDIA) ? number : 0]);
    else if (info->type == TYPE_MEASURE)
        g_string_append_printf(out, ",%.10g", snapshot_real(snapshot, column->field, row));
    else if (info->type >= TYPE_TEXT)
        g_string_append_printf(out, ",\"%s\"",
                               writer_plain(snapshot_text(snapshot, column->field, row)));
    else
        g_string_append_printf(out, ",%" PRIu64, encode_number(column->coding, number));
}
