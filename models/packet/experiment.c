#include "models/packet/experiment.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"

/* A port that waits less than this share of its busy time is in no tree. */
static const double NOTICED_WAIT = 0.02;

/* For the refusal's estimate. */
static const double HOPS_PER_S = 2e7;

static const double FIRST_STEP_S = 1e-6;

enum { MOST_SAMPLES = 400, STEP_HOPS = 1 << 21 };

static bool is_affordable(const Experiment *experiment, GError **error)
{
    double hops = packet_sim_hops_due(experiment->sim);
    double bytes = 0;
    FOR_EACH (const FlowOrder, flow, experiment->flows)
        bytes += (double)flow->bytes;
    double fitting = exp2(floor(log2(bytes / experiment->flows->len * MOST_PACKET_HOPS / hops)));
    return hops <= MOST_PACKET_HOPS ||
           error_set(
               error,
               "these flows make %.2g packet hops, which would take about %.1f hours; the "
               "limit of %.2g has room for flows of %s each, which is %.2g%% of these bytes, or "
               "for %s of this size",
               hops, hops / HOPS_PER_S / 3600, MOST_PACKET_HOPS, words_bytes((uint64_t)fitting),
               100 * fitting * experiment->flows->len / bytes,
               words_count((uint64_t)(experiment->flows->len * MOST_PACKET_HOPS / hops), "flow"));
}

static Sample sample_now(const Experiment *experiment, double at_s)
{
    const Topology *topology = experiment->fabric->snapshot->topology;
    Sample sample = {.at_s = at_s};
    for (unsigned i = 0; i < experiment->watched_count; i++)
        sample.watched_bytes[i] =
            (double)packet_sim_flow(experiment->sim, experiment->watched[i]).delivered_bytes;
    for (PortId port = 0; port < topology->port_count; port++) {
        NodeId far = topology_neighbour(topology, port);
        PortResult result = packet_sim_port(experiment->sim, port);
        if (far != NO_ID && topology->nodes[far].kind == NODE_ADAPTER)
            sample.delivered_bytes += (double)result.sent_bytes;
        sample.queued_bytes += (double)result.queue_bytes;
        sample.deepest_queue_bytes = fmax(sample.deepest_queue_bytes, (double)result.queue_bytes);
    }
    return sample;
}

/* The run's length is not known, so whenever the samples are too many every other one goes. Returns
 * the time of the next. */
static double add_sample(const Experiment *experiment, double at_s, double *interval_s)
{
    GArray *samples = experiment->samples;
    Sample sample = sample_now(experiment, at_s);
    g_array_append_val(samples, sample);
    if (samples->len > MOST_SAMPLES) {
        for (unsigned i = 0; 2 * i < samples->len; i++)
            g_array_index(samples, Sample, i) = g_array_index(samples, Sample, 2 * i);
        g_array_set_size(samples, MOST_SAMPLES / 2 + 1);
        *interval_s *= 2;
    }
    return at_s + *interval_s;
}

/* Steps grow while little happens in them. They change no result. */
static void run_to_the_end(const Experiment *experiment, ExperimentWatcher watcher)
{
    PacketSim *sim = experiment->sim;
    double now_s = experiment->first_s;
    double step_s = FIRST_STEP_S;
    double interval_s = FIRST_STEP_S / 4;
    double sample_s = experiment->samples ? add_sample(experiment, now_s, &interval_s) : INFINITY;
    for (bool running = true; running;) {
        uint64_t before = packet_sim_hops(sim);
        bool samples = sample_s <= now_s + step_s;
        now_s = samples ? sample_s : now_s + step_s;
        running = packet_sim_run(sim, now_s);
        if (experiment->samples && (samples || !running))
            sample_s = add_sample(experiment, now_s, &interval_s);
        if (!samples)
            step_s *= packet_sim_hops(sim) - before < STEP_HOPS ? 2 : 0.5;
        if (watcher)
            watcher(fmin((double)packet_sim_hops(sim) / fmax(packet_sim_hops_due(sim), 1), 1));
    }
}

static GArray *find_trees(const Experiment *experiment, const Layout *layout)
{
    const PacketFabric *fabric = experiment->fabric;
    g_autofree PortTime *times = g_new0(PortTime, layout->topology->port_count + 1);
    for (PortId port = 0; port < layout->topology->port_count; port++) {
        PortResult result = packet_sim_port(experiment->sim, port);
        double rate = fabric->ports[port].bytes_per_s * fabric->ports[port].efficiency;
        if (rate > 0)
            times[port] = (PortTime){(double)result.sent_bytes / (rate * LINK_PAYLOAD_SHARE),
                                     result.waited_s};
    }
    return congestion_trees(layout, times, NOTICED_WAIT);
}

Experiment *experiment_run(const PacketFabric *fabric, const Layout *layout, const GArray *flows,
                           bool sampled, ExperimentWatcher watcher, GError **error)
{
    g_autoptr(Experiment) experiment = g_new(Experiment, 1);
    *experiment =
        (Experiment){fabric,
                     flows,
                     packet_sim_new(fabric, (const void *)flows->data, flows->len),
                     INFINITY,
                     .samples = sampled ? g_array_new(FALSE, FALSE, sizeof(Sample)) : NULL,
                     .watched_count = MIN(flows->len, WATCHED_FLOWS)};
    if (!is_affordable(experiment, error))
        return NULL;
    for (unsigned i = 1; i < experiment->watched_count; i++)
        experiment->watched[i] = i * (flows->len - 1) / (experiment->watched_count - 1);
    FOR_EACH (const FlowOrder, flow, flows)
        experiment->first_s = fmin(experiment->first_s, flow->start_s);
    run_to_the_end(experiment, watcher);
    experiment->last_s = NAN;
    for (unsigned flow = 0; flow < flows->len; flow++)
        experiment->last_s =
            fmax(experiment->last_s, packet_sim_flow(experiment->sim, flow).finish_s);
    experiment->trees = find_trees(experiment, layout);
    return g_steal_pointer(&experiment);
}

void experiment_free(Experiment *experiment)
{
    packet_sim_free(experiment->sim);
    g_clear_pointer(&experiment->samples, g_array_unref);
    g_clear_pointer(&experiment->trees, g_array_unref);
    g_free(experiment);
}

double experiment_flow_gbps(const Experiment *experiment, unsigned flow)
{
    const FlowOrder *order = &g_array_index(experiment->flows, FlowOrder, flow);
    return 8e-9 * (double)order->bytes /
           (packet_sim_flow(experiment->sim, flow).finish_s - order->start_s);
}
