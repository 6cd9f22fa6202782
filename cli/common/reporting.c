#include "cli/common/reporting.h"

#include "inspector/report/inspection/text.h"
#include "inspector/report/lender/lender.h"
#include "inspector/report/plan/plan.h"
#include "models/base/error.h"
#include "replay/io/json.h"
#include "scenarios/scenario/jobs.h"
#include "scenarios/scenario/report.h"

Inspection *reporting_inspect(const Source *source, const Rules *rules,
                              const InspectionScope *scope, GError **error)
{
    if (!source->evidence->latest) {
        error_set(error, "there is no recording of a fabric among these files, only %s",
                  source->evidence->measurements->len
                      ? "logs, which `ibtwin bench --compare` judges"
                  : source->evidence->probes->len ? "results of tests, which `ibtwin accept` judges"
                                                  : "papers");
        return NULL;
    }
    g_autoptr(Inspection) inspection = inspect_within(source->evidence, rules, scope);
    return rules_ran_well(rules, error) && inspection_benchmark(inspection, error)
               ? g_steal_pointer(&inspection)
               : NULL;
}

bool reporting_deliver(const Options *options, const Source *source, Projector *projector,
                       const GArray *outcomes, Output *output, GError **error)
{
    const Inspection *inspection = projector->inspection;
    g_autoptr(GArray) projections = projections_for(projector, error);
    if (!projections)
        return false;
    if (output_wants_doc(options) &&
        !output_doc(options,
                    lender_report(inspection, projections, source->title, options->all, error),
                    error))
        return false;
    g_autoptr(json_t) jobs = scenario_jobs_json(outcomes ? source->twin : NULL);
    if (options->json) {
        output->json = report_json(inspection, source->title);
        json_object_set_new(output->json, "projections", projections_json(projections));
        if (outcomes) {
            json_object_set_new(output->json, "planted", ledger_json(source->twin));
            json_object_set(output->json, "jobs", jobs);
            json_object_set_new(output->json, "expect", outcomes_json(outcomes));
        }
        return true;
    }
    report_text(&output->page, inspection, source->title, options->all);
    projections_text(&output->page, projections);
    jobs_text(&output->page, jobs);
    if (outcomes)
        outcomes_text(&output->page, outcomes);
    return true;
}
