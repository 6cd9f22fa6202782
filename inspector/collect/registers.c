/* NVIDIA's access registers. A name that ends in _ext is the layout's node in mstflint's
 * tools_layouts/adb/prm/switch/ext/register_access_table.adb; the offsets are in wire.h. */
#include "inspector/collect/stages.h"

#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/link/ber.h"
#include "models/link/optics.h"

static void set_text(Snapshot *snapshot, Field field, size_t row, const uint8_t *bytes, size_t size)
{
    g_autofree char *text =
        g_utf8_make_valid((const char *)bytes, (gssize)strnlen((const char *)bytes, size));
    snapshot_set_text(snapshot, field, row, g_strstrip(text));
}

/* False unless the device answers and offers its registers. */
static bool read_general_info(Querier *querier, Snapshot *snapshot, NodeId node, unsigned lid)
{
    uint8_t mad[IB_MAD_SIZE];
    if (!query_general_info(querier, lid, mad))
        return false;
    bool wide = wire_get(mad, GENERAL_FIRMWARE, 4) != 0;
    unsigned version[3];
    for (size_t part = 0; part < 3; part++)
        version[part] = wide ? wire_get(mad, GENERAL_FIRMWARE + 4 * part, 4)
                             : mad[GENERAL_SHORT_FIRMWARE + part];
    snapshot_set_text(snapshot, FIELD_FIRMWARE, node,
                      words_intern("%u.%u.%04u", version[0], version[1], version[2]));
    set_text(snapshot, FIELD_PSID, node, mad + GENERAL_PSID, TEXT_SIZE);
    snapshot_set_number(snapshot, FIELD_UPTIME_S, node, wire_get(mad, GENERAL_UPTIME_S, 4));
    return wire_get(mad, GENERAL_CAPABILITIES, 4) & GENERAL_CAP_REGISTERS;
}

/* MTMP, FORE and MSPS: mtmp_ext, fore_ext and msps_ext. */
static void read_environment(Querier *querier, Snapshot *snapshot, NodeId node, unsigned lid)
{
    uint8_t sensor[REGISTER_MAX_SIZE] = {0}; /* sensor 0 is the chip */
    if (query_register(querier, lid, REGISTER_MTMP, MTMP_SIZE, sensor))
        snapshot_set_real(snapshot, FIELD_CHIP_TEMPERATURE_C, node,
                          (int16_t)wire_get(sensor, MTMP_TEMPERATURE, 2) /
                              (double)MTMP_STEPS_PER_C);
    uint8_t fans[REGISTER_MAX_SIZE] = {0};
    if (query_register(querier, lid, REGISTER_FORE, FORE_SIZE, fans))
        snapshot_set_number(snapshot, FIELD_FAILED_FANS, node,
                            __builtin_popcountll(wire_get(fans, FORE_UNDER_LIMIT, 2) |
                                                 wire_get(fans, FORE_OVER_LIMIT, 2)));
    uint8_t supplies[REGISTER_MAX_SIZE] = {0};
    if (!query_register(querier, lid, REGISTER_MSPS, MSPS_SIZE, supplies))
        return;
    unsigned powered = 0;
    for (size_t at = 0; at < MSPS_SIZE; at += MSPS_SUPPLY_SIZE)
        powered += supplies[at] >> 4 == MSPS_PRESENT && supplies[at + 3] >> 4 == MSPS_POWERED;
    /* A switch that runs on none, such as a director's blade, has no such supplies. */
    if (powered > 0)
        snapshot_set_number(snapshot, FIELD_FAILED_POWER_SUPPLIES, node, MSPS_SUPPLIES - powered);
}

/* MSGI: msgi_ext. */
static void read_chassis(Querier *querier, Snapshot *snapshot, NodeId node, unsigned lid)
{
    uint8_t data[REGISTER_MAX_SIZE] = {0};
    if (!query_register(querier, lid, REGISTER_MSGI, MSGI_SIZE, data))
        return;
    set_text(snapshot, FIELD_DEVICE_SERIAL, node, data + MSGI_SERIAL, MSGI_SERIAL_SIZE);
    set_text(snapshot, FIELD_DEVICE_PART, node, data + MSGI_PART, MSGI_PART_SIZE);
}

/* Makes a register's request name the plane, if the port is one of an adapter's. These share a LID,
 * and a request that names none is for all four together. */
static void name_plane(const Snapshot *snapshot, PortId port, unsigned id, uint8_t *data)
{
    const Topology *topology = snapshot->topology;
    NodeId far = port == NO_ID ? NO_ID : topology_neighbour(topology, port);
    if (far == NO_ID || topology_owner(topology, port)->kind == NODE_SWITCH ||
        !device_has_planes(&topology->nodes[far]) ||
        snapshot_link_number(snapshot, FIELD_WIDTH, port) > 1)
        return;
    uint64_t plane = (topology->ports[port].number - 1) % PLANES + 1;
    wire_put(data, 0, REGISTER_INDEX_SIZE,
             wire_get(data, 0, REGISTER_INDEX_SIZE) | plane << register_plane_shift(id));
}

bool collect_port_register(const PortAddress *address, unsigned id, size_t size, uint8_t *data)
{
    data[REGISTER_LOCAL_PORT] = address->local_port & 0xff;
    data[REGISTER_PORT_FLAGS] = address->flags | address->local_port >> 8 << 4;
    name_plane(address->snapshot, address->port, id, data);
    return query_register(address->querier, address->lid, id, size, data);
}

/* Readings are indexed by the module's lanes: a cage's second port has lanes 4 to 7. PMLP maps
 * them: lane_2_module_mapping_ext in pmlp_reg_ext. Bias is in steps of 2 uA. */
void collect_decode_lanes(Snapshot *snapshot, PortId port, const uint8_t *page,
                          const uint8_t *mapping)
{
    for (size_t lane = 0; lane < MIN(mapping[PMLP_WIDTH], LANES); lane++) {
        size_t at = 2 * (wire_get(mapping, PMLP_LANES + 4 * lane, 4) >> 16 & 7);
        size_t row = lane_row(port, lane);
        snapshot_set_real(snapshot, FIELD_RX_POWER_DBM, row,
                          dbm_from_microwatts(wire_get(page, PDDR_RX_POWER + at, 2)));
        snapshot_set_real(snapshot, FIELD_TX_POWER_DBM, row,
                          dbm_from_microwatts(wire_get(page, PDDR_TX_POWER + at, 2)));
        snapshot_set_real(
            snapshot, FIELD_BIAS_MA, row,
            (double)(wire_get(page, PDDR_BIAS + at, 2) << (page[PDDR_BIAS_SCALING] >> 2 & 3)) /
                500);
    }
}

/* A QSFP module has its technology in the high four bits, and a CMIS module in the whole byte. */
static bool is_copper(const uint8_t *page)
{
    unsigned technology =
        page[PDDR_TECHNOLOGY] >> (page[PDDR_IDENTIFIER] < IDENTIFIER_FIRST_CMIS ? 4 : 0);
    return technology < 32 && TECHNOLOGIES_OF_COPPER >> technology & 1;
}

Medium collect_decode_medium(const uint8_t *page)
{
    switch (page[PDDR_CABLE_TYPE] >> 4) {
    case CABLE_ACTIVE:
        return is_copper(page) ? MEDIUM_COPPER : MEDIUM_OPTICAL;
    case CABLE_CO_PACKAGED:
    case CABLE_OPTICAL_ENGINE:
    case CABLE_LASER_SOURCE:
    case CABLE_OPTICAL_MODULE:
        return MEDIUM_OPTICAL;
    case CABLE_PASSIVE_COPPER:
        return MEDIUM_COPPER;
    case CABLE_UNPLUGGED:
        return MEDIUM_EMPTY;
    default:
        return MEDIUM_UNKNOWN;
    }
}

/* PDDR's module page: pddr_module_info_ext. Temperature is in 1/256 C. */
static void read_module(const PortAddress *address)
{
    uint8_t page[REGISTER_MAX_SIZE] = {
        [PDDR_FLAGS] = PDDR_FLAG_MICROWATTS, [PDDR_PAGE] = PDDR_PAGE_MODULE};
    if (!collect_port_register(address, REGISTER_PDDR, PDDR_SIZE, page))
        return;
    Snapshot *snapshot = address->snapshot;
    Medium medium = collect_decode_medium(page);
    if (medium != MEDIUM_UNKNOWN)
        snapshot_set_number(snapshot, FIELD_MEDIUM, address->port, medium);
    set_text(snapshot, FIELD_MODULE_VENDOR, address->port, page + PDDR_VENDOR, TEXT_SIZE);
    set_text(snapshot, FIELD_MODULE_PART, address->port, page + PDDR_PART, TEXT_SIZE);
    set_text(snapshot, FIELD_MODULE_SERIAL, address->port, page + PDDR_SERIAL, TEXT_SIZE);
    snapshot_set_date_code(snapshot, address->port, (const char *)page + PDDR_DATE_CODE);
    if (medium != MEDIUM_OPTICAL) /* copper reports zeros, which are no readings */
        return;
    snapshot_set_real(snapshot, FIELD_MODULE_TEMPERATURE_C, address->port,
                      (int16_t)wire_get(page, PDDR_TEMPERATURE, 2) / 256.0);
    unsigned alarm_microwatts = wire_get(page, PDDR_RX_POWER_LIMITS + 2, 2);
    if (alarm_microwatts > 0)
        snapshot_set_real(snapshot, FIELD_RX_POWER_ALARM_DBM, address->port,
                          dbm_from_microwatts(alarm_microwatts));
    uint8_t mapping[REGISTER_MAX_SIZE] = {0};
    if (collect_port_register(address, REGISTER_PMLP, PMLP_SIZE, mapping))
        collect_decode_lanes(snapshot, address->port, page, mapping);
}

/* PDDR's operation page: pddr_operation_info_page_ext. */
static void read_fec(const PortAddress *address)
{
    uint8_t page[REGISTER_MAX_SIZE] = {[PDDR_PAGE] = PDDR_PAGE_OPERATION};
    if (collect_port_register(address, REGISTER_PDDR, PDDR_SIZE, page))
        snapshot_set_number(address->snapshot, FIELD_FEC, address->port,
                            wire_get(page, PDDR_FEC, 2));
}

double collect_decode_ber(const uint8_t *data, size_t offset)
{
    return ber_decode(
        (DeviceBer){.magnitude = data[offset], .coefficient = data[offset + 1] & 0xf});
}

/* PPCNT group 0x16: phys_layer_stat_cntrs_ext. */
static void read_ber(const PortAddress *address)
{
    uint8_t data[REGISTER_MAX_SIZE] = {[PPCNT_GROUP] = PPCNT_GROUP_PHYSICAL};
    if (!collect_port_register(address, REGISTER_PPCNT, PPCNT_SIZE, data))
        return;
    Snapshot *snapshot = address->snapshot;
    PortId port = address->port;
    snapshot_set_number(snapshot, FIELD_BER_WINDOW_S, port,
                        wire_get(data, PPCNT_WINDOW_MS, 8) / 1000);
    snapshot_set_number(snapshot, FIELD_EFFECTIVE_ERRORS, port,
                        wire_get(data, PPCNT_EFFECTIVE_ERRORS, 8));
    snapshot_set_real(snapshot, FIELD_RAW_BER, port, collect_decode_ber(data, PPCNT_RAW_BER));
    snapshot_set_real(snapshot, FIELD_EFFECTIVE_BER, port,
                      collect_decode_ber(data, PPCNT_EFFECTIVE_BER));
    snapshot_set_real(snapshot, FIELD_SYMBOL_BER, port, collect_decode_ber(data, PPCNT_SYMBOL_BER));
    for (size_t lane = 0; lane < LANES; lane++)
        snapshot_set_number(snapshot, FIELD_RAW_ERRORS, lane_row(port, lane),
                            wire_get(data, PPCNT_RAW_ERRORS + 8 * lane, 8));
}

static void read_port(const PortAddress *address)
{
    const Topology *topology = address->snapshot->topology;
    if (address->port == NO_ID || !collect_wants_port(topology, address->port))
        return;
    read_module(address);
    if (topology->ports[address->port].state == LINK_UP) {
        read_fec(address);
        read_ber(address);
    }
}

/* Registers use a switch's local port numbers, which only the switch can translate. PLIB does that:
 * plib_reg_ext. */
static void read_switch_ports(PortAddress address, NodeId node)
{
    const Topology *topology = address.snapshot->topology;
    unsigned last = 2 * topology->nodes[node].port_count;
    for (address.local_port = 1; address.local_port <= last; address.local_port++) {
        uint8_t data[REGISTER_MAX_SIZE] = {0};
        if (!collect_port_register(&address, REGISTER_PLIB, PLIB_SIZE, data))
            continue;
        address.port = topology_find_port(topology, node, wire_get(data, PLIB_IB_PORT, 2) & 0x3ff);
        read_port(&address);
    }
}

void collect_registers(Querier *querier, Snapshot *snapshot, NodeId node)
{
    const Topology *topology = snapshot->topology;
    FOR_EACH_PORT (port, topology, node) {
        PortAddress address = {querier, snapshot, port, collect_lid(snapshot, port),
                               .local_port = 1};
        if (!read_general_info(querier, snapshot, node, address.lid)) {
            if (address.lid && topology->nodes[node].vendor_id == MELLANOX_VENDOR_ID)
                querier_count_last_silences(querier);
            if (topology->nodes[node].kind == NODE_SWITCH)
                return;
            continue; /* an adapter's other port may be reached */
        }
        if (topology->nodes[node].kind == NODE_SWITCH) {
            read_chassis(querier, snapshot, node, address.lid);
            read_environment(querier, snapshot, node, address.lid);
            read_switch_ports(address, node);
            return;
        }
        read_port(&address);
    }
}
