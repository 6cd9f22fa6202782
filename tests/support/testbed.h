/* For tests of the packet engine: small Ethernet fabrics that are cabled by hand. */
#pragma once

#include "models/packet/sim.h"

#define MIB (UINT64_C(1) << 20)
#define ENDLESS_BYTES (UINT64_C(1) << 36)

typedef struct {
    Snapshot *snapshot;
    Speed speed; /* of each of a link's four lanes */
    GArray *flows;
    Tables *tables;
    PacketFabric *fabric;
    PacketSim *sim;
} Testbed;

/* The switches are the nodes from 0 on. End with testbed_clear. */
Testbed testbed_new(Speed speed, unsigned switches);
void testbed_clear(Testbed *bed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Testbed, testbed_clear)

/* These give the new port of `from`, and the new adapter's port. */
PortId testbed_join(const Testbed *bed, NodeId from, NodeId to);
PortId testbed_host(const Testbed *bed, NodeId leaf);

PortId testbed_peer(const Testbed *bed, PortId port);

/* Sets a field of every port, or of every switch. */
void testbed_set_all(const Testbed *bed, Field field, uint64_t value);

FlowOrder *testbed_flow(const Testbed *bed, PortId from, PortId to, uint64_t bytes);

/* Made from the snapshot at the first call. */
PacketFabric *testbed_fabric(Testbed *bed);

/* As packet_sim_run. */
bool testbed_run(Testbed *bed, double until_s);

/* Runs on to `until_s`, and gives what each flow delivered from `from_s` on, in Gb/s. */
void testbed_measure(Testbed *bed, double from_s, double until_s, double *gbps);

/* The counters of all ports, added up. */
PortResult testbed_total(const Testbed *bed);

void assert_within(double actual, double expected, double share);

/* The key's next draw, from 0 to count - 1. */
unsigned pick(uint64_t *key, unsigned count);
