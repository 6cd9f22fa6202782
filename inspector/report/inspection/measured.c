#include "inspector/report/inspection/measured.h"

#include "inspector/bandwidth/measured.h"
#include "inspector/report/bench/curve.h"
#include "inspector/report/doc/page_table.h"
#include "inspector/report/inspection/json_parts.h"
#include "models/base/words.h"
#include "replay/io/json.h"

enum { INDENT = 2 };

void share_cells(Doc *table, double GBps, double whole_GBps)
{
    doc_number_cell(table, whole_GBps);
    if (whole_GBps > 0)
        doc_cell(table, INK_BOLD, "%.1f%%", percent_of(GBps, whole_GBps));
    else
        DOC_CELLS(table, DOC_DASH);
}

static void write_run(Page *page, const MeasuredRun *run)
{
    page_heading(page, words_intern("Bus bandwidth in an nccl-tests log: %s",
                                    measurement_title(run->measurement)));
    page_paragraph(page, INDENT, INK_PLAIN, "%s From %s.", curve_origin(run->measurement),
                   run->measurement->path);
    Doc *table = page_table(
        page, ">Size|>Measured (GB/s)|>Claim (GB/s)|>Share of claim|>Model (GB/s)|>Share of model");
    DOC_CELLS(table, words_bytes(run->bytes));
    doc_number_cell(table, run->busbw_GBps);
    share_cells(table, run->busbw_GBps, run->claim_GBps);
    share_cells(table, run->busbw_GBps, run->modelled_GBps);
    page_end_table(page, INDENT, table);
    curve_shape_table(page, &run->shape);
    page_paragraph(page, INDENT, INK_DIM, "%s", run->premise);
}

void measured_text(Page *page, const GArray *runs)
{
    for (unsigned i = 0; i < length_of(runs); i++)
        write_run(page, &g_array_index(runs, MeasuredRun, i));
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
