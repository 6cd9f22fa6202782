#include "inspector/report/lender/lender.h"

#include "inspector/report/inspection/basis.h"
#include "inspector/report/inspection/incidents.h"
#include "inspector/report/inspection/text.h"
#include "inspector/report/lender/report.h"
#include "inspector/report/map/map.h"
#include "inspector/reverify/since.h"
#include "inspector/score/phrases.h"

static const MeasuredRun *full_run(const Inspection *inspection, unsigned gpus)
{
    const MeasuredRun *latest = NULL;
    for (unsigned i = 0; i < length_of(inspection->measured); i++) {
        const MeasuredRun *run = &g_array_index(inspection->measured, MeasuredRun, i);
        if (run->bytes >= LEAST_FAIR_BYTES &&
            !measured_objection(run->measurement, inspection->survey->layout, gpus) &&
            (!latest || run->measurement->taken >= latest->measurement->taken))
            latest = run;
    }
    return latest;
}

static GPtrArray *closing_steps(const LenderReport *report)
{
    GPtrArray *steps = g_ptr_array_new();
    FOR_EACH_POINTER (Step, step, report->planner->steps) {
        bool needed = false;
        FOR_EACH (const FindingItem, item, step->closes)
            needed |= lender_is_condition(report, item->finding);
        if (needed)
            g_ptr_array_add(steps, step);
    }
    return steps;
}

static FabricState fabric_state_after(const Planner *planner, const GPtrArray *steps,
                                      const Inspection *inspection)
{
    if (!planner->modelled)
        return (FabricState){.inspection = inspection};
    g_auto(RepairedFabric) repaired = repaired_open(planner, steps, ROUTES_AS_FOUND);
    const JobFabric *fabric = &repaired.fabric;
    unsigned nodes = fabric->hosts->len;
    if (nodes < 2 || fabric->refusal)
        return (FabricState){.inspection = inspection,
                             .modelled = true,
                             .cannot_start = true,
                             .design_GBps = planner_design_GBps(planner, planner->nodes)};
    g_auto(Job) job = job_fabric_first_nodes(fabric, nodes, planner->job_model.gpus_per_node);
    return (FabricState){.inspection = inspection,
                         .modelled = true,
                         .gpus = nodes * planner->job_model.gpus_per_node,
                         .busbw_GBps = repaired_yield(&repaired, fabric->hosts, nodes).busbw_GBps,
                         .design_GBps = planner_design_GBps(planner, nodes),
                         .run = full_run(inspection, nodes * planner->job_model.gpus_per_node),
                         .largest_job_gpus = repaired_largest_job(&repaired),
                         .predictor = supply_predictor(planner->job_model.platform, USUAL_SETTINGS,
                                                       ALL_REDUCE, &job, fabric->network)};
}

static void write_sections(const LenderReport *report)
{
    lender_verdict(report);
    lender_since(report);
    lender_scope(report);
    lender_findings(report);
    Page incidents = doc_page(report->doc, BLOCK_HEADING);
    incidents_text(&incidents, report->inspection->survey->evidence, report->all);
    lender_benchmarks(report);
    lender_questions(report);
    lender_conditions(report);
    lender_covenants(report);
    map_write_html(doc_drawn_section(report->doc, "map", "Fabric map"), report->inspection);
    lender_items(report);
    doc_section(report->doc, "Basis of this report");
    Page page = doc_page(report->doc, BLOCK_HEADING);
    report_text_files(&page, report->inspection->survey->evidence, report->all);
    report_text_notes(&page, report->inspection, report->all);
}

Doc *lender_report(const Inspection *inspection, const GArray *projections, const char *title,
                   bool all, GError **error)
{
    g_autoptr(Costs) costs = costs_load(NULL, error);
    if (!costs)
        return NULL;
    g_auto(Planner) planner;
    planner_open(&planner, inspection, costs, 0);
    LenderReport report = {.doc = doc_new("Fabric inspection report", title,
                                          phrase_evidence(inspection),
                                          inspection->survey->evidence->simulated),
                           .all = all,
                           .inspection = inspection,
                           .projections = projections,
                           .planner = &planner,
                           .closing = since_closing_package(inspection),
                           .now = fabric_state_after(&planner, NULL, inspection)};
    g_autoptr(GPtrArray) steps = report.steps = closing_steps(&report);
    g_auto(ProjectedInspection) projected =
        steps->len > 0 ? projected_inspection_open(&planner, steps) : (ProjectedInspection){0};
    report.after =
        steps->len > 0 ? fabric_state_after(&planner, steps, projected.inspection) : report.now;
    write_sections(&report);
    return report.doc;
}
