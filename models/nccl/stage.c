#include "models/nccl/stage.h"

#include "models/base/words.h"
#include "models/evidence/subnet.h"

/* Where ftree is asked for, its root GUID file is taken to be in order. */
static void compute_tables(Stage *stage, Routing engine)
{
    bool refused = engine == ROUTING_FTREE && tables_ftree_refusal(stage->snapshot, true);
    stage->tables = tables_compute(stage->snapshot, refused ? ROUTING_MINHOP : engine, true);
    stage->routing = refused ? "computed minhop tables, since ftree refuses the fabric"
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

static void route_as_found(Stage *stage)
{
    const char *engine = snapshot_text(stage->snapshot, FIELD_ACTIVE_ROUTING, 0);
    engine = engine
                 ? engine
                 : routing_first_engine(snapshot_text(stage->snapshot, FIELD_ROUTING_ENGINES, 0));
    double adapts = switches_adapt(stage->snapshot);
    stage->routing_assumed = isnan(adapts) && !engine;
    if (stage->routing_assumed)
        stage->routing = "adaptive routing (assumed)";
    if (isnan(adapts) ? !engine || routing_is_adaptive(engine) : adapts > 0)
        return;
    bool named = engine && !routing_is_adaptive(engine);
    stage->tables = tables_recorded(stage->snapshot);
    stage->routing = named ? words_intern("the switches' own %s tables", engine)
                           : "the tables that the subnet manager programmed";
    if (stage->tables)
        return;
    compute_tables(stage, named && g_str_equal(engine, "ftree") ? ROUTING_FTREE : ROUTING_MINHOP);
    if (!named)
        stage->routing = "static routes, since adaptive routing is off in the switches (minhop's "
                         "tables are assumed)";
    stage->routing_assumed = !named;
}

bool stage_open(Stage *stage, const Snapshot *snapshot, const Layout *layout, Speed speed,
                int routes)
{
    *stage = (Stage){snapshot,
                     layout,
                     speed,
                     .network = network_new(snapshot, layout, speed),
                     .routing = "adaptive routing",
                     .left_out = g_array_new(FALSE, FALSE, sizeof(LeftOut)),
                     .refusal = job_start_refusal(snapshot)};
    stage->hosts = job_available_hosts(snapshot, layout, stage->left_out);
    if (routes == ROUTES_AS_FOUND) {
        route_as_found(stage);
    } else if (routes == ROUTES_RECORDED) {
        stage->tables = tables_recorded(snapshot);
        stage->routing = "the switches' own tables";
    } else if (routes != ROUTING_ADAPTIVE) {
        compute_tables(stage, routes);
    }
    network_follow_tables(stage->network, stage->tables);
    return routes != ROUTES_RECORDED || stage->tables;
}

void stage_clear(Stage *stage)
{
    g_clear_pointer(&stage->network, network_free);
    g_clear_pointer(&stage->tables, tables_free);
    g_clear_pointer(&stage->hosts, g_array_unref);
    g_clear_pointer(&stage->left_out, g_array_unref);
}
