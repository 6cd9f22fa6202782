/* Bandwidth by message size: a job's curves in one plot, and a log's verdicts. */
#pragma once

#include "inspector/report/doc/doc.h"
#include "models/nccl/shape.h"

/* Each pointer may be NULL. */
typedef struct {
    const Predictor *modelled;
    const Predictor *design; /* without one, healthy hosts on a fabric that never blocks */
    const Predictor *repaired;
    const char *repairs;              /* "after every repair" */
    const Measurement *measured;      /* its sizes are the plot's */
    uint64_t least_bytes, most_bytes; /* without a log */
    double claim_GBps;                /* 0 or NaN for none */
} Curves;

void curves_plot(Doc *doc, const Curves *curves);

/* The same figures, at each of `sizes` (of uint64_t), or with NULL at the log's. */
void curves_table(Doc *doc, const Curves *curves, const GArray *sizes);

void curves_verdicts(Doc *doc, const CurveShape *shape);

/* The latest of the logs that is of the same job, borrowed; or NULL. */
const Measurement *curves_find_log(const GPtrArray *logs, const Predictor *job);

/* NaN for NULL. */
double curves_modelled_GBps(const Predictor *predictor, double bytes);
