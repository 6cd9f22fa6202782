#include "cli/reporting.h"

#include "inspector/report/lender/lender.h"
#include "inspector/report/plan.h"
#include "inspector/report/text.h"
#include "models/base/error.h"
#include "scenarios/report.h"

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
    return inspection_benchmark(inspection, error) ? g_steal_pointer(&inspection) : NULL;
}

bool reporting_print(const Options *options, const Source *source, Prospects *prospects,
                     const GArray *outcomes, GError **error)
{
    const Inspection *inspection = prospects->inspection;
    g_autoptr(GArray) outlooks = outlooks_for(prospects, error);
    if (!outlooks)
        return false;
    if (output_wants_doc(options) &&
        !output_doc(options,
                    lender_report(inspection, outlooks, source->title, options->all, error), error))
        return false;
    if (options->json) {
        g_autoptr(json_t) report = report_json(inspection, source->title);
        json_object_set_new(report, "projections", outlooks_json(outlooks));
        if (outcomes) {
            json_object_set_new(report, "planted", ledger_json(source->twin));
            json_object_set_new(report, "expect", outcomes_json(outcomes));
        }
        return output_json(report, error);
    }
    Page page = output_start();
    report_text(&page, inspection, source->title, options->all);
    outlooks_text(&page, outlooks);
    if (outcomes)
        outcomes_text(&page, outcomes);
    return output_page(&page, error);
}
