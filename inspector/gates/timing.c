/* The hosts' clocks against the grandmaster: idle, under load, with its satellites gone, and when
 * it fails. */
#include "inspector/gates/gate.h"

static const char *offset_words(double ns)
{
    return ns < 1e4   ? words_intern("%.0f ns", ns)
           : ns < 1e7 ? words_intern("%.1f us", ns / 1e3)
                      : words_intern("%.1f ms", ns / 1e6);
}

/* Each returns what is wrong, or NULL; and says what is lacking if the log cannot show it. */
typedef const char *ClockJudge(const GateLimits *limits, GateTest *test, const Probe *log,
                               const char *name);

static const char *judge_offset(const GateLimits *limits, GateTest *test, const Probe *log,
                                const char *name)
{
    if (log->clock.samples == 0)
        return "its clock never locked";
    if (log->clock.worst_ns > limits->max_offset_ns)
        return words_intern("strayed by %s; the limit is %s", offset_words(log->clock.worst_ns),
                            offset_words(limits->max_offset_ns));
    if (log->clock.unlocked > 0)
        return "its clock lost the lock";
    if (log->clock.samples < limits->fewest_samples)
        test_lack(test, "%.0f or more offsets from %s", limits->fewest_samples, name);
    return NULL;
}

static const char *judge_holdover(const GateLimits *limits, GateTest *test, const Probe *log,
                                  const char *name)
{
    if (log->clock.span_s < limits->holdover_s)
        test_lack(test, "a holdover of %s from %s", span_words((int64_t)limits->holdover_s), name);
    /* A longer test drifts further, and more than in proportion, so this errs against the clock. */
    double drift_ns = log->clock.worst_ns * fmin(limits->holdover_s / log->clock.span_s, 1);
    return drift_ns > limits->max_holdover_ns
               ? words_intern("drifted by %s within %s; the limit is %s", offset_words(drift_ns),
                              span_words((int64_t)limits->holdover_s),
                              offset_words(limits->max_holdover_ns))
               : NULL;
}

static const char *judge_failover(const GateLimits *limits, GateTest *test G_GNUC_UNUSED,
                                  const Probe *log, const char *name G_GNUC_UNUSED)
{
    if (log->clock.master_changes == 0)
        return "it locked to no other grandmaster";
    return log->clock.longest_gap_s > limits->max_failover_s
               ? words_intern("was without a master for %.0f s; the limit is %.0f s",
                              log->clock.longest_gap_s, limits->max_failover_s)
               : NULL;
}

static const struct {
    ProbePart part;
    const char *name;
    ClockJudge *judge;
    bool on_every_host;
    const char *evidence;
    const char *action;
} TESTS[] = {{PART_PLAIN, "Offset when idle", judge_offset, true, "ptp4l's log",
              "Check that the port stamps in hardware, and that its switch is a boundary clock."},
             {PART_LOADED, "Offset under load", judge_offset, true,
              "ptp4l's log under load, in a folder called load",
              "Give PTP a queue of its own on every switch."},
             {PART_HOLDOVER, "Holdover", judge_holdover, false,
              "ptp4l's log from the loss of the grandmaster's satellites to their return, in a "
              "folder called holdover",
              "Fit the grandmaster with an oven-controlled or a rubidium oscillator."},
             {PART_FAILOVER, "Grandmaster failover", judge_failover, false,
              "ptp4l's log across the loss of the grandmaster, in a folder called failover",
              "Run a second grandmaster, and check the announce time-outs."}};

void judge_timing(Gate *gate)
{
    for (size_t t = 0; t < G_N_ELEMENTS(TESTS); t++) {
        GateTest *test = gate_test(gate, TESTS[t].name, "clock");
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        FOR_EACH (const Probe, log, gate->probes) {
            if (log->kind != PROBE_CLOCK || log->part != TESTS[t].part)
                continue;
            const char *host = gate_host_of(gate, log);
            const char *name = host ? host : log->path;
            unsigned lacks = test->lacks->len;
            const char *complaint = TESTS[t].judge(gate->limits, test, log, name);
            g_hash_table_add(seen, (gpointer)name);
            test->passed += !complaint && test->lacks->len == lacks;
            if (complaint)
                test_fail(test, name, complaint, TESTS[t].action, host);
        }
        if (TESTS[t].on_every_host)
            gate_lack_hosts(gate, test, seen, TESTS[t].evidence);
        else if (g_hash_table_size(seen) == 0)
            test_lack(test, "%s", TESTS[t].evidence);
    }
}
