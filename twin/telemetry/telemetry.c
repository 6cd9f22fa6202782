/* Snapshots straight from the state. A test holds them equal to what the collector reads by MAD. */
#include "twin/twin.h"

#include "models/base/words.h"
#include "models/evidence/subnet.h"
#include "twin/hardware/counters.h"
#include "twin/hardware/lanes.h"
#include "twin/hardware/links.h"
#include "twin/hardware/planes.h"
#include "twin/hardware/sensors.h"
#include "twin/mad/managers.h"
#include "twin/sm/log.h"
#include "twin/sm/manager.h"
#include "twin/telemetry/ethernet.h"

static NodeId see_node(Topology *seen, const TwinNode *node)
{
    NodeId id = topology_add_node(seen, node->kind, node->guid);
    seen->nodes[id].system_guid = node->system_guid;
    seen->nodes[id].vendor_id = node->vendor_id;
    seen->nodes[id].device_id = node->device_id;
    topology_describe(seen, id, node->description);
    return id;
}

static PortId peer_now(const TwinState *state, PortId port)
{
    return links_width_now(state_port(state, port)) ? state_port(state, port)->cable : NO_ID;
}

/* Discovery learns of an end port only by arriving through it. An Ethernet device lists all its
 * own, and names those at their far ends. */
static bool is_visible(const TwinState *state, PortId port)
{
    if (state_is_ethernet(state)
            ? state_owner(state, port)->reachable
            : state_owner(state, port)->kind == NODE_SWITCH || port == state->management_port)
        return true;
    PortId peer = peer_now(state, port);
    return peer != NO_ID && state_owner(state, peer)->reachable;
}

/* A drop takes an adapter out of sight for its seconds. */
static bool is_seen(const TwinState *state, NodeId node)
{
    bool visible = false;
    for (unsigned number = 1; !visible && number <= state_node(state, node)->port_count; number++)
        visible = is_visible(state, state_find_port(state, node, number));
    return visible && (state_node(state, node)->reachable || state_is_ethernet(state));
}

void twin_see_wiring(Twin *twin)
{
    const TwinState *state = twin->state;
    if (twin->seen && twin->seen_epoch == state->wiring_epoch && !twin->seen_drops &&
        !state->dropped_links)
        return;
    g_clear_pointer(&twin->seen, topology_unref);
    twin->seen = topology_new();
    twin->seen->protocol = state->protocol;
    twin->seen_epoch = state->wiring_epoch;
    twin->seen_drops = state->dropped_links > 0;
    twin->seen_ports = g_renew(PortId, twin->seen_ports, state->size.ports);
    g_autofree PortId *seen_as = g_new0(PortId, state->size.ports); /* plus 1 */
    for (NodeId node = 0; node < state->size.nodes; node++) {
        if (!is_seen(state, node))
            continue;
        NodeId id = see_node(twin->seen, state_node(state, node));
        for (unsigned number = 1; number <= state_node(state, node)->port_count; number++) {
            PortId port = state_find_port(state, node, number);
            if (!is_visible(state, port))
                continue;
            PortId end = topology_port(twin->seen, id, number);
            PortId peer = peer_now(state, port);
            twin->seen_ports[end] = port;
            seen_as[port] = end + 1;
            twin->seen->ports[end].guid = state_port(state, port)->guid;
            if (state_is_ethernet(state)) /* `serve` has a view that is only the state */
                twin->seen->ports[end].name = twin->as_built->topology->ports[port].name;
            twin->seen->ports[end].state = peer == NO_ID ? LINK_DOWN : LINK_UP;
            if (peer != NO_ID && seen_as[peer])
                topology_connect(twin->seen, end, seen_as[peer] - 1);
        }
    }
}

static void read_chassis(Snapshot *snapshot, NodeId row, const TwinState *state, NodeId id)
{
    const TwinNode *node = state_node(state, id);
    snapshot_set_text(snapshot, FIELD_DEVICE_SERIAL, row, node->serial);
    snapshot_set_text(snapshot, FIELD_DEVICE_PART, row, node->part);
    snapshot_set_number(snapshot, FIELD_FAILED_POWER_SUPPLIES, row, node->failed_power_supplies);
    snapshot_set_number(snapshot, FIELD_FAILED_FANS, row, node->failed_fans);
}

static void read_vital_signs(Snapshot *snapshot, NodeId row, const TwinState *state, NodeId id)
{
    const TwinNode *node = state_node(state, id);
    snapshot_set_number(snapshot, FIELD_UPTIME_S, row, state->now_s - node->booted_s);
    const TwinManager *manager = manager_on(state, id);
    if (manager)
        snapshot_set_number(snapshot, FIELD_SM_STATE, row, manager_state(state, manager));
    if (node->kind == NODE_SWITCH)
        snapshot_set_real(snapshot, FIELD_CHIP_TEMPERATURE_C, row,
                          (double)sensors_chip_temperature(state, id) / MTMP_STEPS_PER_C);
}

/* Formatting is slow, and nearly every device is set up like the one before it. */
typedef struct {
    const TwinNode *node;
    const char *firmware, *sl_to_vl;
    const TwinPort *port;
    const char *pkeys;
} TextCache;

static void read_device(Snapshot *snapshot, NodeId row, const TwinState *state, NodeId id,
                        TextCache *cache)
{
    const TwinNode *node = state_node(state, id);
    const uint32_t *version = node->firmware;
    if (!cache->node || memcmp(cache->node->firmware, version, sizeof node->firmware) != 0)
        cache->firmware = words_intern("%u.%u.%04u", version[0], version[1], version[2]);
    if (!cache->node || cache->node->sl_to_vl != node->sl_to_vl)
        cache->sl_to_vl = sl_to_vl_text(node->sl_to_vl);
    cache->node = node;
    snapshot_set_text(snapshot, FIELD_FIRMWARE, row, cache->firmware);
    if (state_is_ethernet(state))
        ethernet_read_device(snapshot, row, state, id);
    else
        snapshot_set_text(snapshot, FIELD_SL_TO_VL, row, cache->sl_to_vl);
    snapshot_set_text(snapshot, FIELD_PSID, row, node->psid);
    const TwinManager *manager = manager_on(state, id);
    if (manager)
        snapshot_set_number(snapshot, FIELD_SM_PRIORITY, row, manager->priority);
    if (node->kind == NODE_SWITCH)
        read_chassis(snapshot, row, state, id);
}

static void read_pkeys(Snapshot *snapshot, PortId row, const TwinPort *port, TextCache *cache)
{
    if (!cache->port || memcmp(cache->port->pkeys, port->pkeys, sizeof port->pkeys) != 0)
        cache->pkeys = pkeys_text(port->pkeys, TWIN_PKEYS);
    cache->port = port;
    snapshot_set_text(snapshot, FIELD_PKEYS, row, cache->pkeys);
}

static void read_counter(Snapshot *snapshot, PortId row, const TwinCounters *counters, Field field)
{
    snapshot_set_number(snapshot, field, row,
                        sensors_counter(sensors_port_counter(counters, field), 64));
}

static void keep_worse(Snapshot *snapshot, Field field, PortId row, DeviceBer ber)
{
    snapshot_set_real(snapshot, field, row,
                      fmax(ber_decode(ber), snapshot_real(snapshot, field, row)));
}

/* Where a link shows as planes, each is a lane. */
static void read_error_counts(Snapshot *snapshot, PortId row, const TwinState *state,
                              const TwinPort *self, const TwinCounters *counters)
{
    snapshot_set_number(snapshot, FIELD_BER_WINDOW_S, row, state->now_s - counters->cleared_s);
    snapshot_set_number(snapshot, FIELD_EFFECTIVE_ERRORS, row,
                        sensors_counter(counters->effective_errors, 64));
    for (unsigned lane = 0; lane < (state->planar ? planes_up(state, self) : LANES); lane++)
        snapshot_set_number(snapshot, FIELD_RAW_ERRORS, lane_row(row, lane),
                            sensors_counter(counters->raw_errors[lane], 64));
}

/* The worst plane's ratios are the link's. */
static void read_ber(Snapshot *snapshot, PortId row, const TwinState *state, PortId port,
                     const TwinCounters *whole)
{
    const TwinPort *self = state_port(state, port);
    snapshot_set_number(snapshot, FIELD_FEC, row, self->fec);
    for (unsigned plane = 0; plane < planes_up(state, self); plane++) {
        TwinCounters counters =
            state->planar ? planes_port(state, planes_port_on(state, port, plane)).counters
                          : *whole;
        BerReadings readings = sensors_ber(state, &counters);
        keep_worse(snapshot, FIELD_RAW_BER, row, readings.raw_ber);
        keep_worse(snapshot, FIELD_EFFECTIVE_BER, row, readings.effective_ber);
        if (!state_is_ethernet(state))
            keep_worse(snapshot, FIELD_SYMBOL_BER, row, readings.symbol_ber);
    }
}

/* A year of telemetry converts some twenty million readings, which take few distinct values. */
static double dbm_of(uint16_t microwatts)
{
    static double known[UINT16_MAX + 1];
    if (known[microwatts] == 0)
        known[microwatts] = dbm_from_microwatts(microwatts);
    return known[microwatts];
}

static void read_module(Snapshot *snapshot, PortId row, const TwinState *state, PortId port)
{
    const TwinModule *module = sensors_module_in(state, port);
    snapshot_set_number(snapshot, FIELD_MEDIUM, row, module ? module->medium : MEDIUM_EMPTY);
    if (!module)
        return;
    snapshot_set_text(snapshot, FIELD_MODULE_VENDOR, row, module->label.vendor);
    snapshot_set_date_code(snapshot, row, module->label.date_code);
    snapshot_set_text(snapshot, FIELD_MODULE_PART, row, module->label.part);
    if (module->medium != MEDIUM_OPTICAL)
        return;
    ModuleReadings readings = sensors_module(state, port);
    snapshot_set_real(snapshot, FIELD_RX_POWER_ALARM_DBM, row, dbm_of(RX_LOW_ALARM_MICROWATTS));
    for (unsigned lane = 0; lane < LANES; lane++) {
        size_t at = lane_row(row, lane);
        snapshot_set_real(snapshot, FIELD_TX_POWER_DBM, at, dbm_of(readings.tx_microwatts[lane]));
        snapshot_set_real(snapshot, FIELD_BIAS_MA, at,
                          (double)readings.bias[lane] / BIAS_STEPS_PER_MA);
    }
}

static bool leads_to_aggregation_node(const Topology *seen, PortId row)
{
    return seen->ports[row].peer != NO_ID && !topology_is_cabled(seen, row);
}

static void read_subnet_port(Snapshot *snapshot, PortId row, const TwinPort *self, TextCache *cache)
{
    const Topology *seen = snapshot->topology;
    snapshot_read_lid(snapshot, row, self->lid);
    if (links_width_now(self))
        snapshot_set_number(snapshot, FIELD_LOGICAL_STATE, row, links_logical_state(self));
    if (links_active_now(self))
        snapshot_set_number(snapshot, FIELD_MTU_BYTES, row, self->mtu_bytes);
    if (!leads_to_aggregation_node(seen, row) && topology_owner(seen, row)->kind != NODE_SWITCH)
        read_pkeys(snapshot, row, self, cache);
}

static void read_port(Snapshot *snapshot, PortId row, const TwinState *state, PortId port,
                      TextCache *cache)
{
    const TwinPort *self = state_port(state, port);
    bool ethernet = state_is_ethernet(state);
    if (links_width_now(self)) {
        snapshot_set_number(snapshot, FIELD_WIDTH, row, self->width);
        snapshot_set_number(snapshot, FIELD_SPEED, row, self->speed);
    }
    if (ethernet) {
        ethernet_read_settings(snapshot, row, state, port);
        ethernet_read_counters(snapshot, row, state, port);
    } else {
        read_subnet_port(snapshot, row, self, cache);
    }
    if (leads_to_aggregation_node(snapshot->topology, row))
        return;
    TwinCounters counters = counters_read(state, self);
    for (int field = FIRST_PORT_COUNTER; field <= LAST_PORT_COUNTER; field++)
        if (!ethernet || (field >= FIELD_LINK_DOWNED && field != FIELD_XMIT_WAIT))
            read_counter(snapshot, row, &counters, field);
    read_module(snapshot, row, state, port);
    if (links_width_now(self))
        read_ber(snapshot, row, state, port, &counters);
}

static void read_optic(Snapshot *snapshot, PortId row, const TwinState *state, PortId port,
                       double warming_c)
{
    snapshot_set_real(snapshot, FIELD_MODULE_TEMPERATURE_C, row,
                      (double)sensors_module_temperature(state, port, warming_c) /
                          MODULE_STEPS_PER_C);
    uint16_t microwatts[LANES];
    sensors_rx_microwatts(state, port, warming_c, microwatts);
    for (unsigned lane = 0; lane < LANES; lane++)
        snapshot_set_real(snapshot, FIELD_RX_POWER_DBM, lane_row(row, lane),
                          dbm_of(microwatts[lane]));
}

static void note_uncollected(const Twin *twin, Snapshot *snapshot)
{
    for (PortId row = 0; row < twin->seen->port_count; row++) {
        const TwinNode *node = state_owner(twin->state, twin->seen_ports[row]);
        if (node->kind == NODE_SWITCH && !node->reachable)
            snapshot_set_number(snapshot, FIELD_WHOLE_FABRIC, 0, 0);
    }
}

Snapshot *twin_telemetry_for_history(Twin *twin)
{
    const TwinState *state = twin->state;
    twin_see_wiring(twin);
    Snapshot *snapshot = snapshot_new(twin->seen);
    snapshot->taken = state->start + state->now_s;
    double warming_c = lanes_warming_c(state, state->now_s);
    for (PortId row = 0; row < twin->seen->port_count; row++) {
        PortId port = twin->seen_ports[row];
        const TwinPort *self = state_port(state, port);
        NodeId node_row = twin->seen->ports[row].node;
        if (!state_node(state, self->node)->reachable)
            continue;
        if ((row == 0 || node_row != twin->seen->ports[row - 1].node) &&
            twin->seen->nodes[node_row].kind != NODE_AGGREGATION)
            read_vital_signs(snapshot, node_row, state, self->node);
        if (leads_to_aggregation_node(twin->seen, row))
            continue;
        const TwinModule *module = sensors_module_in(state, port);
        TwinCounters counters = counters_read(state, self);
        read_counter(snapshot, row, &counters, FIELD_LINK_DOWNED);
        if (links_width_now(self))
            read_error_counts(snapshot, row, state, self, &counters);
        if (module)
            snapshot_set_text(snapshot, FIELD_MODULE_SERIAL, row, module->serial);
        if (module && module->medium == MEDIUM_OPTICAL)
            read_optic(snapshot, row, state, port, warming_c);
    }
    snapshot_note_whole(snapshot);
    if (state_is_ethernet(state))
        note_uncollected(twin, snapshot);
    else
        manager_log_takeovers(state, snapshot);
    return snapshot;
}

/* Starts from what a history keeps, and adds the rest. */
Snapshot *twin_telemetry(Twin *twin)
{
    const TwinState *state = twin->state;
    Snapshot *snapshot = twin_telemetry_for_history(twin);
    bool ethernet = state_is_ethernet(state);
    if (!ethernet)
        snapshot_set_number(snapshot, FIELD_MANAGERS_LISTED, 0,
                            snapshot_number(snapshot, FIELD_WHOLE_FABRIC, 0));
    manager_files(twin, snapshot);
    TextCache cache = {0};
    NodeId last_read = NO_ID;
    for (PortId row = 0; row < twin->seen->port_count; row++) {
        PortId port = twin->seen_ports[row];
        NodeId node_row = twin->seen->ports[row].node;
        if (!state_owner(state, port)->reachable)
            continue;
        if (node_row != last_read && state_owner(state, port)->kind != NODE_AGGREGATION)
            read_device(snapshot, node_row, state, state_port(state, port)->node, &cache);
        last_read = node_row;
        if (!ethernet)
            snapshot_set_number(snapshot, FIELD_UNANSWERED, node_row, 0);
        read_port(snapshot, row, state, port, &cache);
    }
    return snapshot;
}

Snapshot *twin_snapshot_for_jobs(const Twin *twin)
{
    static const bool NO_FIELDS[FIELD_COUNT];
    g_autoptr(Topology) topology = topology_copy(twin->as_built->topology);
    for (NodeId node = 0; twin->plain && node < topology->node_count; node++)
        if (!topology->nodes[node].name.full) /* a scheduler knows every host by some name */
            topology_describe(topology, node, twin->plain->nodes[node].description);
    return snapshot_copy_onto(twin->as_built, topology, NO_FIELDS);
}

/* A link that resends fewer codewords than this loses nothing, and need not be worked out. */
static const double NOTICED_RESENDS = 1e-9;

void twin_read_for_jobs(const Twin *twin, Snapshot *snapshot)
{
    const TwinState *state = twin->state;
    TextCache cache = {0};
    for (NodeId id = 0; id < state->size.nodes; id++) {
        const TwinNode *node = state_node(state, id);
        if (state_is_ethernet(state)) {
            ethernet_read_device(snapshot, id, state, id);
            continue;
        }
        if (!cache.node || cache.node->sl_to_vl != node->sl_to_vl)
            cache.sl_to_vl = sl_to_vl_text(node->sl_to_vl);
        cache.node = node;
        snapshot_set_cell(snapshot, FIELD_SL_TO_VL, id, (Cell){.text = cache.sl_to_vl});
    }
    for (PortId port = 0; port < state->size.ports; port++) {
        const TwinPort *self = state_port(state, port);
        PortId peer = links_peer(state, port);
        if (peer == NO_ID)
            topology_disconnect(snapshot->topology, port);
        else if (peer != snapshot->topology->ports[port].peer)
            topology_connect(snapshot->topology, port, peer);
        snapshot_set_lid(snapshot, port, self->lid);
        snapshot_set_number(snapshot, FIELD_WIDTH, port, self->width);
        snapshot_set_number(snapshot, FIELD_SPEED, port, self->speed);
        snapshot_set_number(snapshot, FIELD_LOGICAL_STATE, port,
                            self->active ? PORT_STATE_ACTIVE : PORT_STATE_INIT);
        snapshot_set_number(snapshot, FIELD_FEC, port, self->fec);
        snapshot_set_real(snapshot, FIELD_RAW_BER, port,
                          self->residue.codeword_error_ratio > NOTICED_RESENDS ? self->raw_ber : 0);
        if (state_is_ethernet(state)) {
            ethernet_read_settings(snapshot, port, state, port);
            snapshot_set_number(snapshot, FIELD_PAUSE_STORMS, port,
                                state_owner(state, port)->host.pause_storm);
            snapshot_forget(snapshot, FIELD_SESSION, port); /* a drop of seconds ends none */
            continue;
        }
        snapshot_set_number(snapshot, FIELD_MTU_BYTES, port, self->mtu_bytes);
        if (state_owner(state, port)->kind == NODE_ADAPTER)
            read_pkeys(snapshot, port, self, &cache);
    }
}
