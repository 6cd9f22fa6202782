#include "models/packet/pfc.h"

static uint64_t refreshes(const EthernetLink *link, const Priority *priority, Picos now)
{
    double held_s = (double)MAX(now - priority->pausing_since, 0) / PICOS_PER_S;
    return priority->pausing ? (uint64_t)(held_s * link->near->bytes_per_s / PAUSE_REFRESH_BYTES)
                             : 0;
}

static void send_signal(PacketSim *sim, uint32_t index, unsigned lane, bool pauses, Picos now)
{
    EthernetLink *link = &sim->ethernet[index];
    Priority *priority = &sim->priorities[lane][index];
    link->pause_frames += 1 + refreshes(link, priority, now);
    priority->pausing = pauses;
    priority->pausing_since = now;
    *wheel_add(&sim->wheel, now + link->pause_ps, EVENT_PAUSE) =
        (Packet){.link = index, .sequence = ++priority->signals_sent, .lane = lane};
}

void pfc_open(PacketSim *sim, uint32_t index)
{
    const Topology *topology = sim->fabric->snapshot->topology;
    PortId port = sim->details[index].port;
    PortId peer = topology->ports[port].peer;
    const PacketPort *near = &sim->fabric->ports[port];
    /* The standard's limit is taken to cover the time that a packet spends entering a switch. */
    double reaction_s = fmax(pause_reaction_s(near->bytes_per_s) - SWITCH_S, 0);
    EthernetLink *link = &sim->ethernet[index];
    *link = (EthernetLink){
        near, &sim->fabric->ports[peer], &sim->free_bytes[topology->ports[peer].node],
        .pause_ps = sim->links[index].cable_ps + picos_of(reaction_s), .back = sim->link_of[peer]};
    for (unsigned lane = 0; near->storms && lane < DATA_LANES; lane++)
        if (link->far->lossless.pfc_priorities >> lane & 1)
            send_signal(sim, index, lane, true, 0);
}

/* What an input may hold beyond its reserve: a multiple of what is free of the pool
 * (Choudhury and Hahne, 1998). */
static double threshold_bytes(const EthernetLink *link)
{
    return link->far->lossless.pause_alpha * (double)MAX(*link->free_bytes, 0);
}

bool pfc_admit(PacketSim *sim, const Packet *packet, Picos now)
{
    const EthernetLink *link = &sim->ethernet[packet->link];
    const LosslessPort *port = &link->far->lossless;
    Priority *priority = &sim->priorities[packet->lane][packet->link];
    unsigned bytes = packet->bytes + sim->overhead_bytes;
    if (!priority->pausing &&
        priority->pool_bytes + bytes <= threshold_bytes(link) + packet_reserved_bytes(port)) {
        priority->pool_bytes += bytes;
        *link->free_bytes -= bytes;
        return true;
    }
    if (!(port->pfc_priorities >> packet->lane & 1))
        return false;
    bool fits = (uint64_t)priority->headroom_bytes + bytes <= port->headroom_bytes;
    priority->headroom_bytes += fits ? bytes : 0;
    if (!priority->pausing && priority->pool_bytes + priority->headroom_bytes > 0)
        send_signal(sim, packet->link, packet->lane, true, now);
    return fits;
}

/* The headroom empties first, since the next pause will need all of it. */
void pfc_release(PacketSim *sim, const Packet *packet, Picos now)
{
    const EthernetLink *link = &sim->ethernet[packet->link];
    Priority *priority = &sim->priorities[packet->lane][packet->link];
    unsigned bytes = packet->bytes + sim->overhead_bytes;
    unsigned of_headroom = MIN(bytes, priority->headroom_bytes);
    priority->headroom_bytes -= of_headroom;
    priority->pool_bytes -= bytes - of_headroom;
    *link->free_bytes += bytes - of_headroom;
    if (priority->pausing && priority->headroom_bytes == 0 &&
        priority->pool_bytes <= threshold_bytes(link))
        send_signal(sim, packet->link, packet->lane, false, now);
}

/* A switch's watchdog acts when a pause has lasted its time, and stops after as long without one.
 */
static Picos watchdog_due(const PacketSim *sim, uint32_t index, unsigned lane)
{
    const EthernetLink *link = &sim->ethernet[index];
    const Priority *priority = &sim->priorities[lane][index];
    unsigned time_ms =
        sim->links[index].flags & LINK_OF_ADAPTER ? 0 : link->near->lossless.watchdog_ms;
    return time_ms > 0 && priority->paused != (link->dropping_lanes >> lane & 1)
               ? priority->heard_at + picos_of(1e-3 * time_ms)
               : PICOS_NEVER;
}

/* Stops or frees the lane, and keeps its watchdog's timer running. */
static void obey(PacketSim *sim, uint32_t index, unsigned lane, Picos now)
{
    EthernetLink *link = &sim->ethernet[index];
    Priority *priority = &sim->priorities[lane][index];
    bool stopped = priority->paused && !(link->dropping_lanes >> lane & 1);
    sim->links[index].credits[lane] = stopped ? 0 : MOST_CREDITS;
    if (link->stopped_lanes)
        link->paused_ps += MAX(now - link->counted_at, 0);
    link->counted_at = now;
    link->stopped_lanes = (link->stopped_lanes & ~(1U << lane)) | (unsigned)stopped << lane;
    Picos due = watchdog_due(sim, index, lane);
    if (priority->watched || due == PICOS_NEVER)
        return;
    priority->watched = true;
    *wheel_add(&sim->wheel, due, EVENT_WATCHDOG) = (Packet){.link = index, .lane = lane};
}

/* Pauses and resumes alternate, so odd signals are pauses. One that was overtaken is void. */
void pfc_hear(PacketSim *sim, const Packet *signal, Picos now)
{
    Priority *priority = &sim->priorities[signal->lane][signal->link];
    if (!(sim->ethernet[signal->link].near->lossless.pfc_priorities >> signal->lane & 1) ||
        (int32_t)(signal->sequence - priority->signal_heard) < 0)
        return;
    priority->signal_heard = signal->sequence;
    priority->paused = signal->sequence % 2;
    priority->heard_at = now;
    obey(sim, signal->link, signal->lane, now);
}

bool pfc_watch(PacketSim *sim, uint32_t index, unsigned lane, Picos now)
{
    EthernetLink *link = &sim->ethernet[index];
    Priority *priority = &sim->priorities[lane][index];
    bool acts = watchdog_due(sim, index, lane) <= now;
    priority->watched = false;
    link->dropping_lanes ^= (unsigned)acts << lane;
    link->storms += acts && priority->paused;
    obey(sim, index, lane, now);
    return acts && priority->paused;
}

uint64_t pfc_frames(const PacketSim *sim, uint32_t index)
{
    const EthernetLink *link = &sim->ethernet[index];
    uint64_t frames = link->pause_frames;
    for (unsigned lane = 0; frames > 0 && lane < DATA_LANES; lane++)
        if (sim->priorities[lane])
            frames += refreshes(link, &sim->priorities[lane][index], sim->now);
    return frames;
}

Picos pfc_paused_ps(const PacketSim *sim, uint32_t index)
{
    const EthernetLink *link = &sim->ethernet[index];
    return link->paused_ps + (link->stopped_lanes ? MAX(sim->now - link->counted_at, 0) : 0);
}
