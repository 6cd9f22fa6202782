/* Faults of racks whose trays NVLink joins. Each is kept at one adapter of a tray, and
 * twin/telemetry/gpus.c spreads it over the rack. */
#include "twin/faults/fault.h"

static bool is_in_a_rack(const Twin *twin, uint32_t host)
{
    return twin->nvlink_racks && host != NO_ID && twin->layout->hosts[host].rack;
}

static bool aim_at_gpu(const Twin *twin, TwinEvent *event)
{
    return is_in_a_rack(twin, twin->layout->positions[event->targets[0]].host);
}

static bool aim_at_tray(const Twin *twin, TwinEvent *event)
{
    uint32_t host = event->targets[0];
    event->targets[0] = layout_adapter_port(twin->layout, twin->layout->hosts[host].adapters[0]);
    return is_in_a_rack(twin, host) && event->targets[0] != NO_ID;
}

/* A rack's first tray has none before it to be parted from. */
static bool aim_at_later_tray(const Twin *twin, TwinEvent *event)
{
    const Host *host = &twin->layout->hosts[event->targets[0]];
    return host > twin->layout->hosts && host[-1].rack == host->rack && aim_at_tray(twin, event);
}

static void set_noise(TwinState *state, const TwinEvent *event)
{
    state_node(state, event->targets[0])->host.nvlink_errors =
        event->repairs ? 0 : (float)event->arguments[0];
}

static void set_outside(TwinState *state, const TwinEvent *event)
{
    state_node(state, event->targets[0])->host.outside_clique = !event->repairs;
}

const FaultKind FAULT_NVLINK_NOISY = {
    .name = "nvlink-noisy",
    .summary = "An NVLink of the GPU beside an adapter of a rack has errors that FEC cannot mend",
    .fails_gate = "nvlink",
    .of_racks = true,
    .target = TARGET_ADAPTER,
    .parameters = {{"errors", PARAMETER_WHOLE, 1000, 1, 1e7, .help = "that it has counted"}},
    .repaired_by = BY_NO_ACT,
    .range = {.weight = DRAWN_SELDOM},
    .aim = aim_at_gpu,
    .apply = set_noise,
};

const FaultKind FAULT_OUTSIDE_CLIQUE = {
    .name = "outside-clique",
    .summary = "The GPU beside an adapter has not joined its rack's NVLink domain",
    .fails_gate = "nvlink",
    .of_racks = true,
    .target = TARGET_ADAPTER,
    .repaired_by = BY_NO_ACT,
    .range = {.weight = DRAWN_SELDOM},
    .aim = aim_at_gpu,
    .apply = set_outside,
};

#define TRAY_FAULT(symbol, kind, words, member, aimed)                                             \
    static void set_##member(TwinState *state, const TwinEvent *event)                             \
    {                                                                                              \
        state_node(state, state_port(state, event->targets[0])->node)->host.member =               \
            !event->repairs;                                                                       \
    }                                                                                              \
    const FaultKind symbol = {.name = (kind),                                                      \
                              .summary = (words),                                                  \
                              .fails_gate = "nvlink",                                              \
                              .of_racks = true,                                                    \
                              .target = TARGET_HOST,                                               \
                              .repaired_by = BY_NO_ACT,                                            \
                              .range = {.weight = DRAWN_SELDOM},                                   \
                              .aim = (aimed),                                                      \
                              .apply = set_##member}

TRAY_FAULT(FAULT_NVSWITCH_LOST, "nvswitch-lost",
           "A host's rack loses a switch chip, and each of its GPUs one NVLink", chip_lost,
           aim_at_tray);

TRAY_FAULT(FAULT_SWITCH_TRAY_LOST, "switch-tray-lost",
           "A host's rack loses a switch tray, and each of its GPUs two NVLinks", switch_tray_lost,
           aim_at_tray);

TRAY_FAULT(FAULT_SPLIT_DOMAIN, "split-domain",
           "A host and those after it in its rack are in another NVLink partition", starts_clique,
           aim_at_later_tray);

TRAY_FAULT(FAULT_IMEX_MISMATCH, "imex-mismatch",
           "A host runs another version of IMEX than the rest of its rack", imex_differs,
           aim_at_later_tray);

TRAY_FAULT(FAULT_IMEX_DOWN, "imex-down", "A host's IMEX daemon has stopped", imex_down,
           aim_at_later_tray);

TRAY_FAULT(FAULT_WRONG_BLOCK, "wrong-block",
           "Slurm has a host in another block than the rest of its rack", wrong_block,
           aim_at_later_tray);
