/* What a job that repeats one operation has achieved over a stretch of time. */
#pragma once

#include "models/nccl/predict.h"

#include <glib.h>

/* A job that waits has died or could not start, and will be started again. */
typedef enum { PHASE_RUNNING, PHASE_STALLED, PHASE_ENDED, PHASE_WAITING } PhaseKind;
extern const char *const PHASE_NAMES[];

/* A stretch of time in which nothing changes for a job. Times count from its first start. */
typedef struct {
    PhaseKind kind;
    double from_s;
    double to_s;
    double busbw_GBps;
    const char *limit; /* what holds it back or stopped it; interned */
} Phase;

typedef struct {
    const char *name; /* interned */
    Collective collective;
    Algorithm algorithm; /* this and the next two are of its last plan */
    unsigned gpus;
    double bytes;
    Phase now;     /* of which only the kind, the bandwidth and the limit are set */
    double span_s; /* since it was to start */
    double ran_s;
    double operations;
    double bus_GB;
    double first_GBps, last_GBps; /* while it ran; NaN if it never did */
    unsigned drops;               /* of links that it was using */
    unsigned deaths;
    const GArray *phases; /* of Phase; NULL unless they were asked for */
} JobTimeline;

/* The share of the time that it ran. */
static inline double timeline_availability(const JobTimeline *timeline)
{
    return timeline->ran_s / timeline->span_s;
}

/* Over the whole time, stalls and all. */
static inline double timeline_sustained_GBps(const JobTimeline *timeline)
{
    return timeline->bus_GB / timeline->span_s;
}

/* How much slower it last ran than it first did: 0.5 for half. */
static inline double timeline_drift(const JobTimeline *timeline)
{
    return 1 - timeline->last_GBps / timeline->first_GBps;
}
