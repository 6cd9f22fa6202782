/* The benchmarks of the maintenance window, timed by the NCCL model on the expected fabric. */
#include "scenarios/rehearsal/visit.h"

#include "inspector/bandwidth/job_model.h"
#include "inspector/checks/all.h"
#include "models/base/words.h"

enum { SMALLEST_JOB_GPUS = 64, JOB_GROWTH = 4 };

/* nccl-tests runs each size out of place and in place, and each of those once more to check it. */
enum { CALLS_PER_SIZE = 2 * (SWEEP_WARM_UPS + SWEEP_ITERATIONS + 1) };

/* The model's error at the 90th percentile: see docs/nccl-model.md. */
static const double MODEL_ERROR = 0.15;

static WindowRun model_window_run(Visit *visit, const JobModel *job_model, Settings settings,
                                  Collective collective, unsigned nodes)
{
    g_auto(Job) job = job_fabric_first_nodes(&job_model->fabric, nodes, job_model->gpus_per_node);
    Predictor predictor = supply_predictor(job_model->platform, settings, collective, &job,
                                           job_model->fabric.network);
    if (!isfinite(predictor_at(&predictor, BENCHMARK_BYTES).time_s)) {
        predictor = predictor_ideal(job_model->platform, settings, collective, nodes,
                                    job_model->gpus_per_node);
        words_add_once(visit->notes, "Some hosts have no path to others, so their benchmarks were "
                                     "timed on a fabric that never blocks.");
    }
    WindowRun run = {
        .collective = collective, .nodes = nodes, .gpus = job_ranks(&job), .claimed_GBps = NAN};
    for (uint64_t bytes = SWEEP_SMALLEST_BYTES; bytes <= BENCHMARK_BYTES; bytes *= 2) {
        double time_s = predictor_at(&predictor, (double)bytes).time_s;
        run.sweep_s += CALLS_PER_SIZE * time_s;
        run.busbw_GBps = supply_busbw_GBps(&predictor, (double)bytes, time_s);
    }
    return run;
}

static WindowRun *add_window_run(Visit *visit, const JobModel *job_model, Collective collective,
                                 unsigned nodes, unsigned runs)
{
    WindowRun run = model_window_run(visit, job_model, USUAL_SETTINGS, collective, nodes);
    run.runs = runs;
    run.total_s = runs * (ASSUMED.launch_s + run.sweep_s);
    g_array_append_val(visit->window.planned, run);
    return &g_array_index(visit->window.planned, WindowRun, visit->window.planned->len - 1);
}

static void add_claim(Visit *visit, const JobModel *job_model, BandwidthClaim claim)
{
    unsigned all = job_model->fabric.hosts->len;
    unsigned nodes = MAX(claim.gpus / job_model->gpus_per_node, 1);
    bool designed = visit->given->papers.design;
    if (nodes > all) {
        if (designed)
            visit_contradict(visit, CHECK_CLAIM_NOT_MET.id,
                             "all-reduce is claimed on %s, and the design has %s",
                             words_count(claim.gpus, "GPU"),
                             words_number(all * (uint64_t)job_model->gpus_per_node));
        return;
    }
    WindowRun *run = add_window_run(visit, job_model, ALL_REDUCE, nodes, SWEEP_REPEATS);
    run->claimed_GBps = claim.busbw_GBps;
    Settings sharp = USUAL_SETTINGS;
    sharp.sharp = true;
    bool may_use_sharp = visit->given->papers.site.claims.sharp == ANSWER_YES;
    double best =
        fmax(run->busbw_GBps,
             may_use_sharp ? model_window_run(visit, job_model, sharp, ALL_REDUCE, nodes).busbw_GBps
                           : 0);
    if (designed && claim.busbw_GBps > best * (1 + MODEL_ERROR))
        visit_contradict(
            visit, CHECK_CLAIM_NOT_MET.id,
            "all-reduce on %s: the claim is %.0f GB/s, and the model of the design gives %.0f%s",
            words_count(claim.gpus, "GPU"), claim.busbw_GBps, best,
            may_use_sharp ? " at best, with SHARP or without" : "");
}

static void add_window_runs(Visit *visit, const JobModel *job_model)
{
    const Claims *claims = &visit->given->papers.site.claims;
    GArray *planned = visit->window.planned;
    unsigned all = job_model->fabric.hosts->len;
    for (unsigned i = 0; i < claims->bandwidth_count; i++)
        add_claim(visit, job_model, claims->bandwidth[i]);
    for (unsigned nodes = SMALLEST_JOB_GPUS / job_model->gpus_per_node;
         claims->bandwidth_count == 0 && nodes < all; nodes *= JOB_GROWTH)
        add_window_run(visit, job_model, ALL_REDUCE, nodes, SWEEP_REPEATS);
    if (planned->len == 0 ||
        g_array_index(planned, WindowRun, planned->len - 1).gpus < all * job_model->gpus_per_node)
        add_window_run(visit, job_model, ALL_REDUCE, all, SWEEP_REPEATS);
    for (Collective collective = ALL_REDUCE + 1; collective < COLLECTIVE_COUNT; collective++)
        add_window_run(visit, job_model, collective, all, 1);
    unsigned units = job_model->survey->layout->units;
    if (units > 1 && all / units > 1)
        add_window_run(visit, job_model, ALL_REDUCE, all / units, units)->each_unit = true;
}

void visit_fill_window(Visit *visit)
{
    Window *window = &visit->window;
    g_auto(JobModel) job_model;
    job_model_open(&job_model, visit_survey(visit), ROUTING_ADAPTIVE);
    if (job_model.why_not || job_model.gpus_per_node == 0 || job_model.fabric.hosts->len < 2) {
        window->premise =
            words_intern("The benchmarks were not timed: %s.",
                         job_model.why_not ? job_model.why_not : "there are no two GPU hosts");
        return;
    }
    add_window_runs(visit, &job_model);
    double needed_s = 2 * (ASSUMED.drain_s + visit->queries.slow_s);
    double sweeps_s = 0;
    FOR_EACH (const WindowRun, run, window->planned) {
        needed_s += run->total_s;
        sweeps_s += run->runs * run->sweep_s;
    }
    window->needed_s = needed_s;
    window->degraded_s = needed_s + sweeps_s;
    window->premise =
        job_model_premise(&job_model, job_model.gpus_per_node, "the first hosts in topology order");
}
