/* Congestion trees, from how long each port sent and waited. The port at a tree's root is the
 * culprit. The ports that feed it, and those that feed them, wait because of it. */
#pragma once

#include "models/fabric/layout/layout.h"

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

static inline double port_time_waiting_share(PortTime time)
{
    return time.waited_s > 0 ? time.waited_s / (time.waited_s + time.sent_s) : 0;
}

/* `times` is by PortId. A port counts as waiting if it did for `least_share` of the time that it
 * had data. Returns an array of CongestionTree, the worst first, which the caller unrefs. */
GArray *congestion_trees(const Layout *layout, const PortTime *times, double least_share);

/* "leaf-3 port 1, towards gpu-001 mlx5_0, is full, and holds up 17 ports". Interned. */
const char *congestion_words(const Topology *topology, const CongestionTree *tree);
