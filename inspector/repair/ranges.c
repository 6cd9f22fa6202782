#include "inspector/repair/ranges.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

/* A world is one guess at all that is unknown of the site. Worlds are slow to model and errors are
 * not, so each world is taken with every one of a few evenly spaced errors. */
enum { WORLDS = 20, ERRORS = 25, DRAWS = WORLDS * ERRORS };

typedef struct {
    Yield in[WORLDS];
} Spread;

/* Where nothing says how an InfiniBand fabric routes, half the worlds have static tables. */
static int routes_in(const Planner *planner, unsigned world)
{
    const Snapshot *snapshot = planner->inspection->survey->snapshot;
    bool known = topology_is_ethernet(snapshot->topology) ||
                 snapshot_has(snapshot, FIELD_ACTIVE_ROUTING) ||
                 snapshot_has(snapshot, FIELD_ROUTING_ENGINES) ||
                 snapshot_has(snapshot, FIELD_ADAPTIVE_ROUTING);
    return known || world < WORLDS / 2 ? ROUTES_AS_FOUND : ROUTING_MINHOP;
}

/* Opens the fabric after `steps`, which may be NULL, unless the last world's will do. */
static void enter(RepairedFabric *fabric, const Planner *planner, const GPtrArray *steps,
                  unsigned world)
{
    if (world == 0 || routes_in(planner, world) != routes_in(planner, world - 1)) {
        repaired_clear(fabric);
        *fabric = repaired_open(planner, steps, routes_in(planner, world));
    }
    /* As at two of a host's eight positions. */
    fabric->drops_half_rate = world % 4 == 2;
}

/* Every other world has its ranks out of order. */
static Yield yield_in(const RepairedFabric *fabric, const GArray *hosts, unsigned nodes,
                      unsigned world)
{
    g_autoptr(GArray) ranked =
        g_array_set_size(g_array_copy((GArray *)hosts), MIN(nodes, hosts->len));
    if (world % 2)
        job_shuffle_hosts(fabric->layout, ranked, world);
    return repaired_yield(fabric, ranked, nodes);
}

static double with_error(Yield yield, unsigned error)
{
    double sigma = log1p(MODEL_ERROR) / gsl_cdf_ugaussian_Pinv(0.95);
    return fmin(yield.busbw_GBps * exp(gsl_cdf_gaussian_Pinv((error + 0.5) / ERRORS, sigma)),
                yield.ceiling_GBps);
}

/* Of `spread`, less `base` in the same world and with the same error. The figure is the case that
 * the evidence points to, so the range always takes it in. */
static Estimate estimate_of(double GBps, const Spread *spread, const Spread *base)
{
    double draws[DRAWS];
    for (unsigned i = 0; i < DRAWS; i++)
        draws[i] = with_error(spread->in[i / ERRORS], i % ERRORS) -
                   (base ? with_error(base->in[i / ERRORS], i % ERRORS) : 0);
    gsl_sort(draws, 1, DRAWS);
    return (Estimate){GBps, fmin(gsl_stats_quantile_from_sorted_data(draws, 1, DRAWS, 0.1), GBps),
                      fmax(gsl_stats_quantile_from_sorted_data(draws, 1, DRAWS, 0.9), GBps)};
}

static GArray *job_sizes(const Planner *planner)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(Recovery));
    unsigned smaller = 0;
    for (unsigned i = 0; i < inspection_benchmark_count(planner->inspection); i++) {
        unsigned nodes = inspection_benchmark_at(planner->inspection, i)->gpus /
                         planner->job_model.gpus_per_node;
        if (nodes != planner->nodes)
            g_array_append_val(sizes, (Recovery){.nodes = nodes});
        smaller += nodes < planner->nodes;
    }
    return g_array_insert_val(sizes, smaller, (Recovery){.nodes = planner->nodes});
}

GArray *ranges_recoveries(const Planner *planner, const GPtrArray *steps)
{
    GArray *recoveries = job_sizes(planner);
    g_autofree Spread *before = g_new0(Spread, recoveries->len);
    g_autofree Spread *after = g_new0(Spread, recoveries->len);
    g_auto(RepairedFabric) unrepaired = {0};
    g_auto(RepairedFabric) repaired = {0};
    for (unsigned world = 0; world < WORLDS; world++) {
        enter(&unrepaired, planner, NULL, world);
        enter(&repaired, planner, steps, world);
        for (unsigned i = 0; i < recoveries->len; i++) {
            unsigned nodes = g_array_index(recoveries, Recovery, i).nodes;
            before[i].in[world] = yield_in(&unrepaired, unrepaired.fabric.hosts, nodes, world);
            after[i].in[world] = yield_in(&repaired, repaired.fabric.hosts, nodes, world);
        }
    }
    for (unsigned i = 0; i < recoveries->len; i++) {
        Recovery *row = &g_array_index(recoveries, Recovery, i);
        double after_GBps = after[i].in[0].busbw_GBps;
        row->design_GBps = planner_design_GBps(planner, row->nodes);
        row->before = estimate_of(before[i].in[0].busbw_GBps, &before[i], NULL);
        row->after = estimate_of(after_GBps, &after[i], NULL);
        row->gain = estimate_of(after_GBps - row->before.GBps, &after[i], &before[i]);
    }
    return recoveries;
}

Estimate ranges_on_hosts(const Planner *planner, const GArray *hosts)
{
    Spread spread;
    g_auto(RepairedFabric) fabric = {0};
    for (unsigned world = 0; world < WORLDS; world++) {
        enter(&fabric, planner, NULL, world);
        spread.in[world] = yield_in(&fabric, hosts, hosts->len, world);
    }
    return estimate_of(spread.in[0].busbw_GBps, &spread, NULL);
}
