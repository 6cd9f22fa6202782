/* A fabric as packets see it: each port's rate, cable and queue settings. */
#pragma once

#include "models/link/lossless.h"
#include "models/packet/dcqcn.h"
#include "models/packet/settings.h"
#include "models/routing/tables.h"

/* Class n of Ethernet is DSCP 8n, and a port that was not read gives it priority n. */
enum { DSCP_PER_CLASS = DSCP_VALUES / ETHERNET_PRIORITIES };

/* The sending side of a link. */
typedef struct {
    double bytes_per_s; /* on the wire, headers included; 0 unless the link carries data */
    double efficiency;  /* what resending leaves of that */
    double send_share;  /* of the link's rate, at which an adapter can fill it */
    double drain_share; /* at which the adapter at the far end empties its buffer */
    double cable_m;
    unsigned mtu_bytes;
    unsigned head_life;
    Arbitration arbitration;

    /* On Ethernet. The first two also hold for what the port receives. */
    LosslessPort lossless;
    uint8_t priorities[DSCP_VALUES];
    bool storms; /* the adapter at the far end is stuck: it takes nothing, and pauses without end */
} PacketPort;

typedef struct {
    uint64_t sl_to_vl;
    unsigned switch_life;

    /* On Ethernet. */
    uint32_t buffer_bytes;
    uint64_t hash_seed;
    bool adaptive;            /* a switch chooses for each packet, and not by ECMP */
    uint8_t dscp;             /* of an adapter's RoCE class */
    uint8_t dcqcn_priorities; /* on which an adapter slows down for CNPs */
} PacketNode;

typedef struct {
    const Snapshot *snapshot;  /* borrowed, like the tables */
    const Tables *tables;      /* NULL for adaptive routing or ECMP */
    PacketPort *ports;         /* by PortId */
    PacketNode *nodes;         /* by NodeId */
    CongestionControl control; /* on Ethernet only `on` counts: without it, CNPs are ignored */
    DcqcnSettings dcqcn;
    uint64_t seed;
} PacketFabric;

/* Takes what the snapshot knows, and `settings` and the usual cables for the rest. A link of
 * unknown rate runs at four lanes of `assumed_speed`. Free it with packet_fabric_free. */
PacketFabric *packet_fabric_new(const Snapshot *snapshot, const Tables *tables, Speed assumed_speed,
                                const QueueSettings *settings);
void packet_fabric_free(PacketFabric *fabric);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PacketFabric, packet_fabric_free)

/* Gives every port of an Ethernet switch a fixed threshold for its pauses, from a pool so large
 * that it hardly moves. The bytes are at least two frames. */
void packet_fabric_pause_at(PacketFabric *fabric, uint32_t bytes);

/* What ECMP hashes for a flow, which is the `nth` between those ends, from 0. The fabric's seed
 * numbers the queue pairs. */
uint64_t packet_flow_key(const PacketFabric *fabric, PortId from, PortId to, unsigned nth);

/* What an Ethernet input may hold however full the pool is. It resumes so far below its pause. */
static inline unsigned packet_reserved_bytes(const LosslessPort *port)
{
    return 2U * port->frame_bytes;
}

/* The credits that a packet takes. */
static inline unsigned packet_credits(unsigned payload_bytes)
{
    enum { HEADER_BYTES = 26 }; /* the local and base transport headers, and both CRCs */
    return (payload_bytes + HEADER_BYTES + CREDIT_BYTES - 1) / CREDIT_BYTES;
}

/* The share of its rate that a link keeps when each credit takes so long a cable to come back. */
double packet_credit_share(double bytes_per_s, double cable_m, bool to_switch);
