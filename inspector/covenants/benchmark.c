/* The active covenant: a full-cluster all-reduce, on time and fast enough. Only logs count. */
#include "inspector/covenants/watch.h"

#include "inspector/bandwidth/measured.h"
#include "inspector/score/phrases.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"

typedef struct {
    const Measurement *log;
    double busbw_GBps;
} Run;

/* Of runs at one time the slowest comes last, and so stands. */
static int compare_runs(gconstpointer a, gconstpointer b)
{
    const Run *x = a;
    const Run *y = b;
    if (x->log->taken != y->log->taken)
        return x->log->taken < y->log->taken ? -1 : 1;
    return (x->busbw_GBps < y->busbw_GBps) - (x->busbw_GBps > y->busbw_GBps);
}

static const char *objection(const Watch *watch, const Run *run)
{
    DesignFigure design = watch->result->design;
    const char *why = measured_objection(run->log, watch->survey->layout, design.gpus);
    if (why)
        return why;
    if (design.gpus == 0)
        return "cannot be held against a cluster of unknown size";
    if (run->log->taken == MOMENT_UNKNOWN)
        return "has no date: print `date -u` above the test";
    uint64_t bytes = measured_headline(run->log)->bytes;
    bool enough = run->busbw_GBps >= watch->rules->covenants.result.limit * design.busbw_GBps;
    return bytes < LEAST_FAIR_BYTES && !enough
               ? words_intern("stops at messages of %s", words_bytes(bytes))
               : NULL;
}

static GArray *counted_runs(const Watch *watch, GPtrArray *refused)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
    FOR_EACH_POINTER (const Measurement, log, watch->known->measurements) {
        const MeasuredRow *row = measured_headline(log);
        Run run = {log, measurement_busbw_GBps(log, row->bytes, row->time_s[0])};
        const char *why = objection(watch, &run);
        if (why)
            sentences_add_once(refused, "Not counted as a benchmark: %s %s.", log->path, why);
        else if (day_of(log->taken) <= watch->result->to)
            g_array_append_val(runs, run);
    }
    g_array_sort(runs, compare_runs);
    return runs;
}

static void judge_result(Monitoring *result, const Run *run)
{
    Covenant *covenant = &result->covenants[COVENANT_RESULT];
    DesignFigure design = result->design;
    double share = run->busbw_GBps / design.busbw_GBps;
    g_autoptr(GPtrArray) evidence = g_ptr_array_new();
    sentences_add(evidence, "%s: %.1f GB/s on %s", run->log->path, run->busbw_GBps,
                  words_count(run->log->ranks, "GPU"));
    Observation seen = {{run->log->taken, POINT_UNKNOWN, share, covenant->terms.limit},
                        "it takes a design, or a claim for the whole cluster",
                        evidence};
    if (!isnan(share)) {
        seen.point.state = share < covenant->terms.limit ? POINT_BEYOND : POINT_WITHIN;
        seen.summary =
            words_intern("The all-reduce reached %.1f%% of %s, %.1f GB/s", percent_of(share, 1),
                         design_figure_origin(design), design.busbw_GBps);
    }
    covenant_observe(covenant, &seen);
}

/* The last day for the next run, and what calls for it. */
typedef struct {
    Moment day;
    const char *cause;
} Deadline;

/* `last` is the day of the last run, or MOMENT_UNKNOWN. A run on a trigger's own day answers it. */
static Deadline deadline_on(const Monitoring *result, Moment last, Moment day)
{
    const CovenantLimits *limits = &result->rules->covenants;
    Moment since = MAX(last, day_of(result->from));
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc(since);
    g_autoptr(GDateTime) end =
        start ? g_date_time_add_months(start, (int)limits->run_every_months) : NULL;
    Deadline deadline = {
        end ? g_date_time_to_unix(end) : day,
        words_intern("%s after %s, %s", words_count((uint64_t)limits->run_every_months, "month"),
                     since == last ? "the last run" : "monitoring began", moment_date(since))};
    for (CovenantId id = 0; id < COVENANT_RUN; id++)
        FOR_EACH_POINTER (const Episode, episode, result->covenants[id].episodes) {
            Moment tripped = day_of(episode->tripped);
            Moment due = day_of(tripped + (int64_t)limits->run_after_trigger_s);
            if (episode->kind == EPISODE_BREACH && tripped > last && tripped <= day &&
                due < deadline.day)
                deadline = (Deadline){due, words_intern("after %s tripped on %s",
                                                        COVENANT_NAMES[id], moment_date(tripped))};
        }
    return deadline;
}

static void observe_schedule(Monitoring *result, Moment last, Moment day, GPtrArray *refused)
{
    Covenant *covenant = &result->covenants[COVENANT_RUN];
    Deadline deadline = deadline_on(result, last, day);
    Moment since = MAX(last, day_of(result->from));
    Observation seen = {{day, day > deadline.day ? POINT_BEYOND : POINT_WITHIN,
                         (double)(day - since) / DAY_S, (double)(deadline.day - since) / DAY_S},
                        words_intern("The evidence has no run by %s, when one was due (%s)",
                                     moment_date(deadline.day), deadline.cause),
                        refused};
    covenant->next_due = seen.point.state == POINT_WITHIN ? deadline.day : MOMENT_UNKNOWN;
    covenant_observe(covenant, &seen);
}

void benchmark_judge(Watch *watch)
{
    Monitoring *result = watch->result;
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    g_autoptr(GArray) runs = counted_runs(watch, refused);
    Moment last = MOMENT_UNKNOWN;
    unsigned next = 0;
    for (Moment day = day_of(result->from); day <= result->to; day += DAY_S) {
        /* A run on the day after its deadline is late, so that day is first judged without it. */
        bool runs_today =
            next < runs->len && day_of(g_array_index(runs, Run, next).log->taken) == day;
        if (runs_today && day > deadline_on(result, last, day).day)
            observe_schedule(result, last, day, refused);
        for (; next < runs->len && day_of(g_array_index(runs, Run, next).log->taken) <= day;
             next++) {
            const Run *run = &g_array_index(runs, Run, next);
            last = day_of(run->log->taken);
            if (last == day)
                judge_result(result, run);
        }
        observe_schedule(result, last, day, refused);
    }
    if (result->covenants[COVENANT_RESULT].series->len == 0)
        result->covenants[COVENANT_RESULT].unread_because =
            "it takes a dated nccl-tests log of the whole cluster";
    g_ptr_array_extend(result->notes, refused, NULL, NULL);
}
