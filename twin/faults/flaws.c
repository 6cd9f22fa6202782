/* Settings of congestion that do no harm until a commissioning test, or a bad day, calls on
 * them. */
#include "twin/faults/fault.h"

#define SITE_FLAW(symbol, kind, words, gate, flaw)                                                 \
    static void set_##flaw(TwinState *state, const TwinEvent *event)                               \
    {                                                                                              \
        state->flaws[flaw] = !event->repairs;                                                      \
    }                                                                                              \
    const FaultKind symbol = {.name = (kind),                                                      \
                              .summary = (words),                                                  \
                              .fails_gate = (gate),                                                \
                              .target = TARGET_SITE,                                               \
                              .repaired_by = BY_NO_ACT,                                            \
                              .apply = set_##flaw}

SITE_FLAW(FAULT_NO_CONGESTION_CONTROL, "no-congestion-control",
          "Senders are not told to slow down, so an incast blocks the flows beside it",
          "congestion", FLAW_NO_CONGESTION_CONTROL);

SITE_FLAW(FAULT_NO_QOS, "no-qos", "Every service level shares one queue", "congestion",
          FLAW_NO_QOS);

SITE_FLAW(FAULT_SHORT_LIFETIME, "short-lifetime",
          "Switches drop packets that wait in a queue, as soon as there is one", "congestion",
          FLAW_SHORT_LIFETIME);
