/* The one result that every report and expectation reads. */
#pragma once

#include "inspector/bandwidth/benchmarks.h"
#include "inspector/findings/check.h"
#include "inspector/findings/claims.h"
#include "inspector/score/judgement.h"
#include "inspector/score/scope.h"
#include "inspector/score/unverified.h"

typedef struct {
    Survey *survey;
    GPtrArray *checked;  /* a Finding for each rule that applies, in order; then the manual ones */
    GPtrArray *findings; /* those with items, by number */
    GArray *claims;      /* of Claim */
    Score score;
    Score unjudged_score; /* without the site file's exclusions, waivers and manual findings */
    Judgement judgement;
    Unverified unverified;
    Benchmarks benchmarks; /* no runs until inspection_benchmark */
    GArray *measured;      /* of MeasuredRun; NULL until then too */
    GPtrArray *notes;      /* interned sentences on the fabric and the evidence as a whole */

    const InspectionScope *scope; /* borrowed; NULL for the whole */
    const struct Since *since;    /* borrowed; NULL unless it was set against an earlier one */
} Inspection;

/* Borrows both; the evidence must hold a snapshot. To rescore under other rules, inspect again.
 * Free the result with inspection_free. */
Inspection *inspect(const Evidence *evidence, const Rules *rules);
Inspection *inspect_within(const Evidence *evidence, const Rules *rules,
                           const InspectionScope *scope);

/* The same for the evidence of `before`, as repairs are expected to leave it. `cured` is a
 * g_hash_table_new(NULL, NULL), into which the second has put the items that those repairs close.
 */
Inspection *inspect_projection(const Evidence *repaired, const Inspection *before,
                               GHashTable *cured);
void inspection_take_as_cured(GHashTable *cured, const Finding *finding, const Item *item);

void inspection_free(Inspection *inspection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inspection, inspection_free)

/* Fills in `benchmarks` and `measured`. False, with an error, if SimGrid fails. */
bool inspection_benchmark(Inspection *inspection, GError **error);

/* The same in closed form, as projections are made. */
void inspection_estimate(Inspection *inspection);

/* Why the cluster does not deliver, whatever the verdict is; or NULL. Interned. It runs the model.
 */
const char *inspection_delivery_objection(const Inspection *inspection);

/* The outcome of a rule, borrowed, with items or not; NULL if the rules have no such rule. */
const Finding *inspection_find(const Inspection *inspection, const char *rule);
const Finding *inspection_finding(const Inspection *inspection, const Check *check);

/* A check's own outcome, with the items that the report has folded, waived or excluded. Free it
 * with finding_free. */
Finding *inspection_check_again(const Inspection *inspection, const Rule *rule);

static inline unsigned inspection_benchmark_count(const Inspection *inspection)
{
    return inspection->benchmarks.runs ? inspection->benchmarks.runs->len : 0;
}

static inline const Benchmark *inspection_benchmark_at(const Inspection *inspection, unsigned index)
{
    return &g_array_index(inspection->benchmarks.runs, Benchmark, index);
}
