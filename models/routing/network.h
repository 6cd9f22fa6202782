/* A fabric as traffic sees it: what each link can carry, and which of them a flow depends on.
 *
 * Adaptive routing spreads a flow over all shortest paths, so links are pooled. A flow crosses
 * its two host links; the pool of cables that leaves each group of switches it must get out of (a
 * leaf, a pod), and the pool into each it must enter; and the paths between its two leaves, which
 * count only the spines that both reach. Each pool is a true cut, so the result is an upper bound
 * that ideal adaptive routing reaches.
 *
 * With static routing a flow crosses just the links that the forwarding tables give it, and with
 * ECMP those that its queue pair is hashed to. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"
#include "models/flow/traffic.h"
#include "models/routing/tables.h"
#include "models/routing/trunks.h"

typedef struct Network Network;

/* Borrows both; the layout may date from before some cables were lost. A link of unknown rate is
 * taken to run at four lanes of `assumed_speed`. Free it with network_free. */
Network *network_new(const Snapshot *snapshot, const Layout *layout, Speed assumed_speed);
void network_free(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

/* Of a port that is cabled: its link's data rate, and what resending codewords leaves of that. */
double network_line_bytes_per_s(const Snapshot *snapshot, PortId port, Speed assumed_speed);
double network_resend_efficiency(const Snapshot *snapshot, PortId sender);

/* Whether an Ethernet port's MTU is known to be too small for RoCE packets with this payload. */
bool network_drops_packets(const Snapshot *snapshot, PortId port, unsigned payload_bytes);

/* Leaves each port this share of what it can send. `shares` is by PortId. */
void network_scale(Network *network, const double *shares);

/* Makes flows follow `tables`, which are borrowed, in place of the pools. NULL undoes that. */
void network_follow_tables(Network *network, const Tables *tables);

/* Makes the switches hash queue pairs, in place of pooling them. */
void network_hash_flows(Network *network, bool hashes);
bool network_is_hashed(const Network *network);

/* Whether flows are pooled, so that between two leaves it matters not which adapters they join. */
bool network_is_adaptive(const Network *network);

/* What the port can send, in bytes a second, after retransmission. 0 if its link is not up. */
double network_capacity(const Network *network, PortId port);

/* Each makes the next flow of `traffic` cross something: all that lies between two adapter ports;
 * only what lies between their leaves; the link out of one port. False if there is no way, or the
 * tables have no route, a dead link or a loop; the traffic is then of no more use. */
bool network_route(Network *network, PortId source, PortId destination, Traffic *traffic);
bool network_route_trunks(Network *network, PortId source, PortId destination, Traffic *traffic);
bool network_cross_link(const Network *network, PortId sender, Traffic *traffic);

/* network_route for any queue pair but the first. Only ECMP tells them apart. */
bool network_route_queue_pair(Network *network, PortId source, PortId destination,
                              uint32_t queue_pair, Traffic *traffic);

/* Under ECMP, network_route_trunks only pools. Once all is routed, this splits what was pooled into
 * queue pairs of about so many bytes, and adds a flow for what they put on each link. */
void network_hash_pools(Network *network, double each_bytes, Traffic *traffic);

/* The cables between switches that a flow between two adapter ports crosses. 0 if it has no way. */
unsigned network_trunk_hops(Network *network, PortId source, PortId destination);

/* What one call above routed. */
typedef struct {
    PortId source, destination;
    bool whole_leaf; /* the source stands for every adapter on its leaf */
    uint32_t queue_pair;
} Leg;

/* The links that the leg takes, from its source's on. False if it is pooled, or has no way. */
bool network_trace(const Network *network, const Leg *leg, Path *path);

/* From now on they add a Leg to this array, which is borrowed. NULL ends that. */
void network_log_legs(Network *network, GArray *legs);

/* Borrowed. */
Trunks *network_trunks(const Network *network);

/* Adds to `sent`, by PortId, the bytes that each port sends in so many rounds of the traffic. */
void network_add_sent(const Network *network, const Traffic *traffic, double rounds, double *sent);

/* Borrowed from the snapshot. */
const Topology *network_topology(const Network *network);

/* "the link of gpu-007 mlx5_4", "the uplinks of leaf-3", "the link from leaf-3 port 34 to
 * spine-2". Interned. */
const char *network_describe(const Network *network, ResourceId resource);
