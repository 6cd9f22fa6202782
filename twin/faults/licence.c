/* What can be wrong with the fabric manager's licence and its support contract. */
#include "twin/faults/fault.h"

static void set_assignable(TwinState *state, const TwinEvent *event)
{
    state->licence.assignable = event->repairs ? ANSWER_YES : ANSWER_NO;
}

static void set_support(TwinState *state, const TwinEvent *event)
{
    state->licence.support_assignable = event->repairs ? ANSWER_YES : ANSWER_NO;
}

static void set_expiry(TwinState *state, const TwinEvent *event)
{
    Moment yesterday = ((state->start + state->now_s) / DAY_S - 1) * DAY_S;
    state->licence.expires = event->repairs ? LICENCE_PERPETUAL : yesterday;
}

/* The event remembers how many hosts there are. */
static bool count_hosts(const Twin *twin, TwinEvent *event)
{
    event->arguments[1] = layout_count_machines(twin->layout);
    return event->arguments[0] < event->arguments[1];
}

static void set_size(TwinState *state, const TwinEvent *event)
{
    state->licence.nodes =
        (uint32_t)(event->arguments[1] - (event->repairs ? 0 : event->arguments[0]));
}

const FaultKind FAULT_LICENCE_GAP = {
    .name = "licence-gap",
    .summary = "The fabric manager's licence cannot pass to a new operator",
    .found_as = "licence-not-assignable",
    .needs = SEEN_LICENCE,
    .target = TARGET_SITE,
    .repaired_by = BY_NO_ACT,
    .range = {.weight = DRAWN_SELDOM},
    .apply = set_assignable,
};

const FaultKind FAULT_LICENCE_EXPIRED = {
    .name = "licence-expired",
    .summary = "The licence runs out",
    .found_as = "licence-expired",
    .needs = SEEN_LICENCE | SEEN_DATE,
    .target = TARGET_SITE,
    .repaired_by = BY_NO_ACT,
    .range = {.weight = DRAWN_SELDOM},
    .apply = set_expiry,
};

const FaultKind FAULT_LICENCE_TOO_SMALL = {
    .name = "licence-too-small",
    .summary = "The licence covers fewer hosts than there are",
    .found_as = "licence-too-small",
    .needs = SEEN_LICENCE | SEEN_WIRING,
    .target = TARGET_SITE,
    .parameters = {{"short_by", PARAMETER_WHOLE, 1, 1, MAX_UNICAST_LID,
                    .help = "how many hosts it lacks"}},
    .repaired_by = BY_NO_ACT,
    .range = {.weight = DRAWN_SELDOM},
    .aim = count_hosts,
    .apply = set_size,
};

const FaultKind FAULT_SUPPORT_GAP = {
    .name = "support-gap",
    .summary = "The support contract cannot pass to a new operator",
    .found_as = "support-not-assignable",
    .needs = SEEN_LICENCE,
    .target = TARGET_SITE,
    .repaired_by = BY_NO_ACT,
    .range = {.weight = DRAWN_SELDOM},
    .apply = set_support,
};
