/* nccl-tests on each unit of a twin: sweeps by the NCCL model, and a loop as a job on the twin. */

#include "inspector/bandwidth/all_reduce.h"
#include "models/base/words.h"
#include "models/nccl/supply.h"
#include "replay/formats/nccl_log.h"
#include "scenarios/commissioning/under_test.h"
#include "scenarios/scenario/jobs.h"
#include "twin/traffic/impairments.h"

static const double RUN_TO_RUN = 0.005;

/* A log's first fifth is compared with its last. */
enum { LOOP_PARTS = 5 };

static Predictor predictor_for(const TwinUnderTest *under_test, const Job *job,
                               Collective collective)
{
    const JobFabric *fabric = &under_test->job_model.fabric;
    Predictor predictor = supply_predictor(under_test->job_model.platform, USUAL_SETTINGS,
                                           collective, job, fabric->network);
    impair_predictor(under_test->twin->state, fabric->snapshot->topology, job, &predictor);
    return predictor;
}

/* From `least_bytes` up, doubling. NULL if the job cannot run. */
static Measurement *measure(const TwinUnderTest *under_test, const Job *job,
                            const Predictor *predictor, uint64_t least_bytes, const char *name)
{
    g_autoptr(Measurement) log = measurement_new();
    log->path = words_intern("the twin's %s on %s", name, job->nodes[0].name);
    log->collective = predictor->collective;
    log->ranks = job_ranks(job);
    log->gpus_per_node = job->gpus_per_node;
    log->taken = under_test_now(under_test);
    for (unsigned i = 0; i < job->node_count; i++)
        g_ptr_array_add(log->hosts, (gpointer)job->nodes[i].name);
    for (uint64_t asked = least_bytes; asked <= (uint64_t)BENCHMARK_BYTES; asked *= 2) {
        uint64_t bytes = nccl_log_size(log->collective, log->ranks, asked);
        double time_s = predictor_at(predictor, (double)bytes).time_s *
                        (1 + RUN_TO_RUN * under_test_noise(under_test, log->path, asked));
        if (bytes > 0 && measured_time_is_possible(time_s))
            g_array_append_val(log->rows, ((MeasuredRow){bytes, {time_s, time_s}, {0, 0}}));
    }
    return log->rows->len > 0 ? g_steal_pointer(&log) : NULL;
}

/* Adds the sweeps to the evidence, and starts the endurance loop. Returns its log, which is yet to
 * be finished, or NULL if the job cannot run. */
static Measurement *run_unit(const TwinUnderTest *under_test, const Job *job, int64_t loop_s)
{
    for (Collective collective = 0; collective < COLLECTIVE_COUNT; collective++) {
        Predictor predictor = predictor_for(under_test, job, collective);
        g_autoptr(Measurement) sweep =
            measure(under_test, job, &predictor, 8, COLLECTIVE_NAMES[collective]);
        if (sweep)
            evidence_add_measurement(under_test->evidence, sweep);
    }
    Predictor predictor = predictor_for(under_test, job, ALL_REDUCE);
    Measurement *loop = measure(under_test, job, &predictor, (uint64_t)BENCHMARK_BYTES, "loop");
    if (loop)
        scenario_start_benchmark(under_test->twin, under_test->match, job, &predictor,
                                 BENCHMARK_BYTES, loop_s);
    return loop;
}

/* The mean time of an operation between two times. */
static double mean_time_s(const JobTimeline *timeline, const Measurement *log, double from_s,
                          double to_s)
{
    double bus_GB = 0;
    FOR_EACH (const Phase, phase, timeline->phases)
        bus_GB +=
            phase->busbw_GBps * fmax(fmin(phase->to_s, to_s) - fmax(phase->from_s, from_s), 0);
    return (to_s - from_s) * timeline->bytes * bus_factor(log->collective, log->ranks) / 1e9 /
           bus_GB;
}

static void finish_loop(const TwinUnderTest *under_test, const JobTimeline *timeline,
                        Measurement *log)
{
    if (timeline->deaths > 0 || timeline->ran_s == 0) {
        Probe death = {.kind = PROBE_JOB_DIED,
                       .path = log->path,
                       .host = log->hosts->pdata[0],
                       .taken = log->taken};
        g_array_append_val(under_test->evidence->probes, death);
        return;
    }
    double part_s = timeline->span_s / LOOP_PARTS;
    log->looped_s = timeline->span_s;
    log->early_s = fmin(mean_time_s(timeline, log, 0, part_s), part_s);
    log->late_s =
        fmin(mean_time_s(timeline, log, timeline->span_s - part_s, timeline->span_s), part_s);
    evidence_add_measurement(under_test->evidence, log);
}

static void run_across_racks(const TwinUnderTest *under_test)
{
    const JobFabric *fabric = &under_test->job_model.fabric;
    g_auto(Job) job =
        job_fabric_first_nodes(fabric, fabric->hosts->len, under_test->job_model.gpus_per_node);
    Predictor predictor = predictor_for(under_test, &job, ALLTOALL);
    g_autoptr(Measurement) sweep =
        measure(under_test, &job, &predictor, 8, "alltoall across racks");
    if (sweep)
        evidence_add_measurement(under_test->evidence, sweep);
}

bool collectives_run(const TwinUnderTest *under_test, int64_t loop_s, GError **error)
{
    const JobFabric *fabric = &under_test->job_model.fabric;
    unsigned first_job = under_test->twin->state->job_count;
    g_autoptr(GPtrArray) loops = measurements_new();
    if (under_test->twin->nvlink_racks && fabric->layout->units > 1 && fabric->hosts->len > 1)
        run_across_racks(under_test);
    for (unsigned unit = 1; unit <= fabric->layout->units; unit++) {
        g_autoptr(GArray) hosts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        FOR_EACH_VALUE (uint32_t, host, fabric->hosts)
            if (fabric->layout->hosts[host].unit == unit)
                g_array_append_val(hosts, host);
        if (hosts->len < 2)
            continue;
        g_auto(Job) job = job_on_hosts(fabric->snapshot, fabric->layout, hosts, hosts->len,
                                       under_test->job_model.gpus_per_node);
        Measurement *loop = run_unit(under_test, &job, loop_s);
        if (loop)
            g_ptr_array_add(loops, loop);
    }
    if (!twin_advance(under_test->twin, loop_s, NULL, error))
        return false;
    for (unsigned i = 0; loop_s > 0 && i < loops->len; i++) {
        JobTimeline timeline = jobs_timeline(under_test->twin, first_job + i);
        finish_loop(under_test, &timeline, loops->pdata[i]);
    }
    return true;
}
