#include "inspector/bandwidth/job_model.h"

#include "models/base/error.h"
#include "models/base/patterns.h"
#include "models/base/tally.h"
#include "models/base/words.h"

enum { HOSTS_LISTED = 6 };

static Speed usual_host_speed(const Survey *survey)
{
    g_autoptr(Tally) tally = tally_new();
    for (PortId port = 0; port < survey->topology->port_count; port++)
        if (topology_owner(survey->topology, port)->kind == NODE_ADAPTER &&
            topology_is_cabled(survey->topology, port))
            tally_add(tally, snapshot_link_number(survey->snapshot, FIELD_SPEED, port));
    return tally_close(tally).value;
}

/* The first GPU that a log names and a platform stands for, or else the first that one names. */
static const char *gpu_of_logs(const Evidence *evidence)
{
    const char *gpu = NULL;
    for (unsigned i = 0; i < evidence->measurements->len; i++) {
        const Measurement *log = evidence->measurements->pdata[i];
        if (log->gpu && platform_for_gpu(log->gpu))
            return log->gpu;
        gpu = gpu ? gpu : log->gpu;
    }
    return gpu;
}

const Platform *job_model_given_platform(const Papers *papers)
{
    return papers->platform.name   ? &papers->platform
           : papers->site.platform ? platform_find(papers->site.platform)
                                   : NULL;
}

static void choose_platform(JobModel *bench)
{
    const Evidence *evidence = bench->survey->evidence;
    const char *basis = "";
    bench->platform = job_model_given_platform(&evidence->papers);
    bench->platform_forced = evidence->papers.platform.name != NULL;
    if (!bench->platform) {
        const char *logged = gpu_of_logs(evidence);
        bench->platform =
            logged ? platform_for_gpu(logged) : platform_for_speed(usual_host_speed(bench->survey));
        bench->platform_assumed = !logged;
        basis = logged ? " (going by the logs)" : " (assumed from the link speed)";
    }
    bench->platform_words =
        bench->platform ? words_intern("%s servers%s", bench->platform->name, basis) : NULL;
}

bool job_model_fabric(const JobModel *bench, JobFabric *fabric, const Snapshot *snapshot,
                     const Layout *layout, int routes)
{
    bool opened = job_fabric_open(fabric, snapshot, layout, bench->platform->speed, routes);
    const GArray *exclusions = bench->survey->evidence->papers.site.exclusions;
    if (length_of(exclusions) == 0)
        return opened;
    g_autoptr(Patterns) patterns = patterns_new();
    for (unsigned i = 0; i < exclusions->len; i++)
        if (!g_array_index(exclusions, Exclusion, i).proposed)
            patterns_add(patterns, g_array_index(exclusions, Exclusion, i).devices, i);
    for (unsigned i = fabric->hosts->len; i-- > 0;)
        if (patterns_match(patterns,
                           layout->hosts[g_array_index(fabric->hosts, uint32_t, i)].name) !=
            NO_PATTERN)
            g_array_remove_index(fabric->hosts, i);
    for (unsigned i = fabric->left_out->len; i-- > 0;)
        if (patterns_match(patterns,
                           layout->hosts[g_array_index(fabric->left_out, LeftOut, i).host].name) !=
            NO_PATTERN)
            g_array_remove_index(fabric->left_out, i);
    return opened;
}

static const char *open_job_fabric(JobModel *bench, int routes)
{
    const Survey *survey = bench->survey;
    if (!survey->whole)
        return "that takes the whole topology";
    if (!bench->platform && gpu_of_logs(survey->evidence))
        return words_intern("the logs name the GPU %s, and no known platform has it (--platform)",
                            gpu_of_logs(survey->evidence));
    if (!bench->platform)
        return "no known platform has host links of this speed";
    if (!job_model_fabric(bench, &bench->fabric, survey->snapshot, survey->layout, routes))
        return "some switch has no recorded forwarding table";
    return bench->fabric.hosts->len + bench->fabric.left_out->len == 0
               ? "the fabric has no named host with an adapter that is active"
               : NULL;
}

/* A job has as many ranks on each host, so the fewest that are declared. 0 if none are. */
static unsigned declared_gpus(const Layout *layout)
{
    unsigned fewest = 0;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++)
        if (host->compute && host->gpus && (!fewest || host->gpus < fewest))
            fewest = host->gpus;
    return fewest;
}

void job_model_open(JobModel *bench, const Survey *survey, int routes)
{
    unsigned rails =
        MAX(survey->layout->rails, survey->comparison ? survey->comparison->layout->rails : 0);
    unsigned declared = declared_gpus(survey->layout);
    *bench = (JobModel){survey, .rails = rails,
                         .gpus_per_node = declared ? declared : MIN(rails, MOST_GPUS_PER_NODE),
                         .gpus_declared = declared > 0, .stalls = stalls_new(survey)};
    choose_platform(bench);
    bench->why_not = open_job_fabric(bench, routes);
}

void job_model_clear(JobModel *bench)
{
    job_fabric_clear(&bench->fabric);
    g_clear_pointer(&bench->stalls, stalls_free);
}

const char *job_model_why_not_unasked(const JobModel *bench)
{
    const Survey *survey = bench->survey;
    const Evidence *evidence = survey->evidence;
    unsigned hosts = length_of(bench->fabric.hosts) + length_of(bench->fabric.left_out);
    bool asked = job_model_given_platform(&evidence->papers) || evidence->measurements->len > 0 ||
                 evidence->papers.site.claims.bandwidth_count > 0;
    if (survey->whole && !asked && !layout_shows_gpu_hosts(survey->layout))
        return "nothing shows that these hosts have GPUs; `hosts` in the site file can declare "
               "them";
    if (survey->whole &&
        ((bench->gpus_per_node < 2 && !bench->gpus_declared) || (!bench->why_not && hosts < 2)))
        return "the fabric has no two named hosts with several rails";
    return bench->why_not;
}

const char *job_model_left_out_words(const JobFabric *fabric)
{
    g_autoptr(GPtrArray) clauses = g_ptr_array_new();
    for (Obstacle obstacle = 0; obstacle < OBSTACLE_COUNT; obstacle++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (unsigned i = 0; i < length_of(fabric->left_out); i++) {
            const LeftOut *barred = &g_array_index(fabric->left_out, LeftOut, i);
            if (barred->obstacle == obstacle)
                g_ptr_array_add(names, (gpointer)fabric->layout->hosts[barred->host].name);
        }
        if (names->len > 0)
            g_ptr_array_add(clauses,
                            (gpointer)words_intern("%s, for %s", words_list(names, HOSTS_LISTED),
                                                   OBSTACLE_WORDS[obstacle]));
    }
    if (clauses->len == 0)
        return NULL;
    g_ptr_array_add(clauses, NULL);
    g_autofree char *joined = g_strjoinv("; ", (char **)clauses->pdata);
    return words_intern("A job must leave out %s: %s.", words_count(fabric->left_out->len, "host"),
                        joined);
}

JobFabric job_model_design(const JobModel *bench)
{
    const Comparison *comparison = bench->survey->comparison;
    JobFabric planned = {0};
    if (comparison && comparison->uncovered_cables == 0)
        job_fabric_open(&planned, comparison->design, comparison->layout, bench->platform->speed,
                   ROUTING_ADAPTIVE);
    return planned;
}

const char *job_model_premise(const JobModel *bench, unsigned gpus_per_node, const char *hosts)
{
    const char *caveat = bench->platform->caveat;
    Speed found = bench->survey ? usual_host_speed(bench->survey) : SPEED_UNKNOWN;
    const char *mismatch =
        found == SPEED_UNKNOWN || found == bench->platform->speed
            ? ""
            : words_intern(" The platform's adapters are %s, but most host links here run at %s.",
                           speed_name(bench->platform->speed), speed_name(found));
    bool gpus_assumed =
        bench->survey && !bench->gpus_declared && gpus_per_node == bench->gpus_per_node;
    const char *left_out = job_model_left_out_words(&bench->fabric);
    const char *refusal = bench->fabric.refusal ? words_intern(" No new job can start, since %s.",
                                                              bench->fabric.refusal)
                                               : "";
    return words_intern("Modelled, not measured: %s with %s each%s, %s, and %s.%s%s%s%s%s%s",
                        bench->platform_words, words_count(gpus_per_node, "GPU"),
                        gpus_assumed ? " (assumed, one for each rail)" : "",
                        bench->survey ? bench->fabric.routing : "a fabric that never blocks", hosts,
                        refusal, left_out ? " " : "", left_out ? left_out : "", mismatch,
                        caveat ? " " : "", caveat ? caveat : "");
}

GArray *job_model_hosts_named(const JobModel *bench, const GPtrArray *names, GError **error)
{
    const JobFabric *fabric = &bench->fabric;
    g_autoptr(NameIndex) index = layout_index_hosts(fabric->layout);
    enum { UNUSABLE, FREE, TAKEN };
    g_autofree uint8_t *states = g_new0(uint8_t, fabric->layout->host_count + 1);
    for (unsigned i = 0; i < fabric->hosts->len; i++)
        states[g_array_index(fabric->hosts, uint32_t, i)] = FREE;
    g_autoptr(GArray) hosts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (unsigned i = 0; i < names->len; i++) {
        uint32_t host = NO_ID;
        NameFit fit = name_index_fits(index, name_parse(names->pdata[i], false), &host);
        unsigned state = fit == NAME_FOUND ? states[host] : UNUSABLE;
        if (state != FREE) {
            error_set(error,
                      fit >= NAME_REPEATED ? "several hosts are called %s: give the whole name"
                      : state == TAKEN     ? "%s is listed twice"
                                           : "%s is no GPU host of this fabric that a job can use",
                      (const char *)names->pdata[i]);
            return NULL;
        }
        states[host] = TAKEN;
        g_array_append_val(hosts, host);
    }
    return g_steal_pointer(&hosts);
}

/* NULL, with the reason in `why`, if the log's hosts cannot be found in the fabric. */
static GArray *hosts_of_log(const JobModel *bench, const Measurement *log, const char **why)
{
    g_autoptr(GError) cause = NULL;
    GArray *hosts = bench->survey && !bench->why_not && log->hosts->len > 0
                        ? job_model_hosts_named(bench, log->hosts, &cause)
                        : NULL;
    *why = !bench->survey
               ? ""
               : words_intern(", since %s", cause            ? cause->message
                                            : bench->why_not ? "this one cannot be modelled"
                                                             : "the log's hosts are not known");
    return hosts;
}

/* Another GPU's model says nothing of a log, unless the user has chosen it. */
static const Platform *platform_of_log(const JobModel *bench, const Measurement *log)
{
    bool fits = bench->platform && (!log->gpu || bench->platform_forced ||
                                    platform_has_gpu(bench->platform, log->gpu));
    return fits ? bench->platform : platform_for_gpu(log->gpu);
}

bool job_model_predict_log(const JobModel *bench, const Measurement *log, Settings settings,
                           const GArray *hosts, Predictor *predictor, const char **premise)
{
    const Platform *platform = platform_of_log(bench, log);
    unsigned per_node = log->gpus_per_node ? log->gpus_per_node
                        : hosts            ? log->ranks / hosts->len
                                           : MIN(log->ranks, MOST_GPUS_PER_NODE);
    *premise =
        platform ? "Not modelled: the ranks make no equal nodes of up to 8 GPUs on those hosts."
        : log->gpu
            ? words_intern("Not modelled: no known platform has the GPU %s (--platform).", log->gpu)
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
        job_on_hosts(bench->fabric.snapshot, bench->fabric.layout, placed, nodes, per_node);
    *predictor =
        supply_predictor(platform, settings, log->collective, &placed_job, bench->fabric.network);
    *premise = words_intern("%s, on %s hosts in this fabric, with its faults and %s.", job,
                            hosts ? "the given" : "the log's own", bench->fabric.routing);
    return true;
}
