#include "twin/traffic/packets.h"

#include "twin/hardware/ethernet.h"
#include "twin/hardware/links.h"
#include "twin/hardware/qos.h"
#include "twin/traffic/impairments.h"

static void set_port(const TwinState *state, const TwinPort *own, PacketPort *port)
{
    Impairment left = impairment_of(state, own, false);
    port->bytes_per_s *= left.sending > 0 && links_active_now(own);
    port->send_share = left.sending;
    port->drain_share = left.draining;
    port->efficiency *= left.resending;
    port->cable_m = left.cable_m > 0 ? left.cable_m : port->cable_m;
}

static void set_infiniband(const TwinState *state, const TwinPort *own, PacketPort *port,
                           PacketNode *node)
{
    const TwinNode *owner = state_node(state, own->node);
    *node = (PacketNode){owner->sl_to_vl, .switch_life = qos_switch_life(state, owner)};
    port->head_life = qos_head_life(state, own);
    port->arbitration.high_limit = qos_high_limit(state, &own->settings);
    for (unsigned priority = 0; priority < PRIORITIES; priority++)
        memcpy(port->arbitration.tables[priority], qos_table(state, &own->settings, priority),
               sizeof port->arbitration.tables[priority]);
}

static bool faces_storm(const TwinState *state, const TwinPort *port)
{
    return port->cable != NO_ID && state_owner(state, port->cable)->host.pause_storm;
}

static void set_ethernet(const TwinState *state, PortId id, PacketPort *port, PacketNode *node)
{
    const TwinEthernet *own = state_ethernet(state, id);
    const TwinNode *owner = state_owner(state, id);
    port->lossless = own->lossless;
    port->mtu_bytes = roce_mtu_bytes(own->lossless.frame_bytes);
    port->storms = faces_storm(state, state_port(state, id));
    for (unsigned dscp = 0; dscp < DSCP_VALUES; dscp++)
        port->priorities[dscp] = own->trusts_dscp ? own->dscp_map[dscp] : 0;
    if (owner->kind == NODE_SWITCH) {
        node->buffer_bytes = owner->roce.buffer_bytes;
        node->hash_seed = owner->roce.hash_seed;
        node->adaptive = !state->ecmp;
    } else {
        node->dcqcn_priorities = owner->roce.dcqcn_priorities;
    }
}

PacketFabric *packets_fabric(const TwinState *state, const Snapshot *snapshot, const Tables *tables)
{
    const Topology *topology = snapshot->topology;
    PacketFabric *fabric = packet_fabric_new(snapshot, tables, SPEED_NDR, &state->queues);
    fabric->seed = state->seed;
    for (PortId id = 0; id < state->size.ports; id++) {
        const TwinPort *own = state_port(state, id);
        PortId port = impair_port_in(topology, state, own);
        if (port == NO_ID)
            continue;
        set_port(state, own, &fabric->ports[port]);
        PacketNode *node = &fabric->nodes[topology->ports[port].node];
        if (state_is_ethernet(state))
            set_ethernet(state, id, &fabric->ports[port], node);
        else
            set_infiniband(state, own, &fabric->ports[port], node);
    }
    return fabric;
}

static void count_ethernet(TwinState *state, PortId id, const PortResult *result)
{
    const struct {
        Field field;
        uint64_t count;
    } counts[] = {{FIELD_PAUSES_SENT, result->pauses_sent},
                  {FIELD_PAUSES_RECEIVED, result->pauses_received},
                  {FIELD_PAUSE_STORMS, result->storms},
                  {FIELD_ECN_MARKS, result->marks + result->marks_received},
                  {FIELD_CNPS_SENT, result->cnps_sent},
                  {FIELD_CNPS_HANDLED, result->cnps_handled},
                  {FIELD_CNPS_IGNORED, result->cnps_ignored},
                  {FIELD_RCV_DISCARDS, result->rcv_discards},
                  {FIELD_OUT_OF_SEQUENCE, result->out_of_sequence}};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        *ethernet_counter(state, id, counts[i].field) += (double)counts[i].count;
}

/* The twin counts a stuck adapter's own pauses as its time passes, whether or not traffic runs. */
static void leave_out_storm(const TwinState *state, const TwinPort *port, PortResult *result)
{
    if (state_node(state, port->node)->host.pause_storm)
        result->pauses_sent = 0;
    if (faces_storm(state, port)) {
        result->pauses_received = result->storms = 0;
        result->waited_s = 0;
    }
}

void packets_count(TwinState *state, const PacketFabric *fabric, const PacketSim *sim)
{
    for (PortId id = 0; id < state->size.ports; id++) {
        TwinPort *own = state_port(state, id);
        PortId port = impair_port_in(fabric->snapshot->topology, state, own);
        PortResult result = port == NO_ID ? (PortResult){0} : packet_sim_port(sim, port);
        if (state_is_ethernet(state)) {
            leave_out_storm(state, own, &result);
            count_ethernet(state, id, &result);
        }
        own->counters.xmit_words += (double)result.sent_bytes / WORD_BYTES;
        own->counters.xmit_wait += result.waited_s / WAIT_TICK_S;
        own->counters.xmit_discards += (double)result.discards;
        if (own->cable != NO_ID)
            state_port(state, own->cable)->counters.rcv_words +=
                (double)result.sent_bytes / WORD_BYTES;
    }
}
