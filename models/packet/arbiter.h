/* Which virtual lane sends next: InfiniBand's two weighted round-robin tables (InfiniBand
 * Architecture Specification, volume 1, 7.6.9). */
#pragma once

#include "models/packet/settings.h"

/* All 0 at the start. */
typedef struct {
    uint8_t entries[PRIORITIES];
    uint16_t spent[PRIORITIES]; /* of that entry's weight */
    uint32_t high_credits;      /* sent since the low table's last turn */
} Arbiter;

/* The lanes that have a weight in either table, one bit each. No other ever sends. */
unsigned arbitration_lanes(const Arbitration *arbitration);

/* Chooses among `ready`, some of those lanes, and charges for its packet. `credits` is the size of
 * each lane's first packet. */
unsigned arbiter_choose(Arbiter *arbiter, const Arbitration *arbitration, unsigned ready,
                        const unsigned credits[DATA_LANES]);
