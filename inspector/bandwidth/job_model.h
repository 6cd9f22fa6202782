/* The inspected fabric made ready for jobs, with the kind of server that it is taken to have.
 * Strings are static or interned, and platforms are borrowed. */
#pragma once

#include "inspector/bandwidth/stalls.h"
#include "models/evidence/measurement.h"
#include "models/nccl/job_fabric.h"
#include "models/nccl/supply.h"

typedef struct {
    const Survey *survey;     /* borrowed; NULL, with all below, for a fabric that never blocks */
    const char *why_not;      /* why no job can be modelled on it; then `fabric` is empty */
    const Platform *platform; /* may be NULL then, too */
    const char *platform_words;
    bool platform_assumed; /* from the link speed */
    bool platform_forced;  /* by --platform, which then stands for any log's GPUs */
    unsigned rails;
    unsigned gpu_rails; /* as in Layout */
    unsigned gpus_per_node;
    bool gpus_declared; /* or else assumed: one for each rail */
    Stalls *stalls;
    JobFabric fabric;
} JobModel;

/* `routes` is as for job_fabric_open. Release the model with job_model_clear. */
void job_model_open(JobModel *job_model, const Survey *survey, int routes);
void job_model_clear(JobModel *job_model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobModel, job_model_clear)

/* Opens a job fabric of this fabric or of a repaired copy, without the hosts that the inspector has
 * excluded. Returns what job_fabric_open does. */
bool job_model_fabric(const JobModel *job_model, JobFabric *fabric, const Snapshot *snapshot,
                      const Layout *layout, int routes);

/* Why no bandwidth is modelled unless a command asks for just that, or NULL. */
const char *job_model_why_not_unasked(const JobModel *job_model);

/* "A job must leave out 2 hosts: gpu-007 and gpu-008, for ...". NULL if none must. Interned. */
const char *job_model_left_out_words(const JobFabric *fabric);

/* The design as a job fabric, for job_fabric_clear. It has no hosts unless one covers the fabric.
 */
JobFabric job_model_design(const JobModel *job_model);

/* What a figure assumes, as a sentence. `hosts` ends it: "the first hosts in topology order". */
const char *job_model_premise(const JobModel *job_model, unsigned gpus_per_node, const char *hosts);

/* A new array of the hosts with these names, in any case and with or without a domain. NULL, with
 * an error, if one is unknown, repeated, or has no adapter that works. */
GArray *job_model_hosts_named(const JobModel *job_model, const GPtrArray *names, GError **error);

/* The model of a measured job: on `hosts` if they are given, or else on the log's own. If neither
 * can be had it is a healthy fabric's, since faults on other hosts explain nothing. Either way
 * `premise` says what the model assumes, or why there is none. False if there is none. */
bool job_model_predict_log(const JobModel *job_model, const Measurement *log, Settings settings,
                           const GArray *hosts, Predictor *predictor, const char **premise);
