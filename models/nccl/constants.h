/* The fitted constants of the NCCL model. `nccl-accuracy --refit` fits them anew. */
#pragma once

typedef enum {
    NVLINK_COPY,
    NVLINK_SEND,
    NVLINK_RING,
    NVLINK_NVLS,
    KERNEL_LL,
    KERNEL_LL128,
    WIRE_TREE,
    WIRE_FORK,
    WIRE_SEND,
    LATENCY_LL,
    LATENCY_LL128,
    LATENCY_SIMPLE,
    LATENCY_NVLS,
    LATENCY_AMPERE,
    NVLS_TREE_US,
    NVLS_TREE_CHUNK_US,
    NVLS_TREE_FULL_MIB,
    RING_POST_LL128_US,
    RING_POST_SIMPLE_US,
    SEND_US,
    SEND_PEER_US,
    LAUNCH_US,
    LAUNCH_PEER_US,
    OVERLAP_PIPELINE,
    OVERLAP_RING,
    /* These act only where NVLink joins several hosts, and are fitted after the rest. */
    RACK_NVLS,
    RACK_NVLS_TREE,
    RACK_TRAY_US,
    RACK_FILL_US,
    CONSTANT_COUNT
} Constant;

typedef struct {
    double of[CONSTANT_COUNT];
} Constants;

typedef struct {
    const char *name;
    double value;
    double prior;  /* where a fit starts: a figure that owes nothing to the measured curves */
    double spread; /* of the prior's logarithm */
    const char *unit;
    const char *meaning;
    const char *source; /* the curves that settle it */
} ConstantInfo;
extern const ConstantInfo CONSTANTS[CONSTANT_COUNT];

Constants constants_shipped(void);
