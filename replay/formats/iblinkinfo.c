/* iblinkinfo. The default form has a heading for each device, and names the far end by its LID:
 *
 *     Switch: 0x0000a00000000002 leaf-1:
 *         2  1[  ] ==( 4X 25.78125 Gbps Active/ LinkUp)==>  4  1[  ] "gpu-1 mlx5_0" ( )
 *
 * With -l each row starts with a GUID and a description, and gives the far end's GUID too. */
#include "replay/formats/port_rows.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "replay/formats/failed_requests.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

typedef struct {
    GArray *rows;
    RowEnd heading;
} Parser;

static const char SIGNATURE[] =
    "^\\h*(0x[[:xdigit:]]+\\h+(\".{0,80}\"\\h+)?)?\\d+\\h+[\\w/]+\\[[ \\d]*\\]\\h*==\\(";

/* "53.125 Gbps": the signalling rate of one lane. */
static Speed scan_lane_speed(Cursor cursor)
{
    static const double LANE_GBAUD[SPEED_COUNT] = {
        [SPEED_SDR] = 2.5,      [SPEED_DDR] = 5,      [SPEED_QDR] = 10,     [SPEED_FDR] = 14.0625,
        [SPEED_EDR] = 25.78125, [SPEED_HDR] = 53.125, [SPEED_NDR] = 106.25, [SPEED_XDR] = 212.5};
    double rate = g_ascii_strtod(cursor, NULL);
    if (strstr(cursor, "FDR10"))
        return SPEED_FDR10;
    for (Speed speed = SPEED_SDR; rate > 1 && speed < SPEED_COUNT; speed++)
        if (fabs(rate - LANE_GBAUD[speed]) < 0.1)
            return speed;
    return SPEED_UNKNOWN;
}

/* "4X" */
static bool scan_width(Cursor *cursor, unsigned *width)
{
    Cursor after = *cursor;
    unsigned lanes = 0;
    if (!scan_port_number(&after, &lanes) || !scan_literal(&after, "X"))
        return false;
    *width = width_to_code(lanes) ? lanes : 0;
    *cursor = after;
    return true;
}

/* "( Could be 4X Could be 53.125 Gbps)", where both ends have more enabled than they use. */
static void scan_hints(Cursor cursor, PortRow *row)
{
    while (strchr(cursor, ')') && scan_past(&cursor, "Could be"))
        if (!scan_width(&cursor, &row->possible_width))
            row->possible_speed = scan_lane_speed(cursor);
    /* Old switches enable 12X on every port, though a cable holds four lanes. */
    if (row->possible_width > 4)
        row->possible_width = 0;
}

/* From after "==(" to the slash, before which stands the logical state. */
static bool scan_state(Cursor *cursor, PortRow *row)
{
    Cursor slash = strchr(*cursor, '/');
    if (!slash)
        return false;
    g_autofree char *text = g_strchomp(g_strndup(*cursor, slash - *cursor));
    const char *state = text + strlen(text);
    while (state > text && g_ascii_isalpha(state[-1]))
        state--;
    row->logical_state = words_keep(state);
    Cursor rate = text;
    if (scan_width(&rate, &row->width))
        row->speed = scan_lane_speed(rate);
    return scan_past(cursor, "==>");
}

static bool scan_guid(Cursor *cursor, uint64_t *guid)
{
    return scan_literal(cursor, "0x") && scan_unsigned(cursor, 16, guid);
}

/* ibdiagnet's copy gives a port's label in place of its number. */
static bool scan_address(Cursor *cursor, RowEnd *end)
{
    if (!scan_unsigned(cursor, 10, &end->lid) || !scan_literal(cursor, ""))
        return false;
    g_autofree char *label = g_strndup(*cursor, strcspn(*cursor, "[ "));
    *cursor += strlen(label);
    end->number = reading_port_label(label);
    return end->number && scan_literal(cursor, "[") && scan_past(cursor, "]");
}

bool port_row_scan_link(const char *text, PortRow *row)
{
    if (!scan_address(&text, &row->near) || !scan_literal(&text, "==(") || !scan_state(&text, row))
        return false;
    scan_guid(&text, &row->far.guid);
    bool answered = scan_literal(&text, "") && g_ascii_isdigit(*text);
    if ((answered && !scan_address(&text, &row->far)) ||
        !scan_quoted(&text, '"', &row->far.description))
        return false;
    scan_hints(text, row);
    return true;
}

/* -l pads the description on its left. */
static bool scan_own_description(Cursor *cursor, const char **description)
{
    Cursor close = strstr(*cursor, "==(");
    while (close && close > *cursor && *close != '"')
        close--;
    if (!close || *close != '"')
        return false;
    g_autofree char *text = g_strndup(*cursor, close - *cursor);
    *description = words_keep(g_strchug(text));
    *cursor = close + 1;
    return true;
}

static bool take_row(Parser *parser, Cursor cursor, unsigned line)
{
    PortRow row = {.line = line, .near = parser->heading};
    if (scan_guid(&cursor, &row.near.guid) && row.near.kind == NODE_SWITCH)
        row.near.kind = NODE_UNKNOWN; /* not a row of that heading */
    if (scan_literal(&cursor, "\"")) {
        row.near.kind = NODE_UNKNOWN;
        if (!scan_own_description(&cursor, &row.near.description))
            return false;
    }
    if (!row.near.guid || !port_row_scan_link(cursor, &row))
        return false;
    g_array_append_val(parser->rows, row);
    return true;
}

static bool take_heading(Parser *parser, Cursor cursor, NodeKind kind)
{
    parser->heading = (RowEnd){.kind = kind};
    if ((kind == NODE_SWITCH && !scan_guid(&cursor, &parser->heading.guid)) ||
        !g_str_has_suffix(cursor, ":"))
        return false;
    cursor += *cursor == ' ';
    g_autofree char *description = g_strndup(cursor, strlen(cursor) - 1);
    parser->heading.description = words_keep(description);
    return true;
}

/* A row starts with a GUID, or with a LID and a port. */
static bool starts_row(Cursor cursor)
{
    uint64_t value = 0;
    return scan_literal(&cursor, "0x") ||
           (scan_unsigned(&cursor, 10, &value) &&
            (!*cursor || strstr(cursor, "==(") || scan_unsigned(&cursor, 10, &value)));
}

static LineUse take_line(void *parser, const TextFile *file, unsigned index)
{
    Cursor cursor = file->lines[index];
    if (scan_literal(&cursor, "Switch:") || scan_literal(&cursor, "Switch "))
        return line_whole_if(take_heading(parser, cursor, NODE_SWITCH));
    if (scan_literal(&cursor, "CA:"))
        return line_whole_if(take_heading(parser, cursor, NODE_ADAPTER));
    if (scan_literal(&cursor, "Router:"))
        return line_whole_if(take_heading(parser, cursor, NODE_ROUTER));
    return starts_row(cursor) ? line_whole_if(take_row(parser, cursor, text_file_line(file, index)))
                              : line_known_if(*cursor == '#');
}

/* What the rows show of the ports under one GUID. */
typedef struct {
    unsigned first_number;
    bool several;
    bool beyond_planes; /* a number or a width that no plane of an adapter has */
    bool down;
} PortsSeen;

static void note_port(GHashTable *guids, const PortRow *row, const RowEnd *end)
{
    PortsSeen *seen = g_hash_table_lookup(guids, GSIZE_TO_POINTER(end->guid));
    if (!seen) {
        seen = g_memdup2(&(PortsSeen){.first_number = end->number}, sizeof *seen);
        g_hash_table_insert(guids, GSIZE_TO_POINTER(end->guid), seen);
    }
    seen->several |= end->number != seen->first_number;
    seen->beyond_planes |= end->number > PLANES || row->width != 1;
    seen->down |= row->far.number == 0;
}

static bool is_switch(GHashTable *guids, const RowEnd *end)
{
    const PortsSeen *seen = g_hash_table_lookup(guids, GSIZE_TO_POINTER(end->guid));
    return end->guid && (seen->down || (seen->several && seen->beyond_planes));
}

/* -l does not say what a device is. Only a switch shows a port that is down, or has several ports
 * under one GUID that are not an adapter's planes. A device seen only from afar stays unknown. */
static void infer_kinds(GArray *rows)
{
    g_autoptr(GHashTable) guids = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH (const PortRow, row, rows) {
        note_port(guids, row, &row->near);
        note_port(guids, row, &row->far);
    }
    FOR_EACH (PortRow, row, rows) {
        /* The tool's own adapter, with its link down, is all that it finds. */
        bool lone = rows->len <= PLANES && row->near.number <= PLANES && row->far.number == 0;
        if (row->near.kind == NODE_UNKNOWN && !lone)
            row->near.kind = is_switch(guids, &row->near) ? NODE_SWITCH : NODE_ADAPTER;
        if (is_switch(guids, &row->far))
            row->far.kind = NODE_SWITCH;
    }
}

static bool read_links(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(PortRow));
    Parser parser = {.rows = rows};
    LinesEnd end =
        lines_read(file, recording, "a line as iblinkinfo prints it", take_line, &parser, error);
    infer_kinds(rows);
    if (end == LINES_FAILED || !port_rows_join(rows, end, file->path, recording, error))
        return false;
    if (failed_requests_apply(file, NO_ID, recording->snapshot))
        snapshot_set_number(recording->snapshot, FIELD_WHOLE_FABRIC, 0, 0);
    return true;
}

const Reader READER_IBLINKINFO = {
    "iblinkinfo", SIGNATURE, read_links,
    .openings = {{.start = "CA: "}, {.start = "Switch: 0x"}, {"0x", .holds = "] ==("}}};
