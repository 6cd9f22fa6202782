/* `ibnetdiscover -p`: a row for each port, which gives an adapter's port GUID and not its own.
 *
 *     SW 2 1 0x0000a00000000002 4x EDR - CA 4 1 0x0000b00000000011 ( 'leaf-1' - 'gpu-1 mlx5_0' )
 *     SW 2 3 0x0000a00000000002 4x SDR                               'leaf-1' */
#include "replay/formats/port_rows.h"

#include "replay/io/scan.h"

static const char SIGNATURE[] = "^\\h*(SW|CA|RT)\\h+\\d+\\h+\\d+\\h+0x[[:xdigit:]]+\\h";

static NodeKind scan_kind(Cursor *cursor)
{
    return scan_literal(cursor, "SW")   ? NODE_SWITCH
           : scan_literal(cursor, "CA") ? NODE_ADAPTER
           : scan_literal(cursor, "RT") ? NODE_ROUTER
                                        : NODE_UNKNOWN;
}

static bool scan_end(Cursor *cursor, RowEnd *end)
{
    end->kind = scan_kind(cursor);
    return end->kind != NODE_UNKNOWN && scan_unsigned(cursor, 10, &end->lid) &&
           scan_port_number(cursor, &end->number) && scan_unsigned(cursor, 16, &end->guid) &&
           end->guid != 0;
}

/* ( 'near' - 'far' ) */
static bool scan_descriptions(Cursor cursor, PortRow *row)
{
    Cursor between = strstr(cursor, "' - '");
    if (!between || !g_str_has_suffix(cursor, ")"))
        return false;
    g_autofree char *first = g_strndup(cursor, between + 1 - cursor);
    Cursor near = first;
    Cursor far = between + 1;
    return scan_quoted(&near, '\'', &row->near.description) &&
           scan_quoted(&far, '\'', &row->far.description);
}

static bool starts_row(Cursor cursor)
{
    return scan_kind(&cursor) != NODE_UNKNOWN &&
           (!*cursor ||
            (g_ascii_isspace(*cursor) && scan_literal(&cursor, "") && g_ascii_isdigit(*cursor)));
}

static LineUse take_line(void *rows, const TextFile *file, unsigned index)
{
    Cursor cursor = file->lines[index];
    PortRow row = {.line = text_file_line(file, index)};
    if (!starts_row(cursor))
        return line_known_if(*cursor == '#' || g_str_has_prefix(cursor, "DR path"));
    if (!scan_end(&cursor, &row.near))
        return LINE_BROKEN;
    scan_rate(&cursor, &row.width, &row.speed);
    cursor += strcspn(cursor, "-'"); /* past a rate that the tool could not name */
    bool whole = scan_literal(&cursor, "-")
                     ? scan_end(&cursor, &row.far) && scan_descriptions(cursor, &row)
                     : scan_quoted(&cursor, '\'', &row.near.description);
    if (whole)
        g_array_append_val(rows, row);
    return line_whole_if(whole);
}

static bool read_ports(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(PortRow));
    LinesEnd end =
        lines_read(file, recording, "a port as ibnetdiscover -p prints it", take_line, rows, error);
    return end != LINES_FAILED && port_rows_join(rows, end, file->path, recording, error);
}

const Reader READER_IBNETDISCOVER_PORTS = {
    "ibnetdiscover -p", SIGNATURE, read_ports,
    .openings = {{"SW ", .holds = " '"}, {"CA ", .holds = " '"}}};
