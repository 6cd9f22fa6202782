#include "twin/faults/fault.h"

enum { SMALLEST_BYTES = 256, FULL_SIZE = 4 };

static const char *const SIZES[] = {"256", "512", "1024", "2048", NULL};

static void set_mtu(TwinState *state, const TwinEvent *event)
{
    const PortId ends[] = {event->targets[0], state_port(state, event->targets[0])->cable};
    for (size_t i = 0; i < 2 && ends[i] != NO_ID; i++)
        state_port(state, ends[i])->mtu_bytes =
            SMALLEST_BYTES << (event->repairs ? FULL_SIZE : (int)event->arguments[0]);
}

const FaultKind FAULT_SMALL_MTU = {
    .name = "small-mtu",
    .summary = "A link runs with a small MTU",
    .applies = ON_INFINIBAND,
    .found_as = "small-mtu",
    .needs = SEEN_MTU,
    .target = TARGET_LINK,
    .parameters = {{"bytes", PARAMETER_CHOICE, 2, .help = "its MTU", .choices = SIZES}},
    .repaired_by = BY_PORT_SETTINGS,
    .shows_if = IF_LIVE_LINK | IF_REACHABLE,
    .apply = set_mtu,
};
