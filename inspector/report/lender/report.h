/* What the sections of the lender's report share: the fabric as inspected, and as it would be once
 * the closing conditions are met. */
#pragma once

#include "inspector/bandwidth/measured.h"
#include "inspector/repair/projection.h"
#include "inspector/report/doc/doc.h"

/* The fabric as inspected, or as projected at closing. */
typedef struct {
    const Inspection *inspection;
    bool modelled;     /* if not, the rest means nothing */
    bool cannot_start; /* then there is no job, and no predictor */
    unsigned gpus;     /* of a job on every available host */
    double busbw_GBps, design_GBps;
    unsigned largest_job_gpus; /* that gets FULL_SERVICE_SHARE of design */
    Predictor predictor;
    const MeasuredRun *run; /* the latest log that counts as a run of the whole cluster, or NULL */
} FabricState;

/* The lower of the model's figure and the log's, since a log may be older than a fault. */
double fabric_state_least_GBps(const FabricState *state);

/* "99.4% in a log of 2026-10-08". It must have one. Interned. */
const char *fabric_state_log_words(const FabricState *state);

typedef struct {
    Doc *doc;
    bool all;
    const Inspection *inspection;
    const GArray *projections;
    const Planner *planner;
    const Closing *closing; /* if it names no rule, the high findings stand in */
    GPtrArray *steps;       /* those that the closing conditions call for */
    FabricState now, after;
} LenderReport;

bool lender_is_condition(const LenderReport *report, const Finding *finding);
/* Whether `after` has every condition met. Some findings have no step that closes them. */
bool lender_projects_all(const LenderReport *report);

/* "F-02", which lights the finding on the map if it is there. */
void lender_label_cell(const LenderReport *report, const Finding *finding);

/* The sections, in their order. */
void lender_verdict(const LenderReport *report);
void lender_since(const LenderReport *report);
void lender_scope(const LenderReport *report);
void lender_findings(const LenderReport *report);
void lender_benchmarks(const LenderReport *report);
void lender_questions(const LenderReport *report);
void lender_conditions(const LenderReport *report);
void lender_covenants(const LenderReport *report);
void lender_items(const LenderReport *report);

/* Plots the past of a finding's links, if it is about errors or light. */
void lender_history(const LenderReport *report, const Finding *finding);
