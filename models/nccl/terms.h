/* NCCL's own terms, and the arithmetic that nccl-tests prints. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { ALL_REDUCE, ALL_GATHER, REDUCE_SCATTER, ALLTOALL, COLLECTIVE_COUNT } Collective;

/* Alltoall is sends and receives, and has no choice. */
typedef enum {
    ALGORITHM_RING,
    ALGORITHM_TREE,
    ALGORITHM_NVLS,
    ALGORITHM_NVLS_TREE,
    ALGORITHM_SHARP,
    ALGORITHM_SEND,
    ALGORITHM_COUNT,
    ALGORITHM_ANY = ALGORITHM_COUNT
} Algorithm;

typedef enum {
    PROTOCOL_LL,
    PROTOCOL_LL128,
    PROTOCOL_SIMPLE,
    PROTOCOL_COUNT,
    PROTOCOL_ANY = PROTOCOL_COUNT
} Protocol;

/* NULL-terminated, in the order of their enums. */
extern const char *const COLLECTIVE_NAMES[];
extern const char *const ALGORITHM_NAMES[];
extern const char *const PROTOCOL_NAMES[];

enum { MOST_CHANNELS = 32 };

/* As NCCL_CROSS_NIC numbers them. */
typedef enum { CROSS_NIC_NEVER, CROSS_NIC_ALWAYS, CROSS_NIC_IF_FASTER } CrossNic;

/* What a user can set in NCCL's environment. */
typedef struct {
    Algorithm algorithm;
    Protocol protocol;
    bool sharp; /* NCCL_COLLNET_ENABLE: the switches may reduce */
    bool pxn;
    CrossNic cross_nic;
    unsigned channels; /* NCCL_MAX_NCHANNELS, of which two use each adapter; 0 for no limit */
    /* nccl-tests' -g. 0 for the custom: all of a lone node's GPUs, and one under MPI otherwise. */
    unsigned gpus_per_thread;
    /* No setting, but luck: at some positions NCCL's search drops a half-rate adapter that has a
     * PCIe switch to itself, and at most it keeps it. */
    bool drops_half_rate;
    unsigned queue_pairs; /* NCCL_IB_QPS_PER_CONNECTION; 0 for its default, 1 */
} Settings;

#define USUAL_SETTINGS                                                                             \
    ((Settings){ALGORITHM_ANY, PROTOCOL_ANY, .pxn = true, .cross_nic = CROSS_NIC_IF_FASTER})

/* Bus bandwidth over algorithm bandwidth. It never depends on the algorithm that ran. */
static inline double bus_factor(Collective collective, unsigned ranks)
{
    return (collective == ALL_REDUCE ? 2.0 : 1.0) * (ranks - 1) / ranks;
}

/* An adapter retries every 4.096 us times 2 to the NCCL_IB_TIMEOUT (20), NCCL_IB_RETRY_CNT times.
 * NCCL's manual gives a job's patience as the product. */
#define RETRY_S (4.096e-6 * (1 << 20))
enum { RETRIES = 7 };
