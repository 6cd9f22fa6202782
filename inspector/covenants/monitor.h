/* A fabric held to its covenants. Snapshots stream through a Watch, which keeps the last one, what
 * each port last held, and a few figures for each. */
#pragma once

#include "inspector/covenants/covenant.h"
#include "inspector/bandwidth/measured.h"
#include "models/evidence/evidence.h"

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

typedef struct Watch Watch;

/* `known` is the evidence as read once already, for its papers and logs; it is borrowed, like the
 * rules. `until` is the last day to judge, or MOMENT_UNKNOWN for the evidence's own. */
Watch *watch_new(const Evidence *known, const Rules *rules, Moment until);
void watch_free(Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)

/* A SnapshotTap, whose context is the Watch. */
void watch_add(Snapshot *snapshot, void *context);

/* NULL, with an error, if no dated snapshot fell in the period. */
Monitoring *watch_finish(Watch *watch, GError **error);
