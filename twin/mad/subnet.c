/* The subnet management agent (InfiniBand Architecture Specification, volume 1, chapter 14). */
#include "twin/mad/attributes.h"

#include "models/fabric/wire.h"
#include "twin/mad/managers.h"

enum { OPENSM_DEFAULT_KEY = 1 };

static unsigned node_info(const Request *request, uint8_t *data)
{
    const TwinNode *node = state_node(request->state, request->node);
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

/* A chip's description ends in its own number. */
static unsigned node_description(const Request *request, uint8_t *data)
{
    const TwinNode *node = state_node(request->state, request->node);
    size_t length = strlen(node->description);
    memcpy(data, node->description, IB_SMP_DATA_SIZE);
    if (node->kind == NODE_SWITCH && length >= 3 &&
        strcmp(node->description + length - 3, "/U1") == 0)
        data[length - 1] += request->arrival.plane;
    return IB_MAD_STS_OK;
}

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

/* A port has its own GUID and no aliases. */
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

/* The reply to a Set holds what a Get would now give, whether or not the Set was taken. */
static unsigned exchange(const Request *request, uint8_t *data)
{
    const Attribute *found = ATTRIBUTES;
    while (found < ATTRIBUTES + G_N_ELEMENTS(ATTRIBUTES) && found->id != request->attribute)
        found++;
    if (found == ATTRIBUTES + G_N_ELEMENTS(ATTRIBUTES) || (request->sets && !found->set) ||
        (found->of_switches && !request_is_to_switch(request)))
        return IB_MAD_STS_METHOD_ATTR_NOT_SUPPORTED;
    if (request->sets)
        request->state->management_fixed = true;
    unsigned refusal = request->sets ? found->set(request, data) : IB_MAD_STS_OK;
    unsigned status = found->get(request, memset(data, 0, IB_SMP_DATA_SIZE));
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
