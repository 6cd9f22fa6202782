#include "twin/traffic/packets.h"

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
    port->head_life = qos_head_life(state, own);
    port->arbitration.high_limit = qos_high_limit(state, &own->settings);
    for (unsigned priority = 0; priority < PRIORITIES; priority++)
        memcpy(port->arbitration.tables[priority], qos_table(state, &own->settings, priority),
               sizeof port->arbitration.tables[priority]);
}

PacketFabric *packets_fabric(const TwinState *state, const Snapshot *snapshot, const Tables *tables)
{
    const Topology *topology = snapshot->topology;
    PacketFabric *fabric = packet_fabric_new(snapshot, tables, SPEED_NDR, &state->queues);
    fabric->seed = state->seed;
    for (PortId id = 0; id < state->size.ports; id++) {
        const TwinPort *own = state_port(state, id);
        const TwinNode *node = state_node(state, own->node);
        PortId port = impair_port_in(topology, state, own);
        if (port == NO_ID)
            continue;
        set_port(state, own, &fabric->ports[port]);
        fabric->nodes[topology->ports[port].node] =
            (PacketNode){node->sl_to_vl, .switch_life = qos_switch_life(state, node)};
    }
    return fabric;
}

void packets_count(TwinState *state, const PacketFabric *fabric, const PacketSim *sim)
{
    for (PortId id = 0; id < state->size.ports; id++) {
        TwinPort *own = state_port(state, id);
        PortId port = impair_port_in(fabric->snapshot->topology, state, own);
        PortResult result = port == NO_ID ? (PortResult){0} : packet_sim_port(sim, port);
        own->counters.xmit_words += (double)result.sent_bytes / WORD_BYTES;
        own->counters.xmit_wait += result.waited_s / WAIT_TICK_S;
        own->counters.xmit_discards += (double)result.discards;
        if (own->cable != NO_ID)
            state_port(state, own->cable)->counters.rcv_words +=
                (double)result.sent_bytes / WORD_BYTES;
    }
}
