/* A sheet with a row for each port: a BER export, or UFM Telemetry's CSV, whose columns depend on
 * its counter set. Where a port has rows from several times, its latest is kept. */
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/link/fec.h"
#include "replay/formats/lines.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"
#include "replay/io/table.h"

#define GUID_NAMES "node guid|guid"
#define PORT_NAMES "port number|port num|port"

enum { OPENING_LINES = 40, LINES_LISTED = 5, MOST_OPENING_BYTES = 1 << 20 };

/* A counter may have several rows here, of which the largest value is kept. */
static const KeyedField READINGS[] = {
    {"raw ber|raw physical ber|total raw ber", FIELD_RAW_BER},
    {"effective ber|effective physical ber|eff ber", FIELD_EFFECTIVE_BER},
    {"symbol ber", FIELD_SYMBOL_BER},
    {"effective errors|phy effective errors", FIELD_EFFECTIVE_ERRORS},
    {"symbol errors|phy symbol errors", FIELD_SYMBOL_ERRORS},
    {"SymbolErrorCounter", FIELD_SYMBOL_ERRORS},
    {"SymbolErrorCounterExtended", FIELD_SYMBOL_ERRORS},
    {"LinkErrorRecoveryCounter", FIELD_LINK_RECOVERIES},
    {"LinkErrorRecoveryCounterExtended", FIELD_LINK_RECOVERIES},
    {"LinkDownedCounter|Link_Down_IB", FIELD_LINK_DOWNED},
    {"LinkDownedCounterExtended", FIELD_LINK_DOWNED},
    {"PortRcvErrors", FIELD_RCV_ERRORS},
    {"PortRcvErrorsExtended", FIELD_RCV_ERRORS},
    {"PortXmitDiscards", FIELD_XMIT_DISCARDS},
    {"PortXmitDiscardsExtended", FIELD_XMIT_DISCARDS},
    {"PortXmitWait", FIELD_XMIT_WAIT},
    {"PortXmitWaitExtended", FIELD_XMIT_WAIT},
    {"PortXmitData", FIELD_XMIT_WORDS},
    {"PortXmitDataExtended", FIELD_XMIT_WORDS},
    {"PortRcvData", FIELD_RCV_WORDS},
    {"PortRcvDataExtended", FIELD_RCV_WORDS},
    {"module temperature", FIELD_MODULE_TEMPERATURE_C},
};

typedef struct {
    int guid, port_guid, port, name, peer, time, state;
    int fec, model, firmware, chip_temperature, window, lanes[LANES];
    int readings[G_N_ELEMENTS(READINGS)];
    bool has_reading;
} Columns;

typedef struct {
    const Row *row;
    Moment taken;
} Latest;

static int find_heading(const Table *table, Columns *columns)
{
    int index = table_find_heading(table, (const char *const[]){GUID_NAMES, PORT_NAMES, NULL});
    if (index < 0)
        return -1;
    const Row *heading = table_row(table, index);
    *columns =
        (Columns){.guid = row_find(heading, GUID_NAMES, NO_COLUMN),
                  .port_guid = row_find(heading, "port guid", NO_COLUMN),
                  .port = row_find(heading, PORT_NAMES, NO_COLUMN),
                  .name = row_find(heading, "node description|node name", NO_COLUMN),
                  .peer = row_find(heading, "attached to|link partner description", NO_COLUMN),
                  .time = row_find(heading, "timestamp|time|date", NO_COLUMN),
                  .state = row_find(heading, "phy state", NO_COLUMN),
                  .fec = row_find(heading, "active fec", NO_COLUMN),
                  .model = row_find(heading, "device id", NO_COLUMN),
                  .firmware = row_find(heading, "fw version", NO_COLUMN),
                  .chip_temperature = row_find(heading, "chip temp", NO_COLUMN),
                  .window = row_find(heading, "time since last clear min", NO_COLUMN)};
    for (unsigned lane = 0; lane < LANES; lane++)
        columns->lanes[lane] =
            row_find(heading, words_intern("raw errors lane %u", lane), NO_COLUMN);
    for (size_t i = 0; i < G_N_ELEMENTS(READINGS); i++) {
        columns->readings[i] = row_find(heading, READINGS[i].key, NO_COLUMN);
        columns->has_reading |= columns->readings[i] != NO_COLUMN;
    }
    return columns->has_reading ? index : -1;
}

/* ibdiagnet's db_csv has such columns too, within its sections. */
static bool recognise(const TextFile *file)
{
    if (!text_file_opens_with(file, "(?i)guid") || text_file_opens_with(file, "^START_"))
        return false;
    unsigned end = MIN(file->line_count, OPENING_LINES);
    while (end > 0 && file->lines[end - 1] + strlen(file->lines[end - 1]) - file->line_store >
                          MOST_OPENING_BYTES)
        end--;
    g_autoptr(Table) table = table_from_csv(file, 0, end);
    Columns columns;
    return find_heading(table, &columns) >= 0;
}

/* A date, or the time since 1970 in seconds or, as UFM has it, in a thousandth part or less. */
static Moment parse_time(const char *text)
{
    uint64_t count = 0;
    double time = parse_sheet_count(text, &count) ? (double)count : parse_real(text);
    if (isnan(time))
        return text ? parse_moment(text) : MOMENT_UNKNOWN;
    while (time > 1e10)
        time /= 1000;
    return time > 1e9 ? (Moment)time : MOMENT_UNKNOWN;
}

/* False if the cell holds something that is no number. */
static bool set_reading(Snapshot *snapshot, Field field, size_t row, const char *cell)
{
    char text[40];
    if (!reading_text(cell))
        return true;
    if (FIELDS[field].type == TYPE_COUNTER) {
        uint64_t count = 0;
        if (!parse_sheet_count(cell, &count))
            return false;
        g_snprintf(text, sizeof text, "%" G_GUINT64_FORMAT, count);
    } else if (g_strlcpy(text, cell, sizeof text) >= sizeof text ||
               isnan(parse_real(g_strdelimit(g_strdelimit(text, ",", '.'), "C", ' ')))) {
        return false;
    }
    if (field != FIELD_MODULE_TEMPERATURE_C || parse_real(text) != 0) /* 0 is copper */
        reading_set(snapshot, field, row, text);
    return true;
}

/* What each row repeats of its device. */
static void take_device(Snapshot *snapshot, const Columns *columns, NodeId node, const Row *row)
{
    uint64_t model = 0;
    if (parse_unsigned(row_cell(row, columns->model), 0, &model) && device_by_id(model))
        snapshot->topology->nodes[node].device_id = model;
    reading_set(snapshot, FIELD_FIRMWARE, node, row_cell(row, columns->firmware));
    double temperature_c = parse_real(row_cell(row, columns->chip_temperature));
    if (temperature_c > 0)
        snapshot_set_real(snapshot, FIELD_CHIP_TEMPERATURE_C, node, temperature_c);
}

/* Adds the row's line to `unread` if one of its readings is no number. */
static void take_row(Snapshot *snapshot, const Columns *columns, PortId port, const Row *row,
                     GPtrArray *unread)
{
    /* PortInfo.PortPhysicalState: mad_dump_physportstate in rdma-core's libibmad/dump.c. */
    static const char *const STATES[] = {[1] = "Sleep", "Polling", "Disabled", [5] = "LinkUp"};
    Topology *topology = snapshot->topology;
    const char *name = reading_text(row_cell(row, columns->name));
    if (name && !*topology_owner(topology, port)->description)
        topology_describe(topology, topology->ports[port].node, name);
    reading_set(snapshot, FIELD_PEER_NAME, port, row_cell(row, columns->peer));
    const char *state = row_cell(row, columns->state);
    uint64_t code = 0;
    if (parse_sheet_count(state, &code) && code < G_N_ELEMENTS(STATES))
        state = STATES[code];
    reading_set_physical_state(snapshot, port, state);
    bool down = topology->ports[port].state == LINK_DOWN; /* no bits, so no ratios */
    const char *fec = down ? NULL : reading_text(row_cell(row, columns->fec));
    bool numbered = fec && parse_sheet_count(fec, &code) && code < FEC_OPCODES;
    if (fec && (numbered || fec_parse(fec) >= 0))
        snapshot_set_number(snapshot, FIELD_FEC, port, numbered ? (int)code : fec_parse(fec));
    bool read = true;
    for (size_t i = 0; i < G_N_ELEMENTS(READINGS); i++)
        if (!down || FIELDS[READINGS[i].field].type != TYPE_RATIO)
            read &=
                set_reading(snapshot, READINGS[i].field, port, row_cell(row, columns->readings[i]));
    for (unsigned lane = 0; lane < LANES; lane++)
        read &= set_reading(snapshot, FIELD_RAW_ERRORS, lane_row(port, lane),
                            row_cell(row, columns->lanes[lane]));
    double window_s = MINUTE_S * parse_real(row_cell(row, columns->window));
    if (window_s >= 0 && window_s < 100.0 * YEAR_S)
        snapshot_set_number(snapshot, FIELD_BER_WINDOW_S, port, llround(window_s));
    take_device(snapshot, columns, topology->ports[port].node, row);
    if (!read)
        g_ptr_array_add(unread, (gpointer)words_intern("%u", row->line));
}

static unsigned count_of(const char *text, char wanted)
{
    unsigned count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

static bool is_used(const Columns *columns, int column)
{
    bool used = column == columns->guid || column == columns->port_guid ||
                column == columns->port || column == columns->name || column == columns->peer ||
                column == columns->time || column == columns->state || column == columns->fec ||
                column == columns->model || column == columns->firmware ||
                column == columns->chip_temperature || column == columns->window;
    for (unsigned lane = 0; lane < LANES; lane++)
        used |= column == columns->lanes[lane];
    for (size_t i = 0; i < G_N_ELEMENTS(READINGS); i++)
        used |= column == columns->readings[i];
    return used;
}

/* A last row without a line end is short if it lacks separators, or if it ends in a value that
 * could go on: 1.5E-2 is the start of 1.5E-254, but 1.5E-12 is whole. */
static bool is_cut_off(const TextFile *file, const Row *heading, const Row *row,
                       const Columns *columns)
{
    if (!lines_stop_within(file, row->index))
        return false;
    const char *line = file->lines[row->index];
    for (const char *separator = ",;\t"; *separator; separator++)
        if (count_of(line, *separator) < count_of(file->lines[heading->index], *separator))
            return true;
    int last = (int)heading->cells->len - 1;
    return is_used(columns, last) && row_cell(row, last) &&
           !g_regex_match_simple("[eE]-([01]\\d|\\d{3})$", line, 0, 0);
}

/* Notes the row as its port's latest, if it is. False if it names no port. */
static bool place_row(Recording *recording, const char *path, const Columns *columns,
                      const Row *row, GArray *latest)
{
    Snapshot *snapshot = recording->snapshot;
    uint64_t guid = 0;
    uint64_t number = 0;
    if (!parse_unsigned(row_cell(row, columns->guid), 16, &guid) || guid == 0 ||
        !parse_sheet_count(row_cell(row, columns->port), &number) || number > MAX_PORT_NUMBER)
        return false;
    recording_count(recording, "rows", 1);
    if (number == 0) /* a switch's own port has no link */
        return true;
    NodeId node = topology_node(snapshot->topology, NODE_UNKNOWN, guid);
    PortId port = topology_port(snapshot->topology, node, number);
    /* UFM's replies know an older adapter only by its port's GUID, which is not its own. */
    uint64_t port_guid = parse_unsigned_or_0(row_cell(row, columns->port_guid), 16);
    if (port_guid != guid)
        snapshot->topology->ports[port].guid = port_guid;
    g_array_set_size(latest, snapshot->topology->port_count);
    Moment taken = parse_time(row_cell(row, columns->time));
    if (taken == MOMENT_UNKNOWN && row_cell(row, columns->time))
        recording_note(recording, path,
                       "a time is no date, or its day cannot be told from its month; write it as "
                       "YYYY-MM-DD.");
    if (g_array_index(latest, Latest, port).row)
        recording_note(recording, path, "where a port has several rows, only its latest is used.");
    if (taken >= g_array_index(latest, Latest, port).taken)
        g_array_index(latest, Latest, port) = (Latest){row, taken};
    snapshot->taken = MAX(snapshot->taken, taken);
    return true;
}

/* A heading that is repeated for each poll, or a remark or total with no port. */
static bool is_filler(const Row *heading, const Row *row, const Columns *columns)
{
    const char *guid = row_cell(row, columns->guid);
    uint64_t value = 0;
    return g_strcmp0(guid, row_cell(heading, columns->guid)) == 0 ||
           (!row_cell(row, columns->port) && !parse_unsigned(guid, 16, &value));
}

static bool read_sheet(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(Table) table = table_from_csv(file, 0, file->line_count);
    g_autoptr(GArray) latest = g_array_new(FALSE, TRUE, sizeof(Latest));
    Columns columns;
    int first = find_heading(table, &columns);
    if (first < 0)
        return error_at(error, file->path, 0, "has no heading with a GUID, a port and a reading");
    /* A quote that opens in the last line is only a row that is cut off. */
    if ((table->loss_line < text_file_line(file, file->line_count - 1)) &&
        !table_is_whole(table, error))
        return false;
    const Row *heading = table_row(table, first);
    Moment captured = recording->snapshot->taken; /* a column of times knows better */
    recording->snapshot->taken = MOMENT_UNKNOWN;
    for (unsigned i = first + 1; i < table->rows->len; i++) {
        const Row *row = table_row(table, i);
        if (is_filler(heading, row, &columns)) {
            if (!row_repeats(row, heading) && !row_is_total(row))
                recording_not_understood(recording, file, row->index);
            continue;
        }
        if (!is_cut_off(file, heading, row, &columns) &&
            place_row(recording, file->path, &columns, row, latest))
            continue;
        if (i + 1 < table->rows->len || row->index + 1 < file->line_count)
            return error_at(error, file->path, row->line,
                            "this row needs a node GUID in hex and a port number up to %d",
                            MAX_PORT_NUMBER);
        recording_note(recording, file->path, "the file is cut off in line %u, which is not used.",
                       row->line);
    }
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (PortId port = 0; port < latest->len; port++)
        take_row(recording->snapshot, &columns, port, g_array_index(latest, Latest, port).row,
                 unread);
    if (unread->len > 0)
        recording_note(recording, file->path,
                       "in %s a reading is no plain number, and is not used (line %s).",
                       words_count(unread->len, "row"), words_list(unread, LINES_LISTED));
    recording_count(recording, "ports", latest->len);
    if (recording->snapshot->taken == MOMENT_UNKNOWN)
        recording->snapshot->taken = captured;
    if (row_find(heading, "rx_power_lane_0|rx_power_lane_1", NO_COLUMN) != NO_COLUMN)
        recording_note(recording, file->path,
                       "the columns of optical power state no unit, and are not used.");
    return true;
}

const Reader READER_TELEMETRY_CSV = {"telemetry CSV", .recognise = recognise, .read = read_sheet};
