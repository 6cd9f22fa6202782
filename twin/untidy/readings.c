#include "twin/untidy/readings.h"

enum { MOST_HOST_RESTARTS = 30, MOST_SWITCH_RESTARTS = 12, MOST_STRAY_ERRORS = 200 };
/* Stray errors count in the symbol error ratio, and leave it under half of any limit after a day.
 */
static const double STRAY_RATIO = 4e-15;
static const double BLIND_SHARE = 0.1;
static const float BUSY_SHARE = 0.02F;

/* The switches came up together, months ago, and a few have been restarted since. */
typedef struct {
    int64_t booted_s;
    unsigned restarts;
} Past;

static Past past_of(const Twin *twin, NodeId node, unsigned fabric_days)
{
    const Position *position = &twin->layout->positions[node];
    Dice dice = untidy_dice(twin->state->seed, UNTIDY_OLD_COUNTERS);
    dice.key = noise_key(dice.key, position->host == NO_ID ? node : ~(uint64_t)position->host);
    if (position->tier > 0 && dice_chance(&dice, 0.85))
        return (Past){-(int64_t)fabric_days * DAY_S, 0};
    /* Nothing tells the restarts of a host with one link from its flapping. */
    bool has_rails = position->host != NO_ID && twin->layout->hosts[position->host].compute;
    unsigned most = position->tier > 0 ? MOST_SWITCH_RESTARTS : has_rails ? MOST_HOST_RESTARTS : 3;
    return (Past){-(int64_t)dice_whole(&dice, position->tier > 0 ? 32 : 2, fabric_days - 1) * DAY_S,
                  dice_whole(&dice, 1, most)};
}

/* A port has counted the restarts of the far device that came after its own device's last. */
static void age_counters(const Twin *twin)
{
    TwinState *state = twin->state;
    Dice dice = untidy_dice(state->seed, UNTIDY_OLD_COUNTERS);
    unsigned fabric_days = dice_whole(&dice, 40, 150);
    for (PortId id = 0; id < state->size.ports; id++) {
        TwinPort *port = state_port(state, id);
        Past own = past_of(twin, port->node, fabric_days);
        state_node(state, port->node)->booted_s = own.booted_s;
        if (!topology_is_cabled(twin->as_built->topology, id))
            continue;
        Past far = past_of(twin, state_port(state, port->cable)->node, fabric_days);
        port->counters.link_downed = far.booted_s > own.booted_s ? far.restarts : 0;
        double bits_a_day = snapshot_link_gbps(twin->as_built, id) * 1e9 * DAY_S;
        if (dice_chance(&dice, 0.05) && !state_is_ethernet(state))
            port->counters.symbol_errors =
                dice_whole(&dice, 1, CLAMP(bits_a_day * STRAY_RATIO, 1, MOST_STRAY_ERRORS));
        if (port->counters.link_downed > 0)
            port->counters.xmit_discards = dice_whole(&dice, 0, MOST_STRAY_ERRORS);
    }
}

static void blind_modules(const TwinState *state)
{
    Dice dice = untidy_dice(state->seed, UNTIDY_BLIND_OPTICS);
    for (PortId id = 0; id < state->size.ports; id++) {
        const TwinPort *port = state_port(state, id);
        if (port->module != NO_ID && port->module_lane == 0)
            state_module(state, port)->blind = dice_chance(&dice, BLIND_SHARE);
    }
}

void untidy_readings(const Twin *twin)
{
    if (untidy_has(twin->untidy, UNTIDY_OLD_COUNTERS))
        age_counters(twin);
    if (untidy_has(twin->untidy, UNTIDY_BLIND_OPTICS))
        blind_modules(twin->state);
    if (untidy_has(twin->untidy, UNTIDY_BUSY_REPLIES))
        twin->state->busy_share = BUSY_SHARE;
}
