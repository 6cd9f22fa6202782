#include "inspector/score/delivery.h"

#include "inspector/bandwidth/benchmarks.h"
#include "inspector/bandwidth/measured.h"
#include "inspector/findings/deaths.h"
#include "inspector/findings/rule.h"
#include "models/base/words.h"

#include <math.h>

static const char *failed_run(const Evidence *evidence)
{
    g_autoptr(GPtrArray) jobs = deaths_standing(evidence, PROBE_JOB_DIED);
    g_autoptr(GPtrArray) pairs = deaths_standing(evidence, PROBE_PAIR_DIED);
    if (jobs->len + pairs->len > 0)
        return "a test run died";
    FOR_EACH_POINTER (const Measurement, log, evidence->measurements)
        if (measured_has_wrong_results(log))
            return "a test run gave wrong results";
    return NULL;
}

static const char *hosts_left_out(const JobFabric *fabric, bool partitions_are_wrong)
{
    unsigned count = 0;
    FOR_EACH (const LeftOut, out, fabric->left_out)
        count += partitions_are_wrong || out->obstacle != OBSTACLE_PARTITION;
    return count ? words_intern("a job must leave out %s", words_count(count, "host")) : NULL;
}

/* NULL if the job gets enough. `design` names what `design_GBps` is. */
static const char *shortfall(const Survey *survey, unsigned gpus, double GBps, Availability drops,
                             const char *origin, double design_GBps, const char *design)
{
    double line = survey->rules->least_bandwidth;
    double sustained = availability_apply(drops, GBps);
    if (!(sustained < line * design_GBps))
        return drops.at_most ? "links may now drop more often than their counters can say" : NULL;
    return words_intern("%s get a %s %.1f%% of %s%s, under the line of %g%%",
                        words_count(gpus, "GPU"), origin, percent_of(sustained, design_GBps),
                        design, GBps < line * design_GBps ? "" : " once link drops are counted",
                        100 * line);
}

/* An all-reduce between hosts of this fabric, with messages that fill the links. */
static bool is_fair(const Survey *survey, const Measurement *log)
{
    return !measured_objection(log, survey->layout, 0) && log->ranks > log->gpus_per_node &&
           log->ranks > MOST_GPUS_PER_NODE * !log->gpus_per_node &&
           measured_headline(log)->bytes >= LEAST_FAIR_BYTES;
}

static bool is_superseded(const Survey *survey, const Measurement *log)
{
    FOR_EACH_POINTER (const Measurement, other, survey->evidence->measurements)
        if (log->taken != MOMENT_UNKNOWN && other->taken > log->taken &&
            other->ranks >= LEAST_JOB_SHARE * log->ranks && is_fair(survey, other))
            return true;
    return false;
}

/* What a log is held to: a claim for just its size, or else the design figure, if the log ran as
 * the design's jobs do and on their kind of GPU. NaN otherwise. */
static double log_design_GBps(const Survey *survey, const DesignModel *design,
                              const Measurement *log, bool worst_luck)
{
    double claim = measured_claim_GBps(&survey->evidence->papers.site.claims, log);
    if (!isnan(claim) || !design->job_model)
        return claim;
    const JobModel *job_model = design->job_model;
    unsigned nodes = log->ranks / job_model->gpus_per_node;
    if ((log->gpus_per_node && log->gpus_per_node != job_model->gpus_per_node) ||
        (log->gpu && !job_model->platform_forced &&
         !platform_has_gpu(job_model->platform, log->gpu)))
        return NAN;
    if (design_is_claim(design, nodes))
        return design_GBps(design, nodes);
    Predictor whole =
        (worst_luck ? design_model_measured_job : design_model_job)(design, ALL_REDUCE, nodes);
    return measured_by_model_GBps(log, measured_headline(log)->bytes, &whole);
}

/* Sets `most_gpus` to the largest job that a log was judged for. */
static const char *measured_shortfall(const Survey *survey, const DesignModel *design,
                                      unsigned *most_gpus)
{
    FOR_EACH_POINTER (const Measurement, log, survey->evidence->measurements) {
        double due = is_fair(survey, log) && !is_superseded(survey, log)
                         ? log_design_GBps(survey, design, log, false)
                         : NAN;
        if (isnan(due))
            continue;
        const MeasuredRow *row = measured_headline(log);
        double kept =
            log->early_s > 0 ? fmin(log->early_s / log->late_s, 1) : 1; /* as it went on */
        double GBps = kept * measurement_busbw_GBps(log, row->bytes, row->time_s[0]);
        Availability drops = design->job_model ? measured_availability(design->job_model, log)
                                               : (Availability){.share = NAN};
        const char *why = shortfall(survey, log->ranks, GBps, drops, "measured", due, "design");
        /* A run that may have been unlucky has still not shown that the cluster delivers. */
        if (why && !shortfall(survey, log->ranks, GBps, drops, "measured",
                              log_design_GBps(survey, design, log, true), "design"))
            return words_intern(
                "%s; bad luck in ECMP's hashing could explain that, so run it again", why);
        if (why)
            return why;
        *most_gpus = MAX(*most_gpus, log->ranks);
    }
    return NULL;
}

/* A low claim excuses nothing, so the hosts are held to what they would get when whole as well. */
static const char *modelled_shortfall(const DesignModel *design, unsigned measured_gpus)
{
    const Survey *survey = design->job_model->survey;
    g_autoptr(GArray) sizes = benchmarks_sizes(design->job_model);
    const char *why = NULL;
    for (unsigned i = sizes->len; !why && i-- > 0;) {
        unsigned nodes = g_array_index(sizes, unsigned, i);
        bool measured = measured_gpus >= LEAST_JOB_SHARE * nodes * design->job_model->gpus_per_node;
        if (measured && !benchmarks_have_alltoall(design->job_model))
            break;
        Benchmark run = benchmarks_estimate(design, nodes);
        if (!measured)
            why = shortfall(survey, run.gpus, run.model.busbw_GBps, run.availability, "modelled",
                            run.design_GBps, "design");
        if (!why && !measured && run.design_is_claim)
            why =
                shortfall(survey, run.gpus, run.model.busbw_GBps, run.availability, "modelled",
                          design_whole_GBps(design, nodes), "what the same hosts would when whole");
        if (!why && run.alltoall_design_GBps > 0)
            why = shortfall(survey, run.gpus, run.alltoall.busbw_GBps, run.availability, "modelled",
                            run.alltoall_design_GBps, "design in an alltoall");
    }
    return why;
}

static int compare_names(gconstpointer a, gconstpointer b, gpointer hosts)
{
    return words_compare(((const Host *)hosts)[*(const uint32_t *)a].name,
                         ((const Host *)hosts)[*(const uint32_t *)b].name);
}

/* How often a walk along the hosts enters another unit. */
static unsigned count_crossings(const Layout *layout, const GArray *hosts)
{
    unsigned count = 0;
    for (unsigned i = 1; i < hosts->len; i++)
        count += layout->hosts[g_array_index(hosts, uint32_t, i)].unit !=
                 layout->hosts[g_array_index(hosts, uint32_t, i - 1)].unit;
    return count;
}

/* Schedulers rank a job's hosts by name. So hosts that are in each other's units send its rings
 * over the spines, where ECMP makes them collide, whatever the design says. A site whose names
 * mostly ignore its units is taken to rank by topology. */
static const char *shortfall_by_name(const DesignModel *design, unsigned measured_gpus)
{
    const JobModel *job_model = design->job_model;
    const JobFabric *fabric = &job_model->fabric;
    unsigned nodes = fabric->hosts->len;
    unsigned gpus = nodes * job_model->gpus_per_node;
    if (!network_is_hashed(fabric->network) || measured_gpus >= LEAST_JOB_SHARE * gpus)
        return NULL;
    g_autoptr(GArray) by_name = g_array_copy(fabric->hosts);
    g_array_sort_with_data(by_name, compare_names, fabric->layout->hosts);
    unsigned needed = count_crossings(fabric->layout, fabric->hosts);
    unsigned crossings = count_crossings(fabric->layout, by_name);
    if (crossings == needed || 2 * (crossings - needed) > nodes)
        return NULL;
    g_auto(Job) job =
        job_on_hosts(fabric->snapshot, fabric->layout, by_name, nodes, job_model->gpus_per_node);
    const char *why = shortfall(
        job_model->survey, gpus,
        all_reduce_predict(job_model->platform, &job, fabric->network).busbw_GBps,
        (Availability){.share = NAN}, "modelled", design_whole_GBps(design, nodes), "design");
    return why ? words_intern("some hosts are in other units than their names suggest, and ranked "
                              "by name %s",
                              why)
               : NULL;
}

const char *delivery_objection(const Survey *survey, bool partitions_are_wrong)
{
    if (survey->rules->least_bandwidth == 0)
        return NULL;
    const char *why = failed_run(survey->evidence);
    why = why ? why : survey->cut_domain;
    if (why)
        return why;
    g_auto(JobModel) job_model;
    job_model_open(&job_model, survey, ROUTES_AS_FOUND);
    bool modelled = !job_model_why_not_unasked(&job_model);
    if (modelled && job_model.fabric.refusal)
        return words_intern("no job can start, since %s", job_model.fabric.refusal);
    why = modelled ? hosts_left_out(&job_model.fabric, partitions_are_wrong) : NULL;
    g_auto(DesignModel) design = modelled ? design_model_open(&job_model) : (DesignModel){0};
    unsigned measured_gpus = 0;
    why = why ? why : measured_shortfall(survey, &design, &measured_gpus);
    why = why || !modelled ? why : modelled_shortfall(&design, measured_gpus);
    if (why || modelled)
        return why ? why : shortfall_by_name(&design, measured_gpus);
    if (survey->whole && job_model.why_not && job_model.platform &&
        platform_has_racks(job_model.platform))
        return words_intern("its bandwidth could not be modelled: %s", job_model.why_not);
    /* Hosts with GPUs whose bandwidth nothing shows have not been seen to deliver. */
    const Layout *layout = survey->layout;
    bool unnamed = survey->whole && layout->rails == USUAL_RAILS &&
                   layout_count_machines(layout) > layout->host_count;
    return measured_gpus == 0 && layout->rails > 1 &&
                   (unnamed || (!job_model.platform && layout_shows_gpu_hosts(layout)))
               ? "its bandwidth could not be modelled, and no log is held to a claim"
               : NULL;
}
