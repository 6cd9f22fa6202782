/* Reading the engine's results. */
#include "models/packet/parts.h"

FlowResult packet_sim_flow(const PacketSim *sim, size_t index)
{
    const FlowSink *sink = &sim->sinks[index];
    double stamp_s = (1 << STAMP_BITS) / PICOS_PER_S;
    bool any = sink->packets > 0;
    return (FlowResult){
        sink->state,
        sink->links,
        sim->orders[index].bytes - sink->missing_bytes,
        sink->state == FLOW_DONE ? (double)sink->finish_at / PICOS_PER_S + ADAPTER_S : NAN,
        any ? (double)sink->latency_sum / (double)sink->packets * stamp_s + 2 * ADAPTER_S : NAN,
        any ? (double)sink->worst_latency * stamp_s + 2 * ADAPTER_S : NAN};
}

PortResult packet_sim_port(const PacketSim *sim, PortId port)
{
    const Link *link = &sim->links[sim->link_of[port]];
    const LinkDetail *detail = &sim->details[sim->link_of[port]];
    Picos waiting = link->flags & LINK_STALLED ? MAX(sim->now - detail->stalled_at, 0) : 0;
    return (PortResult){link->sent_bytes,
                        detail->discards,
                        detail->marks,
                        detail->resends,
                        link->queue_bytes +
                            (link->flags & LINK_OF_ADAPTER ? 0 : link_booked_bytes(link, sim->now)),
                        link->peak_queue_bytes,
                        (double)(detail->waited_ps + waiting) / PICOS_PER_S};
}

static void count_queue(const PacketSim *sim, const Queue *queue, PacketCount *count)
{
    for (uint32_t first = queue->first; first != NO_ID; first = sim->cells[first].next_turn)
        for (uint32_t cell = first; cell != NO_ID; cell = sim->cells[cell].behind) {
            count->queued++;
            count->credits_queued += packet_credits(sim->cells[cell].packet.bytes);
        }
}

PacketCount packet_sim_count(const PacketSim *sim)
{
    PacketCount count = sim->count;
    for (PortId port = 0; port < sim->fabric->snapshot->topology->port_count; port++) {
        const Link *link = &sim->links[sim->link_of[port]];
        unsigned served = arbitration_lanes(&sim->fabric->ports[port].arbitration);
        count.discarded += sim->details[sim->link_of[port]].discards;
        for (unsigned lane = 0; lane < DATA_LANES; lane++) {
            count.credits_lent += served >> lane & 1 ? MOST_CREDITS - link->credits[lane] : 0;
            if (link->busy_lanes >> lane & 1 && !(link->flags & LINK_OF_ADAPTER))
                count_queue(sim, &sim->queues[lane][sim->link_of[port]], &count);
        }
    }
    return count;
}

double packet_sim_hops_due(const PacketSim *sim)
{
    return sim->hops_due;
}

uint64_t packet_sim_hops(const PacketSim *sim)
{
    return sim->count.hops;
}
