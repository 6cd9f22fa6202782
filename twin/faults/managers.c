/* Subnet managers that stop, or are set up wrongly. A twin's first is the one meant to lead. */
#include "twin/faults/fault.h"

static bool has_standby(const Twin *twin, TwinEvent *event G_GNUC_UNUSED)
{
    return twin->state->subnet.manager_count > 1;
}

static void set_stopped(TwinState *state, unsigned first, unsigned end, bool stopped)
{
    for (unsigned i = first; i < MIN(end, state->subnet.manager_count); i++)
        state->subnet.managers[i].stopped = stopped;
}

static void stop_all(TwinState *state, const TwinEvent *event)
{
    set_stopped(state, 0, MOST_MANAGERS, !event->repairs);
}

static void stop_standbys(TwinState *state, const TwinEvent *event)
{
    set_stopped(state, 1, MOST_MANAGERS, !event->repairs);
}

static void stop_master(TwinState *state, const TwinEvent *event)
{
    set_stopped(state, 0, 1, !event->repairs);
}

static void swap_priorities(TwinState *state, const TwinEvent *event G_GNUC_UNUSED)
{
    TwinManager *managers = state->subnet.managers;
    uint8_t first = managers[0].priority;
    managers[0].priority = managers[1].priority;
    managers[1].priority = first;
}

const FaultKind FAULT_NO_MANAGER = {
    .name = "no-manager",
    .summary = "Every subnet manager stops: routes stay, but no link that bounces comes back",
    .applies = ON_INFINIBAND,
    .found_as = "no-subnet-manager",
    .needs = SEEN_MANAGERS,
    .target = TARGET_SITE,
    .repaired_by = BY_STARTING_MANAGER,
    .shows_if = IF_ALL_READ,
    .range = {.weight = DRAWN_SELDOM},
    .apply = stop_all,
};

const FaultKind FAULT_NO_STANDBY = {
    .name = "no-standby",
    .summary = "The standby subnet manager stops",
    .applies = ON_INFINIBAND,
    .found_as = "no-standby-manager",
    .needs = SEEN_MANAGERS,
    .target = TARGET_SITE,
    .repaired_by = BY_STARTING_MANAGER,
    .shows_if = IF_ALL_READ,
    .range = {.weight = DRAWN_SELDOM},
    .aim = has_standby,
    .apply = stop_standbys,
};

const FaultKind FAULT_MASTER_LOST = {
    .name = "master-lost",
    .summary = "The master subnet manager stops, and the standby takes over",
    .applies = ON_INFINIBAND,
    .found_as = "no-standby-manager",
    .needs = SEEN_MANAGERS,
    .target = TARGET_SITE,
    .repaired_by = BY_STARTING_MANAGER,
    .shows_if = IF_ALL_READ,
    .range = {.weight = DRAWN_SELDOM},
    .aim = has_standby,
    .apply = stop_master,
};

const FaultKind FAULT_WRONG_PRIORITY = {
    .name = "wrong-priority",
    .summary = "The master's and the standby's priorities are the wrong way round",
    .applies = ON_INFINIBAND,
    .found_as = "manager-priority",
    .needs = SEEN_MANAGERS | SEEN_CLAIMS,
    .target = TARGET_SITE,
    .repaired_by = BY_MANAGER_SETTINGS,
    .shows_if = IF_ALL_READ,
    .range = {.weight = DRAWN_SELDOM},
    .aim = has_standby,
    .adds_up = true,
    .apply = swap_priorities,
};
