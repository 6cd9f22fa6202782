#include "scenarios/scenario/jobs.h"

#include "inspector/bandwidth/all_reduce.h"
#include "models/base/each.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/hostlist.h"
#include "replay/io/json.h"
#include "replay/io/scan.h"
#include "twin/faults/select.h"
#include "twin/sm/manager.h"

static JobOrder usual_order(const char *name, double load)
{
    return (JobOrder){.name = name,
                      .collective = ALL_REDUCE,
                      .settings = USUAL_SETTINGS,
                      .bytes = BENCHMARK_BYTES,
                      .share = load,
                      .until_s = NEVER};
}

static GPtrArray *read_hosts(Yaml value)
{
    if (!yaml_present(value))
        return NULL;
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GArray) lists = yaml_list(value);
    GError *cause = NULL;
    FOR_EACH_VALUE (Yaml, list, lists)
        if (!cause)
            hostlist_expand(yaml_text(list, ""), names, &cause);
    yaml_fail_with(value, &cause);
    if (names->len < 2)
        yaml_fail(value, "a job needs two or more hosts");
    return names;
}

static ScenarioJob read_job(Yaml mapping, unsigned number, double load)
{
    YAML_ALLOW(mapping, "name", "hosts", "collective", "size", "load", "partition", "at", "until");
    JobOrder order =
        usual_order(yaml_text(yaml_get(mapping, "name"), words_intern("job %u", number)), load);
    order.collective = yaml_choice(yaml_get(mapping, "collective"), COLLECTIVE_NAMES, ALL_REDUCE);
    order.bytes = (double)parse_size(yaml_text(yaml_get(mapping, "size"), "8G"));
    if (order.bytes == 0)
        yaml_fail(yaml_get(mapping, "size"), "'size' must be a size, such as 512K or 8G");
    order.share = yaml_share(yaml_get(mapping, "load"), load);
    order.partition = yaml_whole(yaml_get(mapping, "partition"), 0, 1, PKEY_NUMBER);
    order.at_s = yaml_duration_s(yaml_get(mapping, "at"), 0);
    order.until_s = yaml_duration_s(yaml_get(mapping, "until"), NEVER);
    if (order.until_s != NEVER && order.until_s <= order.at_s)
        yaml_fail(yaml_get(mapping, "until"),
                  "'until' counts from the scenario's start, and must be later than 'at'");
    return (ScenarioJob){order, read_hosts(yaml_get(mapping, "hosts")), mapping.line};
}

static void job_free_hosts(gpointer job)
{
    g_clear_pointer(&((ScenarioJob *)job)->hosts, g_ptr_array_unref);
}

GArray *scenario_read_jobs(Yaml list, double load)
{
    if (!yaml_present(list))
        return NULL;
    GArray *jobs = g_array_new(FALSE, FALSE, sizeof(ScenarioJob));
    g_array_set_clear_func(jobs, job_free_hosts);
    g_autoptr(GArray) entries = yaml_list(list);
    if (entries->len > MOST_SHARING_JOBS)
        yaml_fail(list, "a scenario lists at most %d jobs", MOST_SHARING_JOBS);
    for (unsigned i = 0; i < MIN(entries->len, MOST_SHARING_JOBS); i++) {
        ScenarioJob job = read_job(yaml_at(entries, i), i + 1, load);
        FOR_EACH (const ScenarioJob, earlier, jobs)
            if (g_str_equal(earlier->order.name, job.order.name))
                yaml_fail(yaml_at(entries, i), "two jobs are called '%s'", job.order.name);
        g_array_append_val(jobs, job);
    }
    return jobs;
}

/* On links older than any platform's, it is the links that set the pace. */
static const Platform *platform_of(const Scenario *scenario, const Twin *twin)
{
    const Platform *named = scenario->site.platform ? platform_find(scenario->site.platform) : NULL;
    const Platform *fitting =
        platform_for_speed(state_port(twin->state, twin->state->management_port)->best_speed);
    return named ? named : fitting ? fitting : platform_find(PLATFORM_NAMES[0]);
}

static GArray *find_hosts(const Twin *twin, const GPtrArray *names, GError **error)
{
    const Layout *layout = twin->layout;
    g_autoptr(GArray) hosts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree bool *taken = g_new0(bool, layout->host_count + 1);
    g_autoptr(NameIndex) index = select_index_hosts(twin);
    FOR_EACH_POINTER (const char, name, names) {
        uint32_t host = NO_ID;
        if (!select_host_named(index, name, &host, error))
            return NULL;
        if (taken[host] || !layout->hosts[host].compute) {
            error_set(error, taken[host] ? "the job lists '%s' twice" : "'%s' is no GPU host",
                      name);
            return NULL;
        }
        taken[host] = true;
        g_array_append_val(hosts, host);
    }
    return g_steal_pointer(&hosts);
}

/* The site's partitions.conf is taken to have the job's hosts as full members. */
static bool join_partition(Twin *twin, const JobOrder *order, GError **error)
{
    const Layout *layout = twin->layout;
    unsigned count = order->hosts ? order->hosts->len : layout->host_count;
    for (unsigned i = 0; order->partition && twin->state->subnet.own_partitions && i < count; i++) {
        const Host *host =
            &layout->hosts[order->hosts ? g_array_index(order->hosts, uint32_t, i) : i];
        for (unsigned rail = 0; host->compute && rail < layout->rails; rail++) {
            PortId port = layout_adapter_port(layout, host->adapters[rail]);
            if (port != NO_ID && !manager_add_member(twin, port, order->partition))
                return error_set(error, "%s would be in more than %d partitions", host->name,
                                 TWIN_PKEYS);
        }
    }
    return true;
}

static bool submit(const Scenario *scenario, Twin *twin, const ScenarioJob *job, GError **error)
{
    JobOrder order = job->order;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GArray) hosts = job->hosts ? find_hosts(twin, job->hosts, &cause) : NULL;
    order.hosts = hosts;
    order.platform = *platform_of(scenario, twin);
    order.gpus_per_node =
        CLAMP(twin->layout->rails / twin->layout->gpu_rails, 1, MOST_GPUS_PER_NODE);
    if (cause || !join_partition(twin, &order, &cause))
        return error_at(error, scenario->path, job->line, "%s", error_words(cause));
    if (order.share > 0)
        jobs_submit(twin, &order);
    return true;
}

bool scenario_submit_jobs(const Scenario *scenario, Twin *twin, GError **error)
{
    if (!scenario->jobs)
        return submit(scenario, twin, &(ScenarioJob){.order = usual_order("load", scenario->load)},
                      error);
    FOR_EACH (const ScenarioJob, job, scenario->jobs)
        if (!submit(scenario, twin, job, error))
            return false;
    return true;
}

unsigned scenario_start_benchmark(Twin *twin, const Match *match, const Job *job,
                                  const Predictor *predictor, double bytes, int64_t duration_s)
{
    g_auto(Job) own = {g_memdup2(job->nodes, job->node_count * sizeof(JobNode)), job->node_count,
                       job->gpus_per_node};
    for (JobNode *node = own.nodes; node < own.nodes + own.node_count; node++) {
        JobNode seen = *node;
        node->adapter_count = 0;
        for (unsigned i = 0; i < seen.adapter_count; i++) {
            if (match)
                seen.adapters[i] = match_port(match, seen.adapters[i]);
            if (match && seen.merged[i])
                seen.second_ports[i] = match_port(match, seen.second_ports[i]);
            if (job_node_port(&seen, i, 0) != NO_ID && job_node_port(&seen, i, 1) != NO_ID)
                job_node_take_adapter(node, &seen, i);
        }
    }
    int64_t now_s = twin->state->now_s;
    return jobs_submit(twin, &(JobOrder){"benchmark", *predictor->platform, predictor->collective,
                                         predictor->settings, bytes, .share = 1, .at_s = now_s,
                                         .until_s = now_s + duration_s, .benchmark = &own});
}

json_t *scenario_jobs_json(const Twin *twin)
{
    json_t *jobs = json_array();
    for (unsigned i = 0; twin && i < twin->state->job_count; i++) {
        JobTimeline job = jobs_timeline(twin, i);
        json_array_append_new(
            jobs, json_pack("{so ss si ss so so so so si si}", "name", json_text(job.name),
                            "collective", COLLECTIVE_NAMES[job.collective], "gpus", job.gpus,
                            "state", PHASE_NAMES[job.now.kind], "limit", json_text(job.now.limit),
                            "busbw_GBps", json_figure(job.now.busbw_GBps), "availability",
                            json_figure(timeline_availability(&job)), "sustained_GBps",
                            json_figure(timeline_sustained_GBps(&job)), "drops", job.drops,
                            "deaths", job.deaths));
    }
    return jobs;
}
