#include "inspector/report/lender/report.h"

#include "inspector/report/map/map.h"
#include "inspector/reverify/since.h"
#include "models/base/words.h"

bool lender_is_condition(const LenderReport *report, const Finding *finding)
{
    return length_of(report->closing->rules) > 0
               ? closing_has_rule(report->closing, finding->rule->check->id)
               : finding_severity(finding) == SEVERITY_HIGH;
}

bool lender_projects_all(const LenderReport *report)
{
    const GPtrArray *left = report->after.inspection->findings;
    FOR_EACH_POINTER (const Finding, finding, left)
        if (lender_is_condition(report, finding))
            return false;
    return true;
}

void lender_label_cell(const LenderReport *report, const Finding *finding)
{
    if (map_shows(finding))
        doc_finding_cell(report->doc, finding_label(finding));
    else
        doc_cell(report->doc, INK_BOLD, "%s", finding_label(finding));
}

double fabric_state_least_GBps(const FabricState *state)
{
    return state->run ? fmin(state->busbw_GBps, state->run->busbw_GBps) : state->busbw_GBps;
}

const char *fabric_state_log_words(const FabricState *state)
{
    Moment taken = state->run->measurement->taken;
    return words_intern(
        "%.1f%% in a log %s", percent_of(state->run->busbw_GBps, state->design_GBps),
        taken == MOMENT_UNKNOWN ? "without a date" : words_intern("of %s", moment_date(taken)));
}
