/* The packet engine: flows between adapters, packet by packet, through switches with InfiniBand's
 * credits or Ethernet's pauses. The same fabric and flows always give the same result.
 * docs/traffic.md has the model. */
#pragma once

#include "models/fabric/wire.h"
#include "models/packet/fabric.h"

typedef enum {
    SENDER_PERFTEST, /* as fast as credits allow; an adapter's flows take turns by the packet */
    SENDER_NCCL,     /* in chunks, within a window that the receiver grants */
} Sender;

/* NULL-terminated, in the order of the enum. */
extern const char *const SENDER_NAMES[];

typedef struct {
    PortId from, to; /* two ports of adapters */
    uint64_t bytes;  /* more than 0 */
    double start_s;
    uint8_t level; /* its SL; on Ethernet, 0 for its adapter's RoCE class and n for DSCP 8n */
    Sender sender;
    uint16_t mtu_bytes; /* 0 for the largest that its two ends allow */
    float most_gbps;    /* on the wire, as perftest's --rate_limit, on Ethernet; 0 for no limit */
} FlowOrder;

typedef enum {
    FLOW_RUNNING,
    FLOW_DONE,
    FLOW_NO_PATH,
    FLOW_NO_PARTITION,
    FLOW_OUT_OF_RETRIES,
    FLOW_NO_GID, /* an end has its RoCE v2 GID elsewhere than its jobs look */
} FlowState;

typedef struct {
    FlowState state;
    unsigned links; /* on its way */
    uint64_t delivered_bytes;
    double finish_s;       /* when its last byte was in the receiver's memory; NaN until then */
    double mean_latency_s; /* of its packets, from memory to memory; NaN without any */
    double worst_latency_s;
} FlowResult;

/* Of the sending side, but for what only Ethernet has. */
typedef struct {
    uint64_t sent_bytes; /* of payload */
    uint64_t discards, marks, resends;
    uint64_t queue_bytes, peak_queue_bytes; /* that wait in its switch for it */
    double waited_s; /* with data, and no credit to send it; on Ethernet, paused */

    uint64_t pauses_sent, pauses_received; /* frames, with those that refresh and resume */
    uint64_t rcv_discards;
    uint64_t storms; /* that its watchdog found */
    uint64_t marks_received, cnps_sent, cnps_handled, cnps_ignored;
    uint64_t out_of_sequence; /* gaps that it found as a receiver */
} PortResult;

/* After packet_sim_drain, `injected` is the sum of the next three, and the two counts of
 * credits are equal. On Ethernet those two are bytes of buffer. */
typedef struct {
    uint64_t injected, delivered, discarded, queued;
    uint64_t credits_lent;   /* that senders lack */
    uint64_t credits_queued; /* that the queued packets hold */
    uint64_t hops;           /* links crossed, by all packets together */
} PacketCount;

typedef struct PacketSim PacketSim;

/* Borrows the fabric and the orders. Free it with packet_sim_free. */
PacketSim *packet_sim_new(const PacketFabric *fabric, const FlowOrder *orders, size_t count);
void packet_sim_free(PacketSim *sim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PacketSim, packet_sim_free)

/* Runs up to that time, which may be infinite. False once no flow can get any further: a flow that
 * is still running then is deadlocked for ever. */
bool packet_sim_run(PacketSim *sim, double until_s);

/* Goes on past the last flow's end, until no packet or credit is on a wire. */
void packet_sim_drain(PacketSim *sim);

FlowResult packet_sim_flow(const PacketSim *sim, size_t index);
PortResult packet_sim_port(const PacketSim *sim, PortId port);
PacketCount packet_sim_count(const PacketSim *sim);

/* The hops that the flows take if nothing is lost, and those so far. Both cost nothing. */
double packet_sim_hops_due(const PacketSim *sim);
uint64_t packet_sim_hops(const PacketSim *sim);
