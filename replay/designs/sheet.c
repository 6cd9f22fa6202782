/* NDT and point-to-point sheets. "gpu-1, 3" is a host's third adapter and "leaf-1, 3" a switch's
 * third port, so all rows are surveyed to learn what each device is before any cable is added. */
#include "replay/designs/designs.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/lookup.h"
#include "replay/designs/columns.h"
#include "replay/designs/named_cables.h"
#include "replay/designs/networks.h"
#include "replay/designs/notation.h"
#include "replay/formats/ethernet/notation.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

#include <string.h>

enum { MOST_HOST_ADAPTERS = 18, LINES_LISTED = 5 };

/* What a device's kind can be told by, from the weakest sign to the strongest. */
typedef enum { BY_NOTHING, BY_CUSTOM, BY_NAME, BY_PORTS, BY_NOTATION, BY_STATEMENT } Sign;

typedef struct {
    NodeKind kind;
    Sign sign;
    bool in_several_racks; /* the name stands for a different device in each */
} Device;

typedef struct {
    EndNotation notation;
    Device *device;
    const char *port; /* the cells; "" for an empty one */
    const char *type;
    const char *rack;
    const char *guid;
} End;

typedef struct {
    const Row *row;
    End ends[2];
} Entry;

typedef struct {
    const ColumnMap *map;
    SheetColumns columns;
    DesignBuilder *builder;
    GHashTable *devices; /* by the key of the name */
    GHashTable *racks;   /* a device and port to the rack that it was first seen in */
    int first_place;     /* of a host's adapters: 1, or 0 if the sheet counts from there */
    bool named_by_place;
    LinkProtocol protocol;
    GArray *named; /* of DesignCable: Ethernet's, whose ports are numbered once all are known */
} Sheet;

bool design_sheet_recognise(const Table *table, const ColumnMap *map)
{
    SheetColumns columns;
    return sheet_columns_find(table, map, &columns);
}

LinkProtocol design_sheet_protocol(const Table *table, const ColumnMap *map)
{
    SheetColumns columns;
    return sheet_columns_find(table, map, &columns) ? sheet_protocol(table, &columns)
                                                    : PROTOCOL_INFINIBAND;
}

bool design_sheet_is_silent(const Table *table, const ColumnMap *map)
{
    SheetColumns columns;
    return sheet_columns_find(table, map, &columns) && sheet_is_silent(table, &columns);
}

static void suggest(Device *device, NodeKind kind, Sign sign)
{
    if (kind != NODE_UNKNOWN && sign > device->sign) {
        device->kind = kind;
        device->sign = sign;
    }
}

static bool fits_a_pattern(const GPtrArray *patterns, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    FOR_EACH_POINTER (const char, pattern, patterns)
        if (g_pattern_match_simple(pattern, lower))
            return true;
    return false;
}

static Device *device_named(Sheet *sheet, const char *name)
{
    const char *key = name_parse(name, true).key;
    Device *device = g_hash_table_lookup(sheet->devices, key);
    if (device)
        return device;
    device = g_new0(Device, 1);
    g_hash_table_insert(sheet->devices, (gpointer)key, device);
    if (sheet->map && fits_a_pattern(sheet->map->switches, name))
        suggest(device, NODE_SWITCH, BY_STATEMENT);
    if (sheet->map && fits_a_pattern(sheet->map->hosts, name))
        suggest(device, NODE_ADAPTER, BY_STATEMENT);
    if (g_hash_table_contains(sheet->builder->nodes[true], key))
        suggest(device, NODE_SWITCH, BY_PORTS);
    suggest(device, notation_kind_in(name), BY_NAME);
    return device;
}

static const char *cell(const Row *row, int column)
{
    const char *text = reading_text(row_cell(row, column));
    return text ? text : "";
}

static End survey_end(Sheet *sheet, const Row *row, unsigned side)
{
    const int *columns = sheet->columns.ends[side];
    End end = {.port = cell(row, columns[END_PORT]),
               .type = cell(row, columns[END_TYPE]),
               .rack = cell(row, columns[END_RACK]),
               .guid = cell(row, columns[END_GUID])};
    end.notation = notation_of_end(cell(row, columns[END_DEVICE]), end.port);
    end.device = device_named(sheet, *end.notation.device ? end.notation.device : end.guid);
    suggest(end.device, notation_kind_in(end.type), BY_STATEMENT);
    suggest(end.device, sheet->columns.kinds[side], BY_STATEMENT);
    suggest(end.device, end.notation.kind, BY_NOTATION);
    if (sheet->protocol == PROTOCOL_ETHERNET) { /* a switch has an eth0 too */
        NodeKind kind = ethernet_port_kind(end.port);
        suggest(end.device, kind, kind == NODE_SWITCH ? BY_NOTATION : BY_CUSTOM);
    }
    if (end.notation.number > MOST_HOST_ADAPTERS)
        suggest(end.device, NODE_SWITCH, BY_PORTS);
    if (sheet->columns.is_ndt && end.notation.number)
        suggest(end.device, NODE_SWITCH, BY_CUSTOM);
    if (end.notation.place == 0)
        sheet->first_place = 0;

    char *place = g_strdup_printf("%s\n%s", cell(row, columns[END_DEVICE]), end.port);
    const char *rack = g_hash_table_lookup(sheet->racks, place);
    end.device->in_several_racks |= rack && *rack && *end.rack && strcasecmp(rack, end.rack) != 0;
    g_hash_table_insert(sheet->racks, place, (gpointer)end.rack);
    return end;
}

static bool names_device(const Sheet *sheet, const Row *row, unsigned side)
{
    static const char *const NOBODY[] = {"", "empty", "spare", "unused", "reserved", "tbd", NULL};
    const int *columns = sheet->columns.ends[side];
    return words_index(cell(row, columns[END_DEVICE]), NOBODY) < 0 || *cell(row, columns[END_GUID]);
}

static bool repeats_heading(const Sheet *sheet, const Row *row)
{
    int column = sheet->columns.ends[1][END_PORT];
    const char *heading = sheet->columns.heading ? row_cell(sheet->columns.heading, column) : NULL;
    return heading && strcasecmp(cell(row, column), heading) == 0;
}

/* The rows that describe a cable of the fabric, as an array of Entry. */
static GArray *survey(Sheet *sheet, const Table *table)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GPtrArray) halves = g_ptr_array_new();
    g_autofree bool *others = sheet_other_networks(table, &sheet->columns, sheet->protocol);
    for (unsigned i = sheet->columns.first; i < table->rows->len; i++) {
        const Row *row = table_row(table, i);
        if (repeats_heading(sheet, row))
            continue;
        if (others[i]) {
            recording_count(sheet->builder->recording, "rows_of_other_networks", 1);
        } else if (names_device(sheet, row, 0) && names_device(sheet, row, 1)) {
            Entry entry = {.row = row};
            for (unsigned side = 0; side < 2; side++)
                entry.ends[side] = survey_end(sheet, row, side);
            g_array_append_val(entries, entry);
        } else if (*cell(row, sheet->columns.ends[0][END_PORT]) ||
                   *cell(row, sheet->columns.ends[1][END_PORT])) {
            g_ptr_array_add(halves, (gpointer)words_intern("%u", row->line));
        }
    }
    if (halves->len > 0)
        recording_note(sheet->builder->recording, table->path,
                       "left out %s without a device at both ends, spare or cut off (line %s).",
                       words_count(halves->len, "row"), words_list(halves, LINES_LISTED));
    for (unsigned i = 0; i < 2 * entries->len; i++) { /* hosts are not cabled to hosts */
        const End *ends = g_array_index(entries, Entry, i / 2).ends;
        if (ends[i % 2].device->kind == NODE_ADAPTER)
            suggest(ends[!(i % 2)].device, NODE_SWITCH, BY_CUSTOM);
    }
    return entries;
}

static const char *adapter_name(Sheet *sheet, const End *end)
{
    const EndNotation *notation = &end->notation;
    g_autofree char *key = notation->adapter ? g_ascii_strdown(notation->adapter, -1)
                                             : g_strdup_printf("%d", notation->place);
    const char *mapped = sheet->map ? g_hash_table_lookup(sheet->map->adapters, key) : NULL;
    if (mapped || notation->adapter || notation->place < 0)
        return mapped ? mapped : notation->adapter;
    sheet->named_by_place = true;
    return words_intern("mlx5_%d", notation->place - sheet->first_place);
}

static void name_end(Sheet *sheet, const End *end, DesignEnd *planned)
{
    const EndNotation *notation = &end->notation;
    bool by_rack = end->device->in_several_racks && *end->rack;
    g_autofree char *name =
        g_strconcat(by_rack ? end->rack : "", by_rack ? "-" : "", notation->device, NULL);
    planned->kind = end->device->kind;
    planned->rack = end->rack;
    planned->number = planned->kind == NODE_SWITCH ? notation->number : notation->adapter_port;
    const char *part = planned->kind == NODE_SWITCH ? notation->chip : adapter_name(sheet, end);
    if (planned->kind != NODE_SWITCH) /* in a description, the first space ends the host's name */
        g_strdelimit(name, " ", '-');
    planned->name =
        part ? words_intern("%s%c%s", name, notation->chip ? '/' : ' ', part) : words_keep(name);
}

/* The cause, interned, if the end cannot be understood; or NULL. */
static const char *resolve_end(Sheet *sheet, const Entry *entry, unsigned side, DesignEnd *planned)
{
    static const char *const EXACT_TYPES[] = {"adapter", "router", NULL};
    const End *end = &entry->ends[side];
    const char *device = cell(entry->row, sheet->columns.ends[side][END_DEVICE]);
    if (*end->guid && !parse_unsigned(end->guid, 16, &planned->guid))
        return words_intern("'%s' is not a GUID", end->guid);
    if (!end->notation.number && parse_moment(end->port) != MOMENT_UNKNOWN)
        return words_intern("the port '%s' is a date: a spreadsheet makes one of 1/17/2 unless "
                            "the column is formatted as text",
                            end->port);
    int exact = words_index(end->type, EXACT_TYPES);
    unsigned number = port_number_parse(end->port);
    bool is_named = sheet->protocol == PROTOCOL_ETHERNET && *end->port &&
                    (!number || !scan_matches(end->port, "(?i)^(p|port)? ?[\\d.]+$"));
    planned->port = is_named ? ethernet_port_in_full(end->port) : NULL;
    bool names_adapter = is_named && (strchr(device, ' ') || planned->guid);
    if (exact >= 0 && (number || names_adapter)) { /* the name is the node's, not its host's */
        *planned = (DesignEnd){exact ? NODE_ROUTER : NODE_ADAPTER,
                               device,
                               planned->guid,
                               MAX(number, 1),
                               end->rack,
                               planned->port};
        return NULL;
    }
    if (end->device->kind == NODE_UNKNOWN)
        return words_intern("nothing tells whether '%s' is a host or a switch: add a type column, "
                            "or list it under hosts or switches in a column mapping",
                            device);
    name_end(sheet, end, planned);
    if (is_named && planned->kind == NODE_SWITCH) {
        planned->number = 0;
        return NULL;
    }
    if (is_named && (end->notation.place >= 0 || name_is_generic(end->port)))
        planned->port = NULL; /* "mlx5_0" names the adapter, and not its interface */
    if (planned->number)
        return NULL;
    if (!*end->port)
        return words_intern("switch '%s' is given no port", device);
    return words_intern("'%s' is not a port of switch '%s': write 34, Port 34, 1/17/2, sw17p2 or "
                        "Blade 16_Port 2/20",
                        end->port, device);
}

static bool add_cable(Sheet *sheet, const Entry *entry, GError **error)
{
    const Row *row = entry->row;
    const int *columns = sheet->columns.cable;
    DesignCable cable = {.line = row->line};
    for (unsigned side = 0; side < 2; side++) {
        const char *cause = resolve_end(sheet, entry, side, &cable.ends[side]);
        if (cause)
            return error_at(error, sheet->builder->path, row->line, "%s", cause);
    }
    if (sheet->protocol == PROTOCOL_ETHERNET) {
        notation_of_ethernet_cable(row_cell(row, columns[CABLE_SPEED]),
                                   row_cell(row, columns[CABLE_WIDTH]),
                                   row_cell(row, columns[CABLE_LENGTH]), &cable);
        g_array_append_val(sheet->named, cable);
        return true;
    }
    notation_of_rate(row_cell(row, columns[CABLE_SPEED]), row_cell(row, columns[CABLE_WIDTH]),
                     row_cell(row, columns[CABLE_TYPE]), &cable);
    return design_builder_add(sheet->builder, &cable, error);
}

static void note_assumptions(const Sheet *sheet)
{
    const DesignBuilder *builder = sheet->builder;
    unsigned repeated = 0;
    GHashTableIter devices;
    g_hash_table_iter_init(&devices, sheet->devices);
    for (gpointer device; g_hash_table_iter_next(&devices, NULL, &device);)
        repeated += ((const Device *)device)->in_several_racks;
    if (repeated > 0)
        recording_note(builder->recording, builder->path,
                       "put the rack before %s that several racks use.",
                       words_count(repeated, "name"));
    for (CableColumn what = 0; sheet->map && what < CABLE_COLUMNS; what++)
        if (sheet->map->cable[what] && sheet->columns.cable[what] == NO_COLUMN)
            recording_note(builder->recording, builder->path,
                           "the mapped column '%s' is not there.", sheet->map->cable[what]);
    if (sheet->named_by_place)
        recording_note(builder->recording, builder->path,
                       "the sheet numbers its adapters, and adapter %d is taken to be mlx5_0. A "
                       "column mapping can name them otherwise.",
                       sheet->first_place);
}

bool design_sheet_read(const Table *table, const ColumnMap *map, Recording *recording,
                       GError **error)
{
    g_auto(DesignBuilder) builder = design_builder_new(recording, table->path);
    g_autoptr(GHashTable) devices = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) racks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(DesignCable));
    Sheet sheet = {.map = map,
                   .named = named,
                   .builder = &builder,
                   .devices = devices,
                   .racks = racks,
                   .first_place = 1};
    if (!sheet_columns_find(table, map, &sheet.columns))
        return error_at(error, table->path, 0, "no row has headings for two devices and two ports");
    const Topology *so_far = recording->snapshot->topology;
    sheet.protocol =
        so_far->node_count > 0 ? so_far->protocol : sheet_protocol(table, &sheet.columns);
    g_autoptr(GArray) entries = survey(&sheet, table);
    FOR_EACH (Entry, entry, entries)
        if (!add_cable(&sheet, entry, error))
            return false;
    note_assumptions(&sheet);
    g_autoptr(Panels) panels = panels_new();
    return named->len == 0 || named_cables_add(&builder, named, panels, error);
}
