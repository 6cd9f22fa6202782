#include "inspector/report/bench/bench.h"

#include "inspector/report/doc/page_table.h"
#include "inspector/report/html/plot.h"
#include "inspector/report/inspection/json.h"
#include "models/base/words.h"
#include "replay/io/json.h"

enum { INDENT = 2 };

static const char *const PHASE_NAMES[] = {"running", "stalled", "ended"};

/* Over the whole time, stalls and all. */
static double mean_busbw_GBps(const TimedResult *result, const Loop *loop)
{
    return supply_busbw_GBps(&loop->predictor, loop->bytes,
                             result->timed_run->duration_s / loop->operations);
}

static void draw_phases(Doc *doc, const Loop *loop)
{
    Plot plot = {.title = "Bandwidth over time",
                 .x_label = "Time (s)",
                 .y_label = "Bus bandwidth (GB/s)",
                 .x_scale = SCALE_FROM_ZERO,
                 .y_scale = SCALE_FROM_ZERO};
    plot_line(&plot, PEN_MODEL, "Modelled");
    FOR_EACH (const Phase, phase, loop->phases) {
        plot_point(&plot, phase->from_s, phase->busbw_GBps);
        plot_point(&plot, phase->to_s, phase->busbw_GBps);
    }
    plot_finish(&plot, doc);
}

static void write_phases(Page *page, const Loop *loop)
{
    Doc *table = page_table(page, ">From (s)|>To (s)|>GB/s|Limit");
    FOR_EACH (const Phase, phase, loop->phases) {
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
}

static void write_loop(Page *page, const TimedResult *result, unsigned index)
{
    const Loop *loop = &result->timed_run->loops[index];
    page_heading(page,
                 words_intern("%s of %s on %s: %s", COLLECTIVE_NAMES[loop->predictor.collective],
                              words_bytes((guint64)loop->bytes),
                              words_count(predictor_ranks(&loop->predictor), "GPU"),
                              result->hosts[index]));
    write_phases(page, loop);
    if (page->doc)
        draw_phases(page->doc, loop);
    if (loop->operations > 0)
        page_paragraph(page, INDENT, INK_PLAIN, "%s as %s, %.1f GB/s on average, drift %.1f%%.",
                       words_count((guint64)loop->operations, "operation"),
                       ALGORITHM_NAMES[loop->chosen.algorithm], mean_busbw_GBps(result, loop),
                       100 * loop_drift(loop));
    if (loop_has_ended(loop))
        page_paragraph(page, INDENT, INK_BAD,
                       loop->phases->len > 1 ? "NCCL ran out of retries, and the job ended."
                                             : "The job could not start.");
}

void timed_result_text(Page *page, const TimedResult *result)
{
    page_paragraph(page, 0, INK_BOLD, "%s: %s for %s", result->title,
                   words_count(result->timed_run->loop_count, "job"),
                   span_words((int64_t)result->timed_run->duration_s));
    page_paragraph(page, 0, INK_PLAIN, "%s", result->premise);
    for (unsigned i = 0; i < result->timed_run->loop_count; i++)
        write_loop(page, result, i);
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

static json_t *loop_json(const TimedResult *result, unsigned index)
{
    const Loop *loop = &result->timed_run->loops[index];
    json_t *phases = json_array();
    FOR_EACH (const Phase, phase, loop->phases)
        json_array_append_new(phases,
                              json_pack("{ss sf sf sf so}", "state", PHASE_NAMES[phase->kind],
                                        "from_s", phase->from_s, "to_s", phase->to_s, "busbw_GBps",
                                        phase->busbw_GBps, "limit", json_text(phase->limit)));
    return json_pack(
        "{ss si sI so ss so so sI so sb so}", "collective",
        COLLECTIVE_NAMES[loop->predictor.collective], "gpus", predictor_ranks(&loop->predictor),
        "bytes", (json_int_t)loop->bytes, "busbw_GBps", json_figure(mean_busbw_GBps(result, loop)),
        "origin", "model", "premise", json_text(result->premise), "hosts",
        json_text(result->hosts[index]), "operations", (json_int_t)loop->operations, "drift",
        json_figure(loop_drift(loop)), "ended", loop_has_ended(loop), "phases", phases);
}

json_t *timed_result_json(const TimedResult *result)
{
    json_t *loops = json_array();
    for (unsigned i = 0; i < result->timed_run->loop_count; i++)
        json_array_append_new(loops, loop_json(result, i));
    return json_pack("{so sf so ss}", "benchmarks", loops, "duration_s",
                     result->timed_run->duration_s, "spine_share", json_figure(result->spine_share),
                     "spine_share_origin", result->counted ? "counters" : "model");
}
