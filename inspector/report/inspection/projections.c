#include "inspector/report/plan/plan.h"

#include "inspector/score/phrases.h"
#include "models/base/words.h"
#include "replay/io/json.h"

void projections_text(Page *page, const GArray *projections)
{
    if (projections->len > 0)
        page_heading(page, "After repairs (projected)");
    FOR_EACH (const Projection, projection, projections) {
        const char *bandwidth =
            projection->gpus == 0
                ? ""
                : words_intern(" Modelled: %.1f GB/s on %s GPUs, %.1f%% of "
                               "design; the largest job that can be placed at 95%% is %s.",
                               projection->busbw_GBps, words_number(projection->gpus),
                               percent_of(projection->busbw_GBps, projection->design_GBps),
                               words_count(projection->largest_job_gpus, "GPU"));
        const char *closed =
            projection->findings->len
                ? words_intern(", closing %s",
                               words_list(projection->findings, projection->findings->len))
                : "";
        page_bullet(page, 2,
                    words_intern("The %s (%s%s): %s.%s",
                                 g_str_equal(projection->package, "high") ? "high findings"
                                                                          : "closing package",
                                 words_count(projection->step_count, "step"), closed,
                                 phrase_score(&projection->score), bandwidth));
    }
    if (projections->len > 0)
        page_paragraph(page, 2, INK_DIM, "`ibtwin plan` gives the steps and the ranges.");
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
