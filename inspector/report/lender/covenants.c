/* The covenants of the rules, with where the fabric stands as `monitor` would measure it. */
#include "inspector/covenants/monitor.h"
#include "inspector/report/lender/report.h"
#include "inspector/report/monitor/monitor.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

/* NULL if the evidence has no date, or one before the loan. */
static Monitoring *monitor_once(const Inspection *inspection)
{
    const Evidence *evidence = inspection->survey->evidence;
    g_autoptr(Watch) watch =
        watch_new(evidence, inspection->survey->rules, day_of(evidence->latest->taken));
    watch_add(evidence->latest, watch);
    return watch_finish(watch, NULL);
}

static void write_reading(Doc *doc, const Monitoring *monitoring, CovenantId id)
{
    const Covenant *covenant = monitoring ? &monitoring->covenants[id] : NULL;
    const MetricPoint *point = covenant && covenant->series->len
                                   ? point_at(covenant->series, covenant->series->len - 1)
                                   : NULL;
    if (id == COVENANT_SERIALS || id == COVENANT_DRIFT || id == COVENANT_RUN)
        doc_cell(doc, INK_DIM, DOC_DASH);
    else if (!point || point->state == POINT_UNKNOWN)
        doc_cell(doc, INK_DIM, "not known");
    else
        doc_cell(doc, point->state == POINT_BEYOND ? INK_BAD : INK_GOOD, "%s",
                 monitor_value_words(covenant, point->value));
}

void lender_covenants(const LenderReport *report)
{
    Doc *doc = report->doc;
    const CovenantLimits *limits = &report->inspection->survey->rules->covenants;
    g_autoptr(Monitoring) now = monitor_once(report->inspection);
    bool changes = report->steps->len > 0;
    g_autoptr(Monitoring) after = changes ? monitor_once(report->after.inspection) : NULL;
    doc_section(doc, "Covenants");
    doc_paragraph(doc, "These hold after closing. All but the two benchmark covenants are read "
                       "from the fabric's own records and papers, with no access to workloads.");
    doc_table(doc,
              changes
                  ? "Covenant|Trigger|As inspected|At closing (projected)|What a breach calls for"
                  : "Covenant|Trigger|As inspected|What a breach calls for");
    for (CovenantId id = 0; id < COVENANT_COUNT; id++) {
        Covenant covenant;
        covenant_open(&covenant, id, limits, MOMENT_UNKNOWN);
        doc_cell(doc, INK_BOLD, "%s", covenant.title);
        doc_cell(doc, INK_PLAIN, "%s", covenant.trigger);
        write_reading(doc, now, id);
        if (changes)
            write_reading(doc, after, id);
        doc_cell(doc, INK_PLAIN, "%s, within %s", covenant.action,
                 id == COVENANT_DRIFT
                     ? words_count((guint64)limits->drift_business_days, "business day")
                     : words_count((guint64)ceil(covenant.terms.due_s / DAY_S), "day"));
        covenant_clear(&covenant);
    }
    doc_note(doc,
             "A square marks a reading beyond its limit. A dash marks a covenant that can only be "
             "tested over time. The limits on links are percentages of all links. One dark link to "
             "a server is well within them, but can still slow every job that uses that server.");
}
