#include "inspector/report/lender/lender.h"

#include "inspector/checks/check.h"
#include "inspector/report/lender/dossier.h"
#include "inspector/report/map/map.h"
#include "inspector/report/phrases.h"
#include "inspector/report/text.h"
#include "inspector/since.h"
#include "models/base/words.h"

const char *const LAYER_TITLES[] = {"Inventory", "Cabling", "Link health", "Configuration",
                                    "Takeover"};
const Ink SEVERITY_INKS[] = {INK_BAD, INK_WARN, INK_PLAIN};

bool dossier_is_condition(const Dossier *dossier, const Finding *finding)
{
    return length_of(dossier->closing->rules) > 0
               ? closing_has_rule(dossier->closing, finding->rule->check->id)
               : finding->rule->severity == SEVERITY_HIGH;
}

bool dossier_projects_all(const Dossier *dossier)
{
    const GPtrArray *left = dossier->after.inspection->findings;
    for (unsigned i = 0; i < left->len; i++)
        if (dossier_is_condition(dossier, left->pdata[i]))
            return false;
    return true;
}

void dossier_label_cell(const Dossier *dossier, const Finding *finding)
{
    if (map_shows(finding))
        doc_finding_cell(dossier->doc, finding_label(finding));
    else
        doc_cell(dossier->doc, INK_BOLD, "%s", finding_label(finding));
}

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

double stance_least_GBps(const Stance *stance)
{
    return stance->run ? fmin(stance->busbw_GBps, stance->run->busbw_GBps) : stance->busbw_GBps;
}

const char *stance_log_words(const Stance *stance)
{
    Moment taken = stance->run->measurement->taken;
    return words_intern(
        "%.1f%% in a log %s", percent_of(stance->run->busbw_GBps, stance->design_GBps),
        taken == MOMENT_UNKNOWN ? "without a date" : words_intern("of %s", moment_date(taken)));
}

static GPtrArray *closing_steps(const Dossier *dossier)
{
    GPtrArray *steps = g_ptr_array_new();
    for (unsigned i = 0; i < dossier->planner->steps->len; i++) {
        Step *step = dossier->planner->steps->pdata[i];
        bool needed = false;
        for (unsigned c = 0; c < step->closes->len; c++)
            needed |=
                dossier_is_condition(dossier, g_array_index(step->closes, Closure, c).finding);
        if (needed)
            g_ptr_array_add(steps, step);
    }
    return steps;
}

static Stance stance_after(const Planner *planner, const GPtrArray *steps,
                           const Inspection *inspection)
{
    if (!planner->modelled)
        return (Stance){.inspection = inspection};
    g_auto(Mended) mended = mended_open(planner, steps, ROUTES_AS_FOUND);
    const Stage *stage = &mended.stage;
    unsigned nodes = stage->hosts->len;
    if (nodes < 2 || stage->refusal)
        return (Stance){.inspection = inspection,
                        .modelled = true,
                        .cannot_start = true,
                        .design_GBps = planner_design_GBps(planner, planner->nodes)};
    g_auto(Job) job = stage_first_nodes(stage, nodes, planner->bench.gpus_per_node);
    return (Stance){.inspection = inspection,
                    .modelled = true,
                    .gpus = nodes * planner->bench.gpus_per_node,
                    .busbw_GBps = mended_yield(&mended, stage->hosts, nodes).busbw_GBps,
                    .design_GBps = planner_design_GBps(planner, nodes),
                    .run = full_run(inspection, nodes * planner->bench.gpus_per_node),
                    .largest_job_gpus = mended_largest_job(&mended),
                    .predictor = supply_predictor(planner->bench.platform, USUAL_SETTINGS,
                                                  ALL_REDUCE, &job, stage->network)};
}

static void write_sections(const Dossier *dossier)
{
    lender_verdict(dossier);
    lender_since(dossier);
    lender_scope(dossier);
    lender_findings(dossier);
    lender_benchmarks(dossier);
    lender_questions(dossier);
    lender_conditions(dossier);
    lender_covenants(dossier);
    map_write_html(doc_drawn_section(dossier->doc, "map", "Fabric map"), dossier->inspection);
    lender_items(dossier);
    doc_section(dossier->doc, "Basis of this report");
    Page page = doc_page(dossier->doc, BLOCK_HEADING);
    report_text_files(&page, dossier->inspection->survey->evidence, dossier->all);
    report_text_notes(&page, dossier->inspection, dossier->all);
}

Doc *lender_report(const Inspection *inspection, const GArray *outlooks, const char *title,
                   bool all, GError **error)
{
    g_autoptr(Costs) costs = costs_load(NULL, error);
    if (!costs)
        return NULL;
    g_auto(Planner) planner;
    planner_open(&planner, inspection, costs, 0);
    Dossier dossier = {.doc =
                           doc_new("Fabric inspection report", title, phrase_evidence(inspection),
                                   inspection->survey->evidence->simulated),
                       .all = all,
                       .inspection = inspection,
                       .outlooks = outlooks,
                       .planner = &planner,
                       .closing = since_closing_package(inspection),
                       .now = stance_after(&planner, NULL, inspection)};
    g_autoptr(GPtrArray) steps = dossier.steps = closing_steps(&dossier);
    g_auto(Sequel) sequel = steps->len > 0 ? sequel_open(&planner, steps) : (Sequel){0};
    dossier.after = steps->len > 0 ? stance_after(&planner, steps, sequel.inspection) : dossier.now;
    write_sections(&dossier);
    return dossier.doc;
}
