/* The snapshots of the last days, whole, so that a gate can read what counters did during a test.
 */
#pragma once

#include "models/evidence/snapshot.h"

enum { LOGBOOK_DAYS = 7, LOGBOOK_SNAPSHOTS = 256 };

/* A new array of Snapshot, in time order, which holds a reference to each. */
GPtrArray *logbook_new(void);

/* A SnapshotTap. */
void logbook_add(Snapshot *snapshot, void *logbook);

static inline const Snapshot *logbook_at(const GPtrArray *logbook, unsigned index)
{
    return logbook->pdata[index];
}

/* Two snapshots, seen through the ports of the latest topology. */
typedef struct {
    const Snapshot *ends[2]; /* NULL if the logbook has no such pair */
    PortId *ports[2];
} Interval;

/* Between the snapshots with these indices, which it borrows. Release it with interval_clear. */
Interval interval_open(const GPtrArray *logbook, unsigned first, unsigned last,
                       const Topology *latest);

/* The shortest around those times; or, for a time that is not known, the whole logbook. */
Interval interval_around(const GPtrArray *logbook, Moment from, Moment to, const Topology *latest);
void interval_clear(Interval *interval);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Interval, interval_clear)

static inline double interval_s(const Interval *interval)
{
    return (double)(interval->ends[1]->taken - interval->ends[0]->taken);
}

/* What a port's counter gained, on all lanes. NaN if it was not read, is full or was cleared. */
double interval_gain(const Interval *interval, Field field, PortId port);
