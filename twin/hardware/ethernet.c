#include "twin/hardware/ethernet.h"

#include "twin/hardware/counters.h"

#include <string.h>

static double pauses_to_hold(const TwinPort *port, double held_s)
{
    return held_s * link_line_bytes_per_s(port->best_speed, port->best_width) / PAUSE_REFRESH_BYTES;
}

/* What an adapter that pauses without end has added to this end of its link since `counted_s`. A
 * watchdog catches that once, and from then on the switch drops what it cannot send. */
static void add_storm(const TwinState *state, PortId id, double *counts)
{
    const TwinPort *port = state_port(state, id);
    const TwinEthernet *own = state_ethernet(state, id);
    if (!port->width)
        return;
    double span_s = (double)(state->now_s - MAX(own->counted_s, port->up_s));
    if (state_node(state, port->node)->host.pause_storm)
        counts[0] += pauses_to_hold(port, span_s);
    if (!state_owner(state, port->cable)->host.pause_storm)
        return;
    bool caught = own->lossless.watchdog_ms > 0 && span_s > 0;
    counts[FIELD_PAUSES_RECEIVED - FIELD_PAUSES_SENT] += pauses_to_hold(port, span_s);
    counts[FIELD_PAUSE_STORMS - FIELD_PAUSES_SENT] += caught && !own->stormed;
    counts[FIELD_PAUSED_US - FIELD_PAUSES_SENT] += !caught         ? 1e6 * span_s
                                                   : !own->stormed ? 1e3 * own->lossless.watchdog_ms
                                                                   : 0;
}

static double waited_s(const TwinState *state, PortId port)
{
    return counters_read(state, state_port(state, port)).xmit_wait * WAIT_TICK_S;
}

/* Jobs are solved as flows, which say how long a port was held and not by how many frames. It took
 * at least those that hold it for so long. */
void ethernet_counters(const TwinState *state, PortId id, double counts[ETHERNET_COUNTERS])
{
    const TwinPort *port = state_port(state, id);
    memcpy(counts, state_ethernet(state, id)->counters, ETHERNET_COUNTERS * sizeof *counts);
    double held_s = waited_s(state, id);
    double *received = &counts[FIELD_PAUSES_RECEIVED - FIELD_PAUSES_SENT];
    *received = fmax(*received, pauses_to_hold(port, held_s));
    if (port->cable != NO_ID)
        counts[0] = fmax(counts[0], pauses_to_hold(port, waited_s(state, port->cable)));
    counts[FIELD_PAUSED_US - FIELD_PAUSES_SENT] += 1e6 * held_s;
    add_storm(state, id, counts);
}

void ethernet_settle(TwinState *state, PortId port)
{
    const PortId ends[] = {port, state_port(state, port)->cable};
    for (size_t i = 0; i < 2 && ends[i] != NO_ID; i++) {
        TwinEthernet *own = state_ethernet(state, ends[i]);
        double *storms = ethernet_counter(state, ends[i], FIELD_PAUSE_STORMS);
        double before = *storms;
        add_storm(state, ends[i], own->counters);
        own->stormed |= *storms > before;
        own->counted_s = state->now_s;
    }
}
