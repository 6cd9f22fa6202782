#include "models/base/words.h"
#include "twin/faults/fault.h"
#include "twin/hardware/counters.h"
#include "twin/hardware/lanes.h"

static void set_heat(TwinState *state, const TwinEvent *event)
{
    TwinNode *node = state_node(state, event->targets[0]);
    node->heat_c = event->repairs ? 0 : (float)event->arguments[0];
    /* A technician waits until it has cooled, and then clears the counters. */
    bool by_technician = event->repairs && !event->by_itself;
    lanes_aim_air(state, node, by_technician);
    for (unsigned number = 1; by_technician && number <= node->port_count; number++)
        counters_clear_link(state, state_find_port(state, event->targets[0], number));
}

static const double MODULE_LIMIT_C = 70;
static const double MOST_DRAWN_C = 50; /* with more, links go down */

/* Twice the rise that would bring the switch's hottest module to the limit. */
static const char *draw_heat(const FaultKind *kind G_GNUC_UNUSED, const Twin *twin, NodeId node,
                             Dice *dice G_GNUC_UNUSED)
{
    const TwinState *state = twin->state;
    double hottest_c = NAN;
    FOR_EACH_PORT (id, twin->as_built->topology, node) {
        const TwinPort *port = state_port(state, id);
        if (topology_is_cabled(twin->as_built->topology, id) &&
            state_module(state, port)->medium == MEDIUM_OPTICAL)
            hottest_c = fmax(
                hottest_c, lanes_transmitter(state, port, lanes_warming_c(state, 0)).temperature_c);
    }
    double rise_c = ceil(2 * (MODULE_LIMIT_C - hottest_c));
    return rise_c <= MOST_DRAWN_C ? words_intern(", rise_c: %.0f", rise_c) : NULL;
}

const FaultKind FAULT_HOT_SWITCH = {
    .name = "hot-switch",
    .summary = "A switch breathes hot air, and its modules run over their rating",
    .found_as = "overheating",
    .needs = SEEN_TEMPERATURES,
    .target = TARGET_SWITCH,
    .parameters = {{"rise_c", PARAMETER_NUMBER, 22, 0, 120, .help = "how much hotter it runs"}},
    .repaired_by = BY_AIRFLOW,
    .shows_if = IF_REACHABLE,
    .range = {.draw = draw_heat},
    .apply = set_heat,
};
