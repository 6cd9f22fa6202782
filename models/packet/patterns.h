/* The usual tests of congestion, as lists of flows. */
#pragma once

#include "models/fabric/layout/layout.h"
#include "models/packet/sim.h"

typedef enum {
    PATTERN_INCAST,      /* many adapters send to one */
    PATTERN_VICTIM,      /* the same, and one flow beside them to another */
    PATTERN_PERMUTATION, /* each adapter sends to one, and hears from one */
    PATTERN_ALLTOALL,    /* each sends to all of its rail, as NCCL does */
    PATTERN_LOOP,        /* around a credit loop in the tables */
} Pattern;

/* NULL-terminated, in the order of the enum. */
extern const char *const PATTERN_NAMES[];

enum { USUAL_SENDERS = 16 };

/* Any of the ports may be NO_ID, if there are too few. */
typedef struct {
    PortId receiver;
    PortId victim_from, victim_to;
    PortId spare;       /* has no part in any of that */
    GArray *senders;    /* of PortId */
    bool shares_uplink; /* the victim has the first sender's, and only that one */
} Incast;

/* Shares the parts out among `adapters`, which are PortIds. With `plain` there is no victim and no
 * spare. The victim starts on the leaf of just one sender, so that it crosses the congestion tree
 * and no link that the incast fills. End with incast_clear. */
Incast incast_plan(const PacketFabric *fabric, const GArray *adapters, unsigned most_senders,
                   bool plain);
void incast_clear(Incast *incast);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Incast, incast_clear)

/* Those of the ports that are cabled to one plane, from 1; all of them if there is only one. No
 * flow can pass between planes. The caller unrefs the array. */
GArray *pattern_in_plane(const Layout *layout, const GArray *adapters, unsigned plane);

/* The ports of the GPU hosts' adapters that carry data, host by host: in one unit, or in all for 0.
 * If there are no GPU hosts, those of all adapters. The caller unrefs the array. */
GArray *pattern_adapters(const PacketFabric *fabric, const Layout *layout, unsigned unit,
                         unsigned most_hosts);

typedef struct {
    Pattern pattern;
    FlowOrder each; /* what the flows have in common */
    unsigned senders;
    unsigned hosts; /* the first so many take part */
} PatternOrder;

/* An array of FlowOrder, which the caller unrefs. A victim's flow is the last. NULL, with `error`
 * set, if the fabric has no room for the pattern, or the flows would be too many. */
GArray *pattern_flows(const PacketFabric *fabric, const Layout *layout, const PatternOrder *order,
                      GError **error);
