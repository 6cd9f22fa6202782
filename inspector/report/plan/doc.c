#include "inspector/report/plan/plan.h"

#include "inspector/report/html/plot.h"
#include "inspector/report/inspection/text.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { STEPS_LISTED = 200 };

static void write_summary(Doc *doc, const RepairPlan *plan)
{
    const Score *before = &plan->planner->inspection->score;
    const Score *after = &plan->after.inspection->score;
    doc_add(doc, BLOCK_LEAD, INK_PLAIN,
            "The plan has %s. The verdict today is %s; after them, a projected %s.",
            words_count(plan->steps->len, "step"), phrase_score(before), phrase_score(after));
    if (after->out_of == LAYER_COUNT * LAYER_POINTS)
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
        doc_paragraph(doc, "%s", plan_effort_words(plan));
}

static void plot_recovery(Doc *doc, const RepairPlan *plan, bool bandwidth)
{
    const Inspection *before = plan->planner->inspection;
    Plot plot = {.title = bandwidth ? words_intern("Bandwidth after each step, on %s GPUs",
                                                   plan_gpus_words(plan, plan->job.nodes))
                                    : "Score after each step",
                 .x_label = "Steps taken",
                 .y_label = bandwidth ? "All-reduce bus bandwidth (GB/s)"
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
    else if (before->score.out_of == LAYER_COUNT * LAYER_POINTS)
        plot_limit(&plot, pass, words_intern("The pass line, %u", pass));
    plot_finish(&plot, doc);
}

static void write_recoveries(Doc *doc, const RepairPlan *plan)
{
    doc_heading(
        doc,
        "Modelled all-reduce of %s once the repairs are verified, with the 10th to 90th percentile",
        words_bytes(BENCHMARK_BYTES));
    doc_table(doc, ">GPUs|>Design (GB/s)|>Now (GB/s)|>After (GB/s)|>Gain (GB/s)|>After, of design");
    FOR_EACH (const Recovery, row, plan->recoveries) {
        const Estimate estimates[] = {row->before, row->after, row->gain};
        doc_cell(doc, INK_PLAIN, "%s", plan_gpus_words(plan, row->nodes));
        doc_number_cell(doc, row->design_GBps);
        for (const Estimate *estimate = estimates; estimate < estimates + G_N_ELEMENTS(estimates);
             estimate++)
            doc_cell(doc, INK_PLAIN, "%.1f (%ld to %ld)", estimate->GBps, lround(estimate->low),
                     lround(estimate->high));
        doc_cell(doc, INK_BOLD, "%.1f%%", percent_of(row->after.GBps, row->design_GBps));
    }
}

static void write_steps(Doc *doc, const RepairPlan *plan, bool every_step)
{
    unsigned listed = every_step ? plan->steps->len : MIN(plan->steps->len, STEPS_LISTED);
    doc_section(doc, "Steps");
    doc_note(doc, "In a long run of steps for one finding, only the last has its score and "
                  "bandwidth worked out.");
    doc_table(doc, ">Step|Finding|Action|>Hours|>Score after|>GB/s after");
    for (unsigned i = 0; i < listed; i++) {
        const Step *step = step_at(plan->steps, i);
        const Milestone *milestone = &plan->milestones[i];
        doc_cell(doc, INK_PLAIN, "%u", i + 1);
        doc_cell(doc, INK_PLAIN, "%s",
                 finding_label(g_array_index(step->closes, FindingItem, 0).finding));
        doc_cell(doc, INK_PLAIN, "%s", step->action);
        doc_cell(doc, INK_PLAIN, "%.2f", step->hours);
        doc_cell(doc, INK_PLAIN, "%s",
                 milestone->known ? words_number(milestone->score.total) : "–");
        doc_number_cell(doc, milestone->known ? milestone->busbw_GBps : NAN);
    }
    if (listed < plan->steps->len)
        doc_note(doc, "And %s more, which --all lists.", words_number(plan->steps->len - listed));
}

Doc *plan_doc(const RepairPlan *plan, const char *title, bool every_step)
{
    const Inspection *before = plan->planner->inspection;
    bool modelled = plan->planner->modelled;
    Doc *doc =
        doc_new("Repair plan", title, phrase_evidence(before), before->survey->evidence->simulated);
    Page page = doc_page(doc, BLOCK_SECTION);
    write_summary(doc, plan);
    if (plan->pursued)
        plan_text_goal(&page, plan);
    if (modelled || plan->steps->len > 0)
        doc_section(doc, "Recovery");
    if (modelled && plan->steps->len > 0)
        plot_recovery(doc, plan, true);
    if (plan->steps->len > 0)
        plot_recovery(doc, plan, false);
    if (modelled) {
        write_recoveries(doc, plan);
        plan_text_ranges(&page, plan);
    }
    plan_text_losses(&page, plan);
    if (plan->steps->len > 0)
        write_steps(doc, plan, every_step);
    plan_text_ending(&page, plan);
    return doc;
}
