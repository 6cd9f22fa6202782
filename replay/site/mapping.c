#include "replay/site/mapping.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

#include <inttypes.h>

#define PLANNED "Planned device"
#define ACTUAL "Actual device"

enum { CANDIDATES_LISTED = 3 };

static int find_heading(const Table *table)
{
    return table_find_heading(table, (const char *const[]){PLANNED, ACTUAL, NULL});
}

bool mapping_recognise(const Table *table)
{
    return find_heading(table) >= 0;
}

bool mapping_read(const Table *table, GArray **pins, GError **error)
{
    int first = find_heading(table);
    if (first < 0)
        return error_at(error, table->path, 0,
                        "a mapping needs the columns '" PLANNED "' and '" ACTUAL "'");
    int planned = row_find(table_row(table, first), PLANNED, NO_COLUMN);
    int actual = row_find(table_row(table, first), ACTUAL, NO_COLUMN);
    g_clear_pointer(pins, g_array_unref);
    *pins = g_array_new(FALSE, FALSE, sizeof(Pin));
    for (unsigned i = first + 1; i < table->rows->len; i++) {
        Pin pin = {words_keep(row_cell(table_row(table, i), planned)),
                   words_keep(row_cell(table_row(table, i), actual))};
        if (pin.planned && pin.actual)
            g_array_append_val(*pins, pin);
    }
    return true;
}

/* Counts the planned node's cables that lead to its match, and lists where the others lead. */
static unsigned count_agreeing_cables(const Match *match, NodeId planned, GPtrArray *others)
{
    unsigned agreeing = 0;
    FOR_EACH_PORT (port, match->from, planned) {
        PortId across = topology_is_cabled(match->from, port)
                            ? match_port(match, match->from->ports[port].peer)
                            : NO_ID;
        NodeId actual = across == NO_ID ? NO_ID : topology_neighbour(match->to, across);
        if (actual != NO_ID && actual == match->forward[planned])
            agreeing++;
        else if (actual != NO_ID)
            words_add_once(others, topology_node_label(match->to, actual));
    }
    return agreeing;
}

const char *mapping_doubt(const Match *match, NodeId planned)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    unsigned agreeing = count_agreeing_cables(match, planned, others);
    NodeId actual = match->forward[planned];
    if (others->len > 0)
        return words_intern("%s; its cables also lead to %s",
                            actual == NO_ID
                                ? "not matched"
                                : words_intern("%s agree", words_count(agreeing, "cable")),
                            words_list(others, CANDIDATES_LISTED));
    if (actual == NO_ID)
        return "not matched, and nothing is in its place";
    bool named = match->from->nodes[planned].name.device && match->to->nodes[actual].name.full;
    return agreeing < 2 && !named ? "one cable alone says so, and a swap would not show" : NULL;
}

/* With its GUID, since a name may be repeated. */
static const char *exact_name(const Topology *topology, NodeId node)
{
    const Node *device = &topology->nodes[node];
    return device->name.full && device->guid
               ? words_intern("%s 0x%016" PRIx64, device->name.full, device->guid)
               : topology_node_label(topology, node);
}

static void write_rows(const Match *match, bool doubtful, GString *out)
{
    for (NodeId node = 0; node < match->from->node_count; node++) {
        MatchBasis basis = match->basis[node];
        if (basis == MATCH_GUID || basis == MATCH_NAME ||
            match->from->nodes[node].kind == NODE_AGGREGATION)
            continue;
        const char *doubt = basis == MATCH_GIVEN ? NULL : mapping_doubt(match, node);
        if ((doubt != NULL) == doubtful)
            CSV_APPEND(out, exact_name(match->from, node),
                       basis == MATCH_NONE ? NULL : exact_name(match->to, match->forward[node]),
                       basis == MATCH_NONE    ? NULL
                       : basis == MATCH_GIVEN ? "the mapping"
                                              : "neighbours",
                       doubt);
    }
}

void mapping_write(const Match *match, GString *out)
{
    CSV_APPEND(out, PLANNED, ACTUAL, "Matched by", "Doubt");
    write_rows(match, true, out);
    write_rows(match, false, out);
}
