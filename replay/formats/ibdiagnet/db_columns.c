#include "replay/formats/ibdiagnet/db_columns.h"

#include "models/base/words.h"
#include "models/link/optics.h"
#include "replay/formats/ibdiagnet/values.h"
#include "replay/formats/readings.h"
#include "replay/formats/writers.h"
#include "replay/io/scan.h"

#include <inttypes.h>
#include <string.h>

#define COLUMNS(array) array, G_N_ELEMENTS(array)

enum { NO_ERRORS_EXPONENT = 255, MOST_BITS = 32 };

static const DbColumn PORTS[] = {
    {FIELD_LOGICAL_STATE, CODING_STATE, .headings = {"PortState"}},
    {FIELD_WIDTH, CODING_WIDTH, .headings = {"LinkWidthActv"}},
    {FIELD_SPEED, CODING_SPEED, .headings = {"LinkSpeedActv"}},
    {FIELD_MTU_BYTES, CODING_MTU, .headings = {"NMTU"}},
    {FIELD_FEC, CODING_FEC, .headings = {"FECActv"}},
};

static const DbColumn NODES_INFO[] = {
    {FIELD_UPTIME_S, CODING_HEX, .headings = {"HWInfo_UpTime"}},
    {FIELD_PSID, CODING_PLAIN, .headings = {"FWInfo_PSID"}},
    /* Newer devices leave the short version at zero, and older ones the extended. */
    {FIELD_FIRMWARE, CODING_VERSION,
     .headings = {"FWInfo_Major", "FWInfo_Minor", "FWInfo_SubMinor"}},
    {FIELD_FIRMWARE, CODING_VERSION,
     .headings = {"FWInfo_Extended_Major", "FWInfo_Extended_Minor", "FWInfo_Extended_SubMinor"}},
};

static const DbColumn SYSTEM[] = {
    {FIELD_DEVICE_SERIAL, CODING_PLAIN, .headings = {"SerialNumber"}},
    {FIELD_DEVICE_PART, CODING_PLAIN, .headings = {"PartNumber"}},
};

static const DbColumn SM_INFO[] = {
    {FIELD_SM_STATE, CODING_PLAIN, .headings = {"SmState"}},
    {FIELD_SM_PRIORITY, CODING_PLAIN, .headings = {"Priority"}},
};

static const DbColumn AR_INFO[] = {{FIELD_ADAPTIVE_ROUTING, CODING_PLAIN, .headings = {"e"}}};
static const DbColumn FANS[] = {{FIELD_FAILED_FANS, CODING_BITS, .headings = {"FansUnderLimit"}}};
static const DbColumn TEMPERATURE[] = {
    {FIELD_CHIP_TEMPERATURE_C, CODING_PLAIN, .headings = {"CurrentTemperature"}}};

static const DbColumn PM_INFO[] = {
    {FIELD_LINK_DOWNED, CODING_COUNTER, .headings = {"LinkDownedCounter", "LinkDownedCounterExt"}},
    {FIELD_LINK_RECOVERIES, CODING_COUNTER,
     .headings = {"LinkErrorRecoveryCounter", "LinkErrorRecoveryCounterExt"}},
    {FIELD_SYMBOL_ERRORS, CODING_COUNTER,
     .headings = {"SymbolErrorCounter", "SymbolErrorCounterExt"}},
    {FIELD_RCV_ERRORS, CODING_COUNTER, .headings = {"PortRcvErrors", "PortRcvErrorsExt"}},
    {FIELD_XMIT_DISCARDS, CODING_COUNTER, .headings = {"PortXmitDiscards", "PortXmitDiscardsExt"}},
    {FIELD_XMIT_WAIT, CODING_COUNTER, .headings = {"PortXmitWait", "PortXmitWaitExt"}},
    {FIELD_XMIT_WORDS, CODING_COUNTER, .headings = {"PortXmitData", "PortXmitDataExtended"}},
    {FIELD_RCV_WORDS, CODING_COUNTER, .headings = {"PortRcvData", "PortRcvDataExtended"}},
};

static const DbColumn CABLE_INFO[] = {
    {FIELD_MODULE_VENDOR, CODING_PLAIN, .headings = {"Vendor"}},
    {FIELD_MODULE_PART, CODING_PLAIN, .headings = {"PN"}},
    {FIELD_MODULE_SERIAL, CODING_PLAIN, .headings = {"SN"}},
    {FIELD_MEDIUM, CODING_MEDIUM, .headings = {"TypeDesc"}},
    {FIELD_MODULE_TEMPERATURE_C, CODING_MODULE, .headings = {"Temperature"}},
    {FIELD_RX_POWER_DBM, CODING_MODULE, {"RX1Power"}, .lane = 0},
    {FIELD_RX_POWER_DBM, CODING_MODULE, {"RX2Power"}, .lane = 1},
    {FIELD_RX_POWER_DBM, CODING_MODULE, {"RX3Power"}, .lane = 2},
    {FIELD_RX_POWER_DBM, CODING_MODULE, {"RX4Power"}, .lane = 3},
    {FIELD_BIAS_MA, CODING_MODULE, {"TX1Bias"}, .lane = 0},
    {FIELD_BIAS_MA, CODING_MODULE, {"TX2Bias"}, .lane = 1},
    {FIELD_BIAS_MA, CODING_MODULE, {"TX3Bias"}, .lane = 2},
    {FIELD_BIAS_MA, CODING_MODULE, {"TX4Bias"}, .lane = 3},
    {FIELD_TX_POWER_DBM, CODING_MODULE, {"TX1Power"}, .lane = 0},
    {FIELD_TX_POWER_DBM, CODING_MODULE, {"TX2Power"}, .lane = 1},
    {FIELD_TX_POWER_DBM, CODING_MODULE, {"TX3Power"}, .lane = 2},
    {FIELD_TX_POWER_DBM, CODING_MODULE, {"TX4Power"}, .lane = 3},
    {FIELD_RX_POWER_ALARM_DBM, CODING_MODULE, .headings = {"RXPowerLowThresh"}},
    {FIELD_MODULE_DATE, CODING_PLAIN, .headings = {"DateCode"}},
};

static const DbColumn PHY_DB16[] = {
    {FIELD_RAW_BER, CODING_BER, .headings = {"field12", "field13"}},
    {FIELD_EFFECTIVE_BER, CODING_BER, .headings = {"field14", "field15"}},
    {FIELD_SYMBOL_BER, CODING_BER, .headings = {"field16", "field17"}},
    /* Which numbered fields hold these is not published, so ibtwin writes them by name. */
    {FIELD_BER_WINDOW_S, CODING_PLAIN, .headings = {"SecondsSinceLastClear"}},
    {FIELD_EFFECTIVE_ERRORS, CODING_PLAIN, .headings = {"EffectiveErrors"}},
    {FIELD_RAW_ERRORS, CODING_PLAIN, {"RawErrorsLane0"}, .lane = 0},
    {FIELD_RAW_ERRORS, CODING_PLAIN, {"RawErrorsLane1"}, .lane = 1},
    {FIELD_RAW_ERRORS, CODING_PLAIN, {"RawErrorsLane2"}, .lane = 2},
    {FIELD_RAW_ERRORS, CODING_PLAIN, {"RawErrorsLane3"}, .lane = 3},
};

const DbSection DB_PORTS = {"PORTS", "NodeGuid,PortGuid,PortNum", "ports", COLUMNS(PORTS)};

const DbSection DB_READINGS[] = {
    {"NODES_INFO", "NodeGUID", "firmware_records", COLUMNS(NODES_INFO)},
    {"SYSTEM_GENERAL_INFORMATION", "NodeGuid", NULL, COLUMNS(SYSTEM)},
    {"SM_INFO", "NodeGUID", "managers", COLUMNS(SM_INFO)},
    {"AR_INFO", "NodeGUID", NULL, COLUMNS(AR_INFO)},
    {"TEMP_SENSING", "NodeGUID", NULL, COLUMNS(TEMPERATURE)},
    {"FANS_ALERT", "NodeGuid", NULL, COLUMNS(FANS)},
    {"PM_INFO", "NodeGUID,PortGUID,PortNumber", "counter_records", COLUMNS(PM_INFO)},
    {"CABLE_INFO", "NodeGuid,PortGuid,PortNum", "modules", COLUMNS(CABLE_INFO)},
    {"PHY_DB16", "NodeGuid,PortGuid,PortNum", "ber_records", COLUMNS(PHY_DB16)},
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
