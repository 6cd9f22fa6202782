/* Poor ways to keep time, which do no harm until the fabric is busy or a grandmaster fails. */
#include "twin/faults/fault.h"

static void set_queue(TwinState *state, const TwinEvent *event)
{
    state->ptp.own_queue = event->repairs;
}

static void set_oscillator(TwinState *state, const TwinEvent *event)
{
    state->ptp.oscillator_ppb =
        event->repairs ? USUAL_PTP.oscillator_ppb : (float)event->arguments[0];
}

static void set_grandmasters(TwinState *state, const TwinEvent *event)
{
    state->ptp.grandmasters = event->repairs ? USUAL_PTP.grandmasters : 1;
}

const FaultKind FAULT_UNPRIORITISED_PTP = {
    .name = "unprioritised-ptp",
    .summary = "PTP packets queue behind data, so clocks stray under load",
    .fails_gate = "timing",
    .target = TARGET_SITE,
    .repaired_by = BY_NO_ACT,
    .apply = set_queue,
};

const FaultKind FAULT_POOR_OSCILLATOR = {
    .name = "poor-oscillator",
    .summary = "The grandmaster has a plain crystal, and drifts without its satellites",
    .fails_gate = "timing",
    .target = TARGET_SITE,
    /* 600 us a day, against the 10 us of an oven-controlled one (Tekron's figures). */
    .parameters = {{"ppb", PARAMETER_NUMBER, 6.94, 0, 1e5,
                    .help = "how far its rate is off; 1 ppb is 3.6 us an hour"}},
    .repaired_by = BY_NO_ACT,
    .apply = set_oscillator,
};

const FaultKind FAULT_ONE_GRANDMASTER = {
    .name = "one-grandmaster",
    .summary = "No second grandmaster stands by",
    .fails_gate = "timing",
    .target = TARGET_SITE,
    .repaired_by = BY_NO_ACT,
    .apply = set_grandmasters,
};
