/* Congestion trees, from how long each port sent and waited. The port at a tree's root is the
 * culprit. The ports that feed it, and those that feed them, wait because of it. */
#pragma once

#include "models/evidence/fields.h"
#include "models/fabric/layout/layout.h"
#include "models/packet/settings.h"

typedef struct {
    double sent_s;
    double waited_s; /* with data, and no credit to send it */
} PortTime;

typedef enum {
    ROOT_FULL,    /* it sends all the time, and so does not wait */
    ROOT_STARVED, /* it waits, and nothing beyond it is busy enough to explain that */
    ROOT_LOOP,    /* it is one of a ring of ports that wait for each other */
} RootKind;

/* By RootKind: "full". */
extern const char *const ROOT_KEYS[];

typedef struct {
    PortId root;
    RootKind kind;
    GArray *victims; /* of PortId, without the root */
    double waited_s; /* by all its ports together */
} CongestionTree;

/* The counter of a port's time without credit, or paused; and so many of its units in seconds. */
static inline Field congestion_wait_field(const Topology *topology)
{
    return topology_is_ethernet(topology) ? FIELD_PAUSED_US : FIELD_XMIT_WAIT;
}

static inline double congestion_waited_s(const Topology *topology, double count)
{
    return count * (topology_is_ethernet(topology) ? 1e-6 : WAIT_TICK_S);
}

static inline double port_time_waiting_share(PortTime time)
{
    return time.waited_s > 0 ? time.waited_s / (time.waited_s + time.sent_s) : 0;
}

/* `times` is by PortId. A port counts as waiting if it did for `least_share` of the time that it
 * had data. Returns an array of CongestionTree, the worst first, which the caller unrefs. */
GArray *congestion_trees(const Layout *layout, const PortTime *times, double least_share);

/* "leaf-3 port 1, towards gpu-001 mlx5_0, is full, and holds up 17 ports". Interned. */
const char *congestion_words(const Topology *topology, const CongestionTree *tree);
