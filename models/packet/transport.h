/* The two ends of a flow: its packets, its window, its delays under congestion control, and its
 * retries. The links know none of this. Private to this folder, and inline for speed. */
#pragma once

#include "models/packet/parts.h"

/* perftest's defaults: a timeout with the code 14, and 7 retries. */
enum { ACK_TIMEOUT_CODE = 14, MOST_RETRIES = 7 };

enum { MOST_DELAY_INDEX = 255 };

static inline unsigned transport_next_bytes(const FlowSource *source)
{
    return MIN(source->unsent_bytes, source->mtu_bytes);
}

static inline bool transport_may_send(const FlowSource *source)
{
    return source->unsent_bytes > 0 && source->allowed_bytes >= transport_next_bytes(source);
}

/* The timer takes 1 off the index each time that it runs out. That is worked out when needed. */
static inline void transport_recover(const PacketSim *sim, FlowSource *source, Picos now)
{
    Picos timer = (Picos)sim->control.timer_packets * sim->links[source->link].pace;
    Picos steps = now - source->paced_at < timer ? 0 : (now - source->paced_at) / timer;
    source->paced_at += steps * timer;
    source->delay_index -= MIN(steps, source->delay_index);
}

/* How long the flow must leave its link alone after a packet that took `packet_ps`. */
static inline Picos transport_delay(const PacketSim *sim, FlowSource *source, Picos now,
                                    Picos packet_ps)
{
    if (source->delay_index == 0)
        return 0;
    transport_recover(sim, source, now);
    return packet_ps * source->delay_index * source->delay_index /
           ((Picos)sim->control.halving_index * sim->control.halving_index);
}

static inline void transport_slow_down(const PacketSim *sim, FlowSource *source, Picos now)
{
    transport_recover(sim, source, now);
    source->delay_index = MIN(source->delay_index + sim->control.increase, MOST_DELAY_INDEX);
}

/* The packet is out of the receiving adapter's buffer at `at`. */
static inline void transport_deliver(PacketSim *sim, const Packet *packet, Picos at)
{
    FlowSink *sink = &sim->sinks[packet->flow];
    uint64_t latency = (uint64_t)packet->laps << 32 | (stamp_of(at) - packet->born);
    sim->count.delivered++;
    sink->packets++;
    sink->latency_sum += latency;
    sink->worst_latency = MAX(sink->worst_latency, latency);
    sink->missing_bytes -= packet->bytes;
    if (G_UNLIKELY(sink->missing_bytes == 0) && sink->state == FLOW_RUNNING) {
        sink->finish_at = at;
        sink->state = FLOW_DONE;
        sim->running--;
    }
    if (packet->marked && !sim->ethernet)
        wheel_add(&sim->wheel, at + sink->return_ps, EVENT_BECN)->flow = packet->flow;
    sink->ungranted_bytes += sink->windowed ? packet->bytes : 0;
    if (sink->ungranted_bytes >= CHUNK_BYTES) {
        *wheel_add(&sim->wheel, at + sink->return_ps, EVENT_GRANT) =
            (Packet){.flow = packet->flow, .born = sink->ungranted_bytes};
        sink->ungranted_bytes = 0;
    }
}

static inline void transport_lose(PacketSim *sim, const Packet *packet, Picos now)
{
    FlowSink *sink = &sim->sinks[packet->flow];
    if (sink->lost_bytes == 0)
        wheel_add(&sim->wheel, now + picos_of(lifetime_s(ACK_TIMEOUT_CODE)), EVENT_RESEND)->flow =
            packet->flow;
    sink->lost_bytes += packet->bytes;
}

/* The flow may be first in its queue, and so keeps a byte to leave it with. */
static inline void transport_stop(FlowSource *source)
{
    source->unsent_bytes = MIN(source->unsent_bytes, 1);
}

/* Counts a retry. False, and the flow stops, once too many have brought nothing. */
static inline bool transport_may_retry(PacketSim *sim, uint32_t flow)
{
    FlowSink *sink = &sim->sinks[flow];
    sink->retries = sink->missing_bytes == sink->missing_at_retry ? sink->retries + 1 : 1;
    sink->missing_at_retry = sink->missing_bytes;
    if (sink->retries > MOST_RETRIES && sink->state == FLOW_RUNNING) {
        sink->state = FLOW_OUT_OF_RETRIES;
        sim->running--;
    }
    if (sink->state != FLOW_RUNNING)
        transport_stop(&sim->sources[flow]);
    return sink->state == FLOW_RUNNING;
}

/* Puts what was lost back among the bytes to send. */
static inline void transport_retry(PacketSim *sim, uint32_t flow)
{
    FlowSink *sink = &sim->sinks[flow];
    FlowSource *source = &sim->sources[flow];
    if (!transport_may_retry(sim, flow))
        return;
    source->unsent_bytes += sink->lost_bytes;
    source->allowed_bytes += sink->lost_bytes;
    sink->lost_bytes = 0;
}
