#include "models/base/words.h"
#include "twin/faults/fault.h"

static void set_rate(TwinState *state, const TwinEvent *event)
{
    state_port(state, event->targets[0])->drops_per_day =
        event->repairs ? 0 : (float)event->arguments[0];
}

/* The limit is 4 drops in 30 days, beyond those of restarts. The dose is more than a host may have
 * restarted, and one in four is a storm. */
static const char *draw_rate(const FaultKind *kind G_GNUC_UNUSED, const Twin *twin,
                             NodeId node G_GNUC_UNUSED, Dice *dice)
{
    double most_drops = 0;
    for (PortId port = 0; port < twin->state->size.ports; port++)
        most_drops = fmax(most_drops,
                          state_port(twin->state, port)->counters.link_downed -
                              4 * (double)state_owner(twin->state, port)->booted_s / (30 * DAY_S));
    double per_day =
        dice_chance(dice, 0.25) ? dice_between(dice, 200, 2000) : dice_between(dice, 16, 60);
    return words_intern(", per_day: %.0f", fmin(per_day + most_drops, 4000));
}

const FaultKind FAULT_FLAPPING = {
    .name = "flapping",
    .summary = "A loose contact drops the link again and again",
    .found_as = "flapping",
    .needs = SEEN_COUNTERS,
    .target = TARGET_LINK,
    .parameters = {{"per_day", PARAMETER_NUMBER, 3, 0, 4000, .help = "how often it drops"}},
    .repaired_by = BY_LINK_WORK,
    .repair_clears_link = true,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE | IF_COUNTERS_INTACT,
    .range = {.days = 2, .widespread = 0.15, .draw = draw_rate},
    .apply = set_rate,
};
