#include "inspector/bandwidth/job_model.h"

#include "inspector/survey/lists.h"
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

/* The first GPU that a log names and a platform stands for, or else a rack's that nvidia-smi names,
 * or else the first that a log names. */
static const char *gpu_of_logs(const Evidence *evidence)
{
    const char *gpu = NULL;
    FOR_EACH_POINTER (const Measurement, log, evidence->measurements) {
        if (log->gpu && platform_for_gpu(log->gpu))
            return log->gpu;
        gpu = gpu ? gpu : log->gpu;
    }
    FOR_EACH (const Probe, probe, evidence->probes)
        if (probe_is_of_racks(probe))
            return probe->model;
    return gpu;
}

static void choose_platform(JobModel *job_model)
{
    const Evidence *evidence = job_model->survey->evidence;
    const char *basis = "";
    job_model->platform = papers_platform(&evidence->papers);
    job_model->platform_forced = evidence->papers.platform.name != NULL;
    if (!job_model->platform) {
        const char *logged = gpu_of_logs(evidence);
        job_model->platform = logged ? platform_for_gpu(logged)
                                     : platform_for_speed(usual_host_speed(job_model->survey));
        if (topology_is_ethernet(job_model->survey->topology))
            job_model->platform =
                platform_on_ethernet(job_model->platform, logged, job_model->gpu_rails);
        job_model->platform_assumed = !logged;
        basis = logged ? " (going by the logs)" : " (assumed from the link speed)";
    }
    job_model->platform_words =
        job_model->platform
            ? words_intern("%s %s%s", job_model->platform->name,
                           platform_has_racks(job_model->platform) ? "trays" : "servers", basis)
            : NULL;
}

static bool is_excluded(const Patterns *exclusions, const Layout *layout, uint32_t host)
{
    return patterns_match(exclusions, layout->hosts[host].name) != NO_PATTERN;
}

bool job_model_fabric(const JobModel *job_model, JobFabric *fabric, const Snapshot *snapshot,
                      const Layout *layout, int routes)
{
    bool opened = job_fabric_open(fabric, snapshot, layout, job_model->platform->speed, routes);
    fabric->refusal = fabric->refusal ? fabric->refusal : job_model->survey->rack_refusal;
    const GArray *exclusions = job_model->survey->evidence->papers.site.exclusions;
    if (length_of(exclusions) == 0)
        return opened;
    g_autoptr(Patterns) patterns = patterns_new();
    for (unsigned i = 0; i < exclusions->len; i++)
        if (!g_array_index(exclusions, Exclusion, i).proposed)
            patterns_add(patterns, g_array_index(exclusions, Exclusion, i).devices, i);
    for (unsigned i = fabric->hosts->len; i-- > 0;)
        if (is_excluded(patterns, layout, g_array_index(fabric->hosts, uint32_t, i)))
            g_array_remove_index(fabric->hosts, i);
    for (unsigned i = fabric->left_out->len; i-- > 0;)
        if (is_excluded(patterns, layout, g_array_index(fabric->left_out, LeftOut, i).host))
            g_array_remove_index(fabric->left_out, i);
    return opened;
}

static const char *open_job_fabric(JobModel *job_model, int routes)
{
    const Survey *survey = job_model->survey;
    if (!survey->whole)
        return "that takes the whole topology";
    if (!job_model->platform && gpu_of_logs(survey->evidence))
        return words_intern("the logs name the GPU %s, and no known platform has it (--platform)",
                            gpu_of_logs(survey->evidence));
    if (!job_model->platform)
        return "no known platform has host links of this speed";
    if (!job_model_fabric(job_model, &job_model->fabric, survey->snapshot, survey->layout, routes))
        return job_model->fabric.why_not;
    FOR_EACH_VALUE (uint32_t, host, job_model->fabric.hosts)
        if (platform_has_racks(job_model->platform) && !survey->layout->hosts[host].rack)
            return words_intern("the rack of %s is not known, and NVLink joins the trays of a rack",
                                survey->layout->hosts[host].name);
    return job_model->fabric.hosts->len + job_model->fabric.left_out->len == 0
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

/* No server has seven: such hosts have all lost a rail. */
static unsigned assumed_gpus(unsigned rails)
{
    return MIN(rails + (rails == USUAL_RAILS - 1), MOST_GPUS_PER_NODE);
}

void job_model_open(JobModel *job_model, const Survey *survey, int routes)
{
    const Layout *fullest =
        survey->comparison && survey->comparison->layout->rails > survey->layout->rails
            ? survey->comparison->layout
            : survey->layout;
    unsigned declared = declared_gpus(survey->layout);
    *job_model = (JobModel){
        survey, .rails = fullest->rails, .gpu_rails = fullest->gpu_rails,
        .gpus_per_node = declared ? declared : assumed_gpus(fullest->rails / fullest->gpu_rails),
        .gpus_declared = declared > 0};
    choose_platform(job_model);
    /* Hosts that have all lost one plane look like whole ones with half the ports. */
    if (job_model->platform && job_model->platform->ports > job_model->gpu_rails &&
        topology_is_ethernet(survey->topology) &&
        usual_host_speed(survey) <= job_model->platform->speed) {
        job_model->gpu_rails = job_model->platform->ports;
        job_model->rails *= job_model->gpu_rails;
    }
    if (!declared && job_model->platform && platform_has_racks(job_model->platform)) {
        job_model->gpus_per_node = job_model->platform->host_gpus;
        job_model->gpus_declared = true;
    }
    job_model->stalls = stalls_new(survey, job_model->platform, job_model->gpus_per_node);
    job_model->why_not = open_job_fabric(job_model, routes);
}

void job_model_clear(JobModel *job_model)
{
    job_fabric_clear(&job_model->fabric);
    g_clear_pointer(&job_model->stalls, stalls_free);
}

const char *job_model_why_not_unasked(const JobModel *job_model)
{
    const Survey *survey = job_model->survey;
    const Evidence *evidence = survey->evidence;
    unsigned hosts = length_of(job_model->fabric.hosts) + length_of(job_model->fabric.left_out);
    bool asked = papers_platform(&evidence->papers) || evidence->measurements->len > 0 ||
                 evidence->papers.site.claims.bandwidth_count > 0;
    if (survey->whole && !asked && !layout_shows_gpu_hosts(survey->layout))
        return "nothing shows that these hosts have GPUs; `hosts` in the site file can declare "
               "them";
    if (survey->whole && ((job_model->gpus_per_node < 2 && !job_model->gpus_declared) ||
                          (!job_model->why_not && hosts < 2)))
        return "the fabric has no two named hosts with several rails";
    return job_model->why_not;
}

const char *job_model_left_out_words(const JobFabric *fabric)
{
    g_autoptr(GPtrArray) clauses = g_ptr_array_new();
    for (Obstacle obstacle = 0; obstacle < OBSTACLE_COUNT; obstacle++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        FOR_EACH (const LeftOut, barred, or_empty(fabric->left_out))
            if (barred->obstacle == obstacle)
                g_ptr_array_add(names, (gpointer)fabric->layout->hosts[barred->host].name);
        if (names->len > 0)
            sentences_add(clauses, "%s, for %s", words_list(names, HOSTS_LISTED),
                          OBSTACLE_WORDS[obstacle]);
    }
    if (clauses->len == 0)
        return NULL;
    g_ptr_array_add(clauses, NULL);
    g_autofree char *joined = g_strjoinv("; ", (char **)clauses->pdata);
    return words_intern("A job must leave out %s: %s.", words_count(fabric->left_out->len, "host"),
                        joined);
}

JobFabric job_model_design(const JobModel *job_model)
{
    const Comparison *comparison = job_model->survey->comparison;
    JobFabric planned = {0};
    if (comparison && comparison->uncovered_cables == 0)
        job_fabric_open(&planned, comparison->design, comparison->layout,
                        job_model->platform->speed, ROUTING_ADAPTIVE);
    return planned;
}

/* The sentence starts with a space, or is empty. */
static const char *lone_port_words(const JobFabric *fabric)
{
    if (!fabric->layout || fabric->layout->planes == 1)
        return "";
    g_auto(Job) job = job_fabric_first_nodes(fabric, fabric->hosts->len, MOST_GPUS_PER_NODE);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const JobNode *node = job.nodes; node < job.nodes + job.node_count; node++)
        if (node->has_lone_port)
            g_ptr_array_add(names, (gpointer)node->name);
    return names->len == 0
               ? ""
               : words_intern(" On %s, an adapter has only one port up. It is taken to be "
                              "left out of NCCL_IB_HCA, or else NCCL may try to connect "
                              "it across the planes, and the job would fail.",
                              words_list(names, HOSTS_LISTED));
}

const char *job_model_premise(const JobModel *job_model, unsigned gpus_per_node, const char *hosts)
{
    const char *caveat = job_model->platform->caveat;
    Speed usual = job_model->survey ? usual_host_speed(job_model->survey) : SPEED_UNKNOWN;
    const char *mismatch =
        usual == SPEED_UNKNOWN || usual == job_model->platform->speed
            ? ""
            : words_intern(" The platform's adapters are %s, but most host links here run at %s.",
                           speed_name(job_model->platform->speed), speed_name(usual));
    bool gpus_assumed =
        job_model->survey && !job_model->gpus_declared && gpus_per_node == job_model->gpus_per_node;
    const char *left_out = job_model_left_out_words(&job_model->fabric);
    const char *refusal =
        job_model->fabric.refusal
            ? words_intern(" No new job can start, since %s.", job_model->fabric.refusal)
            : "";
    return words_intern(
        "Modelled, not measured: %s with %s each%s, %s, and %s.%s%s%s%s%s%s%s",
        job_model->platform_words, words_count(gpus_per_node, "GPU"),
        !gpus_assumed ? ""
        : job_model->fabric.layout && job_model->fabric.layout->gpu_rails > 1
            ? " (assumed, one for each two rails)"
            : " (assumed, one for each rail)",
        job_model->survey ? job_model->fabric.routing : "a fabric that never blocks", hosts,
        refusal, left_out ? " " : "", left_out ? left_out : "", lone_port_words(&job_model->fabric),
        mismatch, caveat ? " " : "", caveat ? caveat : "");
}

GArray *job_model_hosts_named(const JobModel *job_model, const GPtrArray *names, GError **error)
{
    const JobFabric *fabric = &job_model->fabric;
    g_autoptr(NameIndex) index = layout_index_hosts(fabric->layout);
    enum { UNUSABLE, FREE, TAKEN };
    g_autofree uint8_t *states = g_new0(uint8_t, fabric->layout->host_count + 1);
    FOR_EACH_VALUE (uint32_t, host, fabric->hosts)
        states[host] = FREE;
    g_autoptr(GArray) hosts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    FOR_EACH_POINTER (const char, name, names) {
        uint32_t host = NO_ID;
        NameFit fit = name_index_fits(index, name_parse(name, false), &host);
        unsigned state = fit == NAME_FOUND ? states[host] : UNUSABLE;
        if (state != FREE) {
            error_set(error,
                      fit >= NAME_REPEATED ? "several hosts are called %s: give the whole name"
                      : state == TAKEN     ? "%s is listed twice"
                                           : "%s is no GPU host of this fabric that a job can use",
                      name);
            return NULL;
        }
        states[host] = TAKEN;
        g_array_append_val(hosts, host);
    }
    return g_steal_pointer(&hosts);
}

/* NULL, with the reason in `why`, if the log's hosts cannot be found in the fabric. */
static GArray *hosts_of_log(const JobModel *job_model, const Measurement *log, const char **why)
{
    g_autoptr(GError) cause = NULL;
    GArray *hosts = job_model->survey && !job_model->why_not && log->hosts->len > 0
                        ? job_model_hosts_named(job_model, log->hosts, &cause)
                        : NULL;
    *why = !job_model->survey
               ? ""
               : words_intern(", since %s", cause                ? cause->message
                                            : job_model->why_not ? "this one cannot be modelled"
                                                                 : "the log's hosts are not known");
    return hosts;
}

/* Another GPU's model says nothing of a log, unless the user has chosen it. */
static const Platform *platform_of_log(const JobModel *job_model, const Measurement *log)
{
    bool fits = job_model->platform && (!log->gpu || job_model->platform_forced ||
                                        platform_has_gpu(job_model->platform, log->gpu));
    return fits ? job_model->platform : platform_for_gpu(log->gpu);
}

bool job_model_predict_log(const JobModel *job_model, const Measurement *log, Settings settings,
                           const GArray *hosts, Predictor *predictor, const char **premise)
{
    const Platform *platform = platform_of_log(job_model, log);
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
    g_autoptr(GArray) own = hosts ? NULL : hosts_of_log(job_model, log, &why);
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
        job_on_hosts(job_model->fabric.snapshot, job_model->fabric.layout, placed, nodes, per_node);
    *predictor = supply_predictor(platform, settings, log->collective, &placed_job,
                                  job_model->fabric.network);
    *premise = words_intern("%s, on %s hosts in this fabric, with its faults and %s.", job,
                            hosts ? "the given" : "the log's own", job_model->fabric.routing);
    return true;
}
