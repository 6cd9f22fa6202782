/* The inspected fabric made ready for jobs, with the kind of server that it is taken to have. */
#pragma once

#include "inspector/stalls.h"
#include "models/evidence/measurement.h"
#include "models/nccl/stage.h"
#include "models/nccl/supply.h"

typedef struct {
    const Survey *survey;     /* borrowed; NULL, with all below, for a fabric that never blocks */
    const char *why_not;      /* why no job can be modelled on it; then there is no stage */
    const Platform *platform; /* may be NULL then, too */
    const char *platform_words;
    bool platform_assumed; /* from the link speed */
    bool platform_forced;  /* by --platform, which then stands for any log's GPUs */
    unsigned rails;
    unsigned gpus_per_node;
    bool gpus_declared; /* or else assumed: one for each rail */
    Stalls *stalls;
    Stage stage;
} Workbench;

/* The platform that the command line or the site file names, or NULL. */
const Platform *workbench_given_platform(const Papers *papers);

/* `routes` is as for stage_open. */
void workbench_open(Workbench *bench, const Survey *survey, int routes);
void workbench_clear(Workbench *bench);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workbench, workbench_clear)

/* A stage of this fabric or of a repaired copy, without the hosts that the inspector has excluded.
 */
bool workbench_stage(const Workbench *bench, Stage *stage, const Snapshot *snapshot,
                     const Layout *layout, int routes);

/* Why no bandwidth is modelled unless a command asks for just that, or NULL. */
const char *workbench_why_not_unasked(const Workbench *bench);

/* "2 hosts must be left out, for ...: gpu-007 and gpu-008." NULL if none must. Interned. */
const char *workbench_left_out_words(const Stage *stage);

/* The design as a stage, for the caller to clear. It has no hosts unless one covers the fabric. */
Stage workbench_design(const Workbench *bench);

/* What a figure assumes, as a sentence. `hosts` ends it: "the first hosts in topology order". */
const char *workbench_premise(const Workbench *bench, unsigned gpus_per_node, const char *hosts);

/* The hosts with these names, in any case and with or without a domain. NULL if one is unknown,
 * repeated, or has no adapter that works. */
GArray *workbench_hosts_named(const Workbench *bench, const GPtrArray *names, GError **error);

/* The model of a measured job: on `hosts` if they are given, or else on the log's own. If neither
 * can be had it is a healthy fabric's, since faults on other hosts explain nothing. Either way
 * `premise` says what the model assumes, or why there is none. */
bool workbench_predict_log(const Workbench *bench, const Measurement *log, Settings settings,
                           const GArray *hosts, Predictor *predictor, const char **premise);
