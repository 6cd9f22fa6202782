/* What a subnet manager programs for queues, and the sizes and delays that no vendor publishes.
 * docs/traffic.md gives the source of each, or says that it is assumed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    DATA_LANES = 8, /* virtual lanes */
    CREDIT_BYTES = 64,
    MOST_CREDITS = 2048, /* that a receiver can grant on one lane */
    LIFETIME_OFF = 20,
};

/* What an Ethernet adapter has for received packets, beside its headroom. */
enum { ADAPTER_BUFFER_BYTES = 512 << 10 };

#define ADAPTER_S 500e-9 /* at each end, between the host's memory and the wire */
#define SWITCH_S 150e-9  /* from a packet's first bit in to its first bit out */
#define CABLE_S_PER_M 5e-9
#define HOST_CABLE_M 10.0
#define TRUNK_CABLE_M 30.0
#define WAIT_TICK_S 4e-9 /* of PortXmitWait */

/* OpenSM's default for eight data lanes: SL n on VL n modulo 8. */
#define USUAL_SL_TO_VL 0x0123456701234567ULL

typedef struct {
    uint8_t lane;
    uint8_t weight; /* in credits; 0 skips the entry */
} ArbitrationEntry;

enum { PRIORITY_LOW, PRIORITY_HIGH, PRIORITIES };
enum { ARBITRATION_ENTRIES = 8, NO_HIGH_LIMIT = 255 };

typedef struct {
    ArbitrationEntry tables[PRIORITIES][ARBITRATION_ENTRIES];
    uint8_t high_limit; /* in 4 KiB, before the low table gets a turn; 0 is one packet */
} Arbitration;

/* FECN and BECN. */
typedef struct {
    bool on;
    uint8_t increase;      /* what each BECN adds to the flow's index in the table of delays */
    uint8_t halving_index; /* at index i a flow may use 1 / (1 + (i / this)^2) of its link */
    /* The chance of a mark rises with the queue, from none to all. */
    uint32_t least_marked_bytes, all_marked_bytes;
    uint32_t timer_packets; /* the index falls by 1 in the time of so many on the sender's link */
} CongestionControl;

/* Lifetimes are codes for lifetime_s. */
typedef struct {
    Arbitration arbitration;
    CongestionControl control;
    uint8_t switch_life;
    uint8_t head_life;      /* at the head of a queue towards a switch */
    uint8_t host_head_life; /* and towards a host */
} QueueSettings;

/* OpenSM's defaults, but with congestion control on and tuned. */
#define USUAL_QUEUES                                                                               \
    ((QueueSettings){                                                                              \
        .arbitration.tables = {{{0, 0}, {1, 4}, {2, 4}, {3, 4}, {4, 4}, {5, 4}, {6, 4}, {7, 4}},   \
                               {{0, 4}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}, {7, 0}}},  \
        .control = {.on = true,                                                                    \
                    .increase = 1,                                                                 \
                    .halving_index = 32,                                                           \
                    .least_marked_bytes = 32 << 10,                                                \
                    .all_marked_bytes = 288 << 10,                                                 \
                    .timer_packets = 75},                                                          \
        .switch_life = 18,                                                                         \
        .head_life = 18,                                                                           \
        .host_head_life = 16})

static inline double lifetime_s(unsigned code)
{
    return code >= LIFETIME_OFF ? __builtin_inf() : 4.096e-6 * (1U << code);
}

/* What one more switch adds to a packet's way. */
static inline double hop_s(void)
{
    return SWITCH_S + TRUNK_CABLE_M * CABLE_S_PER_M;
}
