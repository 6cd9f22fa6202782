#include "replay/designs/columns.h"

#include <string.h>

enum { HEADING_ROWS = 30 };

/* How headings tell a cable's two ends apart. */
static const struct {
    const char *words[2];
    NodeKind kinds[2];
} SIDES[] = {
    {.words = {"Start", "End"}},
    {.words = {"A", "Z"}},
    {.words = {"A", "B"}},
    {.words = {"Source", "Destination"}},
    {.words = {"Source", "Dest"}},
    {.words = {"Source", "Target"}},
    {.words = {"Src", "Dst"}},
    {.words = {"Src", "Dest"}},
    {.words = {"From", "To"}},
    {.words = {"Local", "Remote"}},
    {{"Host", "Switch"}, {NODE_ADAPTER, NODE_SWITCH}},
    {{"Server", "Switch"}, {NODE_ADAPTER, NODE_SWITCH}},
    {{"Host", "Leaf"}, {NODE_ADAPTER, NODE_SWITCH}},
    {{"Leaf", "Spine"}, {NODE_SWITCH, NODE_SWITCH}},
};

static const char *const END_WORDS[END_COLUMNS] = {
    [END_DEVICE] = "Device|DeviceName|Node|NodeName|Hostname|Host|Switch|Name|",
    [END_PORT] = "Port|HCAPort|PortNumber|Interface|HCA|Adapter",
    [END_TYPE] = "Type|DeviceType|NodeType",
    [END_RACK] = "Rack|DeviceLocation|Location",
    [END_GUID] = "GUID|NodeGUID",
};

static const char *const CABLE_HEADINGS[CABLE_COLUMNS] = {
    [CABLE_SPEED] = "Speed|LinkSpeed|Rate",
    [CABLE_WIDTH] = "Width|LinkWidth|Lanes",
    [CABLE_TYPE] = "CableType|Cable",
    [CABLE_PROTOCOL] = "Protocol|LinkType",
    [CABLE_LENGTH] = "Lengthm|Length|CableLengthm|CableLength",
};

/* "A-Port" or "Port A". Some NDT files start their headings with "#Fields:". */
static int find_sided(const Row *heading, const char *side, EndColumn what)
{
    g_auto(GStrv) words = g_strsplit(END_WORDS[what], "|", -1);
    g_autoptr(GString) names = g_string_new(NULL);
    for (char **word = words; *word; word++)
        g_string_append_printf(names, "%s%s%s|%s%s|Fields%s%s", names->len ? "|" : "", side, *word,
                               *word, side, side, *word);
    return row_find(heading, names->str, NO_COLUMN);
}

/* The last such heading strictly between two columns. */
static int find_between(const Row *heading, const char *names, int after, int before)
{
    int last = NO_COLUMN;
    for (int column = row_find(heading, names, after); column != NO_COLUMN && column < before;
         column = row_find(heading, names, column))
        last = column;
    return last;
}

static bool has_both_ends(const SheetColumns *columns)
{
    for (EndColumn what = END_DEVICE; what <= END_PORT; what++)
        if (columns->ends[0][what] == NO_COLUMN || columns->ends[1][what] == NO_COLUMN ||
            columns->ends[0][what] == columns->ends[1][what])
            return false;
    return true;
}

static bool find_by_sides(const Row *heading, SheetColumns *columns)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SIDES); i++) {
        if (find_sided(heading, SIDES[i].words[0], END_PORT) == NO_COLUMN)
            continue;
        for (unsigned end = 0; end < 2; end++)
            for (EndColumn what = 0; what < END_COLUMNS; what++)
                columns->ends[end][what] = find_sided(heading, SIDES[i].words[end], what);
        if (!has_both_ends(columns))
            continue;
        memcpy(columns->kinds, SIDES[i].kinds, sizeof columns->kinds);
        columns->is_ndt = i == 0;
        return true;
    }
    return false;
}

/* NVIDIA's older P2P sheet repeats its headings: Rack, U, Name, HCA/Port, Rack, U, Name, Port. */
static bool find_by_repetition(const Row *heading, SheetColumns *columns)
{
    int after = NO_COLUMN;
    for (unsigned end = 0; end < 2; end++) {
        int *own = columns->ends[end];
        own[END_PORT] = row_find(heading, "HCAPort|Port", after);
        own[END_DEVICE] = find_between(heading, "Name|Device|Node|Hostname", after, own[END_PORT]);
        own[END_TYPE] = find_between(heading, "Type", after, own[END_PORT]);
        own[END_RACK] = own[END_GUID] = NO_COLUMN;
        after = own[END_PORT];
    }
    return has_both_ends(columns);
}

static bool find_by_headings(const Row *heading, SheetColumns *columns)
{
    if (!find_by_sides(heading, columns) && !find_by_repetition(heading, columns))
        return false;
    for (unsigned end = 0; end < 2; end++) {
        int device = columns->ends[end][END_DEVICE];
        int other = columns->ends[!end][END_DEVICE];
        int rack = find_between(heading, "Rack", other < device ? other : NO_COLUMN, device);
        if (rack != NO_COLUMN)
            columns->ends[end][END_RACK] = rack;
    }
    return true;
}

bool column_name_is_letter(const char *name)
{
    return name && *name && strlen(name) <= 2 && !name[strspn(name, G_CSET_A_2_Z)];
}

/* A heading that reads like a letter wins over the letter. */
static int find_mapped(const Row *heading, const char *name, int after)
{
    int column = heading && name ? row_find(heading, name, after) : NO_COLUMN;
    return column == NO_COLUMN && column_name_is_letter(name) ? column_from_letters(name) : column;
}

/* A heading given for both ends means its first column, and then its second. */
static bool find_by_map(const Row *heading, const ColumnMap *map, SheetColumns *columns)
{
    for (EndColumn what = 0; what < END_COLUMNS; what++) {
        int after = NO_COLUMN;
        for (unsigned end = 0; end < 2; end++) {
            columns->ends[end][what] = find_mapped(heading, map->ends[end][what], after);
            if (map->ends[end][what] && columns->ends[end][what] == NO_COLUMN)
                return false;
            if (map->ends[0][what] == map->ends[1][what])
                after = columns->ends[0][what];
        }
    }
    return has_both_ends(columns);
}

static void find_cable_columns(const ColumnMap *map, SheetColumns *columns)
{
    const Row *heading = columns->heading;
    for (CableColumn what = 0; what < CABLE_COLUMNS; what++) {
        const char *mapped = map ? map->cable[what] : NULL;
        columns->cable[what] = find_mapped(heading, mapped ? mapped : CABLE_HEADINGS[what], -1);
    }
    /* NDT sheets describe the cable beside its speed, under no heading. */
    int beside = columns->cable[CABLE_SPEED] + 1;
    if (columns->is_ndt && beside > 0 && columns->cable[CABLE_TYPE] == NO_COLUMN &&
        !row_cell(heading, beside))
        columns->cable[CABLE_TYPE] = beside;
}

static bool fills_both_ends(const Row *row, const SheetColumns *columns)
{
    return row_cell(row, columns->ends[0][END_DEVICE]) &&
           row_cell(row, columns->ends[1][END_DEVICE]);
}

static bool find_heading(const Table *table, const ColumnMap *map, SheetColumns *columns)
{
    for (unsigned index = 0; index < MIN(table->rows->len, HEADING_ROWS); index++) {
        const Row *row = table_row(table, index);
        *columns = (SheetColumns){.first = index + 1, .heading = row};
        if (map ? find_by_map(row, map, columns) && fills_both_ends(row, columns)
                : find_by_headings(row, columns))
            return true;
    }
    return false;
}

static bool find_without_heading(const Table *table, const ColumnMap *map, SheetColumns *columns)
{
    *columns = (SheetColumns){0};
    if (!map->first_row || !find_by_map(NULL, map, columns))
        return false;
    while (columns->first < table->rows->len &&
           table_row(table, columns->first)->line < map->first_row)
        columns->first++;
    return columns->first < table->rows->len &&
           fills_both_ends(table_row(table, columns->first), columns);
}

bool sheet_columns_find(const Table *table, const ColumnMap *map, SheetColumns *columns)
{
    bool mapped =
        map && (find_without_heading(table, map, columns) || find_heading(table, map, columns));
    if (!mapped && !find_heading(table, NULL, columns))
        return false;
    find_cable_columns(map, columns);
    return true;
}
