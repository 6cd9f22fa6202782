/* The nccl-tests logs among the evidence, as benchmarks. Like the modelled ones, worth no points.
 */
#pragma once

#include "inspector/bandwidth/job_model.h"
#include "models/nccl/shape.h"

/* A few nodes are always out of service; a job much smaller than this can leave the faults out. */
#define LEAST_JOB_SHARE 0.9

/* Smaller messages do not fill the links, so falling short with them proves nothing. */
#define LEAST_FAIR_BYTES (UINT64_C(1) << 30)

typedef struct {
    const Measurement *measurement; /* the evidence's */
    uint64_t bytes;                 /* the largest size up to the modelled benchmarks' */
    double busbw_GBps;              /* out of place */
    double modelled_GBps;           /* NaN if the job cannot be modelled */
    double claim_GBps;              /* NaN unless an all-reduce on as many GPUs is claimed */
    const char *premise;            /* what the model assumes, or why there is none; interned */
    CurveShape shape;
    Availability availability; /* by the drops on its hosts' links, if they are known */
} MeasuredRun;

/* What a measurement is held against. */
typedef struct {
    unsigned gpus;
    double busbw_GBps;
    bool is_claim;
} DesignFigure;

static inline const char *design_figure_origin(DesignFigure figure)
{
    return figure.is_claim ? "the borrower's claim" : "the model of the same hosts when whole";
}

/* A new array of MeasuredRun, in the evidence's order. */
GArray *measured_runs(const Survey *survey);

/* NaN unless an all-reduce on as many GPUs is claimed. */
double measured_claim_GBps(const Claims *claims, const Measurement *measurement);

/* Of a job on the log's hosts; not known unless the fabric has them all. */
Availability measured_availability(const JobModel *job_model, const Measurement *log);

/* The row of the largest size up to the modelled benchmarks'. */
const MeasuredRow *measured_headline(const Measurement *measurement);

/* Why a log is no all-reduce on this fabric's `gpus`, as words to follow its name; or NULL. */
const char *measured_objection(const Measurement *log, const Layout *layout, unsigned gpus);

/* What the log would print for this size, were the model right. */
double measured_by_model_GBps(const Measurement *log, uint64_t bytes, const Predictor *model);

bool measured_has_wrong_results(const Measurement *log);
