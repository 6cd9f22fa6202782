#include "inspector/report/plan.h"

#include "inspector/report/phrases.h"
#include "models/base/words.h"

void outlooks_text(Page *page, const GArray *outlooks)
{
    if (outlooks->len > 0)
        page_heading(page, "After repairs (projected)");
    for (unsigned i = 0; i < outlooks->len; i++) {
        const Outlook *outlook = &g_array_index(outlooks, Outlook, i);
        const char *bandwidth =
            outlook->gpus == 0
                ? ""
                : words_intern(" Modelled: %.1f GB/s on %s GPUs, %.1f%% of "
                               "design; the largest job that can be placed at 95%% is %s.",
                               outlook->busbw_GBps, words_number(outlook->gpus),
                               percent_of(outlook->busbw_GBps, outlook->design_GBps),
                               words_count(outlook->largest_job_gpus, "GPU"));
        const char *closed = outlook->findings->len
                                 ? words_intern(", closing %s", words_list(outlook->findings,
                                                                           outlook->findings->len))
                                 : "";
        page_bullet(page, 2,
                    words_intern("The %s (%s%s): %s.%s",
                                 g_str_equal(outlook->package, "high") ? "high findings"
                                                                       : "closing package",
                                 words_count(outlook->step_count, "step"), closed,
                                 phrase_score(&outlook->score), bandwidth));
    }
    if (outlooks->len > 0)
        page_paragraph(page, 2, INK_DIM, "`ibtwin plan` gives the steps and the ranges.");
}

json_t *outlooks_json(const GArray *outlooks)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < outlooks->len; i++) {
        const Outlook *outlook = &g_array_index(outlooks, Outlook, i);
        json_t *bandwidth =
            outlook->gpus == 0
                ? json_null()
                : json_pack("{ss si so so sb si}", "origin", "model", "gpus", outlook->gpus,
                            "busbw_GBps", json_figure(outlook->busbw_GBps), "design_GBps",
                            json_figure(outlook->design_GBps), "has_design", outlook->has_design,
                            "largest_job_gpus", outlook->largest_job_gpus);
        json_array_append_new(
            array, json_pack("{ss so si so si si ss so}", "package", outlook->package, "closes",
                             json_texts(outlook->findings), "steps", outlook->step_count, "hours",
                             json_figure(outlook->hours), "total", outlook->score.total, "out_of",
                             outlook->score.out_of, "verdict", RESULT_NAMES[outlook->score.result],
                             "bandwidth", bandwidth));
    }
    return array;
}
