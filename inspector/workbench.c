#include "inspector/workbench.h"

#include "models/base/error.h"
#include "models/base/tally.h"
#include "models/base/words.h"

static Speed usual_host_speed(const Survey *survey)
{
    g_autoptr(Tally) tally = tally_new();
    for (PortId port = 0; port < survey->topology->port_count; port++)
        if (topology_owner(survey->topology, port)->kind == NODE_ADAPTER &&
            topology_is_cabled(survey->topology, port))
            tally_add(tally, snapshot_link_number(survey->snapshot, FIELD_SPEED, port));
    return tally_close(tally).value;
}

static const Platform *platform_of_logs(const Evidence *evidence)
{
    for (unsigned i = 0; i < evidence->measurements->len; i++) {
        const Measurement *log = evidence->measurements->pdata[i];
        if (log->gpu && platform_for_gpu(log->gpu))
            return platform_for_gpu(log->gpu);
    }
    return NULL;
}

const Platform *workbench_given_platform(const Papers *papers)
{
    return papers->platform.name   ? &papers->platform
           : papers->site.platform ? platform_find(papers->site.platform)
                                   : NULL;
}

static void choose_platform(Workbench *bench)
{
    const Evidence *evidence = bench->survey->evidence;
    const char *basis = "";
    bench->platform = workbench_given_platform(&evidence->papers);
    if (!bench->platform) {
        const Platform *logged = platform_of_logs(evidence);
        bench->platform = logged ? logged : platform_for_speed(usual_host_speed(bench->survey));
        basis = logged ? " (going by the logs)" : " (assumed from the link speed)";
    }
    bench->platform_words =
        bench->platform ? words_intern("%s servers%s", bench->platform->name, basis) : NULL;
}

static const char *open_stage(Workbench *bench, int routes)
{
    const Survey *survey = bench->survey;
    if (!survey->whole)
        return "that takes the whole topology";
    if (!bench->platform)
        return "no known platform has host links of this speed";
    if (!stage_open(&bench->stage, survey->snapshot, survey->layout, bench->platform->speed,
                    routes))
        return "some switch has no recorded forwarding table";
    return bench->stage.hosts->len == 0
               ? "the fabric has no named host with an adapter that is active"
               : NULL;
}

void workbench_open(Workbench *bench, const Survey *survey, int routes)
{
    unsigned planned_rails = survey->comparison ? survey->comparison->layout->rails : 0;
    *bench = (Workbench){survey, .gpus_per_node = MIN(MAX(survey->layout->rails, planned_rails),
                                                      MOST_GPUS_PER_NODE)};
    choose_platform(bench);
    bench->why_not = open_stage(bench, routes);
}

void workbench_clear(Workbench *bench)
{
    stage_clear(&bench->stage);
}

Stage workbench_design(const Workbench *bench)
{
    const Comparison *comparison = bench->survey->comparison;
    Stage planned = {0};
    if (comparison && comparison->uncovered_cables == 0)
        stage_open(&planned, comparison->design, comparison->layout, bench->platform->speed,
                   ROUTING_ADAPTIVE);
    return planned;
}

const char *workbench_premise(const Workbench *bench, unsigned gpus_per_node, const char *hosts)
{
    const char *caveat = bench->platform->caveat;
    Speed found = bench->survey ? usual_host_speed(bench->survey) : SPEED_UNKNOWN;
    const char *mismatch =
        found == SPEED_UNKNOWN || found == bench->platform->speed
            ? ""
            : words_intern(" The platform's adapters are %s, but most host links here run at %s.",
                           speed_name(bench->platform->speed), speed_name(found));
    return words_intern("Modelled, not measured: %s with %s each, %s, and %s.%s%s%s",
                        bench->platform_words, words_count(gpus_per_node, "GPU"),
                        bench->survey ? bench->stage.routing : "a fabric that never blocks", hosts,
                        mismatch, caveat ? " " : "", caveat ? caveat : "");
}

GArray *workbench_hosts_named(const Workbench *bench, const GPtrArray *names, GError **error)
{
    const Stage *stage = &bench->stage;
    g_autoptr(GHashTable) free_hosts =
        g_hash_table_new(NULL, NULL); /* plus 1; 0 once it is taken */
    for (unsigned i = 0; i < stage->hosts->len; i++) {
        uint32_t host = g_array_index(stage->hosts, uint32_t, i);
        g_hash_table_insert(free_hosts,
                            (gpointer)name_parse(stage->layout->hosts[host].name, false).key,
                            GUINT_TO_POINTER(host + 1));
    }
    g_autoptr(GArray) hosts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (unsigned i = 0; i < names->len; i++) {
        const char *key = name_parse(names->pdata[i], false).key;
        uint32_t host = GPOINTER_TO_UINT(g_hash_table_lookup(free_hosts, key)) - 1;
        if (host == NO_ID) {
            error_set(error,
                      g_hash_table_contains(free_hosts, key)
                          ? "%s is listed twice"
                          : "%s is no GPU host of this fabric with an adapter that is active",
                      (const char *)names->pdata[i]);
            return NULL;
        }
        g_hash_table_insert(free_hosts, (gpointer)key, NULL);
        g_array_append_val(hosts, host);
    }
    return g_steal_pointer(&hosts);
}

/* NULL, with the reason in `why`, if the log's hosts cannot be found in the fabric. */
static GArray *hosts_of_log(const Workbench *bench, const Measurement *log, const char **why)
{
    g_autoptr(GError) cause = NULL;
    GArray *hosts = bench->survey && !bench->why_not && log->hosts->len > 0
                        ? workbench_hosts_named(bench, log->hosts, &cause)
                        : NULL;
    *why = !bench->survey
               ? ""
               : words_intern(", since %s", cause            ? cause->message
                                            : bench->why_not ? "this one cannot be modelled"
                                                             : "the log's hosts are not known");
    return hosts;
}

bool workbench_predict_log(const Workbench *bench, const Measurement *log, Settings settings,
                           const GArray *hosts, Predictor *predictor, const char **premise)
{
    const Platform *platform = bench->platform ? bench->platform
                               : log->gpu      ? platform_for_gpu(log->gpu)
                                               : NULL;
    unsigned per_node = log->gpus_per_node ? log->gpus_per_node
                        : hosts            ? log->ranks / hosts->len
                                           : MIN(log->ranks, MOST_GPUS_PER_NODE);
    *premise = platform
                   ? "Not modelled: the ranks make no equal nodes of up to 8 GPUs on those hosts."
                   : "Not modelled: nothing names a known platform (--platform).";
    if (!platform || per_node == 0 || per_node > MOST_GPUS_PER_NODE || log->ranks % per_node != 0 ||
        (hosts && hosts->len != log->ranks / per_node))
        return false;

    unsigned nodes = log->ranks / per_node;
    settings.gpus_per_thread = log->gpus_per_thread;
    const char *why = NULL;
    g_autoptr(GArray) own = hosts ? NULL : hosts_of_log(bench, log, &why);
    const GArray *placed = hosts ? hosts : own && own->len == nodes ? own : NULL;
    const char *job = words_intern(
        "The model is %s of %s with %s each%s", words_count(nodes, "node"), platform->name,
        words_count(per_node, "GPU"), log->gpus_per_node ? "" : " (assumed)");
    if (!placed) {
        *predictor = predictor_ideal(platform, settings, log->collective, nodes, per_node);
        *premise = words_intern("%s, on a healthy fabric that never blocks%s.", job, why);
        return true;
    }
    g_auto(Job) placed_job =
        job_on_hosts(bench->stage.snapshot, bench->stage.layout, placed, nodes, per_node);
    *predictor =
        supply_predictor(platform, settings, log->collective, &placed_job, bench->stage.network);
    *premise = words_intern("%s, on %s hosts in this fabric, with its faults and %s.", job,
                            hosts ? "the given" : "the log's own", bench->stage.routing);
    return true;
}
