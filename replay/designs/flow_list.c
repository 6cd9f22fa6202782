#include "replay/designs/flow_list.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "models/fabric/lookup.h"
#include "replay/io/scan.h"
#include "replay/io/table.h"

enum { FROM, TO, BYTES, START, CLASS, COLUMNS };

static const char *const HEADINGS[] = {"from", "to", "bytes", "start_us", "class", NULL};

typedef struct {
    const Topology *topology;
    NodeIndex *nodes;
    GHashTable *ends; /* each text that has been looked up, to its PortId plus 1 */
    const Row *heading;
    int columns[COLUMNS];
} Reader;

static bool find_end(const Reader *reader, const char *text, PortId *port, GError **error)
{
    NodeId node = NO_ID;
    *port = GPOINTER_TO_UINT(g_hash_table_lookup(reader->ends, text)) - 1;
    if (*port != NO_ID)
        return true;
    if (topology_lookup_node_in(reader->topology, reader->nodes, text, &node, NULL))
        FOR_EACH_PORT (own, reader->topology, node)
            if (*port == NO_ID || (!topology_is_cabled(reader->topology, *port) &&
                                   topology_is_cabled(reader->topology, own)))
                *port = own;
    if (*port == NO_ID && !topology_lookup_port(reader->topology, text, port, error))
        return false;
    if (topology_owner(reader->topology, *port)->kind != NODE_ADAPTER)
        return error_set(error, "'%s' is no adapter, and flows run between adapters", text);
    return g_hash_table_insert(reader->ends, (gpointer)text, GUINT_TO_POINTER(*port + 1));
}

/* 0 for an empty cell. */
static bool read_number(const Reader *reader, const Row *row, int column, double most,
                        double *number, GError **error)
{
    const char *text = row_cell(row, reader->columns[column]);
    char *end = NULL;
    *number = text ? g_ascii_strtod(text, &end) : 0;
    return !text ||
           (!*end && *number >= 0 && *number <= most &&
            (column == START || *number == floor(*number))) ||
           error_set(error, "%s must be a %snumber from 0 to %s%s, not '%s'", HEADINGS[column],
                     column == START ? "" : "whole ", words_number((uint64_t)most),
                     column == START ? ", with a point before any decimals" : "", text);
}

static bool read_flow(const Reader *reader, const Row *row, FlowOrder *flow, GError **error)
{
    for (int column = FROM; column <= BYTES; column++)
        if (!row_cell(row, reader->columns[column]))
            return error_set(error, "the row has nothing under '%s'", HEADINGS[column]);
    for (int column = 0; column < (int)row->cells->len; column++)
        if (row_cell(row, column) && !row_cell(reader->heading, column))
            return error_set(error, "'%s' is under no heading", row_cell(row, column));
    const char *size = row_cell(row, reader->columns[BYTES]);
    double start_us = 0;
    double level = 0;
    flow->bytes = parse_size(size);
    bool has_unit = !g_ascii_isdigit(size[strlen(size) - 1]);
    if (flow->bytes == 0 || flow->bytes > MOST_FLOW_BYTES ||
        (!has_unit && g_ascii_strtod(size, NULL) != (double)flow->bytes))
        return error_set(
            error,
            "bytes must be a whole number from 1 to the limit of %s, such as 4096 or 16M, not '%s'",
            words_bytes(MOST_FLOW_BYTES), size);
    if (!find_end(reader, row_cell(row, reader->columns[FROM]), &flow->from, error) ||
        !find_end(reader, row_cell(row, reader->columns[TO]), &flow->to, error) ||
        !read_number(reader, row, START, 1e6 * LATEST_FLOW_START_S, &start_us, error) ||
        !read_number(reader, row, CLASS, SERVICE_LEVELS - 1, &level, error))
        return false;
    flow->start_s = 1e-6 * start_us;
    flow->level = (uint8_t)level;
    return flow->from != flow->to || error_set(error, "a flow to its own adapter crosses no link");
}

/* Other columns are passed over, but not one that looks like a misspelt or repeated heading. */
static bool find_columns(Reader *reader, const Table *table, GError **error)
{
    const Row *heading = reader->heading;
    for (int column = 0; column < COLUMNS; column++)
        reader->columns[column] = row_find(heading, HEADINGS[column], NO_COLUMN);
    for (int cell = 0; cell < (int)heading->cells->len; cell++) {
        const char *text = row_cell(heading, cell);
        bool used = !text;
        for (int column = 0; column < COLUMNS; column++)
            used |= reader->columns[column] == cell;
        for (int column = 0; !used && column < COLUMNS; column++)
            if (g_ascii_strncasecmp(text, HEADINGS[column], MIN(strlen(HEADINGS[column]) + 1, 4)) ==
                0)
                return error_at(
                    error, table->path, heading->line, "the column '%s' is %s", text,
                    reader->columns[column] != NO_COLUMN
                        ? words_intern("too like '%s'", HEADINGS[column])
                        : words_intern("unknown: did you mean '%s'?", HEADINGS[column]));
    }
    return true;
}

static GArray *read_rows(Reader *reader, const Table *table, unsigned heading, Sender sender,
                         GError **error)
{
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(FlowOrder));
    for (unsigned i = heading + 1; i < table->rows->len; i++) {
        const Row *row = table_row(table, i);
        g_autoptr(GError) cause = NULL;
        FlowOrder flow = {.sender = sender};
        if (row_repeats(row, table_row(table, heading)))
            continue;
        if (!read_flow(reader, row, &flow, &cause)) {
            error_at(error, table->path, row->line, "%s", error_words(cause));
            return NULL;
        }
        g_array_append_val(flows, flow);
    }
    if (flows->len == 0)
        error_at(error, table->path, 0, "the sheet lists no flow");
    return flows->len ? g_steal_pointer(&flows) : NULL;
}

GArray *flow_list_read(const char *path, const Topology *topology, Sender sender, GError **error)
{
    g_autoptr(TextFile) file = text_file_open(path, error);
    if (!file)
        return NULL;
    if (file->line_count > MOST_FLOWS + 1) {
        error_at(error, path, 0, "the sheet has more flows than the limit of %s",
                 words_number(MOST_FLOWS));
        return NULL;
    }
    g_autoptr(Table) table = table_from_csv(file, 0, file->line_count);
    int heading = table_find_heading(table, (const char *const[]){"from", "to", "bytes", NULL});
    if (heading < 0) {
        error_at(error, path, 1, "a sheet of flows starts with the headings from,to,bytes");
        return NULL;
    }
    g_autoptr(NodeIndex) nodes = node_index_new(topology);
    g_autoptr(GHashTable) ends = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {topology, nodes, ends, table_row(table, heading), {0}};
    return table_is_whole(table, error) && find_columns(&reader, table, error)
               ? read_rows(&reader, table, heading, sender, error)
               : NULL;
}
