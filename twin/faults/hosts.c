/* Faults inside hosts. The fabric's devices know nothing of them, so it takes traffic to show one.
 */
#include "twin/faults/fault.h"

/* clang-format off */
#define SLOWS(parameter, least, most) {.key = (parameter), (least), (most), .weight = DRAWN_SELDOM}
#define NOT_DRAWN {0}
/* clang-format on */

#define HOST_FAULT(symbol, kind, words, gate, member, doses, ...)                                  \
    static void set_##member(TwinState *state, const TwinEvent *event)                             \
    {                                                                                              \
        state_node(state, event->targets[0])->host.member =                                        \
            event->repairs ? 0 : (float)event->arguments[0];                                       \
    }                                                                                              \
    const FaultKind symbol = {.name = (kind),                                                      \
                              .summary = (words),                                                  \
                              .fails_gate = (gate),                                                \
                              .target = TARGET_ADAPTER,                                            \
                              .parameters = {{__VA_ARGS__}},                                       \
                              .repaired_by = BY_NO_ACT,                                            \
                              .range = doses,                                                      \
                              .apply = set_##member}

HOST_FAULT(FAULT_SLOW_PCIE, "slow-pcie", "An adapter's PCIe slot trains at half its lanes",
           "point-to-point", pcie_loss, SLOWS("loss", 0.3, 0.75), "loss", PARAMETER_NUMBER, 0.5, 0,
           0.99, .help = "the share of its bandwidth that is lost");

HOST_FAULT(FAULT_SLOW_DRAIN, "slow-drain",
           "An adapter empties its receive buffer slowly, and so holds up the fabric behind it",
           "point-to-point", drain_loss, SLOWS("loss", 0.5, 0.9), "loss", PARAMETER_NUMBER, 0.75, 0,
           0.99, .help = "the share of its link's rate that it cannot take");

HOST_FAULT(FAULT_NVLINK_DOWN, "nvlink-down", "The GPU beside an adapter loses NVLinks", "nvlink",
           nvlinks_down, NOT_DRAWN, "links", PARAMETER_WHOLE, 1, 1, 18, .help = "how many");

HOST_FAULT(FAULT_NVLINK_SLOW, "nvlink-slow",
           "The NVLinks of the GPU beside an adapter run under their rate", "nvlink", nvlink_loss,
           SLOWS("loss", 0.3, 0.75), "loss", PARAMETER_NUMBER, 0.5, 0, 0.99,
           .help = "the share of their rate that is lost");

HOST_FAULT(FAULT_NOISY_CLOCK, "noisy-clock", "An adapter's host stamps PTP packets in software",
           "timing", clock_noise_ns, NOT_DRAWN, "ns", PARAMETER_NUMBER, 20000, 0, 1e9,
           .help = "how far its clock strays");

HOST_FAULT(FAULT_SLOW_GPU, "slow-gpu", "The GPU beside an adapter comes late to every collective",
           "units", late_s, SLOWS("seconds", 0.02, 0.1), "seconds", PARAMETER_NUMBER, 0.02, 0, 60,
           .help = "how late");

HOST_FAULT(FAULT_HOT_ADAPTER, "hot-adapter",
           "An adapter throttles itself once a long job has heated it", "units", throttle_loss,
           SLOWS("loss", 0.4, 0.6), "loss", PARAMETER_NUMBER, 0.1, 0, 0.99,
           .help = "the share of its bandwidth that is lost");
