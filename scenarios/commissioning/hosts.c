/* What nvidia-smi and ptp4l would show on a twin's hosts. */

#include "models/base/words.h"
#include "models/nccl/gpu.h"
#include "scenarios/commissioning/under_test.h"

/* Assumptions, but for the oscillators' drift in a day: docs/accept.md. */
static const double LOCKED_NS[] = {20, 80};
static const double UNDER_LOAD = 2;
static const double QUEUED_NS = 5000;
static const double OVEN_NS_A_DAY = 10e3;
static const double CRYSTAL_NS_A_DAY = 600e3;
static const double FAILOVER_S = 8;

enum { SAMPLES = 600 };

static void add_probe(const TwinUnderTest *under_test, const Host *host, Probe probe)
{
    probe.path = words_keep(probe.kind == PROBE_GPU ? "the twin's nvidia-smi" : "the twin's ptp4l");
    probe.host = host->name;
    probe.taken = under_test_now(under_test);
    g_array_append_val(under_test->evidence->probes, probe);
}

static TwinHost faults_at(const TwinUnderTest *under_test, const Host *host, unsigned rail)
{
    return under_test_host(
        under_test, layout_adapter_port(under_test->job_model.fabric.layout, host->adapters[rail]));
}

void hosts_read_gpus(const TwinUnderTest *under_test)
{
    const Layout *layout = under_test->job_model.fabric.layout;
    const Gpu *gpu = gpu_of_generation(under_test->job_model.platform->generation);
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++)
        for (unsigned index = 0;
             host->compute && index < under_test->job_model.platform->domain_gpus; index++) {
            TwinHost faults = faults_at(under_test, host, index);
            add_probe(under_test, host,
                      (Probe){.kind = PROBE_GPU,
                              .model = words_keep(gpu->name),
                              .gpu = {index, gpu->nvlinks,
                                      fmax((double)gpu->nvlinks - faults.nvlinks_down, 0),
                                      gpu->shown_GBps * (1 - faults.nvlink_loss), 0}});
        }
}

static void add_clock(const TwinUnderTest *under_test, const Host *host, ProbePart part,
                      double worst_ns, double span_s, bool new_master)
{
    add_probe(
        under_test, host,
        (Probe){.kind = PROBE_CLOCK,
                .part = part,
                .clock = {SAMPLES, 0, worst_ns, span_s, new_master ? FAILOVER_S : 1, new_master}});
}

void hosts_read_clocks(const TwinUnderTest *under_test, double holdover_s)
{
    const Layout *layout = under_test->job_model.fabric.layout;
    const bool *flaws = under_test->twin->state->flaws;
    const Host *steadiest = NULL;
    double least_ns = INFINITY;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        if (!host->compute)
            continue;
        double idle_ns = LOCKED_NS[0] + (LOCKED_NS[1] - LOCKED_NS[0]) *
                                            under_test_noise(under_test, host->name, 0);
        for (unsigned rail = 0; rail < layout->rails; rail++)
            idle_ns += faults_at(under_test, host, rail).clock_noise_ns;
        add_clock(under_test, host, PART_PLAIN, idle_ns, SAMPLES, false);
        add_clock(under_test, host, PART_LOADED,
                  UNDER_LOAD * idle_ns + QUEUED_NS * flaws[FLAW_UNPRIORITISED_PTP], SAMPLES, false);
        steadiest = idle_ns < least_ns ? host : steadiest;
        least_ns = fmin(least_ns, idle_ns);
    }
    if (!steadiest)
        return;
    double drift_ns =
        (flaws[FLAW_POOR_OSCILLATOR] ? CRYSTAL_NS_A_DAY : OVEN_NS_A_DAY) * holdover_s / DAY_S;
    add_clock(under_test, steadiest, PART_HOLDOVER, least_ns + drift_ns, holdover_s, false);
    add_clock(under_test, steadiest, PART_FAILOVER, least_ns, SAMPLES,
              !flaws[FLAW_ONE_GRANDMASTER]);
}
