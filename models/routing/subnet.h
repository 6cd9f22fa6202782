/* A fabric as the routing engines see it: its switches in the order in which OpenSM
 * visits them, and what each is cabled to. Private to this folder. */
#pragma once

#include "models/routing/tables.h"

typedef uint32_t SwitchId;

/* A cable to another switch. */
typedef struct {
    SwitchId far;
    uint8_t port;
    uint8_t far_port;
} Trunk;

/* Whatever else hangs on a switch's port. */
typedef struct {
    unsigned lid; /* 0 if it has none, or if another port has it already */
    uint8_t port;
    bool is_host; /* not an aggregation node or a router */
} Endpoint;

typedef struct {
    NodeId node;
    uint64_t guid;
    unsigned lid;
    bool managed;  /* in the connected part that has most hosts, where the manager is taken to be */
    Trunk *trunks; /* both in the order of their ports */
    Endpoint *endpoints;
    unsigned trunk_count;
    unsigned endpoint_count;
    unsigned host_count;
} Switch;

typedef struct {
    Topology *topology;
    Switch *switches;
    uint32_t count;
    unsigned lid_count;
} Subnet;

/* Borrows the fabric's topology. Free it with subnet_free. */
Subnet *subnet_new(const Snapshot *fabric);
void subnet_free(Subnet *subnet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subnet, subnet_free)

/* Given 0 for some switches and NO_ID for the rest, fills in the hops to the nearest of the
 * former. Returns the most hops. */
uint32_t subnet_spread(const Subnet *subnet, uint32_t *hops);

/* Each switch's hops from the top tier, as a root GUID file would name it; NO_ID for those that
 * are not managed. Free it with g_free. */
uint32_t *subnet_ranks_from_top(const Subnet *subnet);

static inline uint8_t *subnet_table(const Subnet *subnet, const Tables *tables, SwitchId id)
{
    return tables->ports[subnet->switches[id].node];
}
