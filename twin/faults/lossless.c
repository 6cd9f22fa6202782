/* Settings that keep RoCE's class lossless. They do no harm until traffic queues. */
#include "twin/faults/fault.h"

#include "models/evidence/traffic_class.h"
#include "twin/hardware/ethernet.h"

/* Most of these remember in an argument what to go back to. */
enum { FORMER = EVENT_ARGUMENTS - 1 };

static TwinEthernet *target_of(const TwinState *state, const TwinEvent *event)
{
    return state_ethernet(state, event->targets[0]);
}

static bool aim_at_pfc(const Twin *twin, TwinEvent *event)
{
    event->arguments[FORMER] = target_of(twin->state, event)->lossless.pfc_priorities;
    return event->arguments[FORMER] > 0;
}

static void set_pfc(TwinState *state, const TwinEvent *event)
{
    target_of(state, event)->lossless.pfc_priorities =
        event->repairs ? (uint8_t)event->arguments[FORMER] : 0;
}

const FaultKind FAULT_PFC_OFF = {
    .name = "pfc-off",
    .summary = "One end of a link neither sends pauses nor obeys them",
    .applies = ON_ETHERNET,
    .found_as = "pfc-off",
    .needs = SEEN_LOSSLESS,
    .target = TARGET_RECEIVER,
    .repaired_by = BY_PORT_SETTINGS,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .aim = aim_at_pfc,
    .apply = set_pfc,
};

enum { DSCP = FORMER - 1 };

static bool aim_at_class(const Twin *twin, TwinEvent *event)
{
    unsigned dscp = traffic_class_usual_dscp(twin->as_built, NULL);
    const TwinEthernet *own = target_of(twin->state, event);
    event->arguments[DSCP] = dscp;
    event->arguments[FORMER] = own->dscp_map[dscp];
    return own->trusts_dscp && own->dscp_map[dscp] != 0;
}

/* An adapter forgets to trust DSCP at each boot, and stock SONiC leaves DSCP 26 lossy. */
static void set_class(TwinState *state, const TwinEvent *event)
{
    TwinEthernet *own = target_of(state, event);
    if (state_owner(state, event->targets[0])->kind == NODE_ADAPTER)
        own->trusts_dscp = event->repairs;
    else
        own->dscp_map[(size_t)event->arguments[DSCP]] =
            event->repairs ? (uint8_t)event->arguments[FORMER] : 0;
}

const FaultKind FAULT_CLASS_MISMATCH = {
    .name = "class-mismatch",
    .summary = "A port puts RoCE's packets in priority 0, where the others have them lossless",
    .applies = ON_ETHERNET,
    .found_as = "class-mismatch",
    .needs = SEEN_LOSSLESS,
    .target = TARGET_RECEIVER,
    .repaired_by = BY_PORT_SETTINGS,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .aim = aim_at_class,
    .apply = set_class,
};

static bool aim_at_headroom(const Twin *twin, TwinEvent *event)
{
    event->arguments[FORMER] = target_of(twin->state, event)->lossless.headroom_bytes;
    return state_owner(twin->state, event->targets[0])->kind == NODE_SWITCH;
}

static void set_headroom(TwinState *state, const TwinEvent *event)
{
    target_of(state, event)->lossless.headroom_bytes =
        (uint32_t)event->arguments[event->repairs ? FORMER : 0];
}

const FaultKind FAULT_SMALL_HEADROOM = {
    .name = "small-headroom",
    .summary = "A switch port has too little room for what still arrives after its pause",
    .applies = ON_ETHERNET,
    .found_as = "small-headroom",
    .needs = SEEN_LOSSLESS,
    .target = TARGET_RECEIVER,
    .parameters = {{"bytes", PARAMETER_NUMBER, 20000, 0, 1e8,
                    .help = "its headroom; 400G on 30 m needs 91,120"}},
    .repaired_by = BY_PORT_SETTINGS,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .range = {.key = "bytes", 5000, 20000},
    .aim = aim_at_headroom,
    .apply = set_headroom,
};

static const LosslessPort *first_port_of(const Twin *twin, const TwinEvent *event)
{
    return &state_ethernet(twin->state, state_find_port(twin->state, event->targets[0], 1))
                ->lossless;
}

enum { MARKS_LATE, MARKS_NEVER };
static const char *const MARKS[] = {"late", "never", NULL};

static bool aim_at_marks(const Twin *twin, TwinEvent *event)
{
    const LosslessPort *set = first_port_of(twin, event);
    event->arguments[1] = set->ecn_priorities;
    event->arguments[2] = set->ecn_min_bytes;
    event->arguments[3] = set->ecn_max_bytes;
    return set->ecn_priorities != 0;
}

/* Late marks start at a queue as large as the whole pool. */
static void set_marks(TwinState *state, const TwinEvent *event)
{
    const TwinNode *node = state_node(state, event->targets[0]);
    for (unsigned number = 1; number <= node->port_count; number++) {
        LosslessPort *set =
            &state_ethernet(state, state_find_port(state, event->targets[0], number))->lossless;
        if (event->arguments[0] == MARKS_NEVER) {
            set->ecn_priorities = event->repairs ? (uint8_t)event->arguments[1] : 0;
            continue;
        }
        set->ecn_min_bytes =
            event->repairs ? (uint32_t)event->arguments[2] : node->roce.buffer_bytes;
        set->ecn_max_bytes =
            event->repairs ? (uint32_t)event->arguments[3] : node->roce.buffer_bytes;
    }
}

const FaultKind FAULT_LATE_ECN = {
    .name = "late-ecn",
    .summary = "A switch marks packets only after it has paused their senders, or never",
    .applies = ON_ETHERNET,
    .found_as = "late-ecn",
    .needs = SEEN_LOSSLESS,
    .target = TARGET_SWITCH,
    .parameters = {{"marks", PARAMETER_CHOICE, MARKS_LATE, .help = "when", .choices = MARKS}},
    .repaired_by = BY_DEVICE_SETTINGS,
    .shows_if = IF_REACHABLE,
    .aim = aim_at_marks,
    .apply = set_marks,
};

static bool aim_at_watchdog(const Twin *twin, TwinEvent *event)
{
    event->arguments[FORMER] = first_port_of(twin, event)->watchdog_ms;
    return event->arguments[FORMER] > 0;
}

static void set_watchdog(TwinState *state, const TwinEvent *event)
{
    for (unsigned number = 1; number <= state_node(state, event->targets[0])->port_count;
         number++) {
        PortId port = state_find_port(state, event->targets[0], number);
        TwinEthernet *own = state_ethernet(state, port);
        ethernet_settle(state, port);
        own->lossless.watchdog_ms = event->repairs ? (uint16_t)event->arguments[FORMER] : 0;
        own->stormed = false;
    }
}

const FaultKind FAULT_WATCHDOG_OFF = {
    .name = "watchdog-off",
    .summary = "A switch has no PFC watchdog, so nothing ends a pause storm or a deadlock there",
    .applies = ON_ETHERNET,
    .found_as = "watchdog-off",
    .needs = SEEN_LOSSLESS,
    .target = TARGET_SWITCH,
    .repaired_by = BY_DEVICE_SETTINGS,
    .shows_if = IF_REACHABLE,
    .aim = aim_at_watchdog,
    .apply = set_watchdog,
};
