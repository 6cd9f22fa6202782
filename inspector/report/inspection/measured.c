#include "inspector/report/inspection/measured.h"

#include "inspector/bandwidth/measured.h"
#include "inspector/report/bench/curve.h"
#include "inspector/report/inspection/json_parts.h"
#include "models/base/words.h"
#include "replay/io/json.h"

enum { INDENT = 2, DETAIL_INDENT = 6, FIGURES_COLUMN = 32 };

static void write_beside(Page *page, double measured_GBps, double other_GBps)
{
    if (other_GBps > 0)
        page_write(page, INK_PLAIN, " %7.1f %6.1f%%", other_GBps,
                   percent_of(measured_GBps, other_GBps));
    else
        page_write(page, INK_PLAIN, " %7s %7s", "-", "-");
}

static void write_run(Page *page, const MeasuredRun *run)
{
    page_tab(page, INDENT);
    page_write(page, INK_BOLD, "%s", measurement_title(run->measurement));
    if (page->column >= FIGURES_COLUMN)
        page_newline(page);
    page_tab(page, FIGURES_COLUMN);
    page_write(page, INK_PLAIN, "%8s %7.1f", words_bytes(run->bytes), run->busbw_GBps);
    write_beside(page, run->busbw_GBps, run->claim_GBps);
    write_beside(page, run->busbw_GBps, run->modelled_GBps);
    page_newline(page);
    page_paragraph(page, DETAIL_INDENT, INK_PLAIN, "%s From %s.", curve_origin(run->measurement),
                   run->measurement->path);
    curve_shape_text(page, DETAIL_INDENT, &run->shape);
    page_paragraph(page, DETAIL_INDENT, INK_DIM, "%s", run->premise);
}

void measured_text(Page *page, const GArray *runs)
{
    if (!runs || runs->len == 0)
        return;
    page_heading(page, "Measured with nccl-tests, bus bandwidth");
    page_tab(page, FIGURES_COLUMN);
    page_write(page, INK_DIM, "%8s %7s %7s %7s %7s %7s", "size", "GB/s", "claim", "share", "model",
               "share");
    page_newline(page);
    for (unsigned i = 0; i < runs->len; i++) {
        if (i > 0)
            page_newline(page);
        write_run(page, &g_array_index(runs, MeasuredRun, i));
    }
}

void measured_json(const GArray *runs, json_t *benchmarks)
{
    for (unsigned i = 0; runs && i < runs->len; i++) {
        const MeasuredRun *run = &g_array_index(runs, MeasuredRun, i);
        json_t *entry = curve_summary_json(run->measurement, &run->shape);
        json_object_update_new(
            entry, json_pack("{sI so so ss? so sn sn sn so}", "bytes", (json_int_t)run->bytes,
                             "busbw_GBps", json_figure(run->busbw_GBps), "design_GBps",
                             json_figure(run->claim_GBps), "design_origin",
                             isnan(run->claim_GBps) ? NULL : "claim", "modelled_GBps",
                             json_figure(run->modelled_GBps), "algorithm", "channels", "limit",
                             "premise", json_text(run->premise)));
        availability_json(entry, run->availability, run->busbw_GBps);
        json_array_append_new(benchmarks, entry);
    }
}
