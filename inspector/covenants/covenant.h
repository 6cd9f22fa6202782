/* One covenant through time: its metric, where that is not known, and each time that it was beyond
 * its limit. docs/monitor.md says how days count. Strings are interned. */
#pragma once

#include "inspector/rules/rules.h"
#include "models/base/calendar.h"

/* The passive ones come first. */
typedef enum {
    COVENANT_DESIGN_MATCH,
    COVENANT_DARK_OR_NARROW,
    COVENANT_BIT_ERRORS,
    COVENANT_SERIALS,
    COVENANT_DRIFT,
    COVENANT_TAKEOVER,
    COVENANT_RUN,
    COVENANT_RESULT,
    COVENANT_COUNT
} CovenantId;

typedef enum {
    COVENANT_KEPT,
    COVENANT_INCOMPLETE, /* no breach is proven, and the evidence has gaps */
    COVENANT_NOT_ASSESSED,
    COVENANT_BREACHED
} CovenantStatus;

typedef enum { POINT_UNKNOWN, POINT_WITHIN, POINT_BEYOND } PointState;

typedef struct {
    Moment taken;
    PointState state;
    double value; /* NaN if the state is unknown */
    double limit;
} MetricPoint;

/* From one reading to the next, or to an end of the period. */
typedef struct {
    Moment from;
    Moment to;
    const char *reason;
} CovenantGap;

typedef enum {
    EPISODE_BREACH,
    EPISODE_UNPROVEN, /* a gap hides whether it was a breach */
    EPISODE_PENDING,  /* at the end it has not yet lasted long enough */
    EPISODE_REPAIRED  /* before it had */
} EpisodeKind;

typedef struct {
    EpisodeKind kind;
    Moment first_seen;
    Moment started; /* later than that, if a gap made the count start again */
    Moment tripped; /* of a pending one, when it would; MOMENT_UNKNOWN like the next two if none */
    Moment due;
    Moment ended;
    const char *ending; /* how it ended; may be NULL */
    const char *summary;
    GPtrArray *evidence; /* of sentences */
} Episode;

typedef struct {
    const char *name; /* as in the rules file and in expectations */
    const char *title;
    const char *unit; /* of its metric */
    bool is_floor;    /* the limit is a least value */
    const char *trigger;
    const char *action;
    CovenantTerms terms;
    int64_t max_gap_s;

    CovenantStatus status; /* set by covenant_close */
    GArray *series;        /* of MetricPoint */
    GArray *gaps;          /* of CovenantGap */
    GPtrArray *episodes;   /* of Episode, by start */
    Moment next_due;       /* the last day for the next refresh or run, or MOMENT_UNKNOWN */

    Moment last_read; /* both begin as the start of the period */
    Moment last_within;
    bool ever_read;
    const char *unread_because; /* of the last point, if it is unknown */
    Episode *open;
    bool open_meets_gap;
} Covenant;

/* NULL-terminated, in the order of their enums. */
extern const char *const COVENANT_NAMES[];
extern const char *const COVENANT_STATUS_NAMES[];

/* What one look at the evidence showed. */
typedef struct {
    MetricPoint point;
    const char *summary; /* for an unknown point, why */
    GPtrArray *evidence; /* borrowed; may be NULL */
} Observation;

/* Gives the covenant its words and terms. `from` is the start of the period. Release it with
 * covenant_clear. */
void covenant_open(Covenant *covenant, CovenantId id, const CovenantLimits *limits, Moment from);
void covenant_clear(Covenant *covenant);

/* Adds to the series and the gaps, in time order. True if a gap ends here. */
bool covenant_note(Covenant *covenant, MetricPoint point, const char *unread_because);

/* The same, and opens, trips and ends episodes by the covenant's terms. */
void covenant_observe(Covenant *covenant, const Observation *seen);

/* For a covenant that one event trips. The caller gives it a summary and evidence, and ends it. The
 * covenant owns the episode. */
Episode *covenant_add_episode(Covenant *covenant, EpisodeKind kind, Moment at);

/* For one that judges changes: a lone reading has nothing to be compared with, and is unknown. */
void covenant_need_two_readings(Covenant *covenant);

/* `to` is the end of the period. */
void covenant_close(Covenant *covenant, Moment to);

unsigned covenant_count(const Covenant *covenant, EpisodeKind kind);

static inline const MetricPoint *point_at(const GArray *series, unsigned index)
{
    return &g_array_index(series, MetricPoint, index);
}

static inline Moment day_of(Moment moment)
{
    return moment / DAY_S * DAY_S;
}
