/* The engine's state, for the files of this folder. What each hop touches lies together, since a
 * large fabric's speed is set by its cache misses. */
#pragma once

#include "models/packet/arbiter.h"
#include "models/packet/sim.h"
#include "models/packet/ways.h"
#include "models/packet/wheel.h"

#define PICOS_PER_S 1e12

/* A time in steps of 1,024 ps, which wraps after 4.4 s: twice the longest lifetime. */
typedef uint32_t Stamp;
enum { STAMP_BITS = 10 };

static inline Stamp stamp_of(Picos time)
{
    return (Stamp)(time >> STAMP_BITS);
}

static inline Picos picos_of(double time_s)
{
    return time_s < 9e6 ? (Picos)(time_s * PICOS_PER_S + 0.5) : PICOS_NEVER;
}

typedef enum {
    EVENT_ARRIVAL,  /* the packet is at a switch, which can begin to send it on */
    EVENT_FRAME,    /* the same on Ethernet */
    EVENT_CREDIT,   /* the credits that it took are back at `link` */
    EVENT_FREE,     /* `link` has finished a packet, and has more */
    EVENT_LIFETIME, /* the first packet in `lane` of `link` may have run out of time */
    EVENT_READY,    /* `flow` starts, or has sat out its delay */
    EVENT_BECN,
    EVENT_GRANT,  /* the receiver has room for `born` more bytes of `flow` */
    EVENT_RESEND, /* the sender gives up waiting for what `flow` has lost */

    /* Ethernet's. */
    EVENT_RECEIVED, /* the packet is at an adapter that cannot keep up */
    EVENT_DRAINED,  /* and out of its buffer */
    EVENT_PAUSE,    /* a pause or a resume takes effect on `lane` of `link` */
    EVENT_WATCHDOG,
    EVENT_CNP,
    EVENT_NAK, /* the receiver of `flow` lacks `sequence` */
    EVENT_TIMEOUT,
} EventKind;

enum {
    LINK_OF_ADAPTER = 1,
    LINK_NOISY = 2,
    LINK_WOKEN = 4,   /* an EVENT_FREE is on its way */
    LINK_STALLED = 8, /* it has packets, and credits for none of them */
    LINK_SLOW_TO_DRAIN = 16,
};

/* Paces are picoseconds for each 4,096 bytes. */
enum { PACE_BITS = 12 };

/* The sending side of a port, in one cache line. A node's links are in the order of its ports. */
typedef struct {
    Picos free_at;
    uint64_t sent_bytes;
    uint32_t pace;
    uint32_t lag_pace; /* how long the far end must hold a packet back, lest it overtake its tail */
    uint32_t cable_ps;
    uint32_t far_switch; /* NO_ID for an adapter */
    uint32_t queue_bytes, peak_queue_bytes;
    uint16_t credits[DATA_LANES]; /* on Ethernet: none while it is paused, and otherwise all */
    uint8_t far_number;
    uint8_t busy_lanes; /* those with a queue, one bit each */
    uint8_t flags;
    uint8_t victim_for; /* packets, since it last lacked credits */
} Link;

G_STATIC_ASSERT(sizeof(Link) == 64);

/* About what has been given its time on the link, and has yet to start. */
static inline uint32_t link_booked_bytes(const Link *link, Picos now)
{
    return link->free_at > now ? (link->free_at - now) / link->pace * FULL_MTU_BYTES : 0;
}

/* The rest of it. */
typedef struct {
    Picos drained_at; /* when the adapter at the far end will have emptied its buffer */
    Picos stalled_at, waited_ps;
    uint64_t discards, marks, resends;
    uint32_t drain_pace;
    Stamp head_life, switch_life; /* UINT32_MAX for none */
    PortId port;                  /* NO_ID where the topology has none */
    Arbiter arbiter;
} LinkDetail;

/* What an Ethernet link has besides. */
typedef struct {
    const PacketPort *near, *far;
    int64_t *free_bytes; /* of the far device's pool */
    Picos pause_ps;      /* from the far end's decision until this end obeys */
    uint32_t back;       /* the link the other way */
    uint8_t stopped_lanes;
    uint8_t dropping_lanes; /* in which its watchdog has found a storm */
    Picos paused_ps, counted_at;
    uint64_t pause_frames, far_discards; /* by the far end */
    uint64_t storms, marks_received, cnps_sent, cnps_handled, cnps_ignored, out_of_sequence;
} EthernetLink;

/* One priority of an Ethernet link. */
typedef struct {
    /* At the far end. */
    uint32_t pool_bytes, headroom_bytes;
    uint32_t signals_sent;
    bool pausing;
    Picos pausing_since;

    /* At the near end. */
    Picos heard_at;
    uint32_t signal_heard;
    bool paused;
    bool watched; /* an EVENT_WATCHDOG is on its way */
} Priority;

/* A packet that waits in a switch. The first cells stand for the flows, which wait in adapters. */
typedef struct {
    Packet packet;
    Stamp arrived;
    uint32_t behind;    /* the next from the same input */
    uint32_t next_turn; /* the first of the next input, if this is the first of its own */
} Waiter;

/* What waits for one lane of a link: the first packet of each input, in the order of their turns.
 * So inputs are served in turn, and no packet waits behind one for another port. On Ethernet every
 * packet has a turn of its own, so they leave in order of arrival. */
typedef struct {
    uint32_t first, last; /* only while the lane is busy */
    uint32_t bytes;
    Stamp first_since;
    bool timed; /* an EVENT_LIFETIME is on its way */
} Queue;

typedef struct {
    uint64_t sl_to_vl;
    const uint8_t *table;
    uint32_t first_link;
    uint32_t first_tail;
    uint32_t port_count;
    NodeId node;
} Switch;

/* The sending side of a flow. */
typedef struct {
    uint64_t unsent_bytes;
    uint64_t allowed_bytes; /* what is left of its window */
    Picos paced_at;         /* when its index last fell */
    uint32_t link;
    uint32_t burst_bytes; /* left in its turn */
    uint16_t mtu_bytes;
    uint16_t delay_index;
    bool windowed;
    bool parked; /* it has nothing that it may send, and no event is due for it */
} FlowSource;

/* The receiving side, and what is seldom needed. */
typedef struct {
    uint64_t missing_bytes;
    uint64_t latency_sum; /* in stamps */
    uint64_t lost_bytes;
    uint64_t missing_at_retry;
    Picos finish_at;
    uint64_t packets;
    uint64_t worst_latency;
    uint32_t ungranted_bytes;
    uint32_t return_ps; /* for a notice to reach the sender */
    uint8_t state;      /* a FlowState */
    uint8_t links;
    uint8_t retries;
    bool windowed;
} FlowSink;

/* What a flow has besides on Ethernet. */
typedef struct {
    uint64_t key; /* for ECMP */
    Address to;
    bool reacts;             /* to CNPs */
    bool timed;              /* an EVENT_TIMEOUT is on its way */
    bool in_gap;             /* the receiver has sent a NAK, and still lacks that packet */
    uint64_t next, expected; /* sequence numbers, at the sender and at the receiver */
    Picos progress_at;       /* from which the timeout runs */
    Picos cnp_at;            /* when the last left, or will leave; 0 before the first */
    Picos sent_at;
    uint32_t sent_bytes;   /* of that packet, on the wire */
    float least_ps_a_byte; /* by its order's limit */
    DcqcnRate rate;
} QueuePair;

struct PacketSim {
    Link *links;
    LinkDetail *details;
    Switch *switches;
    Queue *queues[DATA_LANES];   /* by link; NULL for a lane that no flow can use */
    uint32_t *tails[DATA_LANES]; /* for each switch, by output and input: its last cell, plus 1 */
    Waiter *cells;
    uint32_t cell_count, spare_cell;
    FlowSource *sources;
    FlowSink *sinks;
    EthernetLink *ethernet; /* by link; NULL on InfiniBand */
    uint32_t overhead_bytes;
    int32_t least_life; /* in stamps, of any link */
    bool outgrows_cache;
    bool one_lane; /* no link ever has two to choose from */
    CongestionControl control;
    uint64_t draws;
    PacketCount count;
    size_t running;
    Ways ways;

    /* On Ethernet. */
    Priority *priorities[DATA_LANES]; /* like `queues` */
    int64_t *free_bytes;              /* by NodeId */
    QueuePair *pairs;
    bool reorders; /* switches route adaptively, so receivers take packets in any order */

    const PacketFabric *fabric;
    const FlowOrder *orders;
    uint32_t link_count;
    uint32_t *link_of; /* by PortId */
    double hops_due;
    Picos now;
    Wheel wheel;
};

static inline unsigned lane_of_level(uint64_t sl_to_vl, unsigned level)
{
    return sl_to_vl >> 4 * (SERVICE_LEVELS - 1 - level) & 15;
}

/* NCCL's chunk between two peers, and the eight of them that fit its buffer. */
enum { CHUNK_BYTES = 128 << 10, WINDOW_BYTES = 8 * CHUNK_BYTES };
