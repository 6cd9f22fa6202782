/* Failures that come by themselves, at published rates. docs/twin.md gives the sources. */
#include "models/base/noise.h"
#include "twin/faults/fault.h"

static const double HOST_LINKS_PER_YEAR = 12 * 0.00057;
static const double LEAVES_PER_YEAR = 12 * 0.00051;
static const double MODULES_PER_YEAR = 0.004;
static const double SINGLE_LANE_SHARE = 0.9;

typedef struct {
    Twin *twin;
    double pace;
    int64_t duration_s;
    GArray *failures; /* of AimedOrder */
} Wear;

/* Each part has its own time to failure, so a longer run only adds to a shorter one. */
static void draw_failure(const Wear *wear, const char *kind, uint32_t target, double per_year)
{
    uint64_t key = noise_key(noise_key_text(wear->twin->state->seed, kind), target);
    double at_s = -log(noise_unit(key)) / (per_year * wear->pace) * YEAR_S;
    if (!(at_s < (double)wear->duration_s))
        return;
    FaultOrder order = fault_order(fault_kind_find(kind, NULL));
    order.at_s = (int64_t)at_s;
    if (g_str_equal(kind, "dying-lane"))
        order.arguments[0] = (double)(noise_key(key, 1) % LANES);
    g_array_append_val(wear->failures, ((AimedOrder){order, target}));
}

void twin_plant_wear(Twin *twin, double pace, int64_t duration_s)
{
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(AimedOrder));
    const Wear wear = {twin, pace, duration_s, failures};
    const TwinState *state = twin->state;
    for (NodeId node = 0; node < state->size.nodes; node++)
        if (state_node(state, node)->tier == 1)
            draw_failure(&wear, "dead-switch", node, LEAVES_PER_YEAR);
    for (PortId port = 0; port < state->size.ports; port++) {
        if (!topology_is_cabled(twin->as_built->topology, port))
            continue;
        if (state_owner(state, port)->kind == NODE_ADAPTER)
            draw_failure(&wear, "dark", port, HOST_LINKS_PER_YEAR);
        const TwinPort *self = state_port(state, port);
        if (self->module_lane > 0 || state_module(state, self)->medium != MEDIUM_OPTICAL)
            continue;
        draw_failure(&wear, "dying-lane", port, MODULES_PER_YEAR * SINGLE_LANE_SHARE);
        draw_failure(&wear, "dead-module", port, MODULES_PER_YEAR * (1 - SINGLE_LANE_SHARE));
    }
    twin_plant_each(twin, failures);
}
