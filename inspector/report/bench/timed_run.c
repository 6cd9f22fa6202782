#include "inspector/report/bench/bench.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "inspector/report/html/plot.h"
#include "inspector/report/inspection/json.h"
#include "models/base/each.h"
#include "models/base/words.h"
#include "replay/io/json.h"

enum { INDENT = 2, PHASES_LISTED = 200, PLOTTED_STEPS = 600 };

/* Past so many phases, each step of the line is the mean of an equal part of the time. */
static void plot_means(Plot *plot, const JobTimeline *job)
{
    double step_s = job->span_s / PLOTTED_STEPS;
    double bus_GB[PLOTTED_STEPS] = {0};
    FOR_EACH (const Phase, phase, job->phases)
        for (unsigned step = (unsigned)(phase->from_s / step_s);
             step < PLOTTED_STEPS && step * step_s < phase->to_s; step++)
            bus_GB[step] += phase->busbw_GBps * (fmin(phase->to_s, (step + 1) * step_s) -
                                                 fmax(phase->from_s, step * step_s));
    for (unsigned step = 0; step < PLOTTED_STEPS; step++) {
        plot_point(plot, step * step_s, bus_GB[step] / step_s);
        plot_point(plot, (step + 1) * step_s, bus_GB[step] / step_s);
    }
}

static void draw_phases(Doc *doc, const JobTimeline *job)
{
    Plot plot = {.title = "Bandwidth over time",
                 .x_label = "Time (s)",
                 .y_label = "Bus bandwidth (GB/s)",
                 .x_scale = SCALE_FROM_ZERO,
                 .y_scale = SCALE_FROM_ZERO};
    bool many = job->phases->len > PLOTTED_STEPS;
    plot_line(&plot, PEN_MODEL,
              many ? words_intern("Modelled, as means over %.0f s", job->span_s / PLOTTED_STEPS)
                   : "Modelled");
    if (many)
        plot_means(&plot, job);
    FOR_EACH (const Phase, phase, or_empty(many ? NULL : job->phases)) {
        plot_point(&plot, phase->from_s, phase->busbw_GBps);
        plot_point(&plot, phase->to_s, phase->busbw_GBps);
    }
    plot_finish(&plot, doc);
}

static void write_phases(Page *page, const JobTimeline *job)
{
    Doc *table = page_table(page, ">From (s)|>To (s)|>GB/s|Limit");
    for (unsigned i = 0; i < MIN(job->phases->len, PHASES_LISTED); i++) {
        const Phase *phase = &g_array_index(job->phases, Phase, i);
        doc_number_cell(table, phase->from_s);
        doc_number_cell(table, phase->to_s);
        if (phase->kind == PHASE_RUNNING)
            doc_number_cell(table, phase->busbw_GBps);
        else
            doc_cell(table, phase->kind == PHASE_ENDED ? INK_BAD : INK_WARN, "%s",
                     PHASE_NAMES[phase->kind]);
        doc_cell(table, INK_PLAIN, "%s", phase->limit);
    }
    page_end_table(page, INDENT, table);
    if (job->phases->len > PHASES_LISTED)
        page_paragraph(page, INDENT, INK_DIM, "--json lists all %s.",
                       words_count(job->phases->len, "phase"));
}

static bool has_ended(const JobTimeline *job)
{
    return g_array_index(job->phases, Phase, job->phases->len - 1).kind == PHASE_ENDED;
}

static void write_job(Page *page, const TimedResult *result, unsigned index)
{
    const JobTimeline *job = &result->jobs[index];
    page_heading(page, words_intern("%s of %s on %s: %s", COLLECTIVE_NAMES[job->collective],
                                    words_bytes((guint64)job->bytes), words_count(job->gpus, "GPU"),
                                    result->hosts[index]));
    if (page->doc)
        draw_phases(page->doc, job);
    write_phases(page, job);
    if (job->operations > 0)
        page_paragraph(page, INDENT, INK_PLAIN, "%s as %s, %.1f GB/s on average, drift %.1f%%.",
                       words_count((guint64)job->operations, "operation"),
                       ALGORITHM_NAMES[job->algorithm], timeline_sustained_GBps(job),
                       100 * timeline_drift(job));
    if (job->drops > 0)
        page_paragraph(page, INDENT, INK_WARN, "It felt %s, and ran for %.1f%% of the time.",
                       words_count(job->drops, "link drop"), 100 * timeline_availability(job));
    if (has_ended(job))
        page_paragraph(page, INDENT, INK_BAD,
                       job->deaths > 0 ? "NCCL ran out of retries, and the job ended."
                                       : "The job could not start.");
}

void timed_result_text(Page *page, const TimedResult *result)
{
    page_paragraph(page, 0, INK_BOLD, "%s: %s for %s", result->title,
                   words_count(result->job_count, "job"), span_words((int64_t)result->duration_s));
    page_paragraph(page, 0, INK_PLAIN, "%s", result->premise);
    for (unsigned i = 0; i < result->job_count; i++)
        write_job(page, result, i);
    if (isnan(result->spine_share))
        return;
    page_newline(page);
    page_paragraph(page, 0, INK_PLAIN, "%.1f%% of the hosts' traffic crossed a spine%s.",
                   100 * result->spine_share, result->counted ? ", by the twin's counters" : "");
}

Doc *timed_result_doc(Doc *doc, const TimedResult *result)
{
    Page page = doc_page(doc, BLOCK_SECTION);
    timed_result_text(&page, result);
    return doc;
}

static json_t *job_json(const TimedResult *result, unsigned index)
{
    const JobTimeline *job = &result->jobs[index];
    json_t *phases = json_array();
    FOR_EACH (const Phase, phase, job->phases)
        json_array_append_new(phases,
                              json_pack("{ss sf sf sf so}", "state", PHASE_NAMES[phase->kind],
                                        "from_s", phase->from_s, "to_s", phase->to_s, "busbw_GBps",
                                        phase->busbw_GBps, "limit", json_text(phase->limit)));
    return json_pack(
        "{ss si sI so ss so so sI so sb so so si so}", "collective",
        COLLECTIVE_NAMES[job->collective], "gpus", job->gpus, "bytes", (json_int_t)job->bytes,
        "busbw_GBps", json_figure(timeline_sustained_GBps(job)), "origin", "model", "premise",
        json_text(result->premise), "hosts", json_text(result->hosts[index]), "operations",
        (json_int_t)job->operations, "drift", json_figure(timeline_drift(job)), "ended",
        has_ended(job), "availability", json_figure(timeline_availability(job)), "sustained_GBps",
        json_figure(timeline_sustained_GBps(job)), "drops", job->drops, "phases", phases);
}

json_t *timed_result_json(const TimedResult *result)
{
    json_t *jobs = json_array();
    for (unsigned i = 0; i < result->job_count; i++)
        json_array_append_new(jobs, job_json(result, i));
    return json_pack("{so sf so ss}", "benchmarks", jobs, "duration_s", result->duration_s,
                     "spine_share", json_figure(result->spine_share), "spine_share_origin",
                     result->counted ? "counters" : "model");
}
