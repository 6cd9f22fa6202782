/* The links and switches in time: what each event does.
 *
 * A packet holds a place in the input buffer beyond each link until it has left that switch. On
 * InfiniBand the sender learns of this by credits. On Ethernet it learns by pauses, which pfc.c
 * turns into no credits or all. */
#include "models/base/noise.h"
#include "models/fabric/wire.h"
#include "models/packet/pfc.h"
#include "models/packet/prefetch.h"
#include "models/packet/queues.h"
#include "models/packet/roce.h"
#include "models/packet/transport.h"

/* How many of its ports a switch compares for one packet. */
enum { PORTS_COMPARED = 4 };

/* A port that has lacked credits marks none of its next so many packets. */
enum { VICTIM_PACKETS = 64 };

enum { SHORT_QUEUE = 8 }; /* packets of full size */

static const Picos SWITCH_PS = (Picos)(SWITCH_S * PICOS_PER_S);

static inline Picos time_at(uint32_t pace, unsigned bytes)
{
    return (Picos)((uint64_t)pace * bytes >> PACE_BITS);
}

static inline bool has_credit(const Link *link, unsigned lane, unsigned bytes)
{
    return link->credits[lane] >= packet_credits(bytes);
}

static inline void take_credit(Link *link, unsigned lane, unsigned bytes)
{
    link->credits[lane] -= packet_credits(bytes);
}

/* The packet is out of its input buffer at `at`. If the sender has credits enough to last until
 * these reach it, then it cannot tell when they came, and they need no event. */
static inline void free_buffer(PacketSim *sim, const Packet *packet, Picos now, Picos at)
{
    enum { MARGIN_BYTES = (SHORT_QUEUE + 2) * FULL_MTU_BYTES };
    Link *sender = &sim->links[packet->link];
    Picos arrival = at + sender->cable_ps;
    int spare_bytes = sender->credits[packet->lane] * CREDIT_BYTES - MARGIN_BYTES;
    if (spare_bytes > 0 && time_at(sender->pace, spare_bytes) > arrival - now)
        sender->credits[packet->lane] += packet_credits(packet->bytes);
    else
        *wheel_add(&sim->wheel, arrival, EVENT_CREDIT) = *packet;
}

/* A codeword that FEC cannot repair makes the link go back by one round trip. That happens as often
 * as it takes to leave the link's efficiency. */
G_GNUC_NO_INLINE static Picos resend_time(PacketSim *sim, uint32_t index, Picos packet_ps)
{
    LinkDetail *detail = &sim->details[index];
    double mean_ps = (double)packet_ps * (1 / sim->fabric->ports[detail->port].efficiency - 1);
    double round_ps = (double)(2 * (Picos)sim->links[index].cable_ps + packet_ps);
    sim->draws = noise_key(sim->draws, index);
    double rounds = floor(mean_ps / round_ps + noise_unit(sim->draws));
    detail->resends += (uint64_t)rounds;
    return (Picos)(rounds * round_ps);
}

/* When an adapter that drains slowly will be rid of the packet. */
static inline Picos drain(PacketSim *sim, const Packet *packet, Picos tail_at)
{
    LinkDetail *detail = &sim->details[packet->link];
    Picos drain_ps = time_at(detail->drain_pace, packet->bytes + sim->overhead_bytes);
    return detail->drained_at = MAX(tail_at, detail->drained_at + drain_ps);
}

/* An adapter has no choice to make, so the packet's fate there is known as it leaves. One that may
 * have to send a pause is the exception. */
static inline void receive(PacketSim *sim, const Packet *packet, Picos now, Picos tail_at)
{
    bool slow = sim->links[packet->link].flags & LINK_SLOW_TO_DRAIN;
    if (!sim->ethernet) {
        Picos drained_at = G_UNLIKELY(slow) ? drain(sim, packet, tail_at) : tail_at;
        free_buffer(sim, packet, now, drained_at);
        transport_deliver(sim, packet, drained_at);
    } else if (slow) {
        *wheel_add(&sim->wheel, tail_at, EVENT_RECEIVED) = *packet;
    } else {
        roce_receive(sim, packet, tail_at);
    }
}

/* Puts the packet on the wire from `start` on, and frees the buffer that it was in, if any. */
static inline void transmit(PacketSim *sim, uint32_t index, unsigned lane, Packet packet, Picos now,
                            Picos start)
{
    Link *link = &sim->links[index];
    unsigned wire_bytes = packet.bytes + sim->overhead_bytes;
    Picos packet_ps = time_at(link->pace, wire_bytes);
    if (G_UNLIKELY(link->flags & LINK_NOISY))
        start += resend_time(sim, index, packet_ps);
    link->free_at = start + packet_ps;
    link->sent_bytes += packet.bytes;
    sim->count.hops++;
    if (!sim->ethernet)
        take_credit(link, lane, packet.bytes);
    if (!sim->ethernet && !(link->flags & LINK_OF_ADAPTER))
        free_buffer(sim, &packet, now, link->free_at);
    else if (!(link->flags & LINK_OF_ADAPTER))
        pfc_release(sim, &packet, now);
    packet.link = index;
    packet.lane = lane;
    if (link->far_switch == NO_ID)
        receive(sim, &packet, now, link->free_at + link->cable_ps);
    else
        *wheel_add(&sim->wheel,
                   start + link->cable_ps + SWITCH_PS + time_at(link->lag_pace, wire_bytes),
                   sim->ethernet ? EVENT_FRAME : EVENT_ARRIVAL) = packet;
}

/* A receiver that wants its packets in order finds the loss for itself. */
static void lose(PacketSim *sim, const Packet *packet, Picos now)
{
    if (!sim->ethernet || sim->reorders)
        transport_lose(sim, packet, now);
}

static void discard(PacketSim *sim, uint32_t index, const Packet *packet, Picos now)
{
    sim->details[index].discards++;
    if (sim->ethernet)
        pfc_release(sim, packet, now);
    else
        free_buffer(sim, packet, now, now);
    lose(sim, packet, now);
}

/* The flow that is first in the adapter's queue sends a packet, and keeps or gives up its turn. */
static inline void inject(PacketSim *sim, uint32_t index, unsigned lane, Picos now)
{
    uint32_t flow = sim->queues[lane][index].first;
    FlowSource *source = &sim->sources[flow];
    Packet packet = sim->cells[flow].packet;
    packet.bytes = transport_next_bytes(source);
    packet.born = stamp_of(now);
    source->unsent_bytes -= packet.bytes;
    source->allowed_bytes -= packet.bytes;
    sim->count.injected++;
    if (sim->ethernet)
        roce_send(sim, &packet, now);
    transmit(sim, index, lane, packet, now, now);
    Picos free_at = sim->links[index].free_at;
    Picos delay = sim->ethernet ? MAX(roce_ready_at(sim, flow, now), free_at) - free_at
                                : transport_delay(sim, source, now, free_at - now);
    source->parked = !transport_may_send(source);
    bool in_chunk = source->windowed && source->burst_bytes > packet.bytes;
    source->burst_bytes = in_chunk ? source->burst_bytes - packet.bytes : CHUNK_BYTES;
    if (!source->parked && delay == 0 && (in_chunk || sim->cells[flow].next_turn == NO_ID))
        return;
    queue_advance(sim, index, lane, now);
    if (!source->parked && delay == 0)
        queue_join(sim, index, lane, flow, now);
    else if (!source->parked)
        wheel_add(&sim->wheel, free_at + delay, EVENT_READY)->flow = flow;
}

/* RED (Floyd and Jacobson, 1993), on the queue as it stands when the packet leaves it. */
G_GNUC_NO_INLINE static bool should_mark_ecn(PacketSim *sim, uint32_t index, unsigned lane)
{
    const LosslessPort *port = &sim->ethernet[index].near->lossless;
    uint32_t bytes = sim->queues[lane][index].bytes;
    if (!(port->ecn_priorities >> lane & 1) || bytes <= port->ecn_min_bytes)
        return false;
    sim->draws = noise_key(sim->draws, index);
    bool marks = bytes > port->ecn_max_bytes ||
                 noise_unit(sim->draws) * (port->ecn_max_bytes - port->ecn_min_bytes) <
                     0.01 * port->ecn_max_percent * (bytes - port->ecn_min_bytes);
    sim->details[index].marks += marks;
    return marks;
}

/* Only the root of a congestion tree marks: a port that lacks credits is a victim itself. */
static inline bool should_mark(PacketSim *sim, uint32_t index, unsigned lane)
{
    const CongestionControl *control = &sim->control;
    uint32_t bytes = sim->queues[lane][index].bytes;
    if (!control->on || sim->links[index].victim_for > 0 || bytes <= control->least_marked_bytes)
        return false;
    sim->draws = noise_key(sim->draws, index);
    bool marks = sim->draws % (control->all_marked_bytes - control->least_marked_bytes) <
                 bytes - control->least_marked_bytes;
    sim->details[index].marks += marks;
    return marks;
}

static inline unsigned first_bytes(const PacketSim *sim, uint32_t index, unsigned lane)
{
    uint32_t cell = sim->queues[lane][index].first;
    return sim->links[index].flags & LINK_OF_ADAPTER ? transport_next_bytes(&sim->sources[cell])
                                                     : sim->cells[cell].packet.bytes;
}

/* These two give the lane that sends next, or DATA_LANES if none has the credits. */
G_GNUC_NO_INLINE static unsigned arbitrate(PacketSim *sim, uint32_t index)
{
    const Link *link = &sim->links[index];
    LinkDetail *detail = &sim->details[index];
    unsigned credits[DATA_LANES] = {0};
    unsigned ready = 0;
    for (unsigned lanes = link->busy_lanes; lanes; lanes &= lanes - 1) {
        unsigned lane = __builtin_ctz(lanes);
        unsigned bytes = first_bytes(sim, index, lane);
        credits[lane] = packet_credits(bytes);
        ready |= (unsigned)has_credit(link, lane, bytes) << lane;
    }
    return ready ? arbiter_choose(&detail->arbiter, &sim->fabric->ports[detail->port].arbitration,
                                  ready, credits)
                 : DATA_LANES;
}

static inline unsigned choose_lane(PacketSim *sim, uint32_t index)
{
    const Link *link = &sim->links[index];
    if (link->busy_lanes & (link->busy_lanes - 1))
        return arbitrate(sim, index);
    unsigned lane = __builtin_ctz(link->busy_lanes);
    return has_credit(link, lane, first_bytes(sim, index, lane)) ? lane : DATA_LANES;
}

static inline void watch_lifetimes(PacketSim *sim, uint32_t index, Picos now)
{
    for (unsigned lanes = sim->links[index].busy_lanes; lanes; lanes &= lanes - 1) {
        unsigned lane = __builtin_ctz(lanes);
        Queue *queue = &sim->queues[lane][index];
        Stamp left = queue->timed ? UINT32_MAX : queue_life_left(sim, index, lane, now);
        if (left == UINT32_MAX)
            continue;
        queue->timed = true;
        *wheel_add(&sim->wheel, now + ((Picos)left << STAMP_BITS), EVENT_LIFETIME) =
            (Packet){.link = index, .lane = lane};
    }
}

static inline void stall(PacketSim *sim, uint32_t index, Picos now)
{
    Link *link = &sim->links[index];
    if (!(link->flags & LINK_STALLED))
        sim->details[index].stalled_at = now;
    link->flags |= LINK_STALLED;
    link->victim_for = VICTIM_PACKETS;
    if (!(link->flags & LINK_OF_ADAPTER))
        watch_lifetimes(sim, index, now);
}

static inline void end_stall(PacketSim *sim, uint32_t index, Picos now)
{
    LinkDetail *detail = &sim->details[index];
    if (sim->links[index].flags & LINK_STALLED)
        detail->waited_ps += MAX(now - detail->stalled_at, 0);
    sim->links[index].flags &= ~LINK_STALLED;
}

/* Sends the lane's first packet, or drops it if it has outlived its time. */
static inline void forward(PacketSim *sim, uint32_t index, unsigned lane, Picos now)
{
    int32_t age = (int32_t)(stamp_of(now) - sim->cells[sim->queues[lane][index].first].arrived);
    bool alive = age < sim->least_life || queue_life_left(sim, index, lane, now) > 0;
    Packet packet = queue_take(sim, index, lane, now);
    if (G_UNLIKELY(!alive)) {
        discard(sim, index, &packet, now);
        return;
    }
    packet.marked |=
        sim->ethernet ? should_mark_ecn(sim, index, lane) : should_mark(sim, index, lane);
    sim->links[index].victim_for -= sim->links[index].victim_for > 0;
    transmit(sim, index, lane, packet, now, now);
}

/* Sends what the link can send now, and sees to it that it is looked at again when it can send
 * more. Call it whenever its queues or credits have changed. */
static void serve(PacketSim *sim, uint32_t index, Picos now)
{
    Link *link = &sim->links[index];
    while (link->busy_lanes && !(link->flags & LINK_WOKEN)) {
        if (link->free_at > now) {
            link->flags |= LINK_WOKEN;
            wheel_add(&sim->wheel, link->free_at, EVENT_FREE)->link = index;
            return;
        }
        unsigned lane = choose_lane(sim, index);
        if (lane == DATA_LANES) {
            stall(sim, index, now);
            return;
        }
        end_stall(sim, index, now);
        if (link->flags & LINK_OF_ADAPTER)
            inject(sim, index, lane, now);
        else
            forward(sim, index, lane, now);
    }
}

/* How long a packet would have to wait for the link, as far as its own switch can tell. */
static inline Picos backlog(const Link *link, Picos now)
{
    enum { STALL_PS = 1000000 };
    return MAX(link->free_at - now, 0) + time_at(link->pace, link->queue_bytes) +
           (link->flags & LINK_STALLED ? STALL_PS : 0);
}

/* The ports of a group take turns. One with more than a short queue gives way to the best of the
 * next few. */
static inline uint32_t choose_link(PacketSim *sim, uint32_t from, uint32_t to, Picos now)
{
    const PortGroup *group = ways_group(&sim->ways, from, to);
    Way *way = &sim->ways.rows[to][from];
    uint32_t best = 0;
    Picos least = PICOS_NEVER;
    for (unsigned tried = 0, at = way->next; tried < MIN(group->count, PORTS_COMPARED); tried++) {
        uint32_t index = sim->switches[from].first_link + group->numbers[at] - 1;
        const Link *link = &sim->links[index];
        Picos wait = backlog(link, now);
        at = at + 1 == group->count ? 0 : at + 1;
        if (wait < least) {
            least = wait;
            best = index;
            way->next = at;
        }
        if (wait <= (Picos)SHORT_QUEUE * link->pace)
            break;
    }
    return best;
}

/* With one lane, a short queue is served in order of arrival. So a packet's time is known at once,
 * and it takes no place in any list. */
static inline bool goes_straight_on(const PacketSim *sim, Link *link, unsigned lane,
                                    const Packet *packet, Picos now)
{
    Picos wait = link->free_at - now;
    if (link->busy_lanes || !has_credit(link, lane, packet->bytes) ||
        wait > (sim->one_lane ? (Picos)SHORT_QUEUE * link->pace : 0))
        return false;
    if (G_UNLIKELY(wait > time_at(link->pace, link->peak_queue_bytes + FULL_MTU_BYTES)))
        link->peak_queue_bytes = link_booked_bytes(link, now);
    return true;
}

/* `hashed` is the packet's queue pair if the switch routes by ECMP, and otherwise NULL. */
G_ALWAYS_INLINE static inline uint32_t next_link(PacketSim *sim, uint32_t at, Address to,
                                                 const QueuePair *hashed, Picos now)
{
    const Switch *owner = &sim->switches[at];
    if (owner->table)
        return owner->first_link + owner->table[to.target] - 1;
    if (at == to.target)
        return owner->first_link + to.exit - 1;
    if (!hashed)
        return choose_link(sim, at, to.target, now);
    uint64_t seed = sim->fabric->nodes[owner->node].hash_seed;
    return owner->first_link + ways_hashed(&sim->ways, at, to.target, hashed->key, seed) - 1;
}

G_ALWAYS_INLINE static inline void pass_on(PacketSim *sim, uint32_t index, unsigned lane,
                                           const Packet *packet, Picos now)
{
    Link *link = &sim->links[index];
    if (goes_straight_on(sim, link, lane, packet, now)) {
        transmit(sim, index, lane, *packet, now, MAX(now, link->free_at));
        return;
    }
    queue_add(sim, index, lane, packet, now);
    serve(sim, index, now);
}

static inline void arrive(PacketSim *sim, const Packet *packet, Picos now)
{
    uint32_t at = sim->links[packet->link].far_switch;
    uint32_t index = next_link(sim, at, packet->to, NULL, now);
    unsigned lane = lane_of_level(sim->switches[at].sl_to_vl, packet->to.level);
    if (G_UNLIKELY(lane == VL_MANAGEMENT))
        discard(sim, index, packet, now);
    else
        pass_on(sim, index, lane % DATA_LANES, packet, now);
}

/* The port that a frame has reached gives it a priority, and takes it in or drops it. A watchdog
 * drops what comes from a storm's port as well as what goes to it. */
static bool take_in(PacketSim *sim, Packet *packet, Picos now)
{
    EthernetLink *link = &sim->ethernet[packet->link];
    packet->lane = link->far->priorities[sim->pairs[packet->flow].to.level];
    if (packet->bytes <= link->far->mtu_bytes && !link->near->storms &&
        !(sim->ethernet[link->back].dropping_lanes >> packet->lane & 1) &&
        pfc_admit(sim, packet, now))
        return true;
    link->far_discards++;
    lose(sim, packet, now);
    return false;
}

G_GNUC_NO_INLINE static void switch_frame(PacketSim *sim, Packet packet, Picos now)
{
    if (!take_in(sim, &packet, now))
        return;
    const QueuePair *pair = &sim->pairs[packet.flow];
    uint32_t at = sim->links[packet.link].far_switch;
    bool adaptive = sim->fabric->nodes[sim->switches[at].node].adaptive;
    uint32_t index = next_link(sim, at, pair->to, adaptive ? NULL : pair, now);
    const EthernetLink *out = &sim->ethernet[index];
    if (packet.bytes > out->near->mtu_bytes || out->dropping_lanes >> packet.lane & 1)
        discard(sim, index, &packet, now);
    else
        pass_on(sim, index, packet.lane, &packet, now);
}

/* Drops what has outlived its time, or with `all` the whole queue. */
static void flush(PacketSim *sim, uint32_t index, unsigned lane, bool all, Picos now)
{
    Link *link = &sim->links[index];
    while (link->busy_lanes >> lane & 1 && (all || queue_life_left(sim, index, lane, now) == 0)) {
        Packet packet = queue_take(sim, index, lane, now);
        discard(sim, index, &packet, now);
    }
    if (!link->busy_lanes)
        end_stall(sim, index, now);
    serve(sim, index, now);
}

static void enlist(PacketSim *sim, uint32_t flow, Picos now)
{
    uint32_t index = sim->sources[flow].link;
    sim->sources[flow].parked = false;
    Picos ready_at = sim->ethernet ? roce_ready_at(sim, flow, now) : now;
    if (ready_at > now) {
        wheel_add(&sim->wheel, ready_at, EVENT_READY)->flow = flow;
        return;
    }
    queue_join(sim, index, sim->cells[flow].packet.lane, flow, now);
    serve(sim, index, now);
}

static void handle_at_sender(PacketSim *sim, const Event *event, Picos now)
{
    const Packet *packet = &event->packet;
    FlowSource *source = &sim->sources[packet->flow];
    if (event->kind == EVENT_BECN)
        transport_slow_down(sim, source, now);
    else if (event->kind == EVENT_GRANT)
        source->allowed_bytes += packet->born;
    else if (event->kind == EVENT_RESEND)
        transport_retry(sim, packet->flow);
    else if (event->kind == EVENT_CNP)
        roce_slow_down(sim, packet->flow, now);
    else if (event->kind == EVENT_NAK)
        roce_go_back(sim, packet->flow, packet->sequence);
    else if (event->kind == EVENT_TIMEOUT)
        roce_time_out(sim, packet->flow, now);
    if (event->kind == EVENT_READY || (source->parked && transport_may_send(source)))
        enlist(sim, packet->flow, now);
}

G_GNUC_NO_INLINE static void handle_rare(PacketSim *sim, const Event *event, Picos now)
{
    Packet packet = event->packet;
    switch (event->kind) {
    case EVENT_LIFETIME:
        sim->queues[packet.lane][packet.link].timed = false;
        flush(sim, packet.link, packet.lane, false, now);
        break;
    case EVENT_RECEIVED:
        if (take_in(sim, &packet, now))
            *wheel_add(&sim->wheel, drain(sim, &packet, now), EVENT_DRAINED) = packet;
        break;
    case EVENT_DRAINED:
        pfc_release(sim, &packet, now);
        roce_receive(sim, &packet, now);
        break;
    case EVENT_PAUSE:
        pfc_hear(sim, &packet, now);
        serve(sim, packet.link, now);
        break;
    case EVENT_WATCHDOG:
        if (pfc_watch(sim, packet.link, packet.lane, now))
            flush(sim, packet.link, packet.lane, true, now);
        break;
    default:
        handle_at_sender(sim, event, now);
    }
}

static inline void handle(PacketSim *sim, const Event *event, Picos now)
{
    const Packet *packet = &event->packet;
    if (event->kind == EVENT_ARRIVAL) {
        arrive(sim, packet, now);
    } else if (event->kind == EVENT_FREE) {
        sim->links[packet->link].flags &= ~LINK_WOKEN;
        serve(sim, packet->link, now);
    } else if (event->kind == EVENT_CREDIT) {
        Link *link = &sim->links[packet->link];
        link->credits[packet->lane] += packet_credits(packet->bytes);
        if (link->flags & LINK_STALLED)
            serve(sim, packet->link, now);
    } else if (event->kind == EVENT_FRAME) {
        switch_frame(sim, *packet, now);
    } else {
        handle_rare(sim, event, now);
    }
}

static inline const Event *end_of(const Slot *slot, const Chunk *chunk)
{
    return chunk->next ? chunk->events + CHUNK_EVENTS : slot->top;
}

static inline void handle_chunk(PacketSim *sim, const Slot *slot, const Chunk *chunk)
{
    Picos base = sim->wheel.turn << SLOT_BITS;
    const Event *end = end_of(slot, chunk);
    if (sim->outgrows_cache) {
        if (chunk->next)
            prefetch_links(sim, chunk->next, end_of(slot, chunk->next));
        prefetch_the_rest(sim, chunk, end);
    }
    for (const Event *event = chunk->events; event < end; event++)
        handle(sim, event, base + event->offset);
}

/* With `drains`, also after the last flow has ended. */
static void run_until(PacketSim *sim, Picos until, bool drains)
{
    Slot slot;
    while ((sim->running > 0 || drains) && wheel_take(&sim->wheel, until, &slot))
        for (Chunk *chunk = slot.first, *next = NULL; chunk; chunk = next) {
            next = chunk->next;
            handle_chunk(sim, &slot, chunk);
            wheel_recycle(&sim->wheel, chunk);
        }
}

void packet_sim_drain(PacketSim *sim)
{
    run_until(sim, PICOS_NEVER, true);
}

bool packet_sim_run(PacketSim *sim, double until_s)
{
    Picos until = picos_of(until_s);
    run_until(sim, until, false);
    bool goes_on = sim->running > 0 && !wheel_is_empty(&sim->wheel);
    sim->now = goes_on ? until : sim->wheel.turn << SLOT_BITS;
    return goes_on;
}
