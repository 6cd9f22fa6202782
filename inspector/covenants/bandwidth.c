/* The warning: covenants count links, and a job runs at the pace of its worst host. */
#include "inspector/covenants/watch.h"

#include "inspector/bandwidth/benchmarks.h"
#include "inspector/bandwidth/measured.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"

static AllReduce on_all_hosts(const JobModel *job_model, const JobFabric *fabric)
{
    if (fabric->refusal || fabric->hosts->len < 2)
        return (AllReduce){.limit = fabric->refusal ? fabric->refusal
                                                    : "fewer than two hosts can take part"};
    g_auto(Job) job = job_fabric_first_nodes(fabric, fabric->hosts->len, job_model->gpus_per_node);
    return all_reduce_predict(job_model->platform, &job, fabric->network);
}

/* The design figure of a job on all the hosts that there should be. */
static DesignFigure cluster_design(const JobModel *job_model)
{
    g_auto(JobFabric) planned = job_model->platform ? job_model_design(job_model) : (JobFabric){0};
    unsigned hosts = MAX(length_of(planned.hosts), length_of(job_model->fabric.hosts) +
                                                       length_of(job_model->fabric.left_out));
    DesignFigure design = {.gpus = hosts * job_model->gpus_per_node, .busbw_GBps = NAN};
    const Claims *claims = &job_model->survey->evidence->papers.site.claims;
    BandwidthClaim largest = {0};
    for (unsigned i = 0; i < claims->bandwidth_count; i++)
        largest = claims->bandwidth[i].gpus > largest.gpus ? claims->bandwidth[i] : largest;
    if (largest.gpus > 0 && largest.gpus >= LEAST_JOB_SHARE * design.gpus)
        return (DesignFigure){largest.gpus, largest.busbw_GBps, true};
    if (job_model_why_not_unasked(job_model))
        return design;
    g_auto(DesignModel) model = design_model_open(job_model);
    design.busbw_GBps = design_whole_GBps(&model, hosts);
    return design;
}

/* An all-reduce across racks leaves most adapters idle, and would hide their faults. */
static void remodel_alltoall(Watch *watch, const JobModel *job_model)
{
    g_auto(DesignModel) design = design_model_open(job_model);
    Benchmark run = benchmarks_estimate(&design, job_model->fabric.hosts->len);
    if (run.alltoall_design_GBps == 0)
        return;
    watch->alltoall_share = run.alltoall.busbw_GBps / run.alltoall_design_GBps;
    watch->alltoall_limit = words_intern("%s, in an alltoall", run.alltoall.limit);
}

void bandwidth_remodel(Watch *watch)
{
    g_auto(JobModel) job_model;
    job_model_open(&job_model, watch->survey, ROUTES_AS_FOUND);
    DesignFigure *design = &watch->result->design;
    if (isnan(design->busbw_GBps) ||
        (design->is_claim &&
         length_of(job_model.fabric.hosts) * job_model.gpus_per_node > design->gpus)) {
        DesignFigure latest = cluster_design(&job_model);
        *design = latest.gpus >= design->gpus || !isnan(latest.busbw_GBps) ? latest : *design;
    }
    const char *why_not = job_model_why_not_unasked(&job_model);
    AllReduce model =
        why_not ? (AllReduce){.busbw_GBps = NAN} : on_all_hosts(&job_model, &job_model.fabric);
    watch->modelled_GBps = model.busbw_GBps;
    watch->modelled_limit = model.limit;
    watch->alltoall_share = NAN;
    if (model.busbw_GBps > 0 && benchmarks_have_alltoall(&job_model))
        remodel_alltoall(watch, &job_model);
    if (why_not)
        sentences_add_once(watch->result->notes, "Bandwidth was not modelled where %s.",
                           watch->survey->whole ? why_not : "the whole topology was not read");
}

static bool links_in_breach(const Monitoring *result)
{
    for (CovenantId id = 0; id <= COVENANT_BIT_ERRORS; id++)
        if (result->covenants[id].open && result->covenants[id].open->kind == EPISODE_BREACH)
            return true;
    return false;
}

/* The last snapshot before this one that could be modelled, or MOMENT_UNKNOWN. */
static Moment last_modelled(const GArray *series)
{
    for (unsigned i = series->len; i > 0; i--)
        if (point_at(series, i - 1)->state != POINT_UNKNOWN)
            return point_at(series, i - 1)->taken;
    return MOMENT_UNKNOWN;
}

static void warn(const Watch *watch, MetricPoint point)
{
    GArray *warnings = watch->result->warnings;
    BandwidthWarning *last =
        warnings->len ? &g_array_index(warnings, BandwidthWarning, warnings->len - 1) : NULL;
    BandwidthWarning now = {point.taken, point.taken, point.value,
                            point.value == watch->alltoall_share ? watch->alltoall_limit
                                                                 : watch->modelled_limit};
    if (!last || last->to != last_modelled(watch->result->modelled) ||
        (double)(point.taken - last->to) > watch->rules->covenants.max_gap_s) {
        g_array_append_val(warnings, now);
        return;
    }
    now.from = last->from;
    last->to = point.taken;
    *last = now.lowest_share < last->lowest_share ? now : *last;
}

void bandwidth_observe(Watch *watch, const Snapshot *snapshot)
{
    MetricPoint point = {snapshot->taken, POINT_UNKNOWN, NAN,
                         watch->rules->covenants.least_modelled};
    if (snapshot_has(snapshot, FIELD_WHOLE_FABRIC))
        point.value =
            fmin(watch->modelled_GBps / watch->result->design.busbw_GBps, watch->alltoall_share);
    if (!isnan(point.value))
        point.state = point.value < point.limit ? POINT_BEYOND : POINT_WITHIN;
    if (point.state == POINT_BEYOND && !links_in_breach(watch->result))
        warn(watch, point);
    g_array_append_val(watch->result->modelled, point);
}
