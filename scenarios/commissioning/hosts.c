/* What ptp4l would show on a twin's hosts. */

#include "models/base/noise.h"
#include "models/base/words.h"
#include "scenarios/commissioning/under_test.h"
#include "twin/hardware/ptp.h"

/* Assumed: how much of the time the links have data queued in the test under load. */
static const double TEST_LOAD = 0.9;

enum { SAMPLES = 600 };

static void add_probe(const TwinUnderTest *under_test, const Host *host, Probe probe)
{
    probe.path = words_keep("the twin's ptp4l");
    probe.host = host->name;
    probe.taken = under_test_now(under_test);
    g_array_append_val(under_test->evidence->probes, probe);
}

static TwinHost faults_at(const TwinUnderTest *under_test, const Host *host, unsigned rail)
{
    return under_test_host(
        under_test, layout_adapter_port(under_test->job_model.fabric.layout, host->adapters[rail]));
}

static void add_clock(const TwinUnderTest *under_test, const Host *host, ProbePart part,
                      PtpTest test)
{
    test.key = noise_key(noise_key_text(under_test->twin->state->seed, host->name), part);
    test.load = part == PART_LOADED ? TEST_LOAD : 0;
    test.satellites_lost = part == PART_HOLDOVER;
    test.grandmaster_dies = part == PART_FAILOVER;
    PtpLog log = ptp_run(&under_test->twin->state->ptp, &test);
    add_probe(under_test, host,
              (Probe){.kind = PROBE_CLOCK,
                      .part = part,
                      .clock = {log.samples, 0, log.worst_ns, test.seconds, log.longest_gap_s,
                                log.master_changes}});
}

/* The grandmasters are taken to be as far from each host as any can be. */
void hosts_read_clocks(const TwinUnderTest *under_test, double holdover_s)
{
    const Layout *layout = under_test->job_model.fabric.layout;
    const Platform *platform = under_test->job_model.platform;
    const Host *steadiest = NULL;
    PtpTest best = {.stamp_ns = INFINITY};
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        if (!host->compute)
            continue;
        PtpTest test = {.hops = MAX(2 * layout->tiers, 2) - 1,
                        .gbps = speed_lane_gbps(platform->speed) * platform->lanes,
                        .seconds = SAMPLES};
        for (unsigned rail = 0; rail < layout->rails; rail++)
            test.stamp_ns += faults_at(under_test, host, rail).clock_noise_ns;
        add_clock(under_test, host, PART_PLAIN, test);
        add_clock(under_test, host, PART_LOADED, test);
        if (test.stamp_ns < best.stamp_ns) {
            steadiest = host;
            best = test;
        }
    }
    if (!steadiest)
        return;
    add_clock(under_test, steadiest, PART_FAILOVER, best);
    best.seconds = (unsigned)ceil(holdover_s);
    add_clock(under_test, steadiest, PART_HOLDOVER, best);
}
