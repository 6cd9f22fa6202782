#include "replay/designs/panel.h"

#include "models/base/words.h"
#include "models/link/rate.h"
#include "replay/io/scan.h"

#include <string.h>

enum { CAGE_LANES = 8, MOST_CAGES = 1024 };

typedef enum {
    STYLE_OTHER, /* by its last number: FourHundredGigE1/0/98 */
    STYLE_CAGE,  /* swp1s1, etp1b, or any name with SONiC's index */
    STYLE_LANE,  /* EOS's cage and first lane: Ethernet1/5 */
    STYLE_COUNT, /* Ethernet4: lanes under SONiC, and ports under EOS */
} Style;

typedef struct {
    PanelPort port;
    Style style;
    unsigned major; /* the cage, or the name's only number */
    int minor;      /* the part of the cage, or a lane from 0; -1 if there is none */
    PanelPlace place;
} Entry;

typedef struct {
    GPtrArray *entries;
    GHashTable *by_name;
    GHashTable *by_alias;
    bool settled;
} Panel;

struct Panels {
    GHashTable *by_switch;
};

static void panel_free(gpointer data)
{
    Panel *panel = data;
    g_ptr_array_unref(panel->entries);
    g_hash_table_unref(panel->by_name);
    g_hash_table_unref(panel->by_alias);
    g_free(panel);
}

Panels *panels_new(void)
{
    Panels *panels = g_new(Panels, 1);
    panels->by_switch = g_hash_table_new_full(NULL, NULL, NULL, panel_free);
    return panels;
}

void panels_free(Panels *panels)
{
    g_hash_table_unref(panels->by_switch);
    g_free(panels);
}

void panels_learn(Panels *panels, const char *switch_key, PanelPort port)
{
    Panel *panel = g_hash_table_lookup(panels->by_switch, switch_key);
    if (!panel) {
        panel = g_new(Panel, 1);
        *panel = (Panel){g_ptr_array_new_with_free_func(g_free), g_hash_table_new(NULL, NULL),
                         g_hash_table_new(NULL, NULL), false};
        g_hash_table_insert(panels->by_switch, (gpointer)switch_key, panel);
    }
    Entry *entry = g_hash_table_lookup(panel->by_name, port.name);
    if (!entry) {
        entry = g_new0(Entry, 1);
        entry->port = port;
        g_ptr_array_add(panel->entries, entry);
        g_hash_table_insert(panel->by_name, (gpointer)port.name, entry);
    }
    entry->port.alias = entry->port.alias ? entry->port.alias : port.alias;
    entry->port.index = MAX(entry->port.index, port.index);
    entry->port.number = MAX(entry->port.number, port.number);
    if (port.alias)
        g_hash_table_insert(panel->by_alias, (gpointer)port.alias, entry);
    panel->settled = false;
}

void panels_learn_topology(Panels *panels, const Topology *topology, bool keep)
{
    for (PortId id = 0; id < topology->port_count; id++) {
        const Port *port = &topology->ports[id];
        const Node *node = &topology->nodes[port->node];
        if (port->name && node->kind == NODE_SWITCH)
            panels_learn(panels, node->name.key,
                         (PanelPort){port->name, NULL, -1, keep ? port->number : 0});
    }
}

static bool take_prefix(Cursor *cursor, const char *prefix)
{
    bool starts = g_ascii_strncasecmp(*cursor, prefix, strlen(prefix)) == 0;
    *cursor += starts ? strlen(prefix) : 0;
    return starts;
}

static bool take_number(Cursor *cursor, unsigned *number)
{
    uint64_t read = 0;
    bool taken = scan_unsigned(cursor, 10, &read) && read <= (uint64_t)MOST_CAGES * CAGE_LANES;
    *number = taken ? read : 0;
    return taken;
}

static Style parse_name(Cursor name, unsigned *major, int *minor)
{
    unsigned second = 0;
    *minor = -1;
    if (take_prefix(&name, "swp") || take_prefix(&name, "etp")) {
        if (!take_number(&name, major) || !*major)
            return STYLE_OTHER;
        if (*name >= 'a' && *name < 'a' + CAGE_LANES)
            *minor = *name++ - 'a';
        else if (take_prefix(&name, "s") && take_number(&name, &second))
            *minor = (int)second;
        return *name || *minor >= CAGE_LANES ? STYLE_OTHER : STYLE_CAGE;
    }
    if (!take_prefix(&name, "Ethernet") || !take_number(&name, major))
        return STYLE_OTHER;
    if (!*name)
        return STYLE_COUNT;
    if (!*major || !take_prefix(&name, "/") || !take_number(&name, &second) || !second || *name)
        return STYLE_OTHER;
    *minor = (int)second - 1;
    return STYLE_LANE;
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    return words_compare((*(Entry *const *)a)->port.name, (*(Entry *const *)b)->port.name);
}

/* An alias that names the cage is best, then SONiC's index, which may count from 0. */
static void parse_names(const Panel *panel)
{
    bool from_0 = false;
    FOR_EACH_POINTER (const Entry, entry, panel->entries)
        from_0 |= entry->port.index == 0;
    uint8_t met[MOST_CAGES + 1] = {0};
    FOR_EACH_POINTER (Entry, entry, panel->entries) {
        const PanelPort *port = &entry->port;
        entry->style =
            port->alias ? parse_name(port->alias, &entry->major, &entry->minor) : STYLE_OTHER;
        if (entry->style == STYLE_CAGE)
            continue;
        if (port->index < 0 || port->index >= MOST_CAGES) {
            entry->style = parse_name(port->name, &entry->major, &entry->minor);
            continue;
        }
        entry->style = STYLE_CAGE;
        entry->major = port->index + from_0;
        entry->minor = met[entry->major] ? MIN(met[entry->major], CAGE_LANES) : -1;
        met[entry->major]++;
    }
}

/* Ethernet1/1 and 1/5 are a cage's halves. But Ethernet1/17 is a port of slot 1, as on NX-OS. */
static void turn_lanes_to_parts(const Panel *panel)
{
    int lanes = 0;
    FOR_EACH_POINTER (const Entry, entry, panel->entries)
        lanes |= entry->style == STYLE_LANE ? entry->minor : 0;
    FOR_EACH_POINTER (Entry, entry, panel->entries) {
        if (entry->style != STYLE_LANE)
            continue;
        entry->style = lanes < CAGE_LANES ? STYLE_CAGE : STYLE_OTHER;
        entry->minor = lanes ? entry->minor / (lanes & -lanes) : -1;
    }
}

/* As many numbers to a cage as the finest split needs, if they last for all cages. */
static unsigned numbers_per_cage(const Panel *panel)
{
    unsigned split = 1;
    unsigned cages = 1;
    FOR_EACH_POINTER (const Entry, entry, panel->entries) {
        if (entry->style != STYLE_CAGE)
            continue;
        cages = MAX(cages, entry->major);
        while (entry->minor >= 0 && split < MAX((unsigned)entry->minor + 1, 2U))
            split *= 2;
    }
    while (split > 1 && split * cages > MAX_PORT_NUMBER + 2)
        split /= 2;
    return split;
}

/* With no index to go by, names that count in fours or from 0 are taken to count lanes. */
static void number_counted(const Panel *panel)
{
    unsigned bits = 0;
    bool from_0 = false;
    FOR_EACH_POINTER (const Entry, entry, panel->entries) {
        bits |= entry->style == STYLE_COUNT ? entry->major : 0;
        from_0 |= entry->style == STYLE_COUNT && entry->major == 0;
    }
    unsigned step = bits % LANES == 0 ? LANES : from_0 && bits % 2 == 0 ? 2 : 1;
    FOR_EACH_POINTER (Entry, entry, panel->entries)
        if (entry->style == STYLE_COUNT)
            entry->place =
                (PanelPlace){entry->major / step + (from_0 || step > 1),
                             step == LANES ? (int)(entry->major % CAGE_LANES / LANES) : -1, false};
}

static void number_caged(const Panel *panel)
{
    unsigned split = numbers_per_cage(panel);
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (const Entry, entry, panel->entries)
        if (entry->style == STYLE_CAGE && entry->minor >= 0)
            g_hash_table_add(shared, GUINT_TO_POINTER(entry->major));
    FOR_EACH_POINTER (Entry, entry, panel->entries) {
        unsigned part = MAX(entry->minor, 0);
        if (entry->style == STYLE_CAGE)
            entry->place =
                (PanelPlace){part < split ? (entry->major - 1) * split + part + 1 : 0, (int)part,
                             g_hash_table_contains(shared, GUINT_TO_POINTER(entry->major))};
    }
}

static unsigned last_number(const char *name)
{
    return MIN(parse_unsigned_or_0(scan_group(name, "(\\d+)$"), 10), MAX_PORT_NUMBER + 1);
}

static bool is_alias(const Panel *panel, const Entry *entry)
{
    return !entry->port.alias && g_hash_table_contains(panel->by_alias, entry->port.name);
}

/* Names of an unknown style get their last number if it is free, and any port that is left over
 * gets one that no cage has. */
static void number_the_rest(const Panel *panel)
{
    bool taken[MAX_PORT_NUMBER + 2] = {[0] = true, [MAX_PORT_NUMBER + 1] = true};
    FOR_EACH_POINTER (Entry, entry, panel->entries) {
        unsigned number = entry->port.number ? entry->port.number : entry->place.number;
        entry->place.number = number <= MAX_PORT_NUMBER ? number : 0;
        taken[entry->place.number] = true;
    }
    FOR_EACH_POINTER (Entry, entry, panel->entries) {
        bool wants = !entry->place.number && entry->style == STYLE_OTHER && !is_alias(panel, entry);
        unsigned number = wants ? last_number(entry->port.name) : 0;
        entry->place.number = taken[number] ? entry->place.number : number;
        taken[number] = true;
    }
    unsigned spare = MAX_PORT_NUMBER;
    FOR_EACH_POINTER (Entry, entry, panel->entries) {
        if (entry->place.number || is_alias(panel, entry))
            continue;
        while (spare > 0 && taken[spare])
            spare--;
        entry->place.number = spare;
        taken[spare] = true;
    }
}

static void settle(Panel *panel)
{
    g_ptr_array_sort(panel->entries, compare_entries);
    parse_names(panel);
    FOR_EACH_POINTER (Entry, entry, panel->entries) {
        entry->place = (PanelPlace){0, -1, false};
        entry->style = is_alias(panel, entry) ? STYLE_OTHER : entry->style;
    }
    turn_lanes_to_parts(panel);
    number_caged(panel);
    number_counted(panel);
    number_the_rest(panel);
    panel->settled = true;
}

PanelPlace panels_place(Panels *panels, const char *switch_key, const char *name)
{
    Panel *panel = g_hash_table_lookup(panels->by_switch, switch_key);
    if (panel && !panel->settled)
        settle(panel);
    const Entry *entry = panel ? g_hash_table_lookup(panel->by_name, name) : NULL;
    if (panel && (!entry || is_alias(panel, entry)))
        entry = g_hash_table_lookup(panel->by_alias, name);
    return entry ? entry->place : (PanelPlace){0, -1, false};
}
