#include "twin/telemetry/ethernet.h"

#include "models/evidence/traffic_class.h"
#include "twin/hardware/ethernet.h"
#include "twin/hardware/links.h"
#include "twin/hardware/sensors.h"

#include <string.h>

void ethernet_read_device(Snapshot *snapshot, NodeId row, const TwinState *state, NodeId id)
{
    const TwinNode *node = state_node(state, id);
    const TwinRoce *roce = &node->roce;
    snapshot_set_number(snapshot, FIELD_COLLECTED, row, 1);
    if (node->kind == NODE_SWITCH) {
        snapshot_set_number(snapshot, FIELD_BUFFER_BYTES, row, roce->buffer_bytes);
        snapshot_set_number(snapshot, FIELD_HASH_SEED, row, roce->hash_seed);
        snapshot_set_number(snapshot, FIELD_ADAPTIVE_ROUTING, row, !state->ecmp);
        return;
    }
    snapshot_set_number(snapshot, FIELD_TRAFFIC_CLASS, row, roce->traffic_class);
    snapshot_set_number(snapshot, FIELD_GID_INDEX, row, roce->gid_index);
    snapshot_set_number(snapshot, FIELD_CONFIGURED_GID_INDEX, row, roce->configured_gid_index);
    snapshot_set_number(snapshot, FIELD_DCQCN_PRIORITIES, row,
                        state->queues.control.on ? roce->dcqcn_priorities : 0);
}

/* Nearly every port has the map of the one before it. */
static void read_map(Snapshot *snapshot, PortId row, const TwinEthernet *own)
{
    const char *above = row > 0 ? snapshot_text(snapshot, FIELD_DSCP_MAP, row - 1) : NULL;
    bool same = above != NULL;
    for (unsigned dscp = 0; above && dscp < DSCP_VALUES; dscp++)
        same &= above[dscp] - '0' == own->dscp_map[dscp];
    snapshot_set_cell(snapshot, FIELD_DSCP_MAP, row,
                      (Cell){.text = same ? above : dscp_map_text(own->dscp_map)});
}

static void read_queues(Snapshot *snapshot, PortId row, const TwinEthernet *own)
{
    const LosslessPort *set = &own->lossless;
    snapshot_set_number(snapshot, FIELD_HEADROOM_BYTES, row, set->headroom_bytes);
    snapshot_set_real(snapshot, FIELD_PAUSE_ALPHA, row, set->pause_alpha);
    snapshot_set_number(snapshot, FIELD_ECN_PRIORITIES, row, set->ecn_priorities);
    snapshot_set_number(snapshot, FIELD_ECN_MIN_BYTES, row, set->ecn_min_bytes);
    snapshot_set_number(snapshot, FIELD_ECN_MAX_BYTES, row, set->ecn_max_bytes);
    snapshot_set_number(snapshot, FIELD_ECN_MAX_PERCENT, row, set->ecn_max_percent);
    snapshot_set_number(snapshot, FIELD_WATCHDOG_MS, row, set->watchdog_ms);
    snapshot_set_real(snapshot, FIELD_CONFIGURED_CABLE_M, row, own->configured_cable_m);
}

void ethernet_read_settings(Snapshot *snapshot, PortId row, const TwinState *state, PortId id)
{
    const TwinPort *port = state_port(state, id);
    const TwinEthernet *own = state_ethernet(state, id);
    snapshot_set_number(snapshot, FIELD_FRAME_BYTES, row, own->lossless.frame_bytes);
    snapshot_set_number(snapshot, FIELD_CONFIGURED_FEC, row, port->best_fec);
    snapshot_set_number(snapshot, FIELD_TRUSTS_DSCP, row, own->trusts_dscp);
    snapshot_set_number(snapshot, FIELD_PFC_PRIORITIES, row, own->lossless.pfc_priorities);
    read_map(snapshot, row, own);
    if (state_node(state, port->node)->kind != NODE_SWITCH) {
        snapshot_set_number(snapshot, FIELD_IPV4, row, own->ipv4);
        return;
    }
    read_queues(snapshot, row, own);
    if (links_width_now(port) && state_owner(state, port->cable)->kind == NODE_SWITCH)
        snapshot_set_number(snapshot, FIELD_SESSION, row, links_active_now(port));
    else
        snapshot_forget(snapshot, FIELD_SESSION, row);
}

void ethernet_read_counters(Snapshot *snapshot, PortId row, const TwinState *state, PortId id)
{
    double counts[ETHERNET_COUNTERS];
    bool of_switch = state_owner(state, id)->kind == NODE_SWITCH;
    ethernet_counters(state, id, counts);
    for (Field field = FIELD_PAUSES_SENT; field <= FIELD_OUT_OF_SEQUENCE; field++) {
        bool of_transport = field == FIELD_OUT_OF_SEQUENCE ||
                            (field >= FIELD_CNPS_SENT && field <= FIELD_CNPS_IGNORED);
        if (!of_switch || !of_transport)
            snapshot_set_number(snapshot, field, row,
                                sensors_counter(counts[field - FIELD_PAUSES_SENT], 64));
    }
}
