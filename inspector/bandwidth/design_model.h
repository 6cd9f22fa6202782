/* What "design" means in every report: the bandwidth that a job of some size should get.
 *
 * It is the borrower's claim, where one reaches that size. Otherwise it is the model of the same
 * hosts when whole: each with all its rails at the rate that they should have, on a fabric that
 * never blocks. A cabling plan lowers that only by an oversubscription that the site file declares,
 * since a plan may share the fabric's faults.
 *
 * Under ECMP even a sound fabric blocks. So unless adaptive routing is claimed, design allows for
 * the job's hash collisions, up to the most that luck explains. */
#pragma once

#include "inspector/bandwidth/job_model.h"

typedef struct {
    Speed speed;
    unsigned width;
} WholeRate;

typedef struct {
    const JobModel *job_model; /* borrowed; it has a platform */
    GArray *rates;             /* of WholeRate: the slowest among the first so many GPU hosts */
    JobFabric thin; /* the design, if it is declared to be oversubscribed; else no hosts */
    /* If collisions are allowed for: the uplinks that a leaf should have, and the fabric's trunks,
     * counted each way. Otherwise 0. */
    double due_uplinks;
    unsigned trunks;
} DesignModel;

/* Release the result with design_model_clear. */
DesignModel design_model_open(const JobModel *job_model);
void design_model_clear(DesignModel *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DesignModel, design_model_clear)

/* The hosts when whole, with the collective, settings and size of `job`. */
Predictor design_model_like(const DesignModel *model, const Predictor *job);

/* The same for a job with the usual settings, on the first hosts. */
Predictor design_model_job(const DesignModel *model, Collective collective, unsigned nodes);

/* The same with the worst luck. A measured run had queue pairs of its own, which no model knows. */
Predictor design_model_measured_job(const DesignModel *model, Collective collective,
                                    unsigned nodes);

/* Each is of a large all-reduce. The second never takes a claim. */
double design_GBps(const DesignModel *model, unsigned nodes);
double design_whole_GBps(const DesignModel *model, unsigned nodes);

bool design_is_claim(const DesignModel *model, unsigned nodes);

/* A sentence that says which of these "design" is, for jobs of up to so many nodes. Static or
 * interned. */
const char *design_words(const DesignModel *model, unsigned nodes);
