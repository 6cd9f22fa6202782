#include "inspector/report/plan/plan.h"

#include "inspector/report/doc/listing.h"
#include "inspector/report/doc/page_table.h"
#include "inspector/report/inspection/text.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"
#include "replay/io/json.h"

enum { INDENT = 2 };

static const char *bandwidth_words(const Projection *projection)
{
    if (projection->gpus == 0)
        return "the bandwidth is not known";
    return words_intern("a modelled %.1f GB/s on %s GPUs, %.1f%% of design. The largest job that "
                        "can be placed at 95%% of design is %s",
                        projection->busbw_GBps, words_number(projection->gpus),
                        percent_of(projection->busbw_GBps, projection->design_GBps),
                        words_count(projection->largest_job_gpus, "GPU"));
}

void projections_text(Page *page, const GArray *projections)
{
    if (projections->len == 0)
        return;
    page_heading(page, "After repairs (projected)");
    Doc *table = page_table(page, "Repairs|>Steps|>Work (hours)|Score|Result|Findings closed");
    g_autoptr(GPtrArray) bandwidths = g_ptr_array_new();
    FOR_EACH (const Projection, projection, projections) {
        const char *package =
            g_str_equal(projection->package, "high") ? "High findings" : "Closing package";
        const GPtrArray *closed = projection->findings;
        DOC_CELLS(table, package, words_number(projection->step_count));
        doc_number_cell(table, projection->hours);
        doc_cell(table, INK_BOLD, "%s", phrase_points(&projection->score));
        doc_cell(table, result_ink(projection->score.result), "%s",
                 phrase_result(projection->score.result));
        DOC_CELLS(table, closed->len ? words_list(closed, closed->len) : "none");
        g_ptr_array_add(bandwidths,
                        (gpointer)words_intern("%s: %s.", package, bandwidth_words(projection)));
    }
    page_end_table(page, INDENT, table);
    listing_sentences(page, INDENT, bandwidths, LIST_ALL);
    page_paragraph(page, INDENT, INK_DIM, "Run 'ibtwin plan' for the steps and the ranges.");
}

json_t *projections_json(const GArray *projections)
{
    json_t *array = json_array();
    FOR_EACH (const Projection, projection, projections) {
        json_t *bandwidth =
            projection->gpus == 0
                ? json_null()
                : json_pack("{ss si so so sb si}", "origin", "model", "gpus", projection->gpus,
                            "busbw_GBps", json_figure(projection->busbw_GBps), "design_GBps",
                            json_figure(projection->design_GBps), "has_design",
                            projection->has_design, "largest_job_gpus",
                            projection->largest_job_gpus);
        json_array_append_new(
            array, json_pack("{ss so si so si si ss so}", "package", projection->package, "closes",
                             json_texts(projection->findings), "steps", projection->step_count,
                             "hours", json_figure(projection->hours), "total",
                             projection->score.total, "out_of", projection->score.out_of, "verdict",
                             RESULT_NAMES[projection->score.result], "bandwidth", bandwidth));
    }
    return array;
}
