#include "models/nccl/job_fabric.h"

#include "models/base/words.h"
#include "models/evidence/subnet.h"
#include "models/routing/compute.h"

const char *const ROUTES_NAMES[] = {
    [ROUTING_MINHOP] = "minhop", [ROUTING_FTREE] = "ftree",      [ROUTING_ADAPTIVE] = "adaptive",
    [ROUTES_ECMP] = "ecmp",      [ROUTES_RECORDED] = "recorded", NULL};

/* Where ftree is asked for, its root GUID file is taken to be in order. */
static void compute_tables(JobFabric *fabric, Routing engine)
{
    bool refused = engine == ROUTING_FTREE && tables_ftree_refusal(fabric->snapshot, true);
    fabric->engine = refused ? ROUTING_MINHOP : engine;
    fabric->tables = tables_compute(fabric->snapshot, fabric->engine, true);
    fabric->tables_computed = true;
    fabric->routing = refused ? "computed minhop tables, since ftree refuses the fabric"
                              : words_intern("computed %s tables", ROUTING_NAMES[engine]);
}

/* What most of the switches that say so do: 1 for adaptive routing, 0 for none, NaN if none says.
 */
static double switches_adapt(const Snapshot *snapshot)
{
    unsigned counts[2] = {0};
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        if (snapshot->topology->nodes[node].kind == NODE_SWITCH &&
            snapshot_known(snapshot, FIELD_ADAPTIVE_ROUTING, node))
            counts[snapshot_number(snapshot, FIELD_ADAPTIVE_ROUTING, node) != 0]++;
    return counts[0] + counts[1] == 0 ? NAN : (double)(counts[1] > counts[0]);
}

static void route_as_found(JobFabric *fabric)
{
    const char *engine = snapshot_text(fabric->snapshot, FIELD_ACTIVE_ROUTING, 0);
    engine = engine
                 ? engine
                 : routing_first_engine(snapshot_text(fabric->snapshot, FIELD_ROUTING_ENGINES, 0));
    double adapts = switches_adapt(fabric->snapshot);
    fabric->routing_assumed = isnan(adapts) && !engine;
    if (fabric->routing_assumed)
        fabric->routing = "adaptive routing (assumed)";
    if (isnan(adapts) ? !engine || routing_is_adaptive(engine) : adapts > 0)
        return;
    bool named = engine && !routing_is_adaptive(engine);
    fabric->tables = tables_recorded(fabric->snapshot);
    fabric->routing = named ? words_intern("the switches' own %s tables", engine)
                            : "the tables that the subnet manager programmed";
    if (fabric->tables)
        return;
    compute_tables(fabric, named && g_str_equal(engine, "ftree") ? ROUTING_FTREE : ROUTING_MINHOP);
    if (!named)
        fabric->routing = "static routes, since adaptive routing is off in the switches (minhop's "
                          "tables are assumed)";
    fabric->routing_assumed = !named;
}

static void route_ethernet(JobFabric *fabric, int routes)
{
    double adapts = switches_adapt(fabric->snapshot);
    if (routes == ROUTING_ADAPTIVE || (routes == ROUTES_AS_FOUND && adapts > 0))
        return;
    if (routes != ROUTES_ECMP && routes != ROUTES_AS_FOUND) {
        fabric->why_not = words_intern("Ethernet has no %s tables: its routing is adaptive or ecmp",
                                       ROUTES_NAMES[routes]);
        return;
    }
    fabric->routing_assumed = routes == ROUTES_AS_FOUND && isnan(adapts);
    fabric->routing = fabric->routing_assumed ? "ECMP (assumed)"
                      : snapshot_has(fabric->snapshot, FIELD_HASH_SEED)
                          ? "ECMP"
                          : "ECMP (with hash seeds that are assumed to differ)";
    network_hash_flows(fabric->network, true);
}

bool job_fabric_open(JobFabric *fabric, const Snapshot *snapshot, const Layout *layout, Speed speed,
                     int routes)
{
    *fabric = (JobFabric){snapshot,
                          layout,
                          speed,
                          .network = network_new(snapshot, layout, speed),
                          .routing = "adaptive routing",
                          .left_out = g_array_new(FALSE, FALSE, sizeof(LeftOut)),
                          .refusal = job_start_refusal(snapshot)};
    fabric->hosts = job_available_hosts(snapshot, layout, 0, fabric->left_out);
    if (topology_is_ethernet(snapshot->topology)) {
        route_ethernet(fabric, routes);
    } else if (routes == ROUTES_ECMP) {
        fabric->why_not =
            "InfiniBand has no ecmp: its routing is adaptive, minhop, ftree or recorded";
    } else if (routes == ROUTES_AS_FOUND) {
        route_as_found(fabric);
    } else if (routes == ROUTES_RECORDED) {
        fabric->tables = tables_recorded(snapshot);
        fabric->routing = "the switches' own tables";
        fabric->why_not = fabric->tables ? NULL : "some switch has no recorded forwarding table";
    } else if (routes != ROUTING_ADAPTIVE) {
        compute_tables(fabric, routes);
    }
    network_follow_tables(fabric->network, fabric->tables);
    return !fabric->why_not;
}

void job_fabric_clear(JobFabric *fabric)
{
    g_clear_pointer(&fabric->network, network_free);
    g_clear_pointer(&fabric->tables, tables_free);
    g_clear_pointer(&fabric->hosts, g_array_unref);
    g_clear_pointer(&fabric->left_out, g_array_unref);
}
