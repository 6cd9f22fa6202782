#include "models/evidence/oversubscription.h"

#include "models/base/words.h"
#include "models/fabric/graph.h"

#include <gsl/gsl_statistics_double.h>

typedef struct {
    double hosts;
    double uplinks;
} Load;

/* A switch's links to hosts, or upwards. */
typedef struct {
    unsigned links;
    unsigned rated;
    double gbps; /* of those that are rated */
} Side;

static void add_link(Side *side, double gbps)
{
    side->links++;
    side->rated += gbps > 0;
    side->gbps += gbps;
}

static double gbps_of(Side side)
{
    if (side.rated == side.links)
        return side.gbps;
    return side.rated ? side.gbps / side.rated * side.links : NAN;
}

/* Without spines, it is the cables between leaves that carry what hosts on different ones say. */
static bool leads_to_other_hosts(const Layout *layout, PortId port)
{
    const Topology *topology = layout->topology;
    if (layout->tiers > 1 || layout->units == 1 || !topology_is_cabled(topology, port))
        return layout_is_uplink(layout, port);
    NodeId far = topology_neighbour(topology, port);
    return topology->nodes[far].kind == NODE_SWITCH && far != topology->ports[port].node;
}

/* Where no trunk has a known rate, links are counted instead. */
static Load load_of(const Snapshot *snapshot, const Layout *layout, NodeId node, bool rated)
{
    const Topology *topology = snapshot->topology;
    Side hosts = {0};
    Side uplinks = {0};
    FOR_EACH_PORT (port, topology, node) {
        double gbps = rated ? snapshot_link_gbps(snapshot, port) : 1;
        if (leads_to_other_hosts(layout, port))
            add_link(&uplinks, gbps);
        else if (topology_is_cabled(topology, port) &&
                 topology->nodes[topology_neighbour(topology, port)].kind == NODE_ADAPTER)
            add_link(&hosts, gbps);
    }
    return (Load){gbps_of(hosts), gbps_of(uplinks)};
}

static bool has_rated_trunk(const Snapshot *snapshot)
{
    for (PortId port = 0; port < snapshot->topology->port_count; port++)
        if (topology_is_trunk(snapshot->topology, port) && snapshot_link_gbps(snapshot, port) > 0)
            return true;
    return false;
}

static double worst_unit(const Snapshot *snapshot, const Layout *layout, bool rated)
{
    double worst = NAN;
    for (unsigned unit = 1; layout->rail_optimized && unit <= layout->units; unit++) {
        double ratios[MAX_RAILS];
        size_t count = 0;
        for (unsigned rail = 0; rail < layout->rails; rail++) {
            NodeId leaf = layout_leaf(layout, unit, rail);
            Load load = leaf == NO_ID ? (Load){0} : load_of(snapshot, layout, leaf, rated);
            if (load.hosts > 0 && load.uplinks > 0)
                ratios[count++] = load.hosts / load.uplinks;
        }
        worst = count > 0 ? fmax(worst, gsl_stats_median(ratios, 1, count)) : worst;
    }
    return worst;
}

Oversubscription oversubscription_measure(const Snapshot *snapshot, const Layout *layout)
{
    Oversubscription measured = {.overall = NAN, .worst_leaf = NO_ID};
    bool rated = has_rated_trunk(snapshot);
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    g_autofree double *tier_uplinks = g_new0(double, layout->tiers + 1);
    double hosts = 0;
    unsigned with_hosts = 0;
    for (NodeId node = 0; node < snapshot->topology->node_count; node++) {
        const Position *position = &layout->positions[node];
        Load load = position->tier ? load_of(snapshot, layout, node, rated) : (Load){0};
        double ratio = load.hosts / load.uplinks;
        with_hosts += load.hosts != 0;
        tier_uplinks[position->tier] += load.uplinks;
        if (position->tier != 1 || (layout->units > 0 && position->unit == 0) || !(ratio > 0) ||
            isinf(ratio))
            continue;
        hosts += load.hosts;
        g_array_append_val(ratios, ratio);
        if (ratio > measured.worst)
            measured = (Oversubscription){NAN, ratio, node, NAN};
    }
    /* Nothing has to leave the only switch that has hosts. */
    if (ratios->len == 0 || with_hosts == 1)
        return (Oversubscription){NAN, NAN, NO_ID, NAN};
    measured.overall = gsl_stats_median((void *)ratios->data, 1, ratios->len);
    for (unsigned tier = 2; tier < layout->tiers; tier++)
        if (tier_uplinks[tier] > 0)
            measured.overall = MAX(measured.overall, hosts / tier_uplinks[tier]);
    measured.worst_unit = fmax(measured.overall, worst_unit(snapshot, layout, rated));
    return measured;
}

const char *oversubscription_words(double ratio)
{
    return words_intern(ratio < 100 ? "%.3g:1" : "%.0f:1", ratio);
}
