/* SwitchInfo, and the tables that a subnet manager programs: routes, keys and virtual lanes. */
#include "twin/mad/attributes.h"

#include "models/fabric/wire.h"

enum { MULTICAST_LIDS = 16383, USUAL_LIFE_TIME = 19, USUAL_WEIGHT = 4 };
enum { LOW_PRIORITY_BLOCK = 1, HIGH_PRIORITY_BLOCK = 3 };

unsigned switch_info_get(const Request *request, uint8_t *data)
{
    const TwinSwitch *self = &request_node(request)->as_switch;
    mad_set_field(data, 0, IB_SW_LINEAR_FDB_TOP_F,
                  planes_lid(request->state, self->table_top, request->arrival.plane));
    mad_set_field(data, 0, IB_SW_LINEAR_FDB_CAP_F, TABLE_SIZE);
    mad_set_field(data, 0, IB_SW_MCAST_FDB_CAP_F, MULTICAST_LIDS);
    mad_set_field(data, 0, IB_SW_MCAST_FDB_TOP_F, self->multicast_top);
    mad_set_field(data, 0, IB_SW_LIFE_TIME_F, self->life_time ? self->life_time : USUAL_LIFE_TIME);
    mad_set_field(data, 0, IB_SW_STATE_CHANGE_F, self->ports_changed);
    mad_set_field(data, 0, IB_SW_OPT_SLTOVL_MAPPING_F, 1);
    mad_set_field(data, 0, IB_SW_PARTITION_ENFORCE_CAP_F, ENFORCEMENT_SLOTS);
    mad_set_field(data, 0, IB_SW_ENHANCED_PORT0_F, 1);
    return IB_MAD_STS_OK;
}

/* Writing 1 to PortStateChange clears it. The planes share one table, which no Set may change. */
unsigned switch_info_set(const Request *request, uint8_t *data)
{
    TwinSwitch *self = &request_node(request)->as_switch;
    unsigned top = mad_get_field(data, 0, IB_SW_LINEAR_FDB_TOP_F);
    if (top > MAX_UNICAST_LID)
        return IB_MAD_STS_INV_ATTR_VALUE;
    if (!request->state->planar)
        self->table_top = top;
    self->multicast_top = mad_get_field(data, 0, IB_SW_MCAST_FDB_TOP_F);
    self->life_time = mad_get_field(data, 0, IB_SW_LIFE_TIME_F);
    self->ports_changed &= !mad_get_field(data, 0, IB_SW_STATE_CHANGE_F);
    return IB_MAD_STS_OK;
}

unsigned forwarding_table_get(const Request *request, uint8_t *data)
{
    if (request->modifier >= TABLE_SIZE / ROUTES_PER_BLOCK)
        return IB_MAD_STS_INV_ATTR_VALUE;
    unsigned first = request->modifier * ROUTES_PER_BLOCK;
    for (unsigned i = 0; i < ROUTES_PER_BLOCK; i++)
        data[i] = planes_route(request->state, request->arrival, first + i);
    return IB_MAD_STS_OK;
}

unsigned forwarding_table_set(const Request *request, uint8_t *data)
{
    TwinSwitch *self = &request_node(request)->as_switch;
    if (request->modifier >= TABLE_SIZE / ROUTES_PER_BLOCK || request->state->planar)
        return IB_MAD_STS_INV_ATTR_VALUE;
    uint8_t *table = state_table(request->state, request->node);
    unsigned first = request->modifier * ROUTES_PER_BLOCK;
    if (first > self->table_filled)
        memset(table + self->table_filled, NO_ROUTE, first - self->table_filled);
    memcpy(table + first, data, ROUTES_PER_BLOCK);
    self->table_filled = MAX(self->table_filled, first + ROUTES_PER_BLOCK);
    request->state->subnet.tables_by_sets = true;
    return IB_MAD_STS_OK;
}

/* The modifier holds the block, and above it a switch's port. */
static bool find_key_block(const Request *request, NamedPort *named, unsigned *block)
{
    bool is_switch = request_is_to_switch(request);
    *block = request->modifier & UINT16_MAX;
    return attributes_find_port(request, is_switch ? request->modifier >> 16 : 0, named) &&
           *block * PKEYS_PER_BLOCK < (is_switch ? ENFORCEMENT_SLOTS : PARTITION_SLOTS);
}

unsigned partition_keys_get(const Request *request, uint8_t *data)
{
    NamedPort named;
    unsigned block = 0;
    if (!find_key_block(request, &named, &block))
        return IB_MAD_STS_INV_ATTR_VALUE;
    for (size_t slot = 0; named.pkeys && block == 0 && slot < TWIN_PKEYS; slot++)
        wire_put(data, 2 * slot, 2, named.pkeys[slot]);
    return IB_MAD_STS_OK;
}

/* A key in a slot that the twin does not keep is refused, and not dropped. */
unsigned partition_keys_set(const Request *request, uint8_t *data)
{
    NamedPort named;
    unsigned block = 0;
    if (!find_key_block(request, &named, &block) || !named.pkeys)
        return IB_MAD_STS_INV_ATTR_VALUE;
    size_t kept = block == 0 ? TWIN_PKEYS : 0;
    for (size_t slot = kept; slot < PKEYS_PER_BLOCK; slot++)
        if (wire_get(data, 2 * slot, 2) & PKEY_NUMBER)
            return IB_MAD_STS_INV_ATTR_VALUE;
    for (size_t slot = 0; slot < kept; slot++)
        named.pkeys[slot] = wire_get(data, 2 * slot, 2);
    return IB_MAD_STS_OK;
}

/* A node has one map for all its ports. */
unsigned sl_to_vl_get(const Request *request, uint8_t *data)
{
    wire_put(data, 0, sizeof(uint64_t), request_node(request)->sl_to_vl);
    return IB_MAD_STS_OK;
}

unsigned sl_to_vl_set(const Request *request, uint8_t *data)
{
    request_node(request)->sl_to_vl = wire_get(data, 0, sizeof(uint64_t));
    return IB_MAD_STS_OK;
}

/* The modifier holds a switch's port, and above it the block. */
static bool find_arbitration(const Request *request, NamedPort *named, bool *high)
{
    unsigned block = request->modifier >> 16;
    unsigned number = request_is_to_switch(request) ? request->modifier & UINT8_MAX : 0;
    *high = block == HIGH_PRIORITY_BLOCK;
    return (*high || block == LOW_PRIORITY_BLOCK) && attributes_find_port(request, number, named) &&
           named->settings;
}

/* Until it is set: lane 0 alone at high priority, and the others at low, as OpenSM has them. */
unsigned arbitration_get(const Request *request, uint8_t *data)
{
    NamedPort named;
    bool high = false;
    if (!find_arbitration(request, &named, &high))
        return IB_MAD_STS_INV_ATTR_VALUE;
    for (size_t lane = 0; lane < ARBITRATION_ENTRIES; lane++)
        wire_put(data, 2 * lane, 2, lane << 8 | (high == (lane == 0) ? USUAL_WEIGHT : 0));
    if (named.settings->has_arbitration[high])
        memcpy(data, named.settings->arbitration[high], sizeof named.settings->arbitration[high]);
    return IB_MAD_STS_OK;
}

unsigned arbitration_set(const Request *request, uint8_t *data)
{
    NamedPort named;
    bool high = false;
    if (!find_arbitration(request, &named, &high))
        return IB_MAD_STS_INV_ATTR_VALUE;
    memcpy(named.settings->arbitration[high], data, sizeof named.settings->arbitration[high]);
    named.settings->has_arbitration[high] = true;
    return IB_MAD_STS_OK;
}
