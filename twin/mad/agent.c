/* Carries a request to its node, and hands it to its management class. Sections are those of the
 * InfiniBand Architecture Specification, volume 1: the common header is in 13.4.2, a LID-routed SMP
 * in 14.2.1.1 and a directed-route one in 14.2.1.2. */
#include "twin/mad/agent.h"

#include "models/base/noise.h"
#include "models/fabric/wire.h"
#include "twin/mad/locate.h"
#include "twin/mad/managers.h"
#include "twin/mad/request.h"

#include <infiniband/mad.h>

enum { PERMISSIVE_LID = 0xffff };
enum { SMP_PATH = 128, SMP_RETURN_PATH = 192 }; /* InitialPath and ReturnPath (14.2.1.2) */

/* Follows a directed route from `at`, noting the way back as each node does. */
static bool arrive_by_path(const TwinState *state, const uint8_t *mad, PlanePort *at,
                           uint8_t *return_path)
{
    unsigned hops = mad_get_field((void *)mad, 0, IB_DRSMP_HOPCNT_F);
    if (hops >= IB_SUBNET_PATH_HOPS_MAX)
        return false;
    for (unsigned hop = 1; hop <= hops; hop++) {
        /* An adapter sends only by the port that it was given the request on (14.2.2.2). */
        bool forwards = state_node(state, at->node)->kind == NODE_SWITCH ||
                        (hop == 1 && mad[SMP_PATH + hop] == at->number);
        if (!forwards || !planes_find(state, *at, mad[SMP_PATH + hop], at) ||
            !planes_cross(state, at) || state_node(state, at->node)->mute)
            return false;
        return_path[hop] = at->number;
    }
    return true;
}

/* Each device draws from its own stream, so the same questions always get the same losses. */
static bool draw_chance(const TwinState *state, NodeId id, double share)
{
    TwinNode *node = state_node(state, id);
    return share > 0 &&
           noise_unit(noise_key(noise_key(state->seed, id), node->mads_drawn++)) < share;
}

/* A directed route may start here, or at the end of a LID-routed first part. */
static bool arrive(const TwinState *state, const uint8_t *mad, Destination to, PlanePort *arrival,
                   uint8_t *return_path)
{
    bool directed = mad_get_field((void *)mad, 0, IB_MAD_MGMTCLASS_F) == IB_SMI_DIRECT_CLASS;
    bool starts_here = directed && (to.lid == PERMISSIVE_LID || to.lid == 0);
    *arrival = planes_port_on(state, state->management_port, to.plane);
    return (starts_here || agent_deliver(state, to.lid, arrival)) &&
           (!directed || arrive_by_path(state, mad, arrival, return_path));
}

bool agent_is_for_local_manager(const TwinState *state, const uint8_t *mad, Destination to)
{
    unsigned class = mad_get_field((void *)mad, 0, IB_MAD_MGMTCLASS_F);
    bool asks_manager = class_is_subnet_management(class) &&
                        mad_get_field((void *)mad, 0, IB_MAD_ATTRID_F) == IB_ATTR_SMINFO;
    PlanePort arrival;
    uint8_t return_path[IB_SUBNET_PATH_HOPS_MAX];
    return (asks_manager || class == IB_SA_CLASS) &&
           arrive(state, mad, to, &arrival, return_path) && arrival.port == state->management_port;
}

/* Key protection at its strictest: a request without the device's key is dropped, even a Get
 * (14.2.4). Violations are not counted. */
static bool key_fits(const TwinState *state, PlanePort arrival, const uint8_t *mad, unsigned class)
{
    uint64_t key = class == VENDOR_CLASS               ? state->keys.vendor
                   : class_is_subnet_management(class) ? state->keys.subnet
                                                       : 0;
    if (!key)
        return true;
    if (state->keys.per_port)
        key ^= state_node(state, arrival.node)->kind == NODE_SWITCH
                   ? planes_node_guid(state, arrival)
                   : planes_port(state, arrival).guid;
    return wire_get(mad, VENDOR_KEY, 8) == key; /* an M_Key lies in the same place */
}

static unsigned handle(const Request *request, unsigned class)
{
    bool gets = mad_get_field(request->mad, 0, IB_MAD_METHOD_F) == IB_MAD_METHOD_GET;
    if (!gets && (!request->sets || class == VENDOR_CLASS))
        return IB_MAD_STS_METHOD_NOT_SUPPORTED;
    if (class == IB_PERFORMANCE_CLASS)
        return agent_performance(request);
    return class == VENDOR_CLASS ? agent_vendor_get(request) : agent_subnet(request);
}

bool agent_answer(TwinState *state, uint8_t *mad, Destination to)
{
    unsigned class = mad_get_field(mad, 0, IB_MAD_MGMTCLASS_F);
    bool directed = class == IB_SMI_DIRECT_CLASS;
    if (!class_is_subnet_management(class) && class != IB_PERFORMANCE_CLASS &&
        class != VENDOR_CLASS)
        return false;

    PlanePort arrival;
    uint8_t return_path[IB_SUBNET_PATH_HOPS_MAX] = {0};
    if (!arrive(state, mad, to, &arrival, return_path) ||
        draw_chance(state, arrival.node, state_node(state, arrival.node)->mad_loss) ||
        !key_fits(state, arrival, mad, class))
        return false;

    if (mad_get_field(mad, 0, IB_MAD_METHOD_F) == IB_MAD_METHOD_TRAP) { /* as from a standby */
        if (!manager_on(state, arrival.node))
            return false;
        mad_set_field(mad, 0, IB_MAD_METHOD_F, IB_MAD_METHOD_TRAP_REPRESS);
        return true;
    }
    Request request = {.state = state,
                       .node = arrival.node,
                       .arrival = arrival,
                       .sets = mad_get_field(mad, 0, IB_MAD_METHOD_F) == IB_MAD_METHOD_SET,
                       .attribute = mad_get_field(mad, 0, IB_MAD_ATTRID_F),
                       .modifier = mad_get_field(mad, 0, IB_MAD_ATTRMOD_F),
                       .mad = mad};
    bool busy = draw_chance(state, arrival.node, state->busy_share);
    mad_set_field(mad, 0, IB_MAD_STATUS_F, busy ? MAD_STATUS_BUSY : handle(&request, class));
    mad_set_field(mad, 0, IB_MAD_METHOD_F, IB_MAD_METHOD_GET); /* a Set, too, gets a GetResp */
    mad_set_field(mad, 0, IB_MAD_RESPONSE_F, 1);
    if (directed) {
        mad_set_field(mad, 0, IB_DRSMP_DIRECTION_F, 1);
        memcpy(mad + SMP_RETURN_PATH, return_path, sizeof return_path);
    }
    return true;
}
