/* What --html and --markdown write for `bench`. */
#include "cli/commands/bench/bench.h"

#include "inspector/repair/projection.h"
#include "inspector/report/bench/curve.h"
#include "inspector/report/bench/curves.h"
#include "inspector/rules/rules.h"
#include "models/base/words.h"

Doc *bench_doc(const Bench *bench)
{
    const Evidence *evidence = bench->source ? bench->source->evidence : NULL;
    const char *basis =
        !evidence ? "With no recording of a fabric."
        : evidence->latest->taken == MOMENT_UNKNOWN
            ? "On evidence without a date."
            : words_intern("On evidence of %s.", moment_date(evidence->latest->taken));
    return doc_new("Bandwidth report",
                   bench_options.compared && !evidence ? "nccl-tests logs" : bench->title, basis,
                   evidence && evidence->simulated);
}

struct RepairedModel {
    Rules *rules;
    Inspection *inspection;
    Costs *costs;
    Planner planner;
    ProjectedInspection projected;
    JobModel job_model;
};

RepairedModel *repaired_model_open(const Bench *bench)
{
    if (!bench->source)
        return NULL;
    g_autoptr(RepairedModel) repairs = g_new0(RepairedModel, 1);
    repairs->rules = rules_load(NULL, NULL);
    repairs->costs = costs_load(NULL, NULL);
    repairs->inspection = inspect(bench->source->evidence, repairs->rules);
    planner_open(&repairs->planner, repairs->inspection, repairs->costs, 0);
    if (repairs->planner.steps->len == 0)
        return NULL;
    repairs->projected = projected_inspection_open(&repairs->planner, repairs->planner.steps);
    /* Recorded tables would not use a link that comes back. */
    int routes = bench->request.routes == ROUTES_RECORDED ? ROUTES_AS_FOUND : bench->request.routes;
    job_model_open(&repairs->job_model, repairs->projected.inspection->survey, routes);
    return repairs->job_model.why_not ? NULL : g_steal_pointer(&repairs);
}

void repaired_model_free(RepairedModel *repairs)
{
    job_model_clear(&repairs->job_model);
    projected_inspection_clear(&repairs->projected);
    planner_clear(&repairs->planner);
    inspection_free(repairs->inspection);
    costs_free(repairs->costs);
    rules_free(repairs->rules);
    g_free(repairs);
}

/* The same job on the same hosts. The hosts' own faults stay: repairs are to the fabric. */
static bool predict_repaired(const RepairedModel *repairs, const GPtrArray *names,
                             const Predictor *before, Predictor *after)
{
    g_autoptr(GArray) hosts = repairs && before && names->len == before->nodes
                                  ? job_model_hosts_named(&repairs->job_model, names, NULL)
                                  : NULL;
    if (!hosts)
        return false;
    const JobFabric *fabric = &repairs->job_model.fabric;
    g_auto(Job) job =
        job_on_hosts(fabric->snapshot, fabric->layout, hosts, hosts->len, before->gpus_per_node);
    Predictor repaired = supply_predictor(before->platform, before->settings, before->collective,
                                          &job, fabric->network);
    *after = *before;
    memcpy(after->supplies, repaired.supplies, sizeof repaired.supplies);
    return true;
}

/* The same job on the same hosts when whole. */
static bool predict_design(const Bench *bench, const Predictor *job, Predictor *design)
{
    if (!bench->source || !job)
        return false;
    g_auto(DesignModel) model = design_model_open(&bench->job_model);
    *design = design_model_like(&model, job);
    return true;
}

/* The curves of a job as it is, by design and after repairs. `kept` holds the last two. */
static Curves curves_of(const Bench *bench, const RepairedModel *repairs, const GPtrArray *names,
                        const Predictor *job, Predictor kept[2])
{
    return (Curves){.modelled = job,
                    .design = predict_design(bench, job, &kept[0]) ? &kept[0] : NULL,
                    .repaired = predict_repaired(repairs, names, job, &kept[1]) ? &kept[1] : NULL,
                    .repairs = "after every repair"};
}

static GPtrArray *chosen_host_names(const Bench *bench)
{
    const char *order = NULL;
    g_autoptr(GArray) hosts = bench->source ? bench_hosts(bench, &order, NULL) : NULL;
    return bench_host_names(bench, hosts);
}

Doc *bench_sweep_doc(const Bench *bench, const Sweep *sweep)
{
    Doc *doc = bench_doc(bench);
    const Predictor *job = &sweep->predictor;
    g_autoptr(RepairedModel) repairs = repaired_model_open(bench);
    g_autoptr(GPtrArray) names = chosen_host_names(bench);
    Predictor kept[2];
    Curves curves = curves_of(bench, repairs, names, job, kept);
    curves.measured =
        bench->source ? curves_find_log(bench->source->evidence->measurements, job) : NULL;
    curves.least_bytes = g_array_index(sweep->sizes, uint64_t, 0);
    curves.most_bytes = g_array_index(sweep->sizes, uint64_t, sweep->sizes->len - 1);
    Prediction last = predictor_at(job, (double)curves.most_bytes);
    doc_add(doc, BLOCK_LEAD, INK_PLAIN, "By the model, %s on %s %s. Its limit: %s.",
            COLLECTIVE_NAMES[job->collective], words_count(predictor_ranks(job), "GPU"),
            isinf(last.time_s)
                ? "cannot run"
                : words_intern("gets %.1f GB/s with messages of %s",
                               supply_busbw_GBps(job, (double)curves.most_bytes, last.time_s),
                               words_bytes(curves.most_bytes)),
            supply_limit(job, &last));
    curves_plot(doc, &curves);
    doc_section(doc, "Bus bandwidth by size");
    curves_table(doc, &curves, sweep->sizes);
    doc_section(doc, "What the model assumes");
    doc_bullet(doc, "%s", sweep->premise);
    if (sweep->hosts)
        doc_bullet(doc, "Hosts: %s", sweep->hosts);
    doc_bullet(doc, "NCCL: %s.", sweep_settings_words(&job->settings));
    return doc;
}

void bench_log_doc(Doc *doc, const Bench *bench, const RepairedModel *repairs,
                   const Measurement *log, const Predictor *predictor)
{
    bool chosen = bench_options.nodes || bench_options.hostfile;
    g_autoptr(GPtrArray) names = chosen ? chosen_host_names(bench) : g_ptr_array_ref(log->hosts);
    Predictor kept[2];
    Curves curves = curves_of(bench, repairs, names, predictor, kept);
    curves.measured = log;
    CurveShape shape = shape_judge(log, predictor);
    doc_section(doc, "%s", measurement_title(log));
    doc_paragraph(doc, "%s From %s.", curve_origin(log), log->path);
    curves_plot(doc, &curves);
    curves_verdicts(doc, &shape);
    curves_table(doc, &curves, NULL);
}
