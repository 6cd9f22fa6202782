#include "models/packet/arbiter.h"

enum { HIGH_LIMIT_CREDITS = 4096 / CREDIT_BYTES };

static unsigned lane_bit(ArbitrationEntry entry)
{
    return entry.weight > 0 && entry.lane < DATA_LANES ? 1U << entry.lane : 0;
}

static unsigned table_lanes(const ArbitrationEntry *table)
{
    unsigned lanes = 0;
    for (unsigned i = 0; i < ARBITRATION_ENTRIES; i++)
        lanes |= lane_bit(table[i]);
    return lanes;
}

unsigned arbitration_lanes(const Arbitration *arbitration)
{
    return table_lanes(arbitration->tables[PRIORITY_LOW]) |
           table_lanes(arbitration->tables[PRIORITY_HIGH]);
}

unsigned arbiter_choose(Arbiter *arbiter, const Arbitration *arbitration, unsigned ready,
                        const unsigned credits[DATA_LANES])
{
    bool high_may = arbitration->high_limit == NO_HIGH_LIMIT || arbiter->high_credits == 0 ||
                    arbiter->high_credits < (unsigned)arbitration->high_limit * HIGH_LIMIT_CREDITS;
    bool high = table_lanes(arbitration->tables[PRIORITY_HIGH]) & ready &&
                (high_may || !(table_lanes(arbitration->tables[PRIORITY_LOW]) & ready));
    const ArbitrationEntry *table = arbitration->tables[high];
    uint8_t *entry = &arbiter->entries[high];
    /* A packet that has begun is finished, however little weight was left. */
    while (!(lane_bit(table[*entry]) & ready) || arbiter->spent[high] >= table[*entry].weight) {
        *entry = (*entry + 1) % ARBITRATION_ENTRIES;
        arbiter->spent[high] = 0;
    }
    unsigned lane = table[*entry].lane;
    arbiter->spent[high] += credits[lane];
    arbiter->high_credits = high ? arbiter->high_credits + credits[lane] : 0;
    return lane;
}
