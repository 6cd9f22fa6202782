/* Key protection at its strictest: a request without the device's key is dropped, even a Get
 * (InfiniBand Architecture Specification, volume 1, section 14.2.4). Violations are not counted. */

#include "models/fabric/wire.h"
#include "twin/mad/request.h"

#include <infiniband/mad.h>

bool agent_key_fits(const TwinState *state, PlanePort arrival, const uint8_t *mad)
{
    unsigned class = mad_get_field((void *)mad, 0, IB_MAD_MGMTCLASS_F);
    uint64_t key = class == VENDOR_CLASS                                   ? state->keys.vendor
                   : class == IB_SMI_CLASS || class == IB_SMI_DIRECT_CLASS ? state->keys.subnet
                                                                           : 0;
    if (!key)
        return true;
    if (state->keys.per_port)
        key ^= state_node(state, arrival.node)->kind == NODE_SWITCH
                   ? planes_node_guid(state, arrival)
                   : planes_port(state, arrival).guid;
    return wire_get(mad, VENDOR_KEY, 8) == key; /* an M_Key lies in the same place */
}
