/* What waits for each lane of a link. Private to this folder, and inline for speed. */
#pragma once

#include "models/packet/pages.h"
#include "models/packet/parts.h"

/* Makes a cell the last to have its turn. */
static inline void queue_join(PacketSim *sim, uint32_t link, unsigned lane, uint32_t cell,
                              Picos now)
{
    Queue *queue = &sim->queues[lane][link];
    sim->cells[cell].next_turn = NO_ID;
    if (sim->links[link].busy_lanes >> lane & 1) {
        sim->cells[queue->last].next_turn = cell;
    } else {
        sim->links[link].busy_lanes |= 1U << lane;
        queue->first = cell;
        queue->first_since = stamp_of(now);
    }
    queue->last = cell;
}

/* Ends the turn of the first cell. */
static inline void queue_advance(PacketSim *sim, uint32_t link, unsigned lane, Picos now)
{
    Queue *queue = &sim->queues[lane][link];
    queue->first = sim->cells[queue->first].next_turn;
    queue->first_since = stamp_of(now);
    if (queue->first == NO_ID)
        sim->links[link].busy_lanes &= ~(1U << lane);
}

static inline uint32_t *queue_tail(const PacketSim *sim, uint32_t link, unsigned lane,
                                   const Packet *packet)
{
    const Link *input = &sim->links[packet->link];
    const Switch *owner = &sim->switches[input->far_switch];
    return &sim->tails[lane][owner->first_tail + (link - owner->first_link) * owner->port_count +
                             input->far_number - 1];
}

/* Cells are used again in the order that keeps them in the cache. */
static inline uint32_t queue_new_cell(PacketSim *sim)
{
    if (G_UNLIKELY(sim->spare_cell == NO_ID)) {
        uint32_t more = sim->cell_count + 1024;
        Waiter *cells = pages_new(sim->cell_count + more, sizeof *cells);
        memcpy(cells, sim->cells, sim->cell_count * sizeof *cells);
        g_aligned_free(sim->cells);
        sim->cells = cells;
        for (uint32_t cell = sim->cell_count + more; cell-- > sim->cell_count;) {
            sim->cells[cell].behind = sim->spare_cell;
            sim->spare_cell = cell;
        }
        sim->cell_count += more;
    }
    uint32_t cell = sim->spare_cell;
    sim->spare_cell = sim->cells[cell].behind;
    return cell;
}

/* For a packet that has arrived at the link's switch. */
G_ALWAYS_INLINE static inline void queue_add(PacketSim *sim, uint32_t link, unsigned lane,
                                             const Packet *packet, Picos now)
{
    uint32_t cell = queue_new_cell(sim);
    uint32_t alone = 0;
    uint32_t *tail = sim->ethernet ? &alone : queue_tail(sim, link, lane, packet);
    Link *output = &sim->links[link];
    sim->cells[cell] = (Waiter){*packet, stamp_of(now), NO_ID, NO_ID};
    if (*tail)
        sim->cells[*tail - 1].behind = cell;
    else
        queue_join(sim, link, lane, cell, now);
    *tail = cell + 1;
    sim->queues[lane][link].bytes += packet->bytes;
    output->queue_bytes += packet->bytes;
    output->peak_queue_bytes = MAX(output->peak_queue_bytes, output->queue_bytes);
}

/* Takes the first packet off a switch's queue. */
static inline Packet queue_take(PacketSim *sim, uint32_t link, unsigned lane, Picos now)
{
    Queue *queue = &sim->queues[lane][link];
    uint32_t cell = queue->first;
    Waiter *taken = &sim->cells[cell];
    queue_advance(sim, link, lane, now);
    if (taken->behind != NO_ID)
        queue_join(sim, link, lane, taken->behind, now);
    else if (!sim->ethernet)
        *queue_tail(sim, link, lane, &taken->packet) = 0;
    if (G_UNLIKELY(stamp_of(now) - taken->packet.born < taken->arrived - taken->packet.born))
        taken->packet.laps += (int32_t)(stamp_of(now) - taken->arrived) > 0;
    queue->bytes -= taken->packet.bytes;
    sim->links[link].queue_bytes -= taken->packet.bytes;
    taken->behind = sim->spare_cell;
    sim->spare_cell = cell;
    return taken->packet;
}

/* The stamps until the first packet of a switch's queue runs out of either lifetime; 0 if it has,
 * and UINT32_MAX if it never will. */
static inline Stamp queue_life_left(const PacketSim *sim, uint32_t link, unsigned lane, Picos now)
{
    const Queue *queue = &sim->queues[lane][link];
    const LinkDetail *detail = &sim->details[link];
    /* Events of one slot may be out of order, and an age then just below 0. */
    Stamp first_age = MAX((int32_t)(stamp_of(now) - queue->first_since), 0);
    Stamp age = MAX((int32_t)(stamp_of(now) - sim->cells[queue->first].arrived), 0);
    Stamp at_head = detail->head_life == UINT32_MAX
                        ? UINT32_MAX
                        : detail->head_life - MIN(first_age, detail->head_life);
    Stamp in_switch = detail->switch_life == UINT32_MAX
                          ? UINT32_MAX
                          : detail->switch_life - MIN(age, detail->switch_life);
    return MIN(at_head, in_switch);
}
