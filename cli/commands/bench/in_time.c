/* Jobs that run for a while, with links that fail under them. */
#include "cli/commands/bench/bench.h"

#include "cli/common/replacing.h"
#include "inspector/report/bench/bench.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "models/evidence/locality.h"
#include "models/fabric/layout/infer.h"
#include "models/fabric/lookup.h"
#include "replay/formats/nccl_log.h"
#include "replay/io/scan.h"
#include "replay/trace/trace.h"
#include "scenarios/scenario/traffic_counters.h"

#include <string.h>

typedef struct {
    const Bench *bench;
    TimedRun timed_run;
    Job jobs[MOST_LOOPS];
    TimedResult result;
} TimedBench;

static void timed_clear(TimedBench *timed)
{
    timed_run_clear(&timed->timed_run);
    for (unsigned i = 0; i < MOST_LOOPS; i++)
        job_clear(&timed->jobs[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TimedBench, timed_clear)

static bool add_job(TimedBench *timed, Collective collective, const GArray *hosts, GError **error)
{
    const Bench *bench = timed->bench;
    const JobFabric *fabric = &bench->job_model.fabric;
    unsigned index = timed->timed_run.loop_count;
    if (index == MOST_LOOPS || hosts->len < 2)
        return error_set(error, "--for takes at most %d jobs, each on two or more nodes",
                         MOST_LOOPS);
    timed->jobs[index] = job_on_hosts(fabric->snapshot, fabric->layout, hosts, hosts->len,
                                      bench_gpus_per_node(bench));
    timed->result.hosts[index] = bench_host_list(bench, hosts);
    Loop *loop = &timed->timed_run.loops[timed->timed_run.loop_count++];
    uint64_t bytes =
        nccl_log_size(collective, job_ranks(&timed->jobs[index]), bench->request.most_bytes);
    if (bytes == 0)
        return error_set(error, "the size (-e) is too small to divide among the ranks");
    *loop = (Loop){.job = &timed->jobs[index], .bytes = (double)bytes};
    return bench_predictor(bench, collective, loop->job, hosts->len, &loop->predictor, error);
}

/* "alltoall:gpu-[033-064]" */
static bool add_other_job(TimedBench *timed, const char *text, GError **error)
{
    const char *colon = strchr(text, ':');
    g_autofree char *name = g_strndup(text, colon ? (size_t)(colon - text) : 0);
    int collective =
        colon ? words_index(name, COLLECTIVE_NAMES) : (int)timed->bench->request.collective;
    if (collective < 0)
        return error_set(error, "--with cannot run '%s': %s", name,
                         words_suggest(name, COLLECTIVE_NAMES));
    g_autoptr(GArray) hosts = bench_hosts_listed(timed->bench, colon ? colon + 1 : text, error);
    return hosts && add_job(timed, collective, hosts, error);
}

/* "leaf-3 port 34@1m+8s", or without the outage for a link that slows. */
static bool add_incident(TimedRun *timed_run, const char *text, bool flaps, GError **error)
{
    const char *at = strrchr(text, '@');
    g_auto(GStrv) times = g_strsplit(at ? at + 1 : "", "+", -1);
    bool complete = g_strv_length(times) == 1U + flaps;
    Incident incident = {.at_s = complete ? parse_duration_s(times[0]) : NAN,
                         .down_s = complete && flaps ? parse_duration_s(times[1]) : 0};
    if (!at || !(incident.at_s < timed_run->duration_s) || (flaps && !(incident.down_s > 0)))
        return error_set(error,
                         "'%s' must be a port and a time within the run, in s, m, h or d, as in "
                         "'gpu-007 mlx5_3@1m%s'",
                         text, flaps ? "+8s" : "");
    if (timed_run->incident_count == MOST_INCIDENTS)
        return error_set(error, "a run takes at most %d flaps and slowings", MOST_INCIDENTS);
    g_autofree char *port = g_strndup(text, at - text);
    const Topology *topology = timed_run->fabric->snapshot->topology;
    if (!topology_lookup_port(topology, port, &incident.port, error))
        return false;
    timed_run->incidents[timed_run->incident_count++] = incident;
    return topology_is_cabled(topology, incident.port) ||
           error_set(error, "'%s' has no link that is up", port);
}

static bool set_up(TimedBench *timed, GError **error)
{
    const Bench *bench = timed->bench;
    const char *order = NULL;
    g_autoptr(GArray) hosts = bench_hosts(bench, &order, error);
    bool valid = hosts && add_job(timed, bench->request.collective, hosts, error);
    for (char **other = bench_options.others; valid && other && *other; other++)
        valid = add_other_job(timed, *other, error);
    for (char **flap = bench_options.flaps; valid && flap && *flap; flap++)
        valid = add_incident(&timed->timed_run, *flap, true, error);
    for (char **slowing = bench_options.slowings; valid && slowing && *slowing; slowing++)
        valid = add_incident(&timed->timed_run, *slowing, false, error);
    timed->result.premise = job_model_premise(&bench->job_model, bench_gpus_per_node(bench), order);
    return valid;
}

static bool record(const Options *options, Snapshot *before, const Evidence *evidence,
                   GError **error)
{
    g_autoptr(TraceWriter) writer = output_open_trace(options, bench_options.record, error);
    if (!writer)
        return false;
    trace_writer_add(before, writer);
    trace_writer_add(evidence->latest, writer);
    return trace_writer_finish(writer, evidence, error);
}

static bool count_on_twin(TimedBench *timed, Snapshot *before, GError **error)
{
    const Source *source = timed->bench->source;
    if (!traffic_counters_add(source->twin, &timed->timed_run, source->evidence, error))
        return false;
    g_autoptr(Layout) layout =
        layout_infer(source->evidence->latest, source->evidence->papers.site.hosts);
    timed->result.spine_share = locality_between(before, source->evidence->latest, layout);
    timed->result.counted = true;
    return !bench_options.record || record(timed->bench->options, before, source->evidence, error);
}

int bench_in_time(const Bench *bench, GError **error)
{
    double duration_s = parse_duration_s(bench_options.duration);
    if (!(duration_s >= 1 && duration_s <= (double)LONGEST_BENCH_DAYS * DAY_S))
        return error_set(error, "--for takes a duration from 1s to %dd, such as 10m",
                         LONGEST_BENCH_DAYS);
    bool on_twin = bench->source && bench->source->twin &&
                   snapshot_has(bench->source->evidence->latest, FIELD_XMIT_WORDS);
    if (!bench->source || (bench_options.record && !on_twin))
        return error_set(error, bench->source ? "--record needs a scenario, whose twin has counters"
                                              : "--for needs a SOURCE");

    g_autoptr(Snapshot) before = snapshot_ref(bench->source->evidence->latest);
    g_auto(TimedBench) timed = {
        bench, .timed_run = {.fabric = &bench->job_model.fabric, .duration_s = duration_s},
        .result = {.title = bench->title}};
    timed.result.timed_run = &timed.timed_run;
    if (!set_up(&timed, error) || !timed_run_run(&timed.timed_run, error))
        return EXIT_BAD_INPUT;
    timed.result.spine_share =
        locality_spine_share(bench->job_model.fabric.layout, timed.timed_run.sent_bytes);
    if (on_twin && !count_on_twin(&timed, before, error))
        return EXIT_BAD_INPUT;

    if (output_wants_doc(bench->options) &&
        !output_doc(bench->options, timed_result_doc(bench_doc(bench), &timed.result), error))
        return EXIT_BAD_INPUT;
    if (bench->options->json)
        bench_output_json(bench, timed_result_json(&timed.result));
    else
        timed_result_text(&bench->output->page, &timed.result);
    return EXIT_DONE;
}
