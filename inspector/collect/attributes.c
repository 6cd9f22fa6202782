#include "inspector/collect/attributes.h"

#include "models/fabric/wire.h"

/* Three fields of PortInfo hold the speed (bytes 35, 62 and 56), each for newer generations than
 * the last. A newer one counts only if the capability masks say that it exists. */
static Speed active_speed(const uint8_t *info, const uint8_t *masks)
{
    unsigned mask = attribute_field(masks, IB_PORT_CAPMASK_F);
    unsigned mask2 = mask & PORT_CAP_MASK2 ? attribute_field(masks, IB_PORT_CAPMASK2_F) : 0;
    bool extended = mask & PORT_CAP_EXTENDED_SPEEDS;
    if (extended && (mask2 & PORT_CAP2_EXTENDED_SPEEDS2) &&
        (info[PORT_INFO_XDR_BYTE] >> 5 & 3) == 1)
        return SPEED_XDR;
    unsigned bit = extended ? attribute_field(info, IB_PORT_LINK_SPEED_EXT_ACTIVE_F) : 0;
    if (bit)
        return SPEED_FDR + g_bit_nth_msf(bit, -1);
    bit = attribute_field(info, IB_PORT_LINK_SPEED_ACTIVE_F) & 7;
    return bit ? SPEED_SDR + g_bit_nth_msf(bit, -1) : SPEED_UNKNOWN;
}

NodeId attributes_add_node(Snapshot *snapshot, const uint8_t *node_info, const char *description)
{
    Topology *topology = snapshot->topology;
    unsigned type = attribute_field(node_info, IB_NODE_TYPE_F);
    NodeKind kind = type == IB_NODE_SWITCH   ? NODE_SWITCH
                    : type == IB_NODE_ROUTER ? NODE_ROUTER
                                             : NODE_ADAPTER;
    NodeId node = topology_add_node(topology, kind, attribute_guid(node_info, IB_NODE_GUID_F));
    topology->nodes[node].system_guid = attribute_guid(node_info, IB_NODE_SYSTEM_GUID_F);
    topology->nodes[node].vendor_id = attribute_field(node_info, IB_NODE_VENDORID_F);
    topology->nodes[node].device_id = attribute_field(node_info, IB_NODE_DEVID_F);
    topology_describe(topology, node, description);
    unsigned ports = kind == NODE_SWITCH ? attribute_field(node_info, IB_NODE_NPORTS_F) : 0;
    for (unsigned number = 1; number <= MIN(ports, MAX_PORT_NUMBER); number++)
        topology_port(topology, node, number);
    return node;
}

void attributes_add_port(Snapshot *snapshot, PortId port, const uint8_t *port_info,
                         const uint8_t *address_info)
{
    Port *end = &snapshot->topology->ports[port];
    bool up = attribute_field(port_info, IB_PORT_PHYS_STATE_F) == PHYS_STATE_LINK_UP;
    end->state = up ? LINK_UP : LINK_DOWN;
    if (address_info)
        snapshot_read_lid(snapshot, port, attribute_field(address_info, IB_PORT_LID_F));
    /* Its state is for SMInfo to say. */
    if (address_info && attribute_field(address_info, IB_PORT_CAPMASK_F) & PORT_CAP_IS_SM)
        snapshot_set_number(snapshot, FIELD_SM_STATE, end->node, 0);
    if (!up)
        return;
    snapshot_set_rate(snapshot, port,
                      width_from_code(attribute_field(port_info, IB_PORT_LINK_WIDTH_ACTIVE_F)),
                      address_info ? active_speed(port_info, address_info) : SPEED_UNKNOWN);
    snapshot_set_number(snapshot, FIELD_LOGICAL_STATE, port,
                        attribute_field(port_info, IB_PORT_STATE_F));
    unsigned mtu = attribute_field(port_info, IB_PORT_NEIGHBOR_MTU_F);
    /* NeighborMTU means nothing until a subnet manager has set it. */
    if (mtu > 0 && attribute_field(port_info, IB_PORT_STATE_F) > PORT_STATE_INIT)
        snapshot_set_number(snapshot, FIELD_MTU_BYTES, port, MTU_CODE_0_BYTES << mtu);
}
