#include "models/evidence/snapshot.h"

#include "models/base/words.h"
#include "models/fabric/wire.h"

#include <string.h>

Snapshot *snapshot_new(Topology *topology)
{
    Snapshot *snapshot = g_rc_box_new0(Snapshot);
    snapshot->topology = topology ? topology_ref(topology) : topology_new();
    return snapshot;
}

Snapshot *snapshot_ref(Snapshot *snapshot)
{
    return g_rc_box_acquire(snapshot);
}

static void snapshot_clear(gpointer data)
{
    Snapshot *snapshot = data;
    topology_unref(snapshot->topology);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        g_free(snapshot->columns[field].cells);
        g_free(snapshot->columns[field].known);
    }
}

void snapshot_unref(Snapshot *snapshot)
{
    g_rc_box_release_full(snapshot, snapshot_clear);
}

Snapshot *snapshot_copy(const Snapshot *snapshot)
{
    g_autoptr(Topology) topology = topology_copy(snapshot->topology);
    return snapshot_copy_onto(snapshot, topology, NULL);
}

Snapshot *snapshot_copy_onto(const Snapshot *snapshot, Topology *topology, const bool *fields)
{
    Snapshot *copy = snapshot_new(topology);
    copy->taken = snapshot->taken;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (fields && !fields[field])
            continue;
        const Column *column = &snapshot->columns[field];
        copy->columns[field] =
            (Column){.cells = g_memdup2(column->cells, column->capacity * sizeof(Cell)),
                     .known = g_memdup2(column->known, column->capacity / 8),
                     .capacity = column->capacity};
    }
    return copy;
}

size_t snapshot_rows(const Snapshot *snapshot, Field field)
{
    switch (FIELDS[field].scope) {
    case SCOPE_NODE:
        return snapshot->topology->node_count;
    case SCOPE_PORT:
        return snapshot->topology->port_count;
    case SCOPE_LANE:
        return lane_row(snapshot->topology->port_count, 0);
    default:
        return 1;
    }
}

bool snapshot_has(const Snapshot *snapshot, Field field)
{
    const Column *column = &snapshot->columns[field];
    for (size_t word = 0; word < column->capacity / 64; word++)
        if (column->known[word])
            return true;
    return false;
}

/* Readers set readings while their topology still grows, so columns grow too. */
void snapshot_grow(Snapshot *snapshot, Field field, size_t row)
{
    Column *column = &snapshot->columns[field];
    size_t rows = snapshot_rows(snapshot, field);
    g_assert(row < rows);
    size_t capacity = (MAX(rows, 2 * column->capacity) + 63) / 64 * 64;
    column->cells = g_renew(Cell, column->cells, capacity);
    column->known = g_renew(uint64_t, column->known, capacity / 64);
    memset(column->known + column->capacity / 64, 0, (capacity - column->capacity) / 8);
    column->capacity = capacity;
}

void snapshot_set_text(Snapshot *snapshot, Field field, size_t row, const char *text)
{
    if (!text || !*text)
        return;
    /* Neighbouring rows mostly say the same, and comparing is cheaper than interning. */
    const char *above = row > 0 ? snapshot_text(snapshot, field, row - 1) : NULL;
    bool same = above && g_str_equal(above, text);
    snapshot_set_cell(snapshot, field, row, (Cell){.text = same ? above : words_keep(text)});
}

void snapshot_forget(Snapshot *snapshot, Field field, size_t row)
{
    if (snapshot_known(snapshot, field, row))
        snapshot->columns[field].known[row / 64] &= ~(UINT64_C(1) << (row % 64));
}

void snapshot_forget_all(Snapshot *snapshot, Field field)
{
    Column *column = &snapshot->columns[field];
    for (size_t word = 0; word < column->capacity / 64; word++)
        column->known[word] = 0;
}

void snapshot_set_rate(Snapshot *snapshot, PortId port, unsigned width, Speed speed)
{
    const PortId ends[] = {port, snapshot->topology->ports[port].peer};
    for (size_t i = 0; i < G_N_ELEMENTS(ends) && ends[i] != NO_ID; i++) {
        if (width)
            snapshot_set_number(snapshot, FIELD_WIDTH, ends[i], width);
        if (speed != SPEED_UNKNOWN)
            snapshot_set_number(snapshot, FIELD_SPEED, ends[i], speed);
    }
}

unsigned snapshot_lid(const Snapshot *snapshot, PortId port)
{
    uint64_t lid =
        topology_owner(snapshot->topology, port)->kind == NODE_SWITCH
            ? snapshot_number(snapshot, FIELD_SWITCH_LID, snapshot->topology->ports[port].node)
            : snapshot_number(snapshot, FIELD_PORT_LID, port);
    return lid <= MAX_UNICAST_LID ? lid : 0; /* a trace can hold any number */
}

void snapshot_set_lid(Snapshot *snapshot, PortId port, unsigned lid)
{
    if (lid == 0 || lid > MAX_UNICAST_LID) /* a port that no subnet manager has reached */
        return;
    if (topology_owner(snapshot->topology, port)->kind == NODE_SWITCH)
        snapshot_set_number(snapshot, FIELD_SWITCH_LID, snapshot->topology->ports[port].node, lid);
    else
        snapshot_set_number(snapshot, FIELD_PORT_LID, port, lid);
}

void snapshot_read_lid(Snapshot *snapshot, PortId port, uint64_t lid)
{
    if (lid >= 1 && lid <= MAX_UNICAST_LID)
        snapshot_set_lid(snapshot, port, lid);
    else
        snapshot_set_number(snapshot, FIELD_INVALID_LID, port, MIN(lid, UINT16_MAX));
}

bool snapshot_lacks_lid(const Snapshot *snapshot, PortId port)
{
    if (snapshot_lid(snapshot, port))
        return false;
    if (topology_owner(snapshot->topology, port)->kind != NODE_SWITCH)
        return snapshot_known(snapshot, FIELD_INVALID_LID, port);
    FOR_EACH_PORT (other, snapshot->topology, snapshot->topology->ports[port].node)
        if (snapshot_known(snapshot, FIELD_INVALID_LID, other))
            return true;
    return false;
}

static bool is_a_lone_adapter(const Topology *topology)
{
    bool lone = topology->node_count == 1 && topology->nodes[0].kind != NODE_SWITCH;
    bool down = false;
    for (PortId port = 0; lone && port < topology->port_count; port++) {
        lone = topology->ports[port].state != LINK_UP;
        down |= topology->ports[port].state == LINK_DOWN;
    }
    return lone && down;
}

bool snapshot_is_cut_off(const Snapshot *snapshot)
{
    return snapshot_has(snapshot, FIELD_WHOLE_FABRIC) && is_a_lone_adapter(snapshot->topology);
}

bool snapshot_carries_data(const Snapshot *snapshot, PortId port)
{
    return topology_is_cabled(snapshot->topology, port) && !snapshot_link_waits(snapshot, port);
}

static bool port_waits(const Snapshot *snapshot, PortId port)
{
    return port_state_waits(snapshot_number(snapshot, FIELD_LOGICAL_STATE, port)) ||
           (snapshot_known(snapshot, FIELD_SESSION, port) &&
            snapshot_number(snapshot, FIELD_SESSION, port) == 0);
}

bool snapshot_link_waits(const Snapshot *snapshot, PortId port)
{
    PortId peer = snapshot->topology->ports[port].peer;
    return port_waits(snapshot, port) || (peer != NO_ID && port_waits(snapshot, peer));
}

double snapshot_link_gbps(const Snapshot *snapshot, PortId port)
{
    return speed_lane_gbps(snapshot_link_number(snapshot, FIELD_SPEED, port)) *
           (double)snapshot_link_number(snapshot, FIELD_WIDTH, port);
}

void snapshot_note_whole(Snapshot *snapshot)
{
    const Topology *topology = snapshot->topology;
    bool whole = !is_a_lone_adapter(topology);
    for (const Port *port = topology->ports; port < topology->ports + topology->port_count; port++)
        whole = whole && (port->peer != NO_ID || port->state == LINK_DOWN);
    snapshot_set_number(snapshot, FIELD_WHOLE_FABRIC, 0, whole);
}

void snapshot_set_date_code(Snapshot *snapshot, PortId port, const char digits[6])
{
    int pairs[3];
    for (size_t i = 0; i < 3; i++) {
        if (!g_ascii_isdigit(digits[2 * i]) || !g_ascii_isdigit(digits[2 * i + 1]))
            return;
        pairs[i] = 10 * (digits[2 * i] - '0') + digits[2 * i + 1] - '0';
    }
    const char date[] = {'2',       '0', digits[0], digits[1], '-', digits[2],
                         digits[3], '-', digits[4], digits[5], 0};
    if (g_date_valid_dmy(pairs[2], pairs[1], 2000 + pairs[0]))
        snapshot_set_text(snapshot, FIELD_MODULE_DATE, port, date);
}
