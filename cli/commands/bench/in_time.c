/* `bench --for`: jobs on a twin's clock, with links that fail under them. */
#include "cli/commands/bench/bench.h"

#include "cli/common/replacing.h"
#include "inspector/report/bench/bench.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "models/evidence/locality.h"
#include "models/evidence/subnet.h"
#include "models/fabric/labels.h"
#include "models/fabric/layout/infer.h"
#include "models/fabric/lookup.h"
#include "replay/formats/nccl_log.h"
#include "replay/io/scan.h"
#include "replay/trace/trace.h"
#include "scenarios/scenario/jobs.h"
#include "twin/faults/select.h"
#include "twin/hardware/counters.h"
#include "twin/sm/manager.h"

#include <string.h>

enum { MOST_INCIDENTS = 64 };

typedef struct {
    const Bench *bench;
    Twin *twin;
    Twin *own_twin; /* of a recording */
    Match *match;   /* from the evidence to the twin; NULL if their indices are the same */
    int64_t start_s;
    unsigned first_job;
    TimedResult result;
} TimedBench;

static void timed_clear(TimedBench *timed)
{
    g_clear_pointer(&timed->match, match_free);
    g_clear_pointer(&timed->own_twin, twin_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TimedBench, timed_clear)

static bool plant(Twin *twin, FaultOrder order, const char *target, GError **error)
{
    g_autoptr(GPtrArray) names = order.names = g_ptr_array_new();
    g_ptr_array_add(names, (gpointer)target);
    return twin_plant(twin, &order, error);
}

static FaultOrder order_of(const FaultKind *kind, int64_t at_s)
{
    FaultOrder order = fault_order(kind);
    order.at_s = at_s;
    return order;
}

/* Inside exec, the fabric that was read has hosts whose faults no reading shows. */
static void copy_host_faults(const TwinState *from, const Twin *to)
{
    for (NodeId node = 0; from && node < from->size.nodes; node++) {
        NodeId same = topology_find_guid(to->as_built->topology, state_node(from, node)->guid);
        if (same != NO_ID)
            state_node(to->state, same)->host = state_node(from, node)->host;
    }
}

static bool build_twin(TimedBench *timed, GError **error)
{
    const Snapshot *fabric = timed->bench->job_model.fabric.snapshot;
    int64_t seed = timed->bench->options->source.seed;
    TwinOptions options = {.seed = seed == SEED_AS_WRITTEN ? 1 : seed,
                           .start = MAX(fabric->taken, 1),
                           .load = 1,
                           .routing = ROUTING_ADAPTIVE};
    Twin *twin = timed->twin = timed->own_twin = twin_build(fabric, &options, error);
    if (!twin || !twin_advance(twin, 1, NULL, error))
        return false;
    copy_host_faults(timed->bench->truth, twin);
    return !subnet_lacks_master(fabric) || plant(twin, order_of(&FAULT_NO_MANAGER, 0), NULL, error);
}

/* A scenario's twin goes on from its inspection, with its own jobs ended. */
static bool open_twin(TimedBench *timed, GError **error)
{
    const Bench *bench = timed->bench;
    const JobFabric *fabric = &bench->job_model.fabric;
    timed->twin = bench->source->twin;
    if (!timed->twin && !build_twin(timed, error))
        return false;
    Twin *twin = timed->twin;
    if (!timed->own_twin) {
        timed->match = match_new(fabric->snapshot->topology, twin->as_built->topology);
        match_by_guid(timed->match);
        match_by_name(timed->match);
    }
    bool forced = bench->request.routes < ROUTES_RECORDED;
    if ((timed->own_twin || forced) && state_is_ethernet(twin->state))
        twin->state->ecmp = network_is_hashed(fabric->network);
    else if (timed->own_twin || forced)
        manager_route_by(twin, fabric->tables ? fabric->engine : ROUTING_ADAPTIVE,
                         fabric->tables_computed ? NULL : fabric->tables);
    jobs_end_all(twin);
    timed->start_s = twin->state->now_s;
    timed->first_job = twin->state->job_count;
    return true;
}

static const char *twin_label(const TimedBench *timed, PortId port)
{
    const Topology *seen = timed->bench->job_model.fabric.snapshot->topology;
    PortId own = timed->match ? match_port(timed->match, port) : port;
    return own == NO_ID ? topology_port_label(seen, port)
                        : topology_port_label(timed->twin->as_built->topology, own);
}

/* --weak-nvlink and --straggler are faults of the GPU beside the host's first adapter. */
static bool plant_host_fault(const TimedBench *timed, const Job *job, const char *host,
                             const FaultKind *kind, double argument, GError **error)
{
    FaultOrder order = order_of(kind, timed->start_s);
    order.arguments[0] = argument;
    for (const JobNode *node = job->nodes; host && node < job->nodes + job->node_count; node++)
        if (node->name == host && node->adapter_count > 0)
            return plant(timed->twin, order, twin_label(timed, node->adapters[0]), error);
    return true;
}

static bool add_job(TimedBench *timed, Collective collective, const GArray *hosts, GError **error)
{
    const Bench *bench = timed->bench;
    const JobFabric *fabric = &bench->job_model.fabric;
    if (timed->result.job_count == MOST_TIMED_JOBS)
        return error_set(error, "--for takes at most %d jobs", MOST_TIMED_JOBS);
    if (hosts->len < 2)
        return error_set(error, "with --for, each job needs two or more nodes");
    g_auto(Job) job = job_on_hosts(fabric->snapshot, fabric->layout, hosts, hosts->len,
                                   bench_gpus_per_node(bench));
    timed->result.hosts[timed->result.job_count++] = bench_host_list(bench, hosts);
    uint64_t bytes = nccl_log_size(collective, job_ranks(&job), bench->request.most_bytes);
    if (bytes == 0)
        return error_set(error, "the size (-e) is too small to divide among the ranks");
    Predictor asked;
    if (!bench_predictor(bench, collective, &job, hosts->len, &asked, error))
        return false;
    scenario_start_benchmark(timed->twin, timed->match, &job, &asked, (double)bytes,
                             (int64_t)timed->result.duration_s);
    return plant_host_fault(timed, &job, asked.weak_host, &FAULT_NVLINK_SLOW,
                            1 - asked.nvlink_share, error) &&
           plant_host_fault(timed, &job, asked.late_host, &FAULT_SLOW_GPU, asked.straggle_s, error);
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

/* "leaf-3 port 34@1m+8s" is a link that is dark for a while, and without the outage it is one that
 * loses half its lanes. The outage takes in the sweep that makes the link Active again. */
static bool add_incident(const TimedBench *timed, const char *text, bool flaps, GError **error)
{
    const char *at = strrchr(text, '@');
    g_auto(GStrv) times = g_strsplit(at ? at + 1 : "", "+", -1);
    bool complete = g_strv_length(times) == 1U + flaps;
    double at_s = complete ? parse_duration_s(times[0]) : NAN;
    double down_s = complete && flaps ? parse_duration_s(times[1]) : 0;
    if (!at || !(at_s < timed->result.duration_s) || (flaps && !(down_s > 0)))
        return error_set(error,
                         "'%s' must be a port and a time within the run, in s, m, h or d, as in "
                         "'gpu-007 mlx5_3@1m%s'",
                         text, flaps ? "+8s" : "");
    g_autofree char *name = g_strndup(text, at - text);
    const Snapshot *fabric = timed->bench->job_model.fabric.snapshot;
    PortId port = NO_ID;
    if (!topology_lookup_port(fabric->topology, name, &port, error))
        return false;
    if (!topology_is_cabled(fabric->topology, port))
        return error_set(error, "'%s' has no link that is up", name);
    FaultOrder order =
        order_of(flaps ? &FAULT_DARK : &FAULT_HALF_WIDTH, timed->start_s + (int64_t)at_s);
    unsigned width = snapshot_link_number(fabric, FIELD_WIDTH, port);
    if (flaps)
        order.until_s =
            order.at_s +
            MAX(llround(fmin(down_s, 2 * timed->result.duration_s + SWEEP_S)) - SWEEP_S, 1);
    else if (width && width < USUAL_WIDTH)
        order.arguments[0] = 1;
    return plant(timed->twin, order, twin_label(timed, port), error);
}

static bool set_up(TimedBench *timed, GError **error)
{
    const Bench *bench = timed->bench;
    const char *order = NULL;
    g_autoptr(GArray) hosts = bench_hosts(bench, &order, error);
    bool valid =
        hosts && open_twin(timed, error) && add_job(timed, bench->request.collective, hosts, error);
    for (char **other = bench_options.others; valid && other && *other; other++)
        valid = add_other_job(timed, *other, error);
    /* The jobs have made their plans before any link fails, even at time 0. */
    valid = valid && twin_advance(timed->twin, 0, NULL, error);
    char **lists[] = {bench_options.slowings, bench_options.flaps};
    unsigned count = 0;
    for (size_t flaps = 0; flaps < G_N_ELEMENTS(lists); flaps++)
        for (char **text = lists[flaps]; valid && text && *text; text++)
            valid =
                ++count <= MOST_INCIDENTS
                    ? add_incident(timed, *text, flaps, error)
                    : error_set(error, "a run takes at most %d flaps and slowings", MOST_INCIDENTS);
    timed->result.premise = job_model_premise(&bench->job_model, bench_gpus_per_node(bench), order);
    if (bench->job_model.fabric.refusal)
        timed->result.premise =
            words_intern("%s This job is taken to have started earlier.", timed->result.premise);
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

/* By the twin's PortId: what each has sent, less `before` if that is given. NaN for a counter that
 * has been cleared since. */
static double *read_sent(const TwinState *state, const double *before)
{
    double *sent = g_new0(double, state->size.ports);
    for (PortId port = 0; port < state->size.ports; port++) {
        sent[port] =
            counters_read(state, state_port(state, port)).xmit_words - (before ? before[port] : 0);
        sent[port] = sent[port] < 0 ? NAN : sent[port];
    }
    return sent;
}

/* The collector reads the counters, as it would on hardware. */
static bool collect_counters(TimedBench *timed, GError **error)
{
    Evidence *evidence = timed->bench->source->evidence;
    g_autoptr(Snapshot) before = snapshot_ref(evidence->latest);
    g_autoptr(Snapshot) after = scenario_collect(timed->twin, error);
    if (!after)
        return false;
    evidence_add(evidence, after);
    g_autoptr(Layout) layout = layout_infer(evidence->latest, evidence->papers.site.hosts);
    double share = locality_between(before, evidence->latest, layout);
    timed->result.counted = !isnan(share);
    timed->result.spine_share = isnan(share) ? timed->result.spine_share : share;
    return !bench_options.record || record(timed->bench->options, before, evidence, error);
}

static bool run_jobs(TimedBench *timed, GError **error)
{
    TimedResult *result = &timed->result;
    Twin *twin = timed->twin;
    g_autofree double *before = read_sent(twin->state, NULL);
    if (!twin_advance(twin, (int64_t)result->duration_s, NULL, error))
        return false;
    for (unsigned i = 0; i < result->job_count; i++)
        result->jobs[i] = jobs_timeline(twin, timed->first_job + i);
    g_autofree double *sent = read_sent(twin->state, before);
    result->spine_share = locality_spine_share(twin->layout, sent);
    return !result->counted || collect_counters(timed, error);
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

    /* The job model borrows this snapshot, which the run's last one replaces. */
    g_autoptr(Snapshot) held G_GNUC_UNUSED = snapshot_ref(bench->source->evidence->latest);
    g_auto(TimedBench) timed = {
        bench,
        .result = {.title = bench->title, .duration_s = ceil(duration_s), .counted = on_twin}};
    if (!set_up(&timed, error) || !run_jobs(&timed, error))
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
