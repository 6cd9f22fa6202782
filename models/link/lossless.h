/* Lossless Ethernet: a port's settings, and the arithmetic of PFC. docs/roce.md gives the sources.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ETHERNET_PRIORITIES = 8, DSCP_VALUES = 64 };

/* Cumulus Linux's defaults for RoCE. */
enum { USUAL_DSCP = 26, USUAL_PRIORITY = 3, USUAL_GID_INDEX = 3 };

/* An SN5600's, under SONiC. */
enum { USUAL_BUFFER_BYTES = 158229504, USUAL_SWITCH_FRAME_BYTES = 9100 };
enum { USUAL_HOST_FRAME_BYTES = 9000 };

/* A pause lasts 65,535 quanta of 64 bytes at most, and is sent again when half of that is gone. */
enum { PAUSE_REFRESH_BYTES = 65535 * 64 / 2 };

/* Sets of priorities have one bit for each. An adapter has no use for more than the first two. */
typedef struct {
    uint16_t frame_bytes;
    uint8_t pfc_priorities;
    uint8_t ecn_priorities;
    uint8_t ecn_max_percent;
    uint16_t watchdog_ms; /* 0 if it is off */
    uint32_t ecn_min_bytes, ecn_max_bytes;
    uint32_t headroom_bytes;
    float pause_alpha;
} LosslessPort;

#define USUAL_LOSSLESS_PORT                                                                        \
    ((LosslessPort){.frame_bytes = USUAL_SWITCH_FRAME_BYTES,                                       \
                    .pfc_priorities = 1 << USUAL_PRIORITY,                                         \
                    .ecn_priorities = 1 << USUAL_PRIORITY,                                         \
                    .ecn_max_percent = 100,                                                        \
                    .watchdog_ms = 800,                                                            \
                    .ecn_min_bytes = 150000,                                                       \
                    .ecn_max_bytes = 1500000,                                                      \
                    .headroom_bytes = 283648,                                                      \
                    .pause_alpha = 1})

/* The longest that IEEE 802.3 lets a port go on sending once a pause has reached it. */
double pause_reaction_s(double bytes_per_s);

/* What can still arrive after a port has decided to pause its sender. */
double headroom_needed_bytes(double bytes_per_s, double cable_m, unsigned frame_bytes);

/* What a single input holds of an otherwise empty pool when it starts to pause. */
double pause_threshold_bytes(double pool_bytes, double alpha);

/* The payload of the largest RoCE packet that fits this MTU: 4,096, 2,048 and so on; or 0. */
unsigned roce_mtu_bytes(unsigned frame_bytes);
