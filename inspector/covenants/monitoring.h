/* What came of holding a fabric to its covenants. */
#pragma once

#include "inspector/bandwidth/measured.h"
#include "inspector/covenants/covenant.h"

/* Snapshots in a row with low modelled bandwidth, and no covenant on links in breach. */
typedef struct {
    Moment from;
    Moment to;
    double lowest_share; /* of design */
    const char *limit;   /* what held it back then; interned */
} BandwidthWarning;

typedef struct {
    const Rules *rules; /* borrowed */
    bool simulated;
    Moment from;
    Moment to;
    unsigned snapshots;
    Covenant covenants[COVENANT_COUNT];
    DesignFigure design; /* of the whole cluster; NaN GB/s without a claim or a design */
    GArray *modelled;    /* of MetricPoint: bandwidth as a share of design */
    GArray *warnings;    /* of BandwidthWarning */
    GPtrArray *notes;    /* interned sentences */
} Monitoring;

void monitoring_free(Monitoring *monitoring);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Monitoring, monitoring_free)

/* How many episodes of this kind all covenants have. */
unsigned monitoring_count(const Monitoring *monitoring, EpisodeKind kind);
