#include "inspector/bandwidth/design_model.h"

#include "inspector/bandwidth/all_reduce.h"
#include "inspector/bandwidth/measured.h"
#include "inspector/checks/due_rates.h"
#include "models/base/words.h"
#include "models/evidence/subnet.h"
#include "models/fabric/graph.h"
#include "models/routing/hashing.h"

static double gbps_of(WholeRate rate)
{
    return rate.width * speed_lane_gbps(rate.speed);
}

/* That of the host's best adapter. Where it is not known, the platform's. */
static WholeRate whole_rate(const JobModel *job_model, const Host *host)
{
    const Survey *survey = job_model->survey;
    const WholeRate usual = {job_model->platform->speed, job_model->platform->lanes};
    WholeRate best = {0};
    for (unsigned rail = 0; rail < survey->layout->rails && gbps_of(best) < gbps_of(usual);
         rail++) {
        PortId port = layout_adapter_port(survey->layout, host->adapters[rail]);
        if (port == NO_ID)
            continue;
        WholeRate rate = {snapshot_link_number(survey->snapshot, FIELD_SPEED, port),
                          snapshot_link_number(survey->snapshot, FIELD_WIDTH, port)};
        if (gbps_of(rate) < gbps_of(usual))
            rate = (WholeRate){MAX(rate.speed, rates_due(survey, FIELD_SPEED, port)),
                               MAX(rate.width, rates_due(survey, FIELD_WIDTH, port))};
        best = gbps_of(rate) > gbps_of(best) ? rate : best;
    }
    return gbps_of(best) > 0 ? best : usual;
}

static const Claims *claims_of(const DesignModel *model)
{
    return &model->job_model->survey->evidence->papers.site.claims;
}

/* Lost uplinks must not lower the design, so the count is never less than the hosts call for. */
static void count_hashed_links(DesignModel *model)
{
    const Layout *layout = model->job_model->survey->layout;
    const Topology *topology = layout->topology;
    for (NodeId node = 0; node < topology->node_count; node++) {
        unsigned adapters = 0;
        FOR_EACH_PORT (port, topology, node) {
            NodeId far = topology_neighbour(topology, port);
            adapters += far != NO_ID && topology->nodes[far].kind == NODE_ADAPTER;
            model->trunks += topology_is_trunk(topology, port);
        }
        if (layout->positions[node].tier == 1)
            model->due_uplinks = fmax(model->due_uplinks,
                                      fmax(adapters / fmax(claims_of(model)->oversubscription, 1),
                                           layout_count_uplinks(layout, node)));
    }
}

DesignModel design_model_open(const JobModel *job_model)
{
    const Layout *layout = job_model->survey->layout;
    DesignModel model = {job_model, .rates = g_array_new(FALSE, FALSE, sizeof(WholeRate))};
    WholeRate slowest = {0};
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        if (!host->compute)
            continue;
        WholeRate rate = whole_rate(job_model, host);
        slowest = model.rates->len == 0 || gbps_of(rate) < gbps_of(slowest) ? rate : slowest;
        g_array_append_val(model.rates, slowest);
    }
    if (claims_of(&model)->oversubscription > 1)
        model.thin = job_model_design(job_model);
    const char *routing = claims_of(&model)->routing;
    if (job_model->fabric.network && network_is_hashed(job_model->fabric.network) &&
        !(routing && routing_is_adaptive(routing)))
        count_hashed_links(&model);
    return model;
}

void design_model_clear(DesignModel *model)
{
    g_clear_pointer(&model->rates, g_array_unref);
    job_fabric_clear(&model->thin);
}

static bool is_whole(const Job *job, unsigned adapters, WholeRate rate)
{
    for (const JobNode *node = job->nodes; node < job->nodes + job->node_count; node++) {
        if (node->adapter_count < MIN(adapters, job->gpus_per_node))
            return false;
        for (unsigned i = 0; i < node->adapter_count; i++)
            if (node->gbps[i] > 0 && node->gbps[i] < gbps_of(rate))
                return false;
    }
    return true;
}

static Predictor without_collisions(const DesignModel *model, const Predictor *job,
                                    WholeRate port_rate)
{
    WholeRate rate = {port_rate.speed, port_rate.width * model->job_model->gpu_rails};
    unsigned adapters = model->job_model->rails / model->job_model->gpu_rails;
    if (length_of(model->thin.hosts) >= job->nodes) {
        g_auto(Job) planned = job_fabric_first_nodes(&model->thin, job->nodes, job->gpus_per_node);
        if (is_whole(&planned, adapters, rate))
            return supply_predictor(job->platform, job->settings, job->collective, &planned,
                                    model->thin.network);
    }
    return predictor_with_adapters(predictor_healthy(job), MAX(adapters, 1), rate.speed,
                                   rate.width);
}

/* A job that has lost an adapter crosses more spines than a whole one would, and gets no allowance.
 */
static void allow_for_collisions(const DesignModel *model, WholeRate rate, bool worst_luck,
                                 Predictor *whole)
{
    const JobFabric *fabric = &model->job_model->fabric;
    unsigned nodes = MIN(whole->nodes, fabric->hosts->len);
    if (nodes < 2)
        return;
    g_auto(Job) job = job_fabric_first_nodes(fabric, nodes, whole->gpus_per_node);
    Predictor real = supply_predictor(whole->platform, whole->settings, whole->collective, &job,
                                      fabric->network);
    for (Algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
        Supply *due = &whole->supplies[algorithm];
        const Collisions *found = &real.supplies[algorithm].collisions;
        if (real.supplies[algorithm].adapters < due->adapters)
            continue;
        double goodput = link_goodput_bytes_per_s(rate.speed, rate.width);
        /* A trunk that is slow is no bad luck. */
        double as_hashed = fmin(found->s_per_byte, found->busiest_share / goodput);
        double by_luck =
            hashing_most_by_luck(found->leaf_queue_pairs / model->due_uplinks, model->trunks) *
            found->queue_pair_share / goodput;
        due->wire_s_per_byte =
            fmax(due->wire_s_per_byte, worst_luck ? by_luck : fmin(as_hashed, by_luck));
    }
}

static Predictor whole_like(const DesignModel *model, const Predictor *job, bool worst_luck)
{
    const GArray *rates = model->rates;
    WholeRate rate = rates->len ? g_array_index(rates, WholeRate, MIN(job->nodes, rates->len) - 1)
                                : (WholeRate){job->platform->speed, job->platform->lanes};
    Predictor whole = without_collisions(model, job, rate);
    if (model->due_uplinks > 0)
        allow_for_collisions(model, rate, worst_luck, &whole);
    return whole;
}

Predictor design_model_like(const DesignModel *model, const Predictor *job)
{
    return whole_like(model, job, false);
}

/* Gives the job the racks of the layout's first GPU hosts. False if there are too few. */
static bool fill_racks(Job *job, const Layout *layout)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < layout->host_count && count < job->node_count; i++)
        if (layout->hosts[i].compute)
            job->nodes[count++].domain = layout->hosts[i].rack;
    return count == job->node_count;
}

static Predictor usual_job(const DesignModel *model, Collective collective, unsigned nodes)
{
    const JobModel *job_model = model->job_model;
    const Survey *survey = job_model->survey;
    Predictor job = predictor_ideal(job_model->platform, USUAL_SETTINGS, collective, nodes,
                                    job_model->gpus_per_node);
    if (!platform_has_racks(job_model->platform))
        return job;
    /* The hosts stay in their racks, and each rack is one domain. */
    g_auto(Job) whole = {g_new0(JobNode, nodes), nodes, job.gpus_per_node};
    if (fill_racks(&whole, survey->layout) ||
        (survey->comparison && fill_racks(&whole, survey->comparison->layout)))
        job = supply_unblocked(job.platform, job.settings, collective, &whole);
    return job;
}

Predictor design_model_job(const DesignModel *model, Collective collective, unsigned nodes)
{
    Predictor job = usual_job(model, collective, nodes);
    return whole_like(model, &job, false);
}

Predictor design_model_measured_job(const DesignModel *model, Collective collective, unsigned nodes)
{
    Predictor job = usual_job(model, collective, nodes);
    return whole_like(model, &job, true);
}

double design_whole_GBps(const DesignModel *model, unsigned nodes)
{
    Predictor whole = design_model_job(model, ALL_REDUCE, MAX(nodes, 2));
    return supply_busbw_GBps(&whole, BENCHMARK_BYTES, predictor_at(&whole, BENCHMARK_BYTES).time_s);
}

bool design_is_claim(const DesignModel *model, unsigned nodes)
{
    const Claims *claims = claims_of(model);
    for (unsigned i = 0; i < claims->bandwidth_count; i++)
        if (claims->bandwidth[i].gpus >= LEAST_JOB_SHARE * nodes * model->job_model->gpus_per_node)
            return true;
    return false;
}

/* Between two claimed sizes, a straight line over the logarithm of the size. */
static double claimed_GBps(const Claims *claims, unsigned gpus)
{
    const BandwidthClaim *below = NULL;
    const BandwidthClaim *above = NULL;
    for (const BandwidthClaim *claim = claims->bandwidth;
         claim < claims->bandwidth + claims->bandwidth_count; claim++) {
        below = claim->gpus <= gpus && (!below || claim->gpus > below->gpus) ? claim : below;
        above = claim->gpus >= gpus && (!above || claim->gpus < above->gpus) ? claim : above;
    }
    if (!below || !above || below == above)
        return below ? below->busbw_GBps : above ? above->busbw_GBps : NAN;
    return below->busbw_GBps + (above->busbw_GBps - below->busbw_GBps) *
                                   log((double)gpus / below->gpus) /
                                   log((double)above->gpus / below->gpus);
}

double design_GBps(const DesignModel *model, unsigned nodes)
{
    return design_is_claim(model, nodes)
               ? claimed_GBps(claims_of(model), nodes * model->job_model->gpus_per_node)
               : design_whole_GBps(model, nodes);
}

const char *design_words(const DesignModel *model, unsigned nodes)
{
    const char *whole =
        length_of(model->thin.hosts) > 0
            ? "the same model on the same hosts when whole, with the oversubscription that is "
              "declared"
            : "the same model on the same hosts when whole, and a fabric that never blocks";
    if (model->due_uplinks > 0)
        whole = words_intern("%s, but for the hash collisions that luck explains", whole);
    if (design_is_claim(model, nodes))
        return "Design is the borrower's claim.";
    return claims_of(model)->bandwidth_count > 0
               ? words_intern(
                     "Design is the borrower's claim and, for jobs larger than any claimed, %s.",
                     whole)
               : words_intern("Design is %s.", whole);
}
