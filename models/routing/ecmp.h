/* ECMP: which of several equal next hops a switch gives a RoCE flow. No vendor's own hash is
 * modelled, only what they have in common: it is fixed for a queue pair, and a seed varies it. */
#pragma once

#include "models/base/noise.h"
#include "models/fabric/topology.h"

/* Stands for the addresses and the UDP source port, which an adapter derives from the queue pair.
 */
static inline uint64_t ecmp_flow_key(PortId source, PortId destination, uint32_t queue_pair)
{
    return noise_key(noise_key(source, destination), queue_pair);
}

/* From 0 to count - 1, by hash-threshold (RFC 2992): each next hop has one range of the hash. So
 * the flows that one switch sends the same way stay together at the next if it has the same seed,
 * and leave its other links idle. That is polarisation. */
static inline unsigned ecmp_choice(uint64_t flow_key, uint64_t seed, unsigned count)
{
    return (unsigned)((noise_key(flow_key, seed) >> 32) * count >> 32);
}
