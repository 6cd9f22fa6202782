/* The subnet management agent (InfiniBand Architecture Specification, volume 1, chapter 14). */
#include "twin/mad/attributes.h"

#include "models/fabric/wire.h"
#include "twin/hardware/qos.h"
#include "twin/mad/managers.h"

enum { OPENSM_DEFAULT_KEY = 1 };
enum { MULTICAST_LIDS = 16383 };
enum { LOW_PRIORITY_BLOCK = 1, HIGH_PRIORITY_BLOCK = 3 };

/* NodeInfo (0x11). */
static unsigned node_info(const Request *request, uint8_t *data)
{
    const TwinNode *node = request_node(request);
    uint64_t guid = planes_node_guid(request->state, request->arrival);
    bool is_switch = node->kind == NODE_SWITCH;
    unsigned end_type = node->kind == NODE_ROUTER ? IB_NODE_ROUTER : IB_NODE_CA;
    mad_set_field(data, 0, IB_NODE_BASE_VERS_F, 1);
    mad_set_field(data, 0, IB_NODE_CLASS_VERS_F, 1);
    mad_set_field(data, 0, IB_NODE_TYPE_F, is_switch ? IB_NODE_SWITCH : end_type);
    mad_set_field(data, 0, IB_NODE_NPORTS_F, planes_port_count(request->state, request->node));
    mad_set_field64(data, 0, IB_NODE_SYSTEM_GUID_F, node->system_guid);
    mad_set_field64(data, 0, IB_NODE_GUID_F, guid);
    mad_set_field64(data, 0, IB_NODE_PORT_GUID_F,
                    is_switch ? guid : planes_port(request->state, request->arrival).guid);
    mad_set_field(data, 0, IB_NODE_PARTITION_CAP_F,
                  is_switch ? SWITCH_PARTITION_SLOTS : PARTITION_SLOTS);
    mad_set_field(data, 0, IB_NODE_DEVID_F, node->device_id);
    mad_set_field(data, 0, IB_NODE_LOCAL_PORT_F, request->arrival.number);
    mad_set_field(data, 0, IB_NODE_VENDORID_F, node->vendor_id);
    return IB_MAD_STS_OK;
}

/* NodeDescription (0x10). A chip's description ends in its own number. */
static unsigned node_description(const Request *request, uint8_t *data)
{
    const TwinNode *node = request_node(request);
    size_t length = strlen(node->description);
    memcpy(data, node->description, IB_SMP_DATA_SIZE);
    if (node->kind == NODE_SWITCH && length >= 3 &&
        strcmp(node->description + length - 3, "/U1") == 0)
        data[length - 1] += request->arrival.plane;
    return IB_MAD_STS_OK;
}

/* SMInfo (0x20). */
static unsigned manager_info(const Request *request, uint8_t *data)
{
    const TwinState *state = request->state;
    const TwinManager *manager =
        request->arrival.plane == 0 ? manager_on(state, request->node) : NULL;
    if (!manager)
        return IB_MAD_STS_METHOD_ATTR_NOT_SUPPORTED;
    const TwinNode *node = state_node(state, request->node);
    mad_set_field64(data, 0, IB_SMINFO_GUID_F,
                    node->kind == NODE_SWITCH ? node->guid
                                              : state_port(state, manager->port)->guid);
    if (request->mad && state->daemons.resident) /* only a manager's port is told the key */
        mad_set_field64(data, 0, IB_SMINFO_KEY_F, OPENSM_DEFAULT_KEY);
    mad_set_field(data, 0, IB_SMINFO_ACT_F, (uint32_t)state->now_s);
    mad_set_field(data, 0, IB_SMINFO_PRIO_F, manager->priority);
    mad_set_field(data, 0, IB_SMINFO_STATE_F, manager_state(state, manager));
    return IB_MAD_STS_OK;
}

/* GUIDInfo. A port has its own GUID and no aliases. */
static unsigned guid_info(const Request *request, uint8_t *data)
{
    uint8_t node[IB_SMP_DATA_SIZE] = {0};
    node_info(request, node);
    wire_put(data, 0, sizeof(uint64_t), mad_get_field64(node, 0, IB_NODE_PORT_GUID_F));
    return request->modifier == 0 ? IB_MAD_STS_OK : IB_MAD_STS_INV_ATTR_VALUE;
}

/* NVIDIA's ExtendedPortInfo, which alone tells FDR10 from QDR. */
static unsigned extended_port_info(const Request *request, uint8_t *data)
{
    NamedPort named;
    if (!attributes_find_port(request, request->modifier & UINT8_MAX, &named))
        return IB_MAD_STS_INV_ATTR_VALUE;
    TwinPort shown = attributes_shown_port(request, &named);
    bool supported = shown.best_speed == SPEED_FDR10;
    mad_set_field(data, 0, IB_MLNX_EXT_PORT_LINK_SPEED_SUPPORTED_F, supported);
    mad_set_field(data, 0, IB_MLNX_EXT_PORT_LINK_SPEED_ENABLED_F, supported);
    mad_set_field(data, 0, IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F, shown.speed == SPEED_FDR10);
    return IB_MAD_STS_OK;
}

/* SwitchInfo (0x12). */
static unsigned switch_info_get(const Request *request, uint8_t *data)
{
    const TwinSwitch *self = &request_node(request)->as_switch;
    mad_set_field(data, 0, IB_SW_LINEAR_FDB_TOP_F,
                  planes_lid(request->state, self->table_top, request->arrival.plane));
    mad_set_field(data, 0, IB_SW_LINEAR_FDB_CAP_F, TABLE_SIZE);
    mad_set_field(data, 0, IB_SW_MCAST_FDB_CAP_F, MULTICAST_LIDS);
    mad_set_field(data, 0, IB_SW_MCAST_FDB_TOP_F, self->multicast_top);
    mad_set_field(data, 0, IB_SW_LIFE_TIME_F,
                  qos_switch_life(request->state, request_node(request)));
    mad_set_field(data, 0, IB_SW_STATE_CHANGE_F, self->ports_changed);
    mad_set_field(data, 0, IB_SW_OPT_SLTOVL_MAPPING_F, 1);
    mad_set_field(data, 0, IB_SW_PARTITION_ENFORCE_CAP_F, ENFORCEMENT_SLOTS);
    mad_set_field(data, 0, IB_SW_ENHANCED_PORT0_F, 1);
    return IB_MAD_STS_OK;
}

/* Writing 1 to PortStateChange clears it. The planes share one table, which no Set may change. */
static unsigned switch_info_set(const Request *request, uint8_t *data)
{
    TwinSwitch *self = &request_node(request)->as_switch;
    unsigned top = mad_get_field(data, 0, IB_SW_LINEAR_FDB_TOP_F);
    if (top > MAX_UNICAST_LID)
        return IB_MAD_STS_INV_ATTR_VALUE;
    if (!request->state->planar)
        self->table_top = top;
    self->multicast_top = mad_get_field(data, 0, IB_SW_MCAST_FDB_TOP_F);
    self->life_time = mad_get_field(data, 0, IB_SW_LIFE_TIME_F) + 1;
    self->ports_changed &= !mad_get_field(data, 0, IB_SW_STATE_CHANGE_F);
    return IB_MAD_STS_OK;
}

/* LinearForwardingTable (0x19). The modifier is a block of 64 LIDs. */
static unsigned forwarding_table_get(const Request *request, uint8_t *data)
{
    if (request->modifier >= TABLE_SIZE / ROUTES_PER_BLOCK)
        return IB_MAD_STS_INV_ATTR_VALUE;
    unsigned first = request->modifier * ROUTES_PER_BLOCK;
    for (unsigned i = 0; i < ROUTES_PER_BLOCK; i++)
        data[i] = planes_route(request->state, request->arrival, first + i);
    return IB_MAD_STS_OK;
}

static unsigned forwarding_table_set(const Request *request, uint8_t *data)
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

/* P_KeyTable (0x16). */
static unsigned partition_keys_get(const Request *request, uint8_t *data)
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
static unsigned partition_keys_set(const Request *request, uint8_t *data)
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

/* SLtoVLMappingTable. A node has one map for all its ports. */
static unsigned sl_to_vl_get(const Request *request, uint8_t *data)
{
    wire_put(data, 0, sizeof(uint64_t), request_node(request)->sl_to_vl);
    return IB_MAD_STS_OK;
}

static unsigned sl_to_vl_set(const Request *request, uint8_t *data)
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

/* VLArbitrationTable. */
static unsigned arbitration_get(const Request *request, uint8_t *data)
{
    NamedPort named;
    bool high = false;
    if (!find_arbitration(request, &named, &high))
        return IB_MAD_STS_INV_ATTR_VALUE;
    memcpy(data, qos_table(request->state, named.settings, high),
           sizeof named.settings->arbitration[high]);
    return IB_MAD_STS_OK;
}

static unsigned arbitration_set(const Request *request, uint8_t *data)
{
    NamedPort named;
    bool high = false;
    if (!find_arbitration(request, &named, &high))
        return IB_MAD_STS_INV_ATTR_VALUE;
    memcpy(named.settings->arbitration[high], data, sizeof named.settings->arbitration[high]);
    named.settings->has_arbitration[high] = true;
    return IB_MAD_STS_OK;
}

/* No host joins a multicast group, so no port is ever in one. */
static unsigned multicast_table(const Request *request G_GNUC_UNUSED, uint8_t *data)
{
    memset(data, 0, IB_SMP_DATA_SIZE);
    return IB_MAD_STS_OK;
}

typedef struct {
    unsigned id;
    bool of_switches;
    unsigned (*get)(const Request *request, uint8_t *data);
    unsigned (*set)(const Request *request, uint8_t *data); /* NULL if it cannot be set */
} Attribute;

static const Attribute ATTRIBUTES[] = {
    {IB_ATTR_PORT_INFO, false, port_info_get, port_info_set},
    {IB_ATTR_NODE_INFO, false, node_info, NULL},
    {IB_ATTR_NODE_DESC, false, node_description, NULL},
    {IB_ATTR_SWITCH_INFO, true, switch_info_get, switch_info_set},
    {IB_ATTR_LINEARFORWTBL, true, forwarding_table_get, forwarding_table_set},
    {IB_ATTR_MULTICASTFORWTBL, true, multicast_table, multicast_table},
    {IB_ATTR_PKEY_TBL, false, partition_keys_get, partition_keys_set},
    {IB_ATTR_SLVL_TABLE, false, sl_to_vl_get, sl_to_vl_set},
    {IB_ATTR_VL_ARBITRATION, false, arbitration_get, arbitration_set},
    {IB_ATTR_GUID_INFO, false, guid_info, NULL},
    {IB_ATTR_SMINFO, false, manager_info, NULL},
    {IB_ATTR_MLNX_EXT_PORT_INFO, false, extended_port_info, NULL},
};

static const Attribute *find_attribute(unsigned id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ATTRIBUTES); i++)
        if (ATTRIBUTES[i].id == id)
            return &ATTRIBUTES[i];
    return NULL;
}

/* The reply to a Set holds what a Get would now give, whether or not the Set was taken. */
static unsigned exchange(const Request *request, uint8_t *data)
{
    const Attribute *attribute = find_attribute(request->attribute);
    if (!attribute || (request->sets && !attribute->set) ||
        (attribute->of_switches && !request_is_to_switch(request)))
        return IB_MAD_STS_METHOD_ATTR_NOT_SUPPORTED;
    if (request->sets)
        request->state->management_fixed = true;
    unsigned refusal = request->sets ? attribute->set(request, data) : IB_MAD_STS_OK;
    unsigned status = attribute->get(request, memset(data, 0, IB_SMP_DATA_SIZE));
    return refusal ? refusal : status;
}

unsigned agent_subnet(const Request *request)
{
    return exchange(request, request->mad + IB_SMP_DATA_OFFS);
}

unsigned agent_subnet_read(TwinState *state, PlanePort arrival, unsigned attribute,
                           uint32_t modifier, uint8_t *data)
{
    return exchange(&(Request){.state = state,
                               .node = arrival.node,
                               .arrival = arrival,
                               .attribute = attribute,
                               .modifier = modifier},
                    data);
}
