/* nccl-tests on each unit of a twin: the NCCL model, with the hosts' faults. */

#include "inspector/bandwidth/all_reduce.h"
#include "models/base/words.h"
#include "models/nccl/supply.h"
#include "replay/formats/nccl_log.h"
#include "scenarios/commissioning/under_test.h"
#include "scenarios/scenario/traffic_counters.h"

static const double RUN_TO_RUN = 0.005;

/* The worst of each host fault, since the slowest rank sets the pace. */
static TwinHost worst_of(const TwinUnderTest *under_test, const Job *job)
{
    TwinHost worst = {0};
    for (const JobNode *node = job->nodes; node < job->nodes + job->node_count; node++)
        for (unsigned i = 0; i < node->adapter_count; i++) {
            TwinHost own = under_test_host(under_test, node->adapters[i]);
            worst.pcie_loss = fmaxf(worst.pcie_loss, own.pcie_loss);
            worst.nvlink_loss = fmaxf(worst.nvlink_loss, own.nvlink_loss);
            worst.throttle_loss = fmaxf(worst.throttle_loss, own.throttle_loss);
            worst.late_s = fmaxf(worst.late_s, own.late_s);
        }
    return worst;
}

static Predictor predictor_for(const TwinUnderTest *under_test, const Job *job,
                               Collective collective)
{
    TwinHost worst = worst_of(under_test, job);
    Predictor predictor = supply_predictor(under_test->job_model.platform, USUAL_SETTINGS,
                                           collective, job, under_test->job_model.fabric.network);
    predictor.nvlink_share = 1 - worst.nvlink_loss;
    predictor.straggle_s = worst.late_s;
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
        predictor.supplies[algorithm].wire_s_per_byte /= 1 - worst.pcie_loss;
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

static bool run_unit(const TwinUnderTest *under_test, const Job *job, double loop_s, GError **error)
{
    for (Collective collective = 0; collective < COLLECTIVE_COUNT; collective++) {
        Predictor predictor = predictor_for(under_test, job, collective);
        g_autoptr(Measurement) sweep =
            measure(under_test, job, &predictor, 8, COLLECTIVE_NAMES[collective]);
        if (sweep)
            evidence_add_measurement(under_test->evidence, sweep);
    }
    g_auto(TimedRun) run = {
        .fabric = &under_test->job_model.fabric, .duration_s = loop_s, .loop_count = 1};
    run.loops[0] = (Loop){.job = job,
                          .predictor = predictor_for(under_test, job, ALL_REDUCE),
                          .bytes = BENCHMARK_BYTES};
    g_autoptr(Measurement) loop =
        measure(under_test, job, &run.loops[0].predictor, (uint64_t)BENCHMARK_BYTES, "loop");
    if (!loop)
        return true;
    if (!timed_run_run(&run, error))
        return false;
    traffic_counters_count(under_test->twin->state, under_test->match, &run);
    loop->looped_s = loop_s;
    loop->early_s = measurement_last_row(loop)->time_s[0];
    loop->late_s = loop->early_s / (1 - worst_of(under_test, job).throttle_loss);
    evidence_add_measurement(under_test->evidence, loop);
    return true;
}

bool collectives_run(const TwinUnderTest *under_test, double loop_s, GError **error)
{
    const JobFabric *fabric = &under_test->job_model.fabric;
    for (unsigned unit = 1; unit <= fabric->layout->units; unit++) {
        g_autoptr(GArray) hosts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        FOR_EACH_VALUE (uint32_t, host, fabric->hosts)
            if (fabric->layout->hosts[host].unit == unit)
                g_array_append_val(hosts, host);
        if (hosts->len < 2)
            continue;
        g_auto(Job) job = job_on_hosts(fabric->snapshot, fabric->layout, hosts, hosts->len,
                                       under_test->job_model.gpus_per_node);
        if (!run_unit(under_test, &job, loop_s, error))
            return false;
    }
    return true;
}
