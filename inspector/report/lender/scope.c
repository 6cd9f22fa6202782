/* What was looked at, with what, and what was not. */
#include "inspector/report/inspection/basis.h"
#include "inspector/report/inspection/text.h"
#include "inspector/report/lender/report.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

static void write_row(Doc *doc, const char *item, const char *detail)
{
    doc_cell(doc, INK_BOLD, "%s", item);
    doc_cell(doc, INK_PLAIN, "%s", detail);
}

static const char *readings_words(const Snapshot *snapshot)
{
    static const struct {
        Field field;
        const char *words;
    } KINDS[] = {{FIELD_WIDTH, "link rates"},
                 {FIELD_SYMBOL_ERRORS, "error counters"},
                 {FIELD_PAUSES_SENT, "error and pause counters"},
                 {FIELD_PFC_PRIORITIES, "the settings for RoCE"},
                 {FIELD_RAW_BER, "bit error ratios"},
                 {FIELD_RX_POWER_DBM, "optical power"},
                 {FIELD_MODULE_SERIAL, "serials"},
                 {FIELD_FIRMWARE, "firmware"},
                 {FIELD_CHIP_TEMPERATURE_C, "temperatures"},
                 {FIELD_SM_STATE, "subnet managers"},
                 {FIELD_FORWARDING_TABLE, "forwarding tables"}};
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (snapshot_has(snapshot, KINDS[i].field))
            words_add_once(read, words_keep(KINDS[i].words));
    return read->len > 0 ? words_intern("It holds %s.", words_list(read, read->len))
                         : "It holds no readings.";
}

static const char *design_row_words(const Survey *survey)
{
    if (!survey->comparison)
        return survey->misfit ? words_intern("The one given was not used. %s", survey->misfit)
                              : "None was given, so cabling is judged by the fabric's own pattern.";
    return words_intern(
        "%s of %s.", survey->evidence->papers.design_as_built ? "An earlier recording" : "A plan",
        words_count(survey->comparison->planned_cables, "cable"));
}

static const char *tests_words(const LenderReport *report)
{
    unsigned logs = length_of(report->inspection->measured);
    if (logs > 0)
        return words_intern("%s of nccl-tests, from the logs handed in.", words_count(logs, "run"));
    return report->now.modelled ? "None. Every bandwidth in this report is modelled." : "None.";
}

static const char *servers_words(const LenderReport *report)
{
    const Benchmarks *basis = &report->inspection->benchmarks;
    const char *left_out = job_model_left_out_words(&report->planner->job_model.fabric);
    return words_intern(
        "%s available to jobs, with %s (%s): %s.%s%s", words_count(basis->available_hosts, "host"),
        words_count((guint64)basis->available_hosts * basis->gpus_per_host, "GPU"),
        basis->gpus_declared ? "as declared" : "assumed, one for each rail",
        report->planner->job_model.platform_words, left_out ? " " : "", left_out ? left_out : "");
}

static const char *schedule_words(ScheduleCount count)
{
    const char *serials = words_count(count.items - count.not_serialised, "serial");
    return count.not_serialised == 0 ? words_intern("%s.", serials)
                                     : words_intern("%s, and %s not serialised.", serials,
                                                    words_count(count.not_serialised, "item"));
}

void lender_scope(const LenderReport *report)
{
    Doc *doc = report->doc;
    const Inspection *inspection = report->inspection;
    const Survey *survey = inspection->survey;
    const GArray *schedule = survey->evidence->papers.schedule;
    doc_section(doc, "Scope and evidence");
    doc_paragraph(doc,
                  "This report is about the %s fabric that joins the cluster's servers, on the "
                  "date of its evidence. It gives no opinion on title, liens, contracts or value.",
                  topology_is_ethernet(survey->topology) ? "Ethernet" : "InfiniBand");
    doc_table(doc, "Item|Detail");
    write_row(doc, "Fabric seen", phrase_fabric(inspection));
    if (report->now.modelled)
        write_row(doc, "Servers", servers_words(report));
    write_row(doc, "Evidence",
              words_intern("%s %s", phrase_evidence(inspection), readings_words(survey->snapshot)));
    write_row(doc, "Design", design_row_words(survey));
    write_row(doc, "Collateral schedule",
              schedule ? schedule_words(schedule_count(schedule)) : "None was given.");
    write_row(doc, "Active tests", tests_words(report));
    Page page = doc_page(doc, BLOCK_HEADING);
    report_text_claims(&page, inspection);
    doc_heading(doc, "Not tested");
    doc_bullet(doc, "The servers and their GPUs, other networks, the site's power and cooling, and "
                    "customers' workloads.");
    doc_bullet(
        doc,
        "The licence and the takeover package themselves: their terms and dates are as declared.");
    if (unverified_words(&inspection->unverified))
        doc_bullet(doc, "%s", unverified_words(&inspection->unverified));
    report_text_shortfalls(&page, inspection, report->all);
    report_text_judgement(&page, inspection);
}
