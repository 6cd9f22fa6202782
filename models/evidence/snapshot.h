/* What could be observed of a fabric at one time: a shared topology and columns of readings, any of
 * which may be unknown. A row is a NodeId, a PortId, a lane_row() or 0, by the field's scope. The
 * caller unrefs each snapshot that it gets here. */
#pragma once

#include "models/base/calendar.h"
#include "models/evidence/fields.h"
#include "models/fabric/topology.h"
#include "models/link/rate.h"

#include <math.h>

enum { MEASURE_STEPS = 1000 };

typedef union {
    uint64_t number;
    int64_t thousandths;
    double ratio;
    const char *text; /* interned */
} Cell;

typedef struct {
    Cell *cells;
    uint64_t *known; /* one bit a row */
    size_t capacity; /* rows; 0 until the first reading is set */
} Column;

typedef struct {
    Topology *topology;
    Moment taken;
    Column columns[FIELD_COUNT];
} Snapshot;

/* Takes a reference to `topology`, or starts an empty one for NULL. */
Snapshot *snapshot_new(Topology *topology);
Snapshot *snapshot_ref(Snapshot *snapshot);
void snapshot_unref(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_unref)

/* A copy with its own topology and the same indices, free to be changed. */
Snapshot *snapshot_copy(const Snapshot *snapshot);

/* A snapshot with the same topology, or a copy of it, and only the fields that are true in
 * `fields`; all of them for NULL. */
Snapshot *snapshot_copy_onto(const Snapshot *snapshot, Topology *topology, const bool *fields);

/* How many rows the topology gives this field. */
size_t snapshot_rows(const Snapshot *snapshot, Field field);

/* Whether any row of the field is known. */
bool snapshot_has(const Snapshot *snapshot, Field field);

/* Makes room for a row. The setters do this themselves. */
void snapshot_grow(Snapshot *snapshot, Field field, size_t row);

static inline void snapshot_set_cell(Snapshot *snapshot, Field field, size_t row, Cell cell)
{
    Column *column = &snapshot->columns[field];
    if (G_UNLIKELY(row >= column->capacity))
        snapshot_grow(snapshot, field, row);
    column->cells[row] = cell;
    column->known[row / 64] |= UINT64_C(1) << (row % 64);
}

static inline void snapshot_set_number(Snapshot *snapshot, Field field, size_t row, uint64_t number)
{
    snapshot_set_cell(snapshot, field, row, (Cell){.number = number});
}

/* For measures and ratios. NaN, an infinity or an absurd value leaves the reading unknown. */
static inline void snapshot_set_real(Snapshot *snapshot, Field field, size_t row, double value)
{
    if (!(fabs(value) < 1e12))
        return;
    Cell cell = {.ratio = value};
    if (FIELDS[field].type == TYPE_MEASURE)
        cell.thousandths = llrint(value * MEASURE_STEPS);
    snapshot_set_cell(snapshot, field, row, cell);
}

/* Does not keep `text` itself. NULL or "" leaves the reading unknown. */
void snapshot_set_text(Snapshot *snapshot, Field field, size_t row, const char *text);

/* From the digits of a date code, YYMMDD. Whatever is no date leaves the reading unknown. */
void snapshot_set_date_code(Snapshot *snapshot, PortId port, const char digits[6]);
void snapshot_forget(Snapshot *snapshot, Field field, size_t row);
void snapshot_forget_all(Snapshot *snapshot, Field field);

/* Sets the width and speed of a port and of its peer. 0 and SPEED_UNKNOWN set nothing. */
void snapshot_set_rate(Snapshot *snapshot, PortId port, unsigned width, Speed speed);

/* The LID that reaches a port: its switch's, or its own. 0 when unknown, and never above
 * MAX_UNICAST_LID. */
unsigned snapshot_lid(const Snapshot *snapshot, PortId port);
void snapshot_set_lid(Snapshot *snapshot, PortId port, unsigned lid);

/* For a LID that was really read, and is no stand-in for "unknown". One that is not valid is kept
 * as FIELD_INVALID_LID. */
void snapshot_read_lid(Snapshot *snapshot, PortId port, uint64_t lid);

/* Whether the port, or its switch, was seen to have no valid LID. */
bool snapshot_lacks_lid(const Snapshot *snapshot, PortId port);

/* Whether a walk of the fabric found nothing but the adapter that it started from, with no link. */
bool snapshot_is_cut_off(const Snapshot *snapshot);

/* Whether the port has a cable that is up, and is not still waiting for a subnet manager. */
bool snapshot_carries_data(const Snapshot *snapshot, PortId port);

/* Whether either end is in Initialize or Armed, or on Ethernet has its BGP session down. */
bool snapshot_link_waits(const Snapshot *snapshot, PortId port);

/* The link's data rate each way. 0 when unknown. */
double snapshot_link_gbps(const Snapshot *snapshot, PortId port);

/* For a source that walks the fabric: says whether it is whole, or some link leads to the unknown.
 */
void snapshot_note_whole(Snapshot *snapshot);

static inline size_t lane_row(PortId port, unsigned lane)
{
    return (size_t)port * LANES + lane;
}

static inline bool snapshot_known(const Snapshot *snapshot, Field field, size_t row)
{
    const Column *column = &snapshot->columns[field];
    return row < column->capacity && (column->known[row / 64] >> (row % 64) & 1);
}

/* 0 when unknown: ask snapshot_known where 0 is a reading. */
static inline uint64_t snapshot_number(const Snapshot *snapshot, Field field, size_t row)
{
    return snapshot_known(snapshot, field, row) ? snapshot->columns[field].cells[row].number : 0;
}

/* A reading that both ends of a link share, from whichever end has it. 0 when unknown. */
static inline uint64_t snapshot_link_number(const Snapshot *snapshot, Field field, PortId port)
{
    if (snapshot_known(snapshot, field, port))
        return snapshot->columns[field].cells[port].number;
    PortId peer = snapshot->topology->ports[port].peer;
    return peer == NO_ID ? 0 : snapshot_number(snapshot, field, peer);
}

/* Any numeric field. NaN when unknown, so that no comparison with it holds. */
static inline double snapshot_real(const Snapshot *snapshot, Field field, size_t row)
{
    if (!snapshot_known(snapshot, field, row))
        return NAN;
    Cell cell = snapshot->columns[field].cells[row];
    if (FIELDS[field].type == TYPE_MEASURE)
        return (double)cell.thousandths / MEASURE_STEPS;
    return FIELDS[field].type == TYPE_RATIO ? cell.ratio : (double)cell.number;
}

/* Interned. NULL when unknown. */
static inline const char *snapshot_text(const Snapshot *snapshot, Field field, size_t row)
{
    return snapshot_known(snapshot, field, row) ? snapshot->columns[field].cells[row].text : NULL;
}

static inline uint64_t snapshot_number_or(const Snapshot *snapshot, Field field, size_t row,
                                          uint64_t otherwise)
{
    return snapshot_known(snapshot, field, row) ? snapshot_number(snapshot, field, row) : otherwise;
}

/* Whether either end of the port's link has the reading. */
static inline bool snapshot_link_known(const Snapshot *snapshot, Field field, PortId port)
{
    PortId peer = snapshot->topology->ports[port].peer;
    return snapshot_known(snapshot, field, port) ||
           (peer != NO_ID && snapshot_known(snapshot, field, peer));
}
