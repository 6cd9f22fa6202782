/* ECMP at the level of flows: the links that the switches' hashes give to queue pairs. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/routing/tables.h"
#include "models/routing/trunks.h"

/* What stands for an adapter's port in ecmp_flow_key: its IPv4 address, or else a hash of its name.
 * Either is the same in every recording of the fabric, as an index is not. */
uint32_t hashing_address(const Snapshot *snapshot, PortId port);

/* The switch's seed. One that was not read is taken to differ from all others. */
uint64_t hashing_seed(const Snapshot *snapshot, NodeId node);

/* The links between two switches that a flow with this key takes. False if no path joins them. */
bool hashing_trace(const Snapshot *snapshot, Trunks *trunks, NodeId source, NodeId destination,
                   uint64_t key, Path *path);

typedef struct {
    NodeId source, destination; /* two leaves that a path joins */
    double bytes;
} Transfer;

/* Past this many queue pairs, they are counted and not traced one by one. */
enum { MOST_TRACED_QUEUE_PAIRS = 1 << 19 };

/* Splits the transfers, which are in the order of their destinations, into queue pairs of about
 * `each_bytes`. Returns a new array, by PortId, of what each link between switches then sends. */
double *hashing_spread(const Snapshot *snapshot, Trunks *trunks, const GArray *transfers,
                       double each_bytes);

/* The most queue pairs that a sound hash puts on any of so many links, which have `mean` each on
 * average, in all but one job of 10,000. */
double hashing_most_by_luck(double mean, unsigned links);
