#include "inspector/report/plan/plan.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "inspector/report/html/plot.h"
#include "inspector/report/inspection/text.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

/* Of each run of steps, a terminal shows the first few and a document many more. */
enum { INDENT = 2, STEPS_IN_TEXT = 3, STEPS_IN_DOC = 200 };

/* Less than this shows as 0.0. */
static const double NOTHING_GBPS = 0.05;

static const char *gpus_words(const RepairPlan *plan, unsigned nodes)
{
    return words_number((guint64)nodes * plan->planner->job_model.gpus_per_node);
}

static const char *estimate_words(Estimate estimate)
{
    return words_intern("%5.1f (%ld to %ld)", estimate.GBps,
                        lround(floor(estimate.low + NOTHING_GBPS)),
                        lround(ceil(estimate.high - NOTHING_GBPS)));
}

const char *planner_premise(const Planner *planner)
{
    if (!planner->modelled)
        return planner->inspection->benchmarks.premise;
    return words_intern(
        "%s %s", planner->inspection->benchmarks.premise,
        planner->collective == ALL_REDUCE
            ? design_words(&planner->design, planner->nodes)
            : "The figures are of an alltoall, since an all-reduce across racks leaves most "
              "adapters idle. Design is the same model on the same hosts when whole.");
}

static const char *effort_words(const RepairPlan *plan)
{
    const Effort *effort = &plan->effort;
    return words_intern(
        "Those hours and parts assume that every repair works the first time. The chance that one "
        "visit is enough is %s. Allowing for repeats, expect %.1f hours (%.1f to %.1f) and %s %s "
        "in parts (%s to %s).",
        effort->one_visit < 0.005 ? "under 1%" : words_intern("%.0f%%", 100 * effort->one_visit),
        effort->hours.mean, effort->hours.least, effort->hours.p90,
        words_number(llround(effort->parts.mean)), plan->costs->currency,
        words_number(llround(effort->parts.least)), words_number(llround(effort->parts.p90)));
}

static void write_goal(Page *page, const RepairPlan *plan)
{
    const Goal *goal = &plan->goal;
    double reachable = percent_of(plan->reached.reachable_GBps, plan->job.design_GBps);
    const char *budget =
        isnan(goal->budget_hours) ? "" : words_intern(" within %g hours", goal->budget_hours);
    static const char *const PROOFS[] = {
        [OPTIMALITY_ROUGH] =
            (" With so many steps the search is coarse: some may be needless, and a "
             "better set may exist."),
        [OPTIMALITY_MINIMAL] = " No step can be left out, but a cheaper set may exist.",
        [OPTIMALITY_CHEAPEST] = " The search finds no cheaper steps."};
    Optimality optimality = plan->reached.optimality;
    const char *proof =
        plan->steps->len > 0 || optimality == OPTIMALITY_ROUGH ? PROOFS[optimality] : "";
    bool sure = optimality == OPTIMALITY_CHEAPEST || isnan(goal->budget_hours);
    if (isnan(goal->share))
        page_paragraph(page, 0, INK_PLAIN, "That is the most bandwidth %s%s.%s",
                       sure ? "that repairs can recover" : "that the search could recover", budget,
                       proof);
    else if (repair_plan_meets_target(plan))
        page_paragraph(page, 0, INK_GOOD, "The model meets the target of %g%%%s.%s",
                       100 * goal->share, budget, proof);
    else
        page_paragraph(page, 0, INK_BAD,
                       "The target of %g%% %s%s; every repair together gives %.1f%%.%s",
                       100 * goal->share, sure ? "is out of reach" : "was not reached", budget,
                       reachable, proof);
}

static const char *at_stake_words(const RepairPlan *plan)
{
    unsigned points = caveats_points(plan->caveats);
    return points ? words_intern(", or up to %s less: see what may remain",
                                 words_count(points, "point"))
                  : "";
}

static void write_summary(Page *page, const RepairPlan *plan, const char *title)
{
    const Inspection *before = plan->planner->inspection;
    page_paragraph(page, 0, INK_BOLD, "%s: %s, %.1f technician hours and %s %s in parts", title,
                   words_count(plan->steps->len, "step"), plan->effort.hours.least,
                   words_number(llround(plan->effort.parts.least)), plan->costs->currency);
    if (plan->steps->len > 0)
        page_paragraph(page, 0, INK_PLAIN, "%s", effort_words(plan));
    page_paragraph(page, 0, INK_PLAIN, "Now: %s. Projected: %s%s.", phrase_score(&before->score),
                   phrase_score(&plan->after.inspection->score), at_stake_words(plan));
    if (plan->planner->modelled)
        page_paragraph(page, 0, INK_PLAIN, "Modelled on %s GPUs: from %.1f%% to %.1f%% of design.",
                       gpus_words(plan, plan->job.nodes),
                       percent_of(plan->job.before.GBps, plan->job.design_GBps),
                       percent_of(plan->job.after.GBps, plan->job.design_GBps));
    if (plan->pursued)
        write_goal(page, plan);
    page_paragraph(page, 0, INK_DIM, "%s", phrase_evidence(before));
}

static void write_figures(Doc *doc, const RepairPlan *plan)
{
    const Score *before = &plan->planner->inspection->score;
    const Score *after = &plan->after.inspection->score;
    doc_add(doc, BLOCK_LEAD, INK_PLAIN,
            "The plan has %s. The verdict today is %s; after them, a projected %s%s.",
            words_count(plan->steps->len, "step"), phrase_score(before), phrase_score(after),
            at_stake_words(plan));
    if (after->out_of == FULL_SCORE)
        doc_figure(doc, result_ink(after->result), "Projected score", phrase_points(after),
                   words_intern("from %s", phrase_points(before)));
    if (plan->planner->modelled)
        doc_figure(doc, INK_PLAIN, "Modelled bandwidth",
                   words_intern("%.1f%%", percent_of(plan->job.after.GBps, plan->job.design_GBps)),
                   words_intern("of design, from %.1f%%",
                                percent_of(plan->job.before.GBps, plan->job.design_GBps)));
    doc_figure(doc, INK_PLAIN, "Work", words_intern("%.1f", plan->effort.hours.least),
               "technician hours");
    doc_figure(doc, INK_PLAIN, "Parts", words_number(llround(plan->effort.parts.least)),
               plan->costs->currency);
    if (plan->steps->len > 0)
        doc_paragraph(doc, "%s", effort_words(plan));
}

static void plot_recovery(Doc *doc, const RepairPlan *plan, bool bandwidth)
{
    const Inspection *before = plan->planner->inspection;
    Plot plot = {.title = bandwidth ? words_intern("Bandwidth after each step, on %s GPUs",
                                                   gpus_words(plan, plan->job.nodes))
                                    : "Score after each step",
                 .x_label = "Steps taken",
                 .y_label = bandwidth
                                ? words_intern("%s bus bandwidth (GB/s)",
                                               plan->planner->collective == ALLTOALL ? "Alltoall"
                                                                                     : "All-reduce")
                                : words_intern("Points, out of %u", before->score.out_of),
                 .x_scale = SCALE_WHOLE,
                 .y_scale = bandwidth ? SCALE_LINEAR : SCALE_WHOLE,
                 .stepped = true};
    plot_line(&plot, PEN_MODEL, bandwidth ? "Modelled at each dot" : "Projected at each dot");
    plot_point(&plot, 0, bandwidth ? plan->job.before.GBps : before->score.total);
    for (unsigned i = 0; i < plan->steps->len; i++)
        if (plan->milestones[i].known)
            plot_point(&plot, i + 1,
                       bandwidth ? plan->milestones[i].busbw_GBps
                                 : plan->milestones[i].score.total);
    double share = isnan(plan->goal.share) ? FULL_SERVICE_SHARE : plan->goal.share;
    unsigned pass = before->survey->rules->total.pass;
    if (bandwidth)
        plot_limit(&plot, share * plan->job.design_GBps,
                   words_intern("%.10g%% of design", 100 * share));
    else if (before->score.out_of == FULL_SCORE)
        plot_limit(&plot, pass, words_intern("The pass line, %u", pass));
    plot_finish(&plot, doc);
}

static void write_recoveries(Page *page, const RepairPlan *plan)
{
    page_heading(page,
                 words_intern("Modelled %s of %s once the repairs are verified, with "
                              "the 10th to 90th percentile",
                              plan->planner->collective == ALLTOALL ? "alltoall" : "all-reduce",
                              words_bytes(BENCHMARK_BYTES)));
    Doc *table =
        page_table(page, ">GPUs|>Design (GB/s)|Now (GB/s)|After (GB/s)|Gain (GB/s)|>Of design");
    FOR_EACH (const Recovery, row, plan->recoveries) {
        DOC_CELLS(table, gpus_words(plan, row->nodes));
        doc_number_cell(table, row->design_GBps);
        DOC_CELLS(table, estimate_words(row->before), estimate_words(row->after),
                  estimate_words(row->gain));
        doc_cell(table, INK_BOLD, "%.1f%%", percent_of(row->after.GBps, row->design_GBps));
    }
    page_end_table(page, INDENT, table);
    page_paragraph(
        page, INDENT, INK_PLAIN,
        "The largest job that a scheduler can place at 95%% of design: %s GPUs now, %s after.",
        words_number(plan->largest_job_before), words_number(plan->largest_job_after));
    page_paragraph(
        page, INDENT, INK_DIM,
        "Each figure is for repairs that were verified, and counts the time lost to link drops. "
        "Its range covers rank order, unknown routes and the model's error.");
}

static void write_attribution(Page *page, const RepairPlan *plan)
{
    const Attribution *shares = &plan->attribution;
    g_autoptr(GPtrArray) harmless = g_ptr_array_new();
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    page_heading(page, words_intern("What each finding costs %s GPUs (modelled)",
                                    gpus_words(plan, plan->job.nodes)));
    FOR_EACH (const Blame, blame, shares->blames) {
        if (fabs(blame->lost_GBps) >= NOTHING_GBPS)
            page_paragraph(page, INDENT, INK_PLAIN, "%s: %.1f GB/s for %s",
                           finding_label(blame->finding), blame->lost_GBps,
                           phrase_finding(blame->finding));
        else
            g_ptr_array_add(isnan(blame->lost_GBps) ? unknown : harmless,
                            (gpointer)finding_label(blame->finding));
    }
    if (harmless->len > 0)
        page_paragraph(page, INDENT, INK_PLAIN, "No bandwidth is lost today to %s.",
                       words_list(harmless, harmless->len));
    if (unknown->len > 0)
        page_paragraph(page, INDENT, INK_WARN, "The loss is not known for %s.",
                       words_list(unknown, unknown->len));
    double left_GBps = plan->job.design_GBps - shares->repaired_GBps;
    page_paragraph(
        page, INDENT, INK_DIM, "Together %.1f GB/s: from %.1f now to %.1f with every repair.%s%s",
        shares->repaired_GBps - shares->now_GBps, shares->now_GBps, shares->repaired_GBps,
        left_GBps >= NOTHING_GBPS
            ? words_intern(" That is still %.1f GB/s below design, which no finding explains.",
                           left_GBps)
            : "",
        shares->sampled ? " The split between findings is an estimate, from a sample of the "
                          "possible repair orders."
                        : "");
}

static void add_step(Doc *table, const RepairPlan *plan, unsigned index)
{
    const Step *step = step_at(plan->steps, index);
    const Milestone *milestone = &plan->milestones[index];
    DOC_CELLS(table, words_intern("%u", index + 1), words_intern("%.2f", step->hours),
              milestone->known ? words_number(milestone->score.total) : DOC_DASH);
    doc_number_cell(table,
                    milestone->known && plan->planner->modelled ? milestone->busbw_GBps : NAN);
    DOC_CELLS(table, finding_label(g_array_index(step->closes, FindingItem, 0).finding),
              step->action);
}

static void write_steps(Page *page, const RepairPlan *plan, bool every_step)
{
    unsigned usual = page->doc ? STEPS_IN_DOC : STEPS_IN_TEXT;
    unsigned most = every_step ? LIST_ALL : usual;
    page_heading(page, "Steps");
    Doc *table = page_table(page, ">Step|>Hours|>Score|>GB/s|Finding|Action");
    unsigned run = 0;
    for (unsigned i = 0; i < plan->steps->len; i++) {
        bool ends_run = plan->milestones[i].known;
        if (ends_run && run > most) {
            DOC_CELLS(table, "", "", "", "", "");
            doc_cell(table, INK_DIM, "... %u more (--all lists them)", run - most);
        }
        if (ends_run || run < most)
            add_step(table, plan, i);
        run = ends_run ? 0 : run + 1;
    }
    page_end_table(page, INDENT, table);
    page_paragraph(page, INDENT, INK_DIM,
                   "The score is projected and the bandwidth modelled, after each step. In a long "
                   "run of steps for one finding, only the last has them worked out.");
}

static void write_drain(Page *page, const RepairPlan *plan)
{
    const Drain *drain = &plan->drain;
    page_heading(page, "With no repair");
    if (!drain->hosts) {
        page_paragraph(page, INDENT, INK_PLAIN,
                       "Draining hosts is not needed, or would not raise the bandwidth.");
        return;
    }
    page_paragraph(page, INDENT, INK_PLAIN,
                   "Drain %s, and the other %s GPUs get a modelled %.1f GB/s (%.0f to %.0f), "
                   "%.1f%% of design:",
                   words_count(drain->host_count, "host"), gpus_words(plan, drain->rest->len),
                   drain->busbw_GBps, plan->drained.low, plan->drained.high,
                   percent_of(drain->busbw_GBps, drain->design_GBps));
    page_line(page, 2 * INDENT, INK_BOLD, "--exclude=%s", drain->hosts);
    if (drain->racks)
        page_paragraph(page, INDENT, INK_PLAIN, "That takes trays out of %s.", drain->racks);
}

static void write_shortfall(Page *page, const Shortfall *shortfall)
{
    const MeasuredRun *run = shortfall->run;
    page_heading(page, words_intern("Measured: %s, %.1f GB/s at %s (%s)",
                                    measurement_title(run->measurement), run->busbw_GBps,
                                    words_bytes(run->bytes), run->measurement->path));
    if (!isnan(shortfall->healthy_GBps))
        page_paragraph(
            page, INDENT, INK_PLAIN,
            "A healthy fabric would give %.1f. The findings explain %.1f GB/s of the shortfall, "
            "and %.1f is unexplained. By the model, these steps give back at most %.1f.",
            shortfall->healthy_GBps, shortfall->explained_GBps, shortfall->unexplained_GBps,
            shortfall->promised_GBps);
    FOR_EACH_POINTER (const char, caution, shortfall->cautions)
        page_paragraph(page, INDENT, INK_WARN, "%s", caution);
    page_paragraph(page, INDENT, INK_DIM, "%s", run->premise);
}

/* The inspection's own report says what each check lacked. */
static void write_caveats(Page *page, const RepairPlan *plan)
{
    g_autoptr(GPtrArray) unchecked = g_ptr_array_new();
    page_heading(page, "What may remain");
    FOR_EACH (const Caveat, caveat, plan->caveats)
        if (caveat->kind == CAVEAT_UNCHECKED)
            g_ptr_array_add(unchecked, (gpointer)caveat->check->id);
        else
            page_bullet(page, INDENT, caveat->words);
    if (unchecked->len > 0)
        page_bullet(page, INDENT,
                    words_intern("Whatever would be found by the checks that lacked evidence: %s.",
                                 words_list(unchecked, unchecked->len)));
}

static void write_notes(Page *page, const RepairPlan *plan)
{
    const GPtrArray *left = plan->after.inspection->findings;
    g_autoptr(GPtrArray) summaries = g_ptr_array_new();
    FOR_EACH_POINTER (const Finding, finding, left)
        g_ptr_array_add(summaries, (gpointer)phrase_finding(finding));
    page_heading(page, "Notes");
    if (left->len > 0)
        page_bullet(page, INDENT,
                    words_intern("Findings that remain after these steps: %s.",
                                 words_list(summaries, left->len)));
    listing_sentences(page, INDENT, plan->planner->notes, LIST_ALL);
    page_bullet(page, INDENT, planner_premise(plan->planner));
    page_bullet(page, INDENT,
                "Hours, prices and failure rates are assumptions, which --costs FILE changes. A "
                "closing condition on bandwidth can only be met by a measured nccl-tests log.");
    const Rules *rules = plan->planner->inspection->survey->rules;
    page_bullet(page, INDENT,
                words_intern("Scored by the rules %s.", phrase_rules(rules->name, rules->sha256)));
}

static void write_sections(Page *page, const RepairPlan *plan, bool every_step)
{
    bool modelled = plan->planner->modelled;
    if (modelled)
        write_recoveries(page, plan);
    if (modelled && plan->attribution.blames->len > 0)
        write_attribution(page, plan);
    FOR_EACH (Shortfall, shortfall, plan->shortfalls)
        write_shortfall(page, shortfall);
    if (plan->steps->len > 0)
        write_steps(page, plan, every_step);
    if (plan->caveats->len > 0)
        write_caveats(page, plan);
    if (modelled)
        write_drain(page, plan);
    write_notes(page, plan);
}

void plan_text(Page *page, const RepairPlan *plan, const char *title, bool every_step)
{
    write_summary(page, plan, title);
    write_sections(page, plan, every_step);
}

Doc *plan_doc(const RepairPlan *plan, const char *title, bool every_step)
{
    const Inspection *before = plan->planner->inspection;
    Doc *doc =
        doc_new("Repair plan", title, phrase_evidence(before), before->survey->evidence->simulated);
    Page page = doc_page(doc, BLOCK_SECTION);
    write_figures(doc, plan);
    if (plan->pursued)
        write_goal(&page, plan);
    if (plan->planner->modelled && plan->steps->len > 0)
        plot_recovery(doc, plan, true);
    if (plan->steps->len > 0)
        plot_recovery(doc, plan, false);
    write_sections(&page, plan, every_step);
    return doc;
}
