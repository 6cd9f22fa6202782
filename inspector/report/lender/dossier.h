/* What the sections of the lender's report share: the fabric as inspected, and as it would be once
 * the closing conditions are met. */
#pragma once

#include "inspector/measured.h"
#include "inspector/plan/outlook.h"
#include "inspector/report/doc.h"

/* The fabric at one of those times. */
typedef struct {
    const Inspection *inspection;
    bool modelled;     /* if not, the rest means nothing */
    bool cannot_start; /* then there is no job, and no predictor */
    unsigned gpus;     /* of a job on every available host */
    double busbw_GBps, design_GBps;
    unsigned largest_job_gpus; /* that gets FULL_SERVICE_SHARE of design */
    Predictor predictor;
    const MeasuredRun *run; /* the latest log that counts as a run of the whole cluster, or NULL */
} Stance;

/* The lower of the model's figure and the log's, since a log may be older than a fault. */
double stance_least_GBps(const Stance *stance);

/* "99.4% in a log of 2026-10-08". It must have one. Interned. */
const char *stance_log_words(const Stance *stance);

typedef struct {
    Doc *doc;
    bool all;
    const Inspection *inspection;
    const GArray *outlooks;
    const Planner *planner;
    const Closing *closing; /* if it names no rule, the high findings stand in */
    GPtrArray *steps;       /* those that the closing conditions call for */
    Stance now, after;
} Dossier;

bool dossier_is_condition(const Dossier *dossier, const Finding *finding);
/* Whether `after` has every condition met. Some findings have no step that closes them. */
bool dossier_projects_all(const Dossier *dossier);

/* "F-02", which lights the finding on the map if it is there. */
void dossier_label_cell(const Dossier *dossier, const Finding *finding);

/* "Link health", and the like. */
extern const char *const LAYER_TITLES[];
extern const Ink SEVERITY_INKS[];

/* The sections, in their order. */
void lender_verdict(const Dossier *dossier);
void lender_since(const Dossier *dossier);
void lender_scope(const Dossier *dossier);
void lender_findings(const Dossier *dossier);
void lender_benchmarks(const Dossier *dossier);
void lender_questions(const Dossier *dossier);
void lender_conditions(const Dossier *dossier);
void lender_covenants(const Dossier *dossier);
void lender_items(const Dossier *dossier);

/* Plots the past of a finding's links, if it is about errors or light. */
void lender_history(const Dossier *dossier, const Finding *finding);
