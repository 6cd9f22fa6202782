#include "scenarios/campaign/near_limits_report.h"

#include "inspector/report/doc/page_table.h"
#include "inspector/report/html/plot.h"
#include "models/base/words.h"
#include "scenarios/campaign/near_limits.h"
#include "scenarios/scenario/json_fields.h"

enum { INDENT = 2 };

static unsigned count_trials(const json_t *limit)
{
    unsigned trials = 0;
    FOR_EACH_JSON (dose, json_object_get(limit, "doses"))
        trials += json_count_at(dose, "trials");
    return trials;
}

static double percent_accused(const json_t *limit)
{
    return 100.0 * json_count_at(limit, "accused") / json_count_at(limit, "healthy");
}

static void add_row(Doc *table, const json_t *limit)
{
    DOC_CELLS(table, json_text_at(limit, "limit"));
    FOR_EACH_JSON (dose, json_object_get(limit, "doses"))
        DOC_CELLS(table, json_count_at(dose, "trials")
                             ? words_intern("%u/%u", json_count_at(dose, "found"),
                                            json_count_at(dose, "trials"))
                             : DOC_DASH);
    doc_cell(table, json_count_at(limit, "accused") ? INK_WARN : INK_PLAIN, "%s",
             json_count_at(limit, "healthy")
                 ? words_intern("%s/%s", words_number(json_count_at(limit, "accused")),
                                words_number(json_count_at(limit, "healthy")))
                 : DOC_DASH);
}

static void plot_limit_trials(Doc *doc, const json_t *limit)
{
    Plot plot = {.title = words_intern("%s, in %s", json_text_at(limit, "limit"),
                                       words_count(count_trials(limit), "trial")),
                 .x_label = "Size of the fault (times the limit)",
                 .y_label = "Share (%)",
                 .y_scale = SCALE_FROM_ZERO};
    plot_line(&plot, PEN_MEASURED, "Faults found");
    FOR_EACH_JSON (dose, json_object_get(limit, "doses"))
        if (json_count_at(dose, "trials"))
            plot_point(&plot, DOSES[dose_index],
                       100.0 * json_count_at(dose, "found") / json_count_at(dose, "trials"));
    plot_limit(&plot, percent_accused(limit), "Healthy ones accused");
    plot_finish(&plot, doc);
}

void near_limits_write(Page *page, const json_t *limits)
{
    unsigned trials = 0;
    FOR_EACH_JSON (limit, limits)
        trials += count_trials(limit);
    if (trials == 0)
        return;
    g_autoptr(GString) columns = g_string_new("Limit");
    for (unsigned dose = 0; dose < DOSE_COUNT; dose++)
        g_string_append_printf(columns, "|>%g", DOSES[dose]);
    page_heading(page, "Near the limits: faults found at each multiple of the limit");
    Doc *table = page_table(page, words_intern("%s|>Healthy accused", columns->str));
    FOR_EACH_JSON (limit, limits)
        if (count_trials(limit) > 0)
            add_row(table, limit);
    page_end_table(page, INDENT, table);
    FOR_EACH_JSON (limit, limits)
        if (page->doc && count_trials(limit) > 0)
            plot_limit_trials(page->doc, limit);
}
