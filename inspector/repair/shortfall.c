#include "inspector/repair/shortfall.h"

#include "inspector/repair/ranges.h"
#include "inspector/survey/lists.h"

static double modelled_GBps(const JobModel *job_model, const MeasuredRun *run)
{
    Predictor predictor;
    const char *premise = NULL;
    return job_model_predict_log(job_model, run->measurement, USUAL_SETTINGS, NULL, &predictor,
                                 &premise)
               ? measured_by_model_GBps(run->measurement, run->bytes, &predictor)
               : NAN;
}

static void compare_days(Shortfall *shortfall, Moment evidence)
{
    Moment log = shortfall->run->measurement->taken;
    if (log == MOMENT_UNKNOWN || evidence == MOMENT_UNKNOWN)
        sentences_add(shortfall->cautions,
                      "Whether the log and the evidence are from one day is not known.");
    else if (!g_str_equal(moment_date(log), moment_date(evidence)))
        sentences_add(shortfall->cautions,
                      "The log is from %s and the evidence from %s: the faults may have differed.",
                      moment_date(log), moment_date(evidence));
}

static void split(Shortfall *shortfall, double repaired_GBps)
{
    double measured_GBps = shortfall->run->busbw_GBps;
    double faulty_GBps = shortfall->run->modelled_GBps;
    double missing_GBps = fmax(shortfall->healthy_GBps - measured_GBps, 0);
    bool contradicts = measured_GBps > faulty_GBps * (1 + MODEL_ERROR);
    shortfall->explained_GBps =
        contradicts ? 0 : CLAMP(shortfall->healthy_GBps - faulty_GBps, 0, missing_GBps);
    shortfall->unexplained_GBps = missing_GBps - shortfall->explained_GBps;
    shortfall->promised_GBps = contradicts
                                   ? 0
                                   : CLAMP(measured_GBps * (repaired_GBps / faulty_GBps - 1), 0,
                                           shortfall->explained_GBps);
    if (contradicts)
        sentences_add(shortfall->cautions,
                      "The run beats the model of the faulty fabric by more than the model's "
                      "error, so the findings cannot have held it back. Nothing is promised.");
    else if (measured_GBps < faulty_GBps * (1 - MODEL_ERROR))
        sentences_add(shortfall->cautions,
                      "Something that the evidence does not show slows this run. Until that "
                      "is found, repairs may give back nothing.");
}

static void shortfall_clear(gpointer shortfall)
{
    g_ptr_array_unref(((Shortfall *)shortfall)->cautions);
}

GArray *shortfalls_split(const Inspection *before, const Survey *after)
{
    GArray *shortfalls = g_array_new(FALSE, FALSE, sizeof(Shortfall));
    g_array_set_clear_func(shortfalls, shortfall_clear);
    if (length_of(before->measured) == 0)
        return shortfalls;
    g_auto(JobModel) faulty;
    g_auto(JobModel) repaired;
    job_model_open(&faulty, before->survey, ROUTES_AS_FOUND);
    job_model_open(&repaired, after, ROUTES_AS_FOUND);
    repaired.platform = faulty.platform;
    const JobModel healthy = {.platform = faulty.platform};
    FOR_EACH (const MeasuredRun, run, before->measured) {
        Shortfall shortfall = {run, NAN, NAN, NAN, NAN, g_ptr_array_new()};

        if (!isnan(run->modelled_GBps)) {
            shortfall.healthy_GBps = modelled_GBps(&healthy, run);
            split(&shortfall, modelled_GBps(&repaired, run));
            compare_days(&shortfall, before->survey->snapshot->taken);
        }
        g_array_append_val(shortfalls, shortfall);
    }
    return shortfalls;
}
