/* One reading from up to four: the worst plane stands for the link, and traffic is summed. */
#include "models/base/words.h"
#include "models/evidence/planes/fold.h"
#include "models/evidence/subnet.h"

/* Whether `next` should replace what a lower plane says. */
static bool is_worse(Field field, Cell next, Cell so_far)
{
    switch (field) {
    case FIELD_SPEED:
    case FIELD_FEC:
    case FIELD_LOGICAL_STATE:
    case FIELD_MTU_BYTES:
    case FIELD_BER_WINDOW_S:
    case FIELD_UPTIME_S:
    case FIELD_ADAPTIVE_ROUTING:
        return next.number < so_far.number;
    case FIELD_LINK_STATUS:
    case FIELD_UNANSWERED:
    case FIELD_FAILED_FANS:
    case FIELD_FAILED_POWER_SUPPLIES:
        return next.number > so_far.number;
    case FIELD_CHIP_TEMPERATURE_C:
    case FIELD_MODULE_TEMPERATURE_C:
        return next.thousandths > so_far.thousandths;
    case FIELD_FIRMWARE:
        return words_compare(next.text, so_far.text) < 0;
    case FIELD_SL_TO_VL:
        return sl_to_vl_drops(next.text);
    default:
        return FIELDS[field].type == TYPE_RATIO
                   ? next.ratio > so_far.ratio
                   : FIELDS[field].type == TYPE_COUNTER && next.number > so_far.number;
    }
}

static void fold_cell(const Fold *fold, Field field, size_t from_row, size_t row)
{
    if (!snapshot_known(fold->from, field, from_row))
        return;
    Cell cell = fold->from->columns[field].cells[from_row];
    if (snapshot_known(fold->into, field, row)) {
        Cell so_far = fold->into->columns[field].cells[row];
        /* Full counters have no sum, and must still read as full. */
        bool adds = (field == FIELD_XMIT_WORDS || field == FIELD_RCV_WORDS) &&
                    !field_is_saturated(field, cell.number) &&
                    !field_is_saturated(field, so_far.number);
        if (adds)
            cell.number += so_far.number;
        else if (!is_worse(field, cell, so_far))
            return;
    }
    snapshot_set_cell(fold->into, field, row, cell);
}

/* A plane counts errors on its one lane, but may give its module's readings for the whole cable. */
static void fold_lanes(const Fold *fold, Field field, PortId port, unsigned plane)
{
    const Snapshot *from = fold->from;
    bool of_module = FIELDS[field].type == TYPE_MEASURE;
    bool whole_cable = !fold->planar[from->topology->ports[port].node] ||
                       (of_module ? snapshot_known(from, field, lane_row(port, 1))
                                  : snapshot_link_number(from, FIELD_WIDTH, port) > 1);
    for (unsigned lane = 0; lane < (whole_cable ? LANES : 1); lane++)
        fold_cell(fold, field, lane_row(port, lane),
                  lane_row(fold->ports[port], whole_cable ? lane : plane));
}

/* What a port that is down says of its rate or its state is no fact about a link that is up. */
static bool describes_live_link(Field field)
{
    return field == FIELD_SPEED || field == FIELD_FEC || field == FIELD_LOGICAL_STATE ||
           field == FIELD_MTU_BYTES || FIELDS[field].type == TYPE_RATIO;
}

static void fold_port_field(const Fold *fold, Field field, PortId id)
{
    bool up = fold->into->topology->ports[id].state == LINK_UP;
    for (unsigned plane = 0; plane < PLANES; plane++) {
        PortId port = fold->port_members[id].ids[plane];
        if (port == NO_ID)
            continue;
        const Port *end = &fold->from->topology->ports[port];
        if ((up && end->state == LINK_DOWN && describes_live_link(field)) ||
            (field == FIELD_WIDTH && fold->planar[end->node]))
            continue;
        if (FIELDS[field].scope == SCOPE_LANE)
            fold_lanes(fold, field, port, plane);
        else
            fold_cell(fold, field, port, id);
    }
}

void planes_fold_readings(const Fold *fold)
{
    const Topology *topology = fold->into->topology;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        Scope scope = FIELDS[field].scope;
        if (!snapshot_has(fold->from, field))
            continue;
        if (scope == SCOPE_FABRIC)
            fold_cell(fold, field, 0, 0);
        for (NodeId id = 0; scope == SCOPE_NODE && id < topology->node_count; id++)
            for (unsigned plane = 0; plane < PLANES; plane++)
                fold_cell(fold, field, fold->node_members[id].ids[plane], id);
        for (PortId id = 0; scope >= SCOPE_PORT && id < topology->port_count; id++)
            fold_port_field(fold, field, id);
    }
}
