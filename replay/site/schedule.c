#include "replay/site/schedule.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "models/fabric/lookup.h"
#include "replay/site/schedule_cells.h"

#define SERIAL "serial|serial number|serial no|serial num|SN|vendor serial number|vendor SN"
#define KIND "type|kind|asset type|equipment type|category|item|description"
#define PART "part|part number|part no|PN|vendor PN|model"
#define DEVICE "device|installed in|name|hostname|host|switch"
#define PORT "port|port number"
#define QUANTITY "quantity|qty|count|units"
#define COST "unit cost|unit price|unit cost USD|unit price USD|cost each|price each"

typedef struct {
    int serial, kind, part, device, port, quantity, cost, location;
} Columns;

static int find_heading(const Table *table, Columns *columns)
{
    int index = table_find_heading(table, (const char *const[]){SERIAL, NULL});
    if (index < 0)
        return -1;
    const Row *heading = table_row(table, index);
    *columns = (Columns){.serial = row_find(heading, SERIAL, NO_COLUMN),
                         .kind = row_find(heading, KIND, NO_COLUMN),
                         .part = row_find(heading, PART, NO_COLUMN),
                         .device = row_find(heading, DEVICE, NO_COLUMN),
                         .port = row_find(heading, PORT, NO_COLUMN),
                         .quantity = row_find(heading, QUANTITY, NO_COLUMN),
                         .cost = row_find(heading, COST, NO_COLUMN),
                         .location = row_find(heading, "location|site|rack", NO_COLUMN)};
    if (columns->device == NO_COLUMN && columns->port != NO_COLUMN) { /* a hall has no ports */
        columns->device = row_find(heading, "location", NO_COLUMN);
        columns->location = row_find(heading, "site|rack", NO_COLUMN);
    }
    return index;
}

bool schedule_recognise(const Table *table)
{
    Columns columns;
    int heading = find_heading(table, &columns);
    for (unsigned i = heading + 1; heading >= 0 && i < table->rows->len; i++)
        if (row_cell(table_row(table, i), columns.serial) ||
            row_cell(table_row(table, i), columns.quantity))
            return true;
    return false;
}

typedef struct {
    const Table *table;
    Columns columns;
    GArray *assets;
    Unread *unread;
    uint64_t counted; /* the items of all lots so far */
} ScheduleParser;

static Asset asset_in(const ScheduleParser *parser, const Row *row)
{
    const Columns *columns = &parser->columns;
    const char *port = row_cell(row, columns->port);
    const char *cost = cell_stated(row_cell(row, columns->cost));
    double amount = cost ? cell_amount(cost) : 0;
    if (isnan(amount))
        unread_add(parser->unread, row->line, cost);
    return (Asset){.kind = cell_asset_kind(row_cell(row, columns->kind)),
                   .part = words_keep(cell_stated(row_cell(row, columns->part))),
                   .device = words_keep(cell_stated(row_cell(row, columns->device))),
                   .port = port ? port_number_parse(port) : 0,
                   .unit_cost = isnan(amount) ? 0 : amount,
                   .location = words_keep(row_cell(row, columns->location))};
}

/* Gives how many it added. A row of several items may list several serials. */
static unsigned add_serials(const ScheduleParser *parser, Asset asset, const char *cell,
                            bool several)
{
    g_auto(GStrv) texts = g_strsplit_set(cell ? cell : "", several ? ",;\n" : "", -1);
    unsigned before = parser->assets->len;
    for (char **text = texts; *text; text++) {
        asset.serial = cell_serial(*text);
        if (asset.serial)
            g_array_append_val(parser->assets, asset);
    }
    return parser->assets->len - before;
}

static bool read_row(ScheduleParser *parser, const Row *row, GError **error)
{
    const char *path = parser->table->path;
    const char *serials = row_cell(row, parser->columns.serial);
    const char *stated = cell_stated(row_cell(row, parser->columns.quantity));
    if (row_is_total(row) && (!cell_stated(serials) || !isnan(cell_amount(serials))))
        return true;
    if (serials && cell_is_rounded_number(serials))
        return error_at(error, path, row->line,
                        "a spreadsheet has rounded the serial '%s'; format the column as text and "
                        "export it again",
                        serials);
    double quantity = stated ? cell_amount(stated) : 1;
    if (quantity != floor(quantity) || quantity > MOST_COUNTED_ASSETS)
        return error_at(error, path, row->line, "the quantity '%s' is no whole number from 0 to %s",
                        stated, words_number(MOST_COUNTED_ASSETS));
    Asset asset = asset_in(parser, row);
    if (!serials && !stated && !asset.part && !asset.device) {
        unread_add(parser->unread, row->line, row_cell(row, parser->columns.kind));
        return true;
    }
    unsigned listed = add_serials(parser, asset, serials, quantity > 1);
    if (listed >= quantity)
        return true;
    asset.quantity = (unsigned)quantity - listed;
    asset.location = asset.location ? asset.location : asset.device;
    asset.device = NULL; /* a lot is sought by its part, wherever that is */
    asset.port = 0;
    g_array_append_val(parser->assets, asset);
    parser->counted += asset.quantity;
    return parser->counted <= MOST_COUNTED_ASSETS ||
           error_at(error, path, row->line, "the schedule is past the limit of %s without a serial",
                    words_count(MOST_COUNTED_ASSETS, "item"));
}

bool schedule_read(const Table *table, GArray *assets, Unread *unread, GError **error)
{
    ScheduleParser parser = {.table = table, .assets = assets, .unread = unread};
    int first = find_heading(table, &parser.columns);
    if (first < 0)
        return error_at(error, table->path, 0, "a schedule needs a column headed 'Serial'");
    const char *heading = row_cell(table_row(table, first), parser.columns.serial);
    for (unsigned i = first + 1; i < table->rows->len; i++) {
        const Row *row = table_row(table, i);
        if (g_strcmp0(row_cell(row, parser.columns.serial), heading) != 0 &&
            !read_row(&parser, row, error))
            return false;
    }
    return true;
}

static const char *key_of(const Asset *asset)
{
    if (!asset->serial)
        return words_intern("%u\n%u\n%s\n%s", asset->kind, asset->quantity,
                            asset->part ? asset->part : "", asset->location ? asset->location : "");
    return words_intern("%s\n%s\n%u", asset->serial, asset->device ? asset->device : "",
                        asset->port);
}

void schedule_join(GArray *schedule, const GArray *more)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    FOR_EACH (Asset, asset, schedule)
        g_hash_table_add(listed, (gpointer)key_of(asset));
    FOR_EACH (const Asset, asset, more)
        if (!g_hash_table_contains(listed, key_of(asset)))
            g_array_append_val(schedule, *asset);
}

void schedule_write(const GArray *assets, GString *out)
{
    static const char *const HEADINGS[] = {"Type", "Serial",   "Part",      "Device",
                                           "Port", "Quantity", "Unit cost", "Location"};
    size_t columns = G_N_ELEMENTS(HEADINGS) - (schedule_is_plain(assets) ? 3 : 0);
    csv_append_row(out, HEADINGS, columns);
    FOR_EACH (const Asset, asset, assets) {
        const char *cells[] = {ASSET_NAMES[asset->kind],
                               asset->serial,
                               asset->part,
                               asset->device,
                               asset->port ? words_intern("%u", asset->port) : NULL,
                               words_intern("%u", asset_count(asset)),
                               asset->unit_cost > 0 ? words_intern("%.2f", asset->unit_cost) : NULL,
                               asset->location};
        csv_append_row(out, cells, columns);
    }
}
