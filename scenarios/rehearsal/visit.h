/* The schedule of an inspection visit, worked out from what the borrower has sent beforehand.
 * Strings are interned. */
#pragma once

#include "inspector/collect/pace.h"
#include "inspector/score/inspection.h"
#include "models/fabric/devices.h"
#include "models/nccl/terms.h"
#include "scenarios/source/source.h"

typedef struct {
    SourceRequest source;
    const Rules *rules; /* borrowed */
    double window_s;
    Moment date;        /* of the visit; MOMENT_UNKNOWN for that of the evidence, if any */
    const GArray *bers; /* of double: ratios that a contract promises; may be NULL */
} VisitRequest;

typedef struct {
    const char *kind; /* stable, and fit for programs: "port-used-twice" */
    const char *text;
} Remark;

/* The score that a faultless fabric would get without some papers. */
typedef struct {
    Score score;
    GPtrArray *unchecked; /* ids of the rules that cannot be checked in full */
} BestScore;

typedef struct {
    const char *key;
    const char *name;
    const char *also; /* what is lost that is not scored; may be NULL */
    BestScore best;
} MissingPaper;

typedef struct {
    uint64_t discovery;
    uint64_t configuration;
    uint64_t counters;
    uint64_t registers;
    uint64_t total;
    uint64_t link_ends;
    double least_s; /* at the collector's rate limit */
    double slow_s;  /* if devices take as long as ASSUMED says */
} Queries;

typedef struct {
    Speed speed;
    unsigned width;
    unsigned links;
    const char *claim; /* "raw", "effective", "symbol" or "contract" */
    double ber;
    double soak_s;
} Soak;

typedef struct {
    Collective collective;
    unsigned nodes;
    unsigned gpus;
    unsigned runs;
    bool each_unit;      /* one run on each unit, and not repeats of one job */
    double sweep_s;      /* modelled, for one run */
    double busbw_GBps;   /* modelled, at the largest size */
    double claimed_GBps; /* NaN if there is no claim */
    double total_s;      /* of all runs, with their launches */
} WindowRun;

typedef struct {
    double allowed_s;
    double needed_s;     /* NaN if the benchmarks could not be modelled */
    double degraded_s;   /* the same, on a fabric that gives half the modelled bandwidth */
    GArray *planned;     /* of WindowRun */
    const char *premise; /* what the model assumes, or why there is none */
} Window;

typedef struct {
    const char *purpose;
    const char *needs;
    GPtrArray *commands;
} AccessNeed;

typedef struct {
    const char *title;
    Evidence *given;
    /* The design, or else the latest recording, as a fabric with the site's papers. Both are NULL
     * if there is neither. */
    Evidence *expected;
    Inspection *inspection;
    GArray *contradictions; /* of Remark */
    GArray *foreseen;       /* of Remark: findings that the papers already show, by rule */
    GArray *missing;        /* of MissingPaper */
    BestScore best;         /* with all of them missing */
    GArray *access;         /* of AccessNeed */
    Queries queries;
    GArray *soaks; /* of Soak */
    Window window;
    GPtrArray *notes;
} Visit;

/* What nobody has measured. Reports state each of these beside the figures that rest on it. */
typedef struct {
    double answer_s;   /* to a subnet or performance query */
    double register_s; /* to a register query, which firmware serves */
    double mlxlink_s;  /* for one port */
    double launch_s;   /* of a job, until its first collective */
    double drain_s;    /* to empty the cluster, and again to hand it back */
} Assumed;
extern const Assumed ASSUMED;

/* How nccl-tests is to be run. */
enum { SWEEP_SMALLEST_BYTES = 8, SWEEP_ITERATIONS = 20, SWEEP_WARM_UPS = 5, SWEEP_REPEATS = 3 };

void visit_free(Visit *visit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Visit, visit_free)

/* The stages of visit_schedule, each in its own file. Those that read `inspection` need one. */
void visit_check_design(Visit *visit);
void visit_check_schedule(Visit *visit);
bool visit_weigh_papers(Visit *visit, const Rules *rules, GError **error);
void visit_count_queries(Visit *visit);
void visit_find_soaks(Visit *visit, const GArray *bers);
void visit_fill_window(Visit *visit);
void visit_list_access(Visit *visit, const SourcePaths *files);

void visit_contradict(Visit *visit, const char *kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

static inline const Survey *visit_survey(const Visit *visit)
{
    return visit->inspection ? visit->inspection->survey : NULL;
}

/* The design, or else the latest recording; or NULL. */
static inline const Snapshot *visit_basis(const Visit *visit)
{
    return visit->given->papers.design ? visit->given->papers.design : visit->given->latest;
}

static inline bool visit_is_ethernet(const Visit *visit)
{
    return visit_basis(visit) && topology_is_ethernet(visit_basis(visit)->topology);
}

/* "4x NDR", or "NDR" for a width of 0; on Ethernet, "400G". Interned. */
const char *visit_rate_words(const Visit *visit, Speed speed, unsigned width);

/* A switch's model: the one that it states, or else the usual one for its fastest link. */
const DeviceModel *visit_switch_model(const Snapshot *fabric, NodeId node);
