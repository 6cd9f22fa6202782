/* Each unit alone: the four collectives, the shape of their curves, the traffic that left the
 * leaves, and a long run. */
#include "inspector/gates/gate.h"

#include "inspector/bandwidth/job_model.h"
#include "inspector/bandwidth/measured.h"
#include "inspector/findings/deaths.h"
#include "models/evidence/locality.h"
#include "models/nccl/shape.h"
#include "models/nccl/supply.h"

/* A log stands for a unit if it ran on this share of its hosts, and on no others. */
static const double WHOLE_UNIT = 0.9;

enum { LEAST_PEAK_BYTES = 1 << 30 };

#define NEEDS_PAUSES "pause counters from before and after each unit's loop, in a trace"
#define FIND_CORRUPTION "Halve the unit until the host that corrupts data is found."

typedef struct {
    Gate *gate;
    const Evidence *evidence;
    JobModel job_model;
    JobModel planned; /* its job fabric has no hosts without a design of the whole fabric */
    GateTest *rates, *shapes, *locality, *timed_run;
    GateTest *pauses;   /* NULL but on Ethernet */
    GHashTable *judged; /* the logs whose results were looked at */
} Units;

/* One unit, and a log of it. Without a snapshot of the fabric, `unit` is 0. */
typedef struct {
    unsigned unit;
    const char *name;
    const Measurement *log;
} UnitLog;

/* What there is of one unit. */
typedef struct {
    unsigned hosts;
    const char *blocker; /* the gate that one of its hosts or links failed, or NULL */
    /* The last sweep of each collective, and then the last loop. */
    const Measurement *logs[COLLECTIVE_COUNT + 1];
} Unit;

/* By number, from 1. Number 0 has whatever is in no unit. */
static Unit *list_units(const Gate *gate)
{
    const Layout *layout = gate->survey->layout;
    Unit *list = g_new0(Unit, layout->units + 1);
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        Unit *unit = &list[host->unit];
        unit->hosts += host->compute;
        if (!unit->blocker)
            unit->blocker = g_hash_table_lookup(gate->acceptance->failed_hosts, host);
    }
    for (PortId port = 0; port < layout->topology->port_count; port++) {
        Unit *unit = &list[layout->positions[layout->topology->ports[port].node].unit];
        unit->blocker = unit->blocker ? unit->blocker : gate->acceptance->failed_ports[port];
    }
    return list;
}

static unsigned unit_of(const Gate *gate, const Unit *list, const Measurement *log)
{
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    unsigned unit = 0;
    for (unsigned i = 0; i < log->hosts->len; i++) {
        const Host *host = gate_host_named(gate, log->hosts->pdata[i]);
        if (!host || !host->compute || (i > 0 && host->unit != unit) ||
            !g_hash_table_add(hosts, (gpointer)host))
            return 0;
        unit = host->unit;
    }
    return log->hosts->len >= WHOLE_UNIT * list[unit].hosts ? unit : 0;
}

/* NCCL changes its protocol with the size, and dips where it does. That is no fault of the unit's.
 */
static void judge_shape(GateTest *test, const char *subject, const Measurement *log,
                        const Predictor *healthy)
{
    g_autoptr(Measurement) ideal = measurement_copy(log);
    for (MeasuredRow *row = (MeasuredRow *)ideal->rows->data; row <= measurement_last_row(ideal);
         row++) {
        double time_s = predictor_at(healthy, (double)row->bytes).time_s;
        *row = (MeasuredRow){row->bytes, {time_s, time_s}, {0, 0}};
    }
    ideal->failed = false;
    CurveShape usual = shape_judge(ideal, healthy);
    CurveShape shape = shape_judge(log, healthy);
    unsigned defects = test->defects->len;
    for (Symptom symptom = SYMPTOM_COLLAPSE; symptom < SYMPTOM_COUNT; symptom++) {
        const ShapeVerdict *seen = &shape.verdicts[symptom];
        const ShapeVerdict *due = &usual.verdicts[symptom];
        if (seen->sign == SIGN_PRESENT &&
            !(due->sign == SIGN_PRESENT && due->from_bytes == seen->from_bytes &&
              due->to_bytes == seen->to_bytes))
            test_fail(test, subject, seen->words,
                      "Run it again with NCCL_DEBUG=INFO, and check congestion control.", NULL);
    }
    if (shape.verdicts[SYMPTOM_COLLAPSE].sign == SIGN_NOT_KNOWN)
        test_lack(test, "a sweep over more sizes (%s)", subject);
    else
        test->passed += test->defects->len == defects;
}

/* The healthy job with its trays where they stand, and each rack one domain. */
static Predictor in_its_racks(const Units *units, const Measurement *log, Predictor healthy)
{
    if (!platform_has_racks(healthy.platform) || log->hosts->len != healthy.nodes)
        return healthy;
    g_auto(Job) job = {g_new0(JobNode, healthy.nodes), healthy.nodes, healthy.gpus_per_node};
    for (unsigned i = 0; i < healthy.nodes; i++) {
        const Host *host = gate_host_named(units->gate, log->hosts->pdata[i]);
        if (!host || !host->rack)
            return healthy;
        job.nodes[i].domain = host->rack;
    }
    return supply_unblocked(healthy.platform, healthy.settings, healthy.collective, &job);
}

static void judge_curve(const Units *units, const UnitLog *run)
{
    const Measurement *log = run->log;
    const char *subject = words_intern("%s, %s", run->name, COLLECTIVE_NAMES[log->collective]);
    const MeasuredRow *row = measurement_last_row(log);
    const char *premise = NULL;
    Predictor healthy;
    if (deaths_include(units->evidence, log))
        return;
    if (row->bytes < LEAST_PEAK_BYTES / 2 || log->collective_unsure ||
        !job_model_predict_log(
            &(JobModel){.platform = units->job_model.platform,
                        .platform_forced = units->evidence->papers.platform.name},
            log, USUAL_SETTINGS, NULL, &healthy, &premise)) {
        test_lack(units->rates,
                  "a run up to 1 GiB or more, of a known collective on a known platform (%s)",
                  subject);
        return;
    }
    healthy = in_its_racks(units, log, healthy);
    double reference = measured_by_model_GBps(log, row->bytes, &healthy);
    double measured = measurement_busbw_GBps(log, row->bytes, row->time_s[0]);
    double share = log->collective == ALLTOALL ? units->gate->limits->least_alltoall
                                               : units->gate->limits->least_collective;
    if (measured >= share * reference && log->cut_off)
        test_lack(units->rates, "a run that reaches its end (%s)", subject);
    else if (measured >= share * reference)
        units->rates->passed++;
    else
        test_fail(
            units->rates,

            subject,
            words_intern("%.1f GB/s at %s, which is %.0f%% of the modelled %.1f; it needs %g%%",
                         measured, words_bytes(row->bytes), floor(100 * measured / reference),
                         reference, 100 * share),
            "Halve the unit until the slow host is found.", NULL);
    g_hash_table_add(units->judged, (gpointer)log);
    judge_shape(units->shapes, subject, log, &healthy);
}

/* The same job on the design. An odd number of nodes, for one, crosses the spines when healthy. */
static double modelled_spine_share(const Units *units, const Measurement *log)
{
    const JobModel *planned = &units->planned;
    g_autoptr(GArray) hosts =
        planned->fabric.hosts ? job_model_hosts_named(planned, log->hosts, NULL) : NULL;
    if (!hosts || hosts->len < 2)
        return NAN;
    g_auto(Job) job = job_on_hosts(planned->fabric.snapshot, planned->fabric.layout, hosts,
                                   hosts->len, log->gpus_per_node);
    Network *network = planned->fabric.network;
    Predictor predictor =
        supply_predictor(planned->platform, USUAL_SETTINGS, log->collective, &job, network);
    g_autofree double *sent =
        supply_sent(&predictor, (double)measurement_last_row(log)->bytes, &job, network);
    return sent ? locality_spine_share(planned->fabric.layout, sent) : NAN;
}

static bool is_in_one_rack(const Units *units, const Measurement *log)
{
    if (!platform_has_racks(units->job_model.platform))
        return false;
    const char *rack = gate_host_named(units->gate, log->hosts->pdata[0])->rack;
    FOR_EACH_POINTER (const char, name, log->hosts)
        if (gate_host_named(units->gate, name)->rack != rack)
            return false;
    return true;
}

static void judge_counters(const Units *units, const UnitLog *run)
{
    const Layout *layout = units->gate->survey->layout;
    const Measurement *log = run->log;
    g_auto(Interval) interval =
        interval_around(units->gate->acceptance->logbook, log->taken,
                        log->taken + (Moment)log->looped_s, layout->topology);
    g_autofree double *sent = g_new0(double, layout->topology->port_count + 1);
    for (PortId port = 0; interval.ends[0] && port < layout->topology->port_count; port++) {
        const Position *position = &layout->positions[layout->topology->ports[port].node];
        if (position->unit != run->unit)
            continue;
        sent[port] = WORD_BYTES * interval_gain(&interval, FIELD_XMIT_WORDS, port);
        if (position->tier == 1 &&
            interval_gain(&interval, FIELD_LINK_DOWNED, port) > units->gate->limits->max_flaps)
            gate_fail_link(units->gate, units->timed_run, port, "went down during the loop",
                           "Clean and reseat both ends, and soak the link again.");
    }
    if (units->pauses && interval.ends[0])
        pauses_judge_loop(units->gate, units->pauses, &interval, run->unit, log->looped_s);
    else if (units->pauses)
        test_lack(units->pauses, NEEDS_PAUSES);
    if (is_in_one_rack(units, log)) {
        units->locality->passed++;
        test_note(units->locality, "A unit of one rack runs on NVLink alone.");
        return;
    }
    double measured = locality_spine_share(layout, sent);
    double modelled = isnan(measured) ? NAN : modelled_spine_share(units, log);
    const char *figures =
        words_intern("%.1f%% of its traffic crossed the spines, and by the design %.1f%% should",
                     100 * measured, 100 * modelled);
    if (isnan(modelled))
        test_lack(units->locality, isnan(measured)
                                       ? "data counters from before and after the loop, in a trace"
                                       : "a design of the whole fabric (--design)");
    else if (measured - modelled > units->gate->limits->max_spine_excess)
        test_fail(units->locality,

                  run->name, figures,
                  "Check each host's cables against the rails, and that nothing else was running.",
                  NULL);
    else if (units->locality->passed++ == 0)
        test_note(units->locality, "In %s, %s.", run->name, figures);
}

static void judge_loop(const Units *units, const UnitLog *run)
{
    const GateLimits *limits = units->gate->limits;
    const Measurement *log = run->log;
    g_hash_table_add(units->judged, (gpointer)log);
    double drift = 1 - log->early_s / log->late_s;
    if (measured_has_wrong_results(log))
        test_fail(units->timed_run, run->name, "its loop gave wrong results", FIND_CORRUPTION,
                  NULL);
    else if (fabs(drift) > limits->max_drift)
        test_fail(units->timed_run, run->name,
                  words_intern("ended %.1f%% %s than it began; the limit is %g%%",
                               100 * fabs(drift), drift > 0 ? "slower" : "faster",
                               100 * limits->max_drift),
                  "Look for an adapter, optic or GPU that throttles when hot.", NULL);
    else if (log->looped_s < limits->timed_run_s)
        test_lack(units->timed_run, "a loop of %s (%s)", span_words((int64_t)limits->timed_run_s),
                  run->name);
    else
        units->timed_run->passed++;
    if (run->unit)
        judge_counters(units, run);
    else
        test_lack(units->locality, "snapshots of the fabric from before and after the loop");
}

static void judge_unit(const Units *units, unsigned number, const Unit *unit)
{
    const char *name = words_intern("unit %u", number);
    GateTest *const all[] = {units->rates, units->shapes, units->locality, units->timed_run};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        test_block(all[i], name, unit->blocker);
    if (units->pauses && !test_block(units->pauses, name, unit->blocker) &&
        !unit->logs[COLLECTIVE_COUNT])
        test_lack(units->pauses, NEEDS_PAUSES);
    for (Collective collective = 0; !unit->blocker && collective <= COLLECTIVE_COUNT;
         collective++) {
        const Measurement *log = unit->logs[collective];
        bool loops = collective == COLLECTIVE_COUNT;
        if (log)
            (loops ? judge_loop : judge_curve)(units, &(UnitLog){number, name, log});
        for (size_t i = 0; !log && i < 2; i++)
            test_lack(all[2 * loops + i], "%s on the hosts of each unit",
                      loops ? "an all_reduce_perf loop of one size"
                            : words_intern("%s_perf", COLLECTIVE_NAMES[collective]));
    }
}

/* The last alltoall on nearly all of the GPU hosts, or NULL. */
static const Measurement *whole_alltoall(const Units *units, const GPtrArray *measurements)
{
    const JobFabric *fabric = &units->job_model.fabric;
    const Measurement *last = NULL;
    FOR_EACH_POINTER (const Measurement, log, measurements)
        if (log->collective == ALLTOALL && log->early_s == 0 &&
            log->hosts->len >= WHOLE_UNIT * (fabric->hosts->len + fabric->left_out->len) &&
            (!last || log->taken >= last->taken))
            last = log;
    return last;
}

/* A job in one rack uses no adapter, and an all-reduce across racks few. Returns the log, if any.
 */
static const Measurement *judge_across_racks(const Units *units, const Unit *list,
                                             const GPtrArray *measurements)
{
    static const char NAME[] = "all racks";
    const Layout *layout = units->gate->survey->layout;
    bool several = false;
    for (uint32_t i = 1; i < layout->host_count; i++)
        several |= layout->hosts[i].rack && layout->hosts[i - 1].rack &&
                   layout->hosts[i].rack != layout->hosts[i - 1].rack;
    if (!several || !platform_has_racks(units->job_model.platform))
        return NULL;
    Units across = *units;
    across.rates = gate_test(units->gate, "Alltoall across racks", "run");
    const Measurement *log = whole_alltoall(units, measurements);
    for (unsigned unit = 1; unit <= layout->units; unit++)
        if (test_block(across.rates, NAME, list[unit].blocker))
            return log;
    if (log)
        judge_curve(&across, &(UnitLog){0, NAME, log});
    else
        test_lack(across.rates, "alltoall_perf on the trays of all racks together");
    return log;
}

static void judge_by_unit(const Units *units, const GPtrArray *measurements)
{
    g_autofree Unit *list = list_units(units->gate);
    const Measurement *across = judge_across_racks(units, list, measurements);
    FOR_EACH_POINTER (const Measurement, log, measurements) {
        unsigned unit = unit_of(units->gate, list, log);
        const Measurement **slot =
            &list[unit].logs[log->early_s > 0 ? COLLECTIVE_COUNT : log->collective];
        if (!*slot || log->taken >= (*slot)->taken)
            *slot = log;
        if (unit == 0 && log != across)
            test_note(units->rates, "%s is not of one whole unit, and was left out.", log->path);
    }
    for (unsigned unit = 1; unit <= units->gate->survey->layout->units; unit++)
        judge_unit(units, unit, &list[unit]);
}

/* One defect for each adapter or host, however many runs died there. */
static void fail_deaths(const Units *units)
{
    g_autoptr(GPtrArray) deaths = deaths_standing(units->evidence, PROBE_JOB_DIED);
    g_autoptr(GHashTable) failed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < deaths->len; i++) {
        const Probe *death = deaths->pdata[i];
        if (!g_hash_table_add(failed, (gpointer)death_subject(death)))
            continue;
        unsigned more = 0;
        for (unsigned later = i + 1; later < deaths->len; later++)
            more += death_subject(deaths->pdata[later]) == death_subject(death);
        const char *words = more ? words_intern("%s. It is named in %s too", death_words(death),
                                                words_count(more, "other dead run"))
                                 : death_words(death);
        test_fail(units->rates, death_subject(death), words,
                  "Read the host's kernel log and its links' counters, and run it again.",
                  death->host);
    }
}

/* Corrupt data fails the gate even in a log that is of no use for anything else. */
static void fail_wrong_results(const Units *units, const GPtrArray *logs)
{
    FOR_EACH_POINTER (const Measurement, log, logs)
        if (measured_has_wrong_results(log) && !g_hash_table_contains(units->judged, log))
            test_fail(units->rates, log->path, "the run gave wrong results", FIND_CORRUPTION, NULL);
}

void judge_units(Gate *gate)
{
    g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
    Units units = {.gate = gate,
                   .evidence = gate->acceptance->evidence,
                   .judged = judged,
                   .job_model.platform = papers_platform(&gate->acceptance->evidence->papers)};
    units.rates = gate_test(gate, "Collectives against their references", "run");
    units.shapes = gate_test(gate, "Curve shape", "run");
    units.locality = gate_test(gate, "Rail locality", "unit");
    units.timed_run = gate_test(gate, "Endurance", "unit");
    units.pauses = gate_is_on_ethernet(gate) ? gate_test(gate, "Pauses under load", "unit") : NULL;
    const GPtrArray *logs = gate->acceptance->evidence->measurements;
    if (gate->survey)
        job_model_open(&units.job_model, gate->survey, ROUTES_AS_FOUND);
    if (gate->survey && !units.job_model.why_not && gate->survey->layout->units > 0) {
        units.planned = (JobModel){gate->survey, .platform = units.job_model.platform,
                                   .fabric = job_model_design(&units.job_model)};
        judge_by_unit(&units, logs);
    } else {
        FOR_EACH_POINTER (const Measurement, log, logs)
            (log->early_s > 0 ? judge_loop : judge_curve)(&units, &(UnitLog){0, log->path, log});
        FOR_EACH_POINTER (GateTest, test, gate->acceptance->tests[GATE_UNITS])
            test_lack(test, "the whole topology, and nccl-tests logs of each of its units");
    }
    fail_deaths(&units);
    fail_wrong_results(&units, logs);
    job_model_clear(&units.job_model);
    job_model_clear(&units.planned);
}
