#include "inspector/bandwidth/measured.h"

#include "inspector/bandwidth/all_reduce.h"
#include "models/base/words.h"

const MeasuredRow *measured_headline(const Measurement *measurement)
{
    unsigned index = measurement->rows->len - 1;
    while (index > 0 && measurement_row(measurement, index)->bytes > BENCHMARK_BYTES)
        index--;
    return measurement_row(measurement, index);
}

double measured_by_model_GBps(const Measurement *log, uint64_t bytes, const Predictor *model)
{
    return measurement_busbw_GBps(log, bytes, predictor_at(model, (double)bytes).time_s);
}

double measured_claim_GBps(const Claims *claims, const Measurement *measurement)
{
    for (unsigned i = 0; measurement->collective == ALL_REDUCE && i < claims->bandwidth_count; i++)
        if (claims->bandwidth[i].gpus == measurement->ranks)
            return claims->bandwidth[i].busbw_GBps;
    return NAN;
}

Availability measured_availability(const JobModel *job_model, const Measurement *log)
{
    g_autoptr(GArray) hosts = !job_model->why_not && log->hosts->len > 0
                                  ? job_model_hosts_named(job_model, log->hosts, NULL)
                                  : NULL;
    return hosts ? stalls_availability(job_model->stalls, &job_model->fabric, hosts, hosts->len)
                 : (Availability){.share = NAN};
}

static MeasuredRun run_of(const JobModel *job_model, const Measurement *measurement)
{
    const MeasuredRow *row = measured_headline(measurement);
    MeasuredRun run = {measurement,
                       row->bytes,
                       measurement_busbw_GBps(measurement, row->bytes, row->time_s[0]),
                       .modelled_GBps = NAN,
                       .availability = measured_availability(job_model, measurement),
                       .claim_GBps = measured_claim_GBps(
                           &job_model->survey->evidence->papers.site.claims, measurement)};
    Predictor predictor;
    bool modelled = job_model_predict_log(job_model, measurement, USUAL_SETTINGS, NULL, &predictor,
                                          &run.premise);
    if (modelled && !measurement->collective_unsure)
        run.modelled_GBps = measured_by_model_GBps(measurement, row->bytes, &predictor);
    run.shape = shape_judge(measurement, modelled ? &predictor : NULL);
    return run;
}

GArray *measured_runs(const Survey *survey)
{
    const GPtrArray *measurements = survey->evidence->measurements;
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(MeasuredRun));
    g_auto(JobModel) job_model = {0};
    if (measurements->len > 0)
        job_model_open(&job_model, survey, ROUTES_AS_FOUND);
    FOR_EACH_POINTER (const Measurement, log, measurements) {
        MeasuredRun run = run_of(&job_model, log);
        g_array_append_val(runs, run);
    }
    return runs;
}

bool measured_has_wrong_results(const Measurement *log)
{
    FOR_EACH (const MeasuredRow, row, log->rows)
        if (row->wrong[0] > 0 || row->wrong[1] > 0)
            return true;
    return log->failed;
}

static bool ran_elsewhere(const Layout *layout, const Measurement *log)
{
    g_autoptr(NameIndex) hosts = layout_index_hosts(layout);
    FOR_EACH_POINTER (const char, name, log->hosts)
        if (name_index_knows(hosts, name))
            return false;
    return log->hosts->len > 0 && layout->host_count > 0;
}

const char *measured_objection(const Measurement *log, const Layout *layout, unsigned gpus)
{
    if (log->modelled)
        return "was modelled";
    if (log->collective != ALL_REDUCE)
        return "is not of an all-reduce";
    if (measured_has_wrong_results(log))
        return "has wrong results";
    if (log->cut_off && measured_headline(log)->bytes < BENCHMARK_BYTES)
        return "ends before its test does";
    if (log->ranks_unsure)
        return "does not say how many GPUs ran";
    if (log->ranks < LEAST_JOB_SHARE * gpus)
        return words_intern("ran on only %s", words_count(log->ranks, "GPU"));
    return ran_elsewhere(layout, log) ? "names no host of this fabric" : NULL;
}
