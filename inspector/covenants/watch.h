/* What the covenants share while snapshots stream by. */
#pragma once

#include "inspector/covenants/memory.h"
#include "inspector/covenants/monitoring.h"
#include "inspector/survey/survey.h"

/* Links that break a covenant, and those that might. */
typedef struct {
    size_t bad;
    size_t unread;
    const char *needs;   /* what it would take to read the rest; may be NULL */
    GPtrArray *evidence; /* an interned sentence for each bad one */
} LinkCount;

typedef struct SerialWatch SerialWatch;
typedef struct DriftWatch DriftWatch;

typedef struct Watch {
    const Evidence *known;
    const Rules *rules;
    Moment until;
    unsigned undated;
    Monitoring *result; /* NULL until a snapshot falls in the period */
    Evidence *evidence; /* the stream so far, with the papers */
    Memory *memory;
    SerialWatch *serials;
    DriftWatch *drift;

    /* What follows from the wiring, and is worked out again only when that changes. */
    Survey *survey;
    size_t links; /* in scope */
    LinkCount off_design;
    LinkCount dark_or_narrow;
    double modelled_GBps; /* NaN if there is no model */
    const char *modelled_limit;
    double alltoall_share; /* of its design, across racks; otherwise NaN */
    const char *alltoall_limit;
} Watch;

static inline const LoanRecord *watch_loan(const Watch *watch)
{
    return &watch->known->papers.site.loan;
}

/* Whether the site file takes the device out of scope. */
bool watch_excludes(const Watch *watch, const char *device);

/* Whether `field` was read on enough of the switches, or for a port's field of the cabled ports. */
bool watch_covers(const Watch *watch, const Snapshot *snapshot, Field field);

/* Each covenant's part, in the file of its prefix. `recount` and `remodel` run when the wiring has
 * changed, `observe` for each snapshot and `finish` after the last. `snapshot` is what was read
 * just then, without what the evidence carries over from earlier. The Watch owns what `new`
 * returns. */
void links_recount(Watch *watch);
void links_observe(Watch *watch, const Snapshot *snapshot);
void link_count_clear(LinkCount *count);

void bandwidth_remodel(Watch *watch);
void bandwidth_observe(Watch *watch, const Snapshot *snapshot);

SerialWatch *serials_new(const Papers *papers);
void serials_free(SerialWatch *serials);
void serials_observe(Watch *watch, const Snapshot *snapshot);
void serials_finish(Watch *watch);

DriftWatch *drift_new(void);
void drift_free(DriftWatch *drift);
void drift_observe(Watch *watch, const Snapshot *snapshot);
void drift_finish(Watch *watch);

/* These judge papers and logs, once the period is known. The benchmark needs the others' triggers.
 */
void takeover_judge(Watch *watch);
void benchmark_judge(Watch *watch);
