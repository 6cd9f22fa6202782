/* Reading the engine's results. */
#include "models/packet/pfc.h"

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

static void add_ethernet(const PacketSim *sim, PortId port, PortResult *result)
{
    uint32_t index = sim->link_of[port];
    const EthernetLink *own = &sim->ethernet[index];
    PortId peer = sim->fabric->snapshot->topology->ports[port].peer;
    if (peer == NO_ID)
        return;
    result->waited_s = (double)pfc_paused_ps(sim, index) / PICOS_PER_S;
    result->pauses_sent = pfc_frames(sim, sim->link_of[peer]);
    result->pauses_received = pfc_frames(sim, index);
    result->rcv_discards = sim->ethernet[sim->link_of[peer]].far_discards;
    result->storms = own->storms;
    result->marks_received = own->marks_received;
    result->cnps_sent = own->cnps_sent;
    result->cnps_handled = own->cnps_handled;
    result->cnps_ignored = own->cnps_ignored;
    result->out_of_sequence = own->out_of_sequence;
}

PortResult packet_sim_port(const PacketSim *sim, PortId port)
{
    const Link *link = &sim->links[sim->link_of[port]];
    const LinkDetail *detail = &sim->details[sim->link_of[port]];
    Picos waiting = link->flags & LINK_STALLED ? MAX(sim->now - detail->stalled_at, 0) : 0;
    PortResult result = {
        link->sent_bytes,
        detail->discards,
        detail->marks,
        detail->resends,
        link->queue_bytes + (link->flags & LINK_OF_ADAPTER ? 0 : link_booked_bytes(link, sim->now)),
        link->peak_queue_bytes,
        .waited_s = (double)(detail->waited_ps + waiting) / PICOS_PER_S};
    if (sim->ethernet)
        add_ethernet(sim, port, &result);
    return result;
}

static void count_queue(const PacketSim *sim, const Queue *queue, PacketCount *count)
{
    for (uint32_t first = queue->first; first != NO_ID; first = sim->cells[first].next_turn)
        for (uint32_t cell = first; cell != NO_ID; cell = sim->cells[cell].behind) {
            unsigned bytes = sim->cells[cell].packet.bytes;
            count->queued++;
            count->credits_queued +=
                sim->ethernet ? bytes + sim->overhead_bytes : packet_credits(bytes);
        }
}

static uint64_t lent(const PacketSim *sim, uint32_t index, unsigned lane)
{
    if (!sim->ethernet)
        return MOST_CREDITS - sim->links[index].credits[lane];
    const Priority *priorities = sim->priorities[lane];
    return priorities ? (uint64_t)priorities[index].pool_bytes + priorities[index].headroom_bytes
                      : 0;
}

PacketCount packet_sim_count(const PacketSim *sim)
{
    PacketCount count = sim->count;
    for (PortId port = 0; port < sim->fabric->snapshot->topology->port_count; port++) {
        uint32_t index = sim->link_of[port];
        const Link *link = &sim->links[index];
        unsigned served = arbitration_lanes(&sim->fabric->ports[port].arbitration);
        count.discarded +=
            sim->details[index].discards + (sim->ethernet ? sim->ethernet[index].far_discards : 0);
        for (unsigned lane = 0; lane < DATA_LANES; lane++) {
            count.credits_lent += served >> lane & 1 ? lent(sim, index, lane) : 0;
            if (link->busy_lanes >> lane & 1 && !(link->flags & LINK_OF_ADAPTER))
                count_queue(sim, &sim->queues[lane][index], &count);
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
