/* A job's flows on the fabric, for one algorithm. */
#pragma once

#include "models/nccl/search.h"
#include "models/routing/network.h"

/* The size of the message that the flows are those of. Any other scales them. */
#define CHANNELS_BYTES 0x1p33

typedef struct {
    Traffic *traffic;        /* owned; NULL if some two nodes that must talk cannot */
    unsigned channels;       /* one for each adapter in use */
    double seen_gbps;        /* the slowest rate that those adapters report; 0 if unknown */
    const char *poorest;     /* the node that found fewest, if it found fewer than it has GPUs */
    unsigned as_poor;        /* the nodes that have as few, with that one */
    double queue_pair_bytes; /* what one queue pair carries */
} Channels;

/* Adds the flows of an alltoall, with so many queue pairs from a port to each peer. False if some
 * two nodes cannot talk. */
bool alltoall_lay(const Job *job, const Domains *domains, Network *network, unsigned pcie_gpus,
                  bool pxn, unsigned queue_pairs, Channels *laid);
