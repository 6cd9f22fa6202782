/* A fabric made ready for jobs: its routing, its capacities and the hosts that can take part. */
#pragma once

#include "models/nccl/availability.h"
#include "models/nccl/job.h"
#include "models/routing/network.h"

/* After the values of Routing, which name an engine to compute tables with. */
typedef enum { ROUTES_ECMP = ROUTING_ADAPTIVE + 1, ROUTES_RECORDED, ROUTES_AS_FOUND } Routes;

/* What --routing calls all but the last. NULL-terminated. */
extern const char *const ROUTES_NAMES[];

typedef struct {
    const Snapshot *snapshot; /* borrowed, like the layout */
    const Layout *layout;
    Speed speed;    /* of a link whose own is not known */
    Tables *tables; /* NULL for adaptive routing, and for ECMP: ask network_is_hashed */
    Routing engine; /* that computed them; minhop if they are recorded ones */
    bool tables_computed;
    Network *network;
    const char *routing; /* in words; interned */
    GArray *hosts;       /* the available ones, in topology order */
    GArray *left_out;    /* of LeftOut */
    const char *refusal; /* why no new job can start; or NULL */
    bool routing_assumed;
    const char *why_not; /* why it cannot be routed as was asked; or NULL */
} JobFabric;

/* `routes` is a Routing or a Routes. As found means what the evidence says that the switches do, or
 * else that the subnet manager runs. False, with `why_not` set, if such routes are not of this
 * fabric's protocol, or recorded tables are asked for and some switch has none. Either way, end
 * with job_fabric_clear. */
bool job_fabric_open(JobFabric *fabric, const Snapshot *snapshot, const Layout *layout, Speed speed,
                     int routes);
void job_fabric_clear(JobFabric *fabric);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobFabric, job_fabric_clear)

/* A job on the first of the available hosts. Free it with job_clear. */
static inline Job job_fabric_first_nodes(const JobFabric *fabric, unsigned nodes,
                                         unsigned gpus_per_node)
{
    return job_on_hosts(fabric->snapshot, fabric->layout, fabric->hosts, nodes, gpus_per_node);
}
