/* A bounded past for each port: a few readings, from at most HISTORY_FRAMES of the snapshots of
 * the last HISTORY_DAYS days. A year of evidence therefore costs no more memory than a month. */
#pragma once

#include "models/evidence/incidents.h"

enum { HISTORY_FRAMES = 32, HISTORY_DAYS = 31 };

typedef enum {
    SERIES_RX_POWER_DBM, /* of the weakest lane; starts again when a module or cable changes */
    SERIES_BER_WINDOW_S,
    SERIES_RAW_ERRORS, /* of all lanes */
    SERIES_EFFECTIVE_ERRORS,
    SERIES_LINK_DOWNED,
    SERIES_COUNT
} SeriesKind;

/* Known readings only, oldest first. */
typedef struct {
    size_t length;
    double times[HISTORY_FRAMES]; /* Moments */
    double values[HISTORY_FRAMES];
} Series;

typedef struct History History;

/* Free it with history_free, like one from history_recast. */
History *history_new(void);
void history_free(History *history);

/* Takes its own reference. Snapshots come in time order. Ports are followed from one topology to
 * the next by the matcher. */
void history_add(History *history, Snapshot *snapshot);

/* A history that ends with `latest` instead, each of whose ports has the past of the port that
 * `sources` names for it, or none for NO_ID. The two share their past, so neither may be added to.
 */
History *history_recast(const History *history, Snapshot *latest, const PortId *sources);

/* `port` is a port of the snapshot added last, which the series includes. */
Series history_series(const History *history, SeriesKind kind, PortId port);

/* The end of that series. */
Series history_last_two(const History *history, SeriesKind kind, PortId port);

/* The snapshots that are kept, oldest first, and one reading of one of them; NaN if unknown. */
unsigned history_frames(const History *history);
Moment history_taken(const History *history, unsigned frame);
double history_value(const History *history, unsigned frame, SeriesKind kind, PortId port);

/* The field that a series follows. */
Field history_field(SeriesKind kind);

/* Borrowed. */
const Incidents *history_incidents(const History *history);
