/* Fetching what a chunk of events will touch into the cache. Each pass finds its addresses in what
 * the one before has fetched, so that the misses of 21 events overlap. It changes no result.
 * Private to this folder. */
#pragma once

#include "models/packet/parts.h"

/* Up to this many links, the cache holds the whole state, and the passes only cost time. */
enum { CACHED_LINKS = 12000 };

/* Without the empty statement, GCC drops a function that does nothing but prefetch. */
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

/* For the chunk that comes next. */
static inline void prefetch_links(const PacketSim *sim, const Chunk *chunk, const Event *end)
{
    for (size_t line = 0; chunk->next && line < sizeof *chunk; line += 64)
        prefetch((const char *)chunk->next + line);
    for (const Event *event = chunk->events; event < end; event++)
        if (event->kind <= EVENT_FREE)
            prefetch(&sim->links[event->packet.link]);
}

static inline void prefetch_for_arrival(const PacketSim *sim, const Packet *packet, unsigned pass)
{
    uint32_t at = sim->links[packet->link].far_switch;
    const Switch *owner = &sim->switches[at];
    uint32_t base = owner->first_link - 1;
    if (owner->table && pass == 0) {
        prefetch(&owner->table[packet->to.target]);
    } else if (owner->table) {
        prefetch(&sim->links[base + owner->table[packet->to.target]]);
    } else if (at == packet->to.target) {
        prefetch(&sim->links[base + packet->to.exit]);
        prefetch(&sim->sinks[packet->flow]);
    } else if (pass == 0) {
        prefetch(&sim->ways.rows[packet->to.target][at]);
    } else if (pass == 1) {
        prefetch(ways_group(&sim->ways, at, packet->to.target));
    } else {
        const PortGroup *group = ways_group(&sim->ways, at, packet->to.target);
        prefetch(&sim->links[base + group->numbers[sim->ways.rows[packet->to.target][at].next]]);
    }
}

static inline void prefetch_for_queue(const PacketSim *sim, uint32_t index, unsigned pass)
{
    const Link *link = &sim->links[index];
    if (!link->busy_lanes)
        return;
    const Queue *queue = &sim->queues[__builtin_ctz(link->busy_lanes)][index];
    if (pass == 0) {
        prefetch(queue);
    } else if (pass == 1) {
        prefetch(&sim->cells[queue->first]);
        if (link->flags & LINK_OF_ADAPTER)
            prefetch(&sim->sources[queue->first]);
    } else if (!(link->flags & LINK_OF_ADAPTER)) {
        const Packet *packet = &sim->cells[queue->first].packet;
        prefetch(&sim->links[packet->link]);
        if (link->far_switch == NO_ID)
            prefetch(&sim->sinks[packet->flow]);
    }
}

/* For the chunk that is about to be handled. */
static inline void prefetch_the_rest(const PacketSim *sim, const Chunk *chunk, const Event *end)
{
    for (unsigned pass = 0; pass < 3; pass++)
        for (const Event *event = chunk->events; event < end; event++)
            if (event->kind == EVENT_ARRIVAL)
                prefetch_for_arrival(sim, &event->packet, pass);
            else if (event->kind == EVENT_FREE)
                prefetch_for_queue(sim, event->packet.link, pass);
}
