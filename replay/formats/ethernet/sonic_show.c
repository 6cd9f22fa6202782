/* The tables of SONiC's `show`: interfaces' status, counters and FEC, PFC, its watchdog, ECN marks
 * and LLDP. Releases add columns, so each is taken by its heading.
 *
 *         IFACE    STATE    FEC_CORR    FEC_UNCORR
 *     ---------  -------  ----------  ------------
 *     Ethernet0        U     130,402             3
 */
#include "models/base/words.h"
#include "replay/formats/ethernet/neighbours.h"
#include "replay/io/scan.h"
#include "replay/io/terminal.h"

typedef struct {
    Recording *recording;
    DeviceRecord *record;
    const char *rule; /* of dashes, as it stands in the text */
    GStrv headings;
    GHashTable *seen; /* the rows of each kind of table, so that a repeat is not added twice */
    bool cleared;
} Parser;

static bool is_rule(const char *line)
{
    return *line == '-' && strchr(line, ' ') && !line[strspn(line, "- ")];
}

/* Cells may hold spaces or nothing, so they are cut where the rule has its gaps. Some tables are
 * not quite in line with it, and then a word goes to the column in which it ends. */
static GStrv cells_of(const char *line, const char *rule)
{
    GPtrArray *cells = g_ptr_array_new();
    size_t length = strcspn(line, "\n");
    size_t start = 0;
    for (size_t next = strspn(rule, " "); rule[next] == '-';) {
        next += strspn(rule + next, "-");
        next += strspn(rule + next, " ");
        size_t end = rule[next] == '-' ? MIN(next, length) : length;
        while (end > start && end < length && line[end - 1] != ' ' && line[end] != ' ')
            end--;
        g_ptr_array_add(cells, g_strstrip(g_utf8_make_valid(line + start, (gssize)(end - start))));
        start = end;
    }
    g_ptr_array_add(cells, NULL);
    return (GStrv)g_ptr_array_free(cells, FALSE);
}

static const char *cell_under(const Parser *parser, GStrv cells, const char *heading)
{
    int column = words_index(heading, (const char *const *)parser->headings);
    return column < 0 ? NULL : cells[column];
}

/* "1,000", or the first of "3/2". */
static bool parse_count(const char *cell, uint64_t *value)
{
    g_autoptr(GString) digits = g_string_new_len(cell, (gssize)strcspn(cell, "/"));
    g_string_replace(digits, ",", "", 0);
    return parse_unsigned(digits->str, 10, value);
}

static Field counter_under(const Parser *parser, const char *heading)
{
    static const char *const HEADINGS[] = {
        "RX_ERR", "RX_DRP", "TX_DRP", "FEC_UNCORR", "EcnMarked/pkts", "STORM DETECTED/RESTORED",
        NULL};
    static const Field COUNTED[] = {FIELD_RCV_ERRORS,       FIELD_RCV_DISCARDS, FIELD_XMIT_DISCARDS,
                                    FIELD_EFFECTIVE_ERRORS, FIELD_ECN_MARKS,    FIELD_PAUSE_STORMS};
    if (g_str_has_prefix(heading, "PFC") && g_ascii_isdigit(heading[strlen("PFC")]))
        return g_str_has_suffix(parser->headings[0], "Tx") ? FIELD_PAUSES_SENT
                                                           : FIELD_PAUSES_RECEIVED;
    int index = words_index(heading, HEADINGS);
    return index < 0 ? FIELD_COUNT : COUNTED[index];
}

static void take_cell(const Parser *parser, PortRecord *port, const char *heading, const char *cell)
{
    static const char *const STATES[] = {"U", "up", "D", "X", "down", NULL};
    Field field = counter_under(parser, heading);
    uint64_t count = 0;
    if (field != FIELD_COUNT && parse_count(cell, &count)) {
        readings_add(port->readings, field, count);
        port->counted_from_boot |= field == FIELD_EFFECTIVE_ERRORS && !parser->cleared;
    } else if (g_str_equal(heading, "STATE") || g_str_equal(heading, "Oper")) {
        int state = words_index(cell, STATES);
        port->state = state < 0 ? port->state : state < 2 ? LINK_UP : LINK_DOWN;
    } else if (g_str_equal(heading, "FEC_PRE_BER") && parse_real(cell) > 0) {
        readings_parse(port->readings, FIELD_RAW_BER, cell);
    } else if (g_str_equal(heading, "FEC_POST_BER") && parse_real(cell) > 0) {
        readings_parse(port->readings, FIELD_EFFECTIVE_BER, cell);
    } else if (g_str_equal(heading, "MTU")) {
        readings_parse(port->readings, FIELD_FRAME_BYTES, cell);
    } else if (g_str_equal(heading, "FEC")) {
        readings_fec(port->readings, FIELD_CONFIGURED_FEC, cell);
    } else if (g_str_equal(heading, "Speed")) {
        port->configured_mbps = parse_unsigned_or_0(scan_group(cell, "^(\\d{1,4})G$"), 10) * 1000;
    } else if (g_str_equal(heading, "Lanes") && g_ascii_isdigit(*cell)) {
        for (port->lanes = 1; (cell = strchr(cell + 1, ','));)
            port->lanes++;
    } else if (g_str_has_prefix(heading, "BIN") && parse_count(cell, &count)) {
        recording_count(parser->recording, "histogram_bins", 1);
        recording_count(parser->recording, "corrected_codewords",
                        g_str_equal(heading, "BIN0") ? 0 : count);
    }
}

static void count_storms(const Parser *parser, GStrv cells)
{
    const char *storms = cell_under(parser, cells, "STORM DETECTED/RESTORED");
    uint64_t restored = 0;
    if (!storms || !strchr(storms, '/') || !parse_count(strchr(storms, '/') + 1, &restored))
        return;
    recording_count(parser->recording, "storms_restored", restored);
    recording_count(parser->recording, "stormed_queues",
                    g_strcmp0(cell_under(parser, cells, "STATUS"), "stormed") == 0);
}

static LineUse take_row(Parser *parser, const char *line)
{
    g_auto(GStrv) cells = cells_of(line, parser->rule);
    if (cell_under(parser, cells, "RemoteDevice") && *cells[0] && !strchr(cells[0], ' ')) {
        neighbour_add(parser->recording, parser->record,
                      (NeighbourTexts){cells[0], cell_under(parser, cells, "RemoteDevice"), NULL,
                                       cell_under(parser, cells, "RemotePortID"),
                                       cell_under(parser, cells, "RemotePortDescr")});
        return LINE_TAKEN;
    }
    g_autofree char *name = g_strndup(cells[0], strcspn(cells[0], ":"));
    if (ethernet_port_kind(name) != NODE_SWITCH || strchr(name, ' '))
        return line_known_if(g_str_has_prefix(name, "PortChannel"));
    recording_count(parser->recording, "rows", 1);
    const char *queue = cell_under(parser, cells, "TxQ");
    if (!g_hash_table_add(parser->seen, g_strjoin(" ", parser->headings[0], parser->headings[1],
                                                  parser->headings[2], cells[0], queue, NULL)))
        return LINE_TAKEN;
    PortRecord *port = record_port(parser->record, name, cell_under(parser, cells, "Alias"));
    for (unsigned column = 1; cells[column]; column++)
        take_cell(parser, port, parser->headings[column], cells[column]);
    count_storms(parser, cells);
    return LINE_TAKEN;
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    const char *line = file->lines[index];
    if (index + 1 < file->line_count && is_rule(file->lines[index + 1])) {
        parser->rule = text_file_whole_line(file, index + 1);
        g_strfreev(parser->headings);
        parser->headings = cells_of(text_file_whole_line(file, index), parser->rule);
        return LINE_TAKEN;
    }
    parser->cleared |= g_str_has_prefix(line, "Last cached time");
    parser->record->lists_neighbours |= g_str_has_prefix(line, "Total entries displayed");
    if (is_rule(line) || terminal_rule(line) ||
        scan_matches(line, "^(#|\\.\\.\\.$|Last cached time|Capability codes|Total entries|"
                           "Reminder: |For namespace)"))
        return LINE_TAKEN;
    if (lines_stop_within(file, index))
        return LINE_BROKEN;
    return parser->headings && g_strv_length(parser->headings) > 2
               ? take_row(parser, text_file_whole_line(file, index))
               : LINE_UNKNOWN;
}

static bool read_tables(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Parser parser = {recording, output_record(file, recording, NODE_SWITCH, TELLS_STATE),
                     .seen = seen};
    LinesEnd end = lines_read(file, recording, "a row of the table", take_line, &parser, error);
    g_strfreev(parser.headings);
    return end != LINES_FAILED;
}

const Reader READER_SONIC_SHOW = {
    "SONiC table",
    "^\\h*(IFACE +(STATE|BIN0)|Port [RT]x +PFC0|QUEUE +STATUS +STORM|Port +TxQ +WredDrp|"
    "LocalPort +RemoteDevice|Interface +Lanes +Speed)\\b",
    read_tables, .gathers = true, .unquoted = true};
