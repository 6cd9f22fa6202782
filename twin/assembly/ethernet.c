#include "twin/assembly/ethernet.h"

#include "models/base/words.h"
#include "models/evidence/traffic_class.h"
#include "models/fabric/devices.h"
#include "models/fabric/graph.h"
#include "twin/hardware/ethernet.h"

/* Each adapter's port is the upper address of its own /31 in 10.0.0.0/8. */
enum { FIRST_ADDRESS = 0x0a000001 };

/* The usual headroom is an SN5600's for this length. */
static const float CONFIGURED_CABLE_M = 40;

/* A host numbers its interfaces from 0, across its adapters. */
static void name_ports(const Twin *twin)
{
    Topology *topology = twin->as_built->topology;
    g_autofree unsigned *interfaces = g_new0(unsigned, twin->layout->host_count + 1);
    for (NodeId node = 0; node < topology->node_count; node++) {
        uint32_t host = twin->layout->positions[node].host;
        FOR_EACH_PORT (id, topology, node) {
            Port *port = &topology->ports[id];
            if (topology->nodes[node].kind == NODE_SWITCH)
                port->name = port->name ? port->name : device_sonic_port(port->number);
            else if (!port->name)
                port->name =
                    words_intern("eth%u", host == NO_ID ? port->number - 1 : interfaces[host]++);
        }
    }
}

static void configure_port(TwinState *state, Snapshot *built, PortId id, bool invents_lengths)
{
    TwinEthernet *own = state_ethernet(state, id);
    bool of_switch = state_owner(state, id)->kind == NODE_SWITCH;
    own->lossless = traffic_class_port(built, id);
    if (!of_switch && !snapshot_known(built, FIELD_FRAME_BYTES, id))
        own->lossless.frame_bytes = USUAL_HOST_FRAME_BYTES;
    own->trusts_dscp = snapshot_number_or(built, FIELD_TRUSTS_DSCP, id, true);
    for (unsigned dscp = 0; dscp < DSCP_VALUES; dscp++) {
        int priority =
            own->trusts_dscp ? traffic_class_priority(built, id, dscp) : PRIORITY_UNKNOWN;
        own->dscp_map[dscp] =
            priority == PRIORITY_UNKNOWN ? dscp / ETHERNET_PRIORITIES : (unsigned)priority;
    }
    own->ipv4 = snapshot_number_or(built, FIELD_IPV4, id, FIRST_ADDRESS + 2 * id);
    double configured_m = snapshot_real(built, FIELD_CONFIGURED_CABLE_M, id);
    own->configured_cable_m = configured_m > 0 ? (float)configured_m : CONFIGURED_CABLE_M;

    TwinPort *port = state_port(state, id);
    if (port->cable == NO_ID)
        return;
    port->stuck = snapshot_real(built, FIELD_SESSION, id) == 0;
    if (invents_lengths)
        snapshot_set_real(built, FIELD_CABLE_M, id,
                          topology_is_trunk(built->topology, id) ? TRUNK_CABLE_M : HOST_CABLE_M);
    else if (snapshot_real(built, FIELD_CABLE_M, id) > 0)
        port->cable_m = (float)snapshot_real(built, FIELD_CABLE_M, id);
}

static void configure_node(TwinNode *node, const Snapshot *built, NodeId id, unsigned dscp)
{
    unsigned gid_index = snapshot_number_or(built, FIELD_GID_INDEX, id, USUAL_GID_INDEX);
    node->roce = (TwinRoce){
        .buffer_bytes = snapshot_number_or(built, FIELD_BUFFER_BYTES, id, USUAL_BUFFER_BYTES),
        .hash_seed = snapshot_number_or(built, FIELD_HASH_SEED, id, ethernet_usual_seed(node, id)),
        .traffic_class =
            snapshot_number_or(built, FIELD_TRAFFIC_CLASS, id, traffic_class_of_dscp(dscp)),
        .gid_index = gid_index,
        .configured_gid_index =
            snapshot_number_or(built, FIELD_CONFIGURED_GID_INDEX, id, gid_index),
        .dcqcn_priorities = snapshot_number_or(built, FIELD_DCQCN_PRIORITIES, id, UINT8_MAX)};
}

void ethernet_configure(const Twin *twin, const TwinOptions *options)
{
    TwinState *state = twin->state;
    Snapshot *built = twin->as_built;
    bool invents_lengths = !snapshot_has(built, FIELD_CABLE_M);
    unsigned dscp = traffic_class_usual_dscp(built, NULL);
    state->ecmp = options->routing != ROUTING_ADAPTIVE;
    name_ports(twin);
    for (NodeId node = 0; node < state->size.nodes; node++)
        configure_node(state_node(state, node), built, node, dscp);
    for (PortId port = 0; port < state->size.ports; port++)
        configure_port(state, built, port, invents_lengths);
}
