/* The bandwidth condition, which only a fresh, correct, full-sized measurement can settle. */
#include "inspector/reverify/since.h"

#include "inspector/bandwidth/measured.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"

/* A claim before a model, then the larger job, then the higher figure. */
static DesignFigure stricter(DesignFigure a, DesignFigure b)
{
    if (a.is_claim != b.is_claim)
        return a.is_claim ? a : b;
    if (a.gpus != b.gpus)
        return a.gpus > b.gpus ? a : b;
    return a.busbw_GBps > b.busbw_GBps ? a : b;
}

DesignFigure since_design_figure(const Baseline *earlier, const Inspection *later)
{
    DesignFigure figure = {0};
    const Claims *claims = &later->survey->evidence->papers.site.claims;
    for (unsigned i = 0; i < claims->bandwidth_count; i++)
        figure = stricter(figure, (DesignFigure){claims->bandwidth[i].gpus,
                                                 claims->bandwidth[i].busbw_GBps, true});
    for (unsigned i = 0; i < inspection_benchmark_count(later); i++) {
        const Benchmark *run = inspection_benchmark_at(later, i);
        if (!run->design_is_claim && run->design_GBps > 0)
            figure = stricter(figure, (DesignFigure){run->gpus, run->design_GBps, false});
    }
    if (!earlier || earlier->design.is_claim != figure.is_claim)
        return earlier ? stricter(earlier->design, figure) : figure;
    /* Or else a low figure for one more node would take the place of the earlier one. */
    return (DesignFigure){MAX(earlier->design.gpus, figure.gpus),
                          fmax(earlier->design.busbw_GBps, figure.busbw_GBps), figure.is_claim};
}

static bool was_handed_in_before(const Baseline *earlier, const Evidence *evidence,
                                 const char *path)
{
    FOR_EACH (const SourceFile, file, evidence->files)
        if (file->path == path && file->sha256 &&
            g_hash_table_contains(earlier->file_hashes, file->sha256))
            return true;
    return false;
}

static const char *objection(const Baseline *earlier, const Survey *survey, const Measurement *log,
                             unsigned gpus)
{
    const char *why = measured_objection(log, survey->layout, gpus);
    if (why)
        return why;
    if (log->taken != MOMENT_UNKNOWN && log->taken < earlier->taken)
        return words_intern("is of %s, before the earlier inspection", moment_date(log->taken));
    return was_handed_in_before(earlier, survey->evidence, log->path)
               ? "was already in the earlier evidence"
               : NULL;
}

/* The latest run counts, and the slower of two that cannot be put in order. */
static bool supersedes(const MeasuredRun *run, const MeasuredRun *other)
{
    Moment taken[] = {run->measurement->taken, other->measurement->taken};
    bool ordered = taken[0] != MOMENT_UNKNOWN && taken[1] != MOMENT_UNKNOWN && taken[0] != taken[1];
    return ordered ? taken[0] > taken[1] : run->busbw_GBps < other->busbw_GBps;
}

static const char *result_words(const MeasuredRun *run, DesignFigure design)
{
    const Measurement *log = run->measurement;
    return words_intern(
        "%s measured %.2f GB/s (%.1f%%) on %s%s", log->path, run->busbw_GBps,
        percent_of(run->busbw_GBps, design.busbw_GBps), words_count(log->ranks, "GPU"),
        log->taken == MOMENT_UNKNOWN ? "; the log has no date, so confirm when it was run"
                                     : words_intern(" on %s", moment_date(log->taken)));
}

Condition since_judge_bandwidth(const Baseline *earlier, const Inspection *later, double share)
{
    DesignFigure design = since_design_figure(earlier, later);
    if (design.gpus == 0)
        return (Condition){NULL, CONDITION_NOT_KNOWN,
                           "there is neither a claim nor a design to hold a measurement against"};
    double needed_GBps = share * design.busbw_GBps;
    const char *asked =
        words_intern("Needs %.2f GB/s on %s, %.10g%% of %s", needed_GBps,
                     words_count(design.gpus, "GPU"), 100 * share, design_figure_origin(design));
    const MeasuredRun *chosen = NULL;
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    FOR_EACH (const MeasuredRun, run, or_empty(later->measured)) {
        const char *why = objection(earlier, later->survey, run->measurement, design.gpus);
        if (!why && run->bytes < LEAST_FAIR_BYTES && run->busbw_GBps < needed_GBps)
            why = words_intern("stops at messages of %s", words_bytes(run->bytes));
        if (why)
            sentences_add_once(refused, "%s %s", run->measurement->path, why);
        else if (!chosen || supersedes(run, chosen))
            chosen = run;
    }
    const char *others =
        refused->len ? words_intern(". Not counted: %s", words_list(refused, 3)) : "";
    if (!chosen)
        return (Condition){
            NULL, CONDITION_NOT_KNOWN,
            words_intern("%s. Only a measured nccl-tests log can show that%s", asked, others)};
    return (Condition){NULL, chosen->busbw_GBps >= needed_GBps ? CONDITION_MET : CONDITION_NOT_MET,
                       words_intern("%s. %s%s", asked, result_words(chosen, design), others)};
}
