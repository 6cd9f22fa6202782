#include "models/packet/roce.h"

#include "models/packet/transport.h"

static double seconds_of(Picos time)
{
    return (double)time / PICOS_PER_S;
}

static Picos timeout_at(const QueuePair *pair)
{
    return pair->progress_at + picos_of(lifetime_s(ACK_TIMEOUT_CODE));
}

static void start_timer(PacketSim *sim, uint32_t flow)
{
    QueuePair *pair = &sim->pairs[flow];
    pair->timed = true;
    wheel_add(&sim->wheel, timeout_at(pair), EVENT_TIMEOUT)->flow = flow;
}

void roce_send(PacketSim *sim, Packet *packet, Picos now)
{
    QueuePair *pair = &sim->pairs[packet->flow];
    if (pair->next == pair->expected || !pair->timed)
        pair->progress_at = MAX(pair->progress_at, now);
    if (!pair->timed && !sim->reorders)
        start_timer(sim, packet->flow);
    packet->sequence = (uint32_t)pair->next++;
    pair->sent_at = now;
    pair->sent_bytes = packet->bytes + sim->overhead_bytes;
    if (pair->rate.limited)
        dcqcn_count(&pair->rate, &sim->fabric->dcqcn, pair->sent_bytes);
}

/* A slow flow asks again at its timer's next step, which may shorten its wait. */
Picos roce_ready_at(PacketSim *sim, uint32_t flow, Picos now)
{
    QueuePair *pair = &sim->pairs[flow];
    const DcqcnSettings *settings = &sim->fabric->dcqcn;
    if (pair->rate.limited)
        dcqcn_advance(&pair->rate, settings, seconds_of(now));
    Picos paced_at = pair->sent_at + (Picos)((float)pair->sent_bytes * pair->least_ps_a_byte);
    if (!pair->rate.limited)
        return MAX(now, paced_at);
    Picos allowed_at = MIN(pair->sent_at + picos_of(8 * pair->sent_bytes / pair->rate.rate_bps),
                           picos_of(dcqcn_next_step_s(&pair->rate, settings)) + 1);
    return MAX(allowed_at, paced_at);
}

static EthernetLink *receiver_of(const PacketSim *sim, uint32_t flow)
{
    return &sim->ethernet[sim->link_of[sim->orders[flow].to]];
}

/* Marks that come too soon after a CNP get one more between them, when the gap is over. */
static void send_cnp(PacketSim *sim, uint32_t flow, Picos at)
{
    QueuePair *pair = &sim->pairs[flow];
    if (pair->cnp_at > at)
        return;
    pair->cnp_at =
        pair->cnp_at ? MAX(at, pair->cnp_at + picos_of(sim->fabric->dcqcn.cnp_gap_s)) : at;
    receiver_of(sim, flow)->cnps_sent++;
    wheel_add(&sim->wheel, pair->cnp_at + sim->sinks[flow].return_ps, EVENT_CNP)->flow = flow;
}

/* One NAK for each gap. If the packet is lost again, only the timeout brings it. */
static void send_nak(PacketSim *sim, uint32_t flow, Picos at)
{
    QueuePair *pair = &sim->pairs[flow];
    pair->in_gap = true;
    receiver_of(sim, flow)->out_of_sequence++;
    *wheel_add(&sim->wheel, at + sim->sinks[flow].return_ps, EVENT_NAK) =
        (Packet){.flow = flow, .sequence = (uint32_t)pair->expected};
    if (sim->fabric->dcqcn.cnp_for_loss)
        send_cnp(sim, flow, at);
}

void roce_receive(PacketSim *sim, const Packet *packet, Picos at)
{
    QueuePair *pair = &sim->pairs[packet->flow];
    int32_t ahead = sim->reorders ? 0 : (int32_t)(packet->sequence - (uint32_t)pair->expected);
    if (packet->marked) {
        receiver_of(sim, packet->flow)->marks_received++;
        send_cnp(sim, packet->flow, at);
    }
    bool open = sim->sinks[packet->flow].state == FLOW_RUNNING;
    if (ahead != 0 || !open) {
        sim->count.delivered++;
        if (ahead > 0 && open && !pair->in_gap)
            send_nak(sim, packet->flow, at);
        return;
    }
    pair->expected++;
    pair->in_gap = false;
    pair->progress_at = at;
    transport_deliver(sim, packet, at);
    if (sim->sinks[packet->flow].state == FLOW_DONE)
        transport_stop(&sim->sources[packet->flow]);
}

void roce_slow_down(PacketSim *sim, uint32_t flow, Picos now)
{
    QueuePair *pair = &sim->pairs[flow];
    EthernetLink *sender = &sim->ethernet[sim->sources[flow].link];
    if (pair->reacts)
        dcqcn_cut(&pair->rate, &sim->fabric->dcqcn, seconds_of(now));
    sender->cnps_handled += pair->reacts;
    sender->cnps_ignored += !pair->reacts;
}

void roce_go_back(PacketSim *sim, uint32_t flow, uint32_t sequence)
{
    QueuePair *pair = &sim->pairs[flow];
    FlowSource *source = &sim->sources[flow];
    int32_t packets = (int32_t)((uint32_t)pair->next - sequence);
    if (packets <= 0 || sim->sinks[flow].state != FLOW_RUNNING)
        return;
    pair->next -= packets;
    uint64_t unsent_bytes = sim->orders[flow].bytes - pair->next * source->mtu_bytes;
    source->allowed_bytes += unsent_bytes - source->unsent_bytes;
    source->unsent_bytes = unsent_bytes;
}

/* The timer starts again with the next packet, so a sender that is paused uses up no retries. */
void roce_time_out(PacketSim *sim, uint32_t flow, Picos now)
{
    QueuePair *pair = &sim->pairs[flow];
    pair->timed = false;
    if (pair->next <= pair->expected || sim->sinks[flow].state != FLOW_RUNNING)
        return;
    if (timeout_at(pair) > now)
        start_timer(sim, flow);
    else if (transport_may_retry(sim, flow))
        roce_go_back(sim, flow, (uint32_t)pair->expected);
}
