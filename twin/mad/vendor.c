/* NVIDIA's vendor class: firmware, and the access registers that hold optics and error ratios.
 * Names that end in _ext are nodes of mstflint's register_access_table.adb; see also wire.h. */

#include "models/fabric/devices.h"
#include "models/fabric/wire.h"
#include "twin/hardware/lanes.h"
#include "twin/hardware/sensors.h"
#include "twin/mad/request.h"

#include <infiniband/mad.h>

enum { SUPPLY_3V3 = 33000, HIGH_ALARM_MICROWATTS = 3981 };

/* GeneralInfo (attribute 0x17). */
static void general_info(const Request *request)
{
    const TwinNode *node = request_node(request);
    uint8_t *mad = request->mad;
    memset(mad + REGISTER_BLOCK_NUMBER, 0, IB_MAD_SIZE - REGISTER_BLOCK_NUMBER);
    wire_put(mad, GENERAL_DEVICE_ID, 2, node->device_id);
    wire_put(mad, GENERAL_UPTIME_S, 4, request->state->now_s - node->booted_s);
    memcpy(mad + GENERAL_PSID, node->psid, TEXT_SIZE);
    for (size_t part = 0; part < 3; part++) {
        wire_put(mad, GENERAL_SHORT_FIRMWARE + part, 1, node->firmware[part]);
        wire_put(mad, GENERAL_FIRMWARE + 4 * part, 4, node->firmware[part]);
    }
    wire_put(mad, GENERAL_CAPABILITIES, 4, GENERAL_CAP_REGISTERS);
}

/* PDDR page 0: pddr_operation_info_page_ext. */
static void operation_page(const TwinPort *port, uint8_t *data)
{
    static const uint8_t SPEED_BITS[SPEED_COUNT] = {
        [SPEED_DDR] = 1, [SPEED_QDR] = 2, [SPEED_FDR10] = 3, [SPEED_FDR] = 4,
        [SPEED_EDR] = 5, [SPEED_HDR] = 6, [SPEED_NDR] = 7,   [SPEED_XDR] = 8};
    data[PDDR_PROTOCOL] = 1 << 4;                                /* InfiniBand */
    data[PDDR_STATE] = port->width ? 3 : port->disabled ? 0 : 2; /* active, disabled or polling */
    data[PDDR_PHYSICAL_STATE] = port->width ? 7 : 0; /* LinkUp, or training has not begun */
    if (!port->width)
        return;
    wire_put(data, PDDR_WIDTH, 2, port->width);
    wire_put(data, PDDR_SPEED, 2, 1U << SPEED_BITS[port->speed]);
    wire_put(data, PDDR_FEC, 2, port->fec);
}

/* PDDR page 1: pddr_troubleshooting_page_ext. */
static void troubleshooting_page(const TwinState *state, PortId id, const TwinPort *port,
                                 uint8_t *data)
{
    Diagnosis diagnosis = sensors_diagnosis(state, id, port);
    wire_put(data, PDDR_STATUS_OPCODE, 2, diagnosis.opcode);
    memcpy(data + PDDR_STATUS_MESSAGE, diagnosis.message, strlen(diagnosis.message) + 1);
}

static uint16_t power_in_unit(const uint8_t *data, unsigned microwatts)
{
    if (data[PDDR_FLAGS] & PDDR_FLAG_MICROWATTS)
        return microwatts;
    return (uint16_t)(int16_t)lround(dbm_from_microwatts(microwatts));
}

/* Tools print these beside each reading, and limits of zero mean that a module has no sensors. */
static void alarm_limits(uint8_t *data)
{
    const struct {
        size_t offset;
        uint16_t high;
        uint16_t low;
    } limits[] = {
        {PDDR_TEMPERATURE_LIMITS, 80 * MODULE_STEPS_PER_C, (uint16_t)(-10 * MODULE_STEPS_PER_C)},
        {PDDR_SUPPLY_LIMITS, 35000, 31000},
        {PDDR_RX_POWER_LIMITS, power_in_unit(data, HIGH_ALARM_MICROWATTS),
         power_in_unit(data, RX_LOW_ALARM_MICROWATTS)},
        {PDDR_TX_POWER_LIMITS, power_in_unit(data, HIGH_ALARM_MICROWATTS),
         power_in_unit(data, 251)},
        {PDDR_BIAS_LIMITS, 15 * BIAS_STEPS_PER_MA, 3 * BIAS_STEPS_PER_MA},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        wire_put(data, limits[i].offset, 4, (uint32_t)limits[i].high << 16 | limits[i].low);
}

/* PDDR page 3: pddr_module_info_ext. */
static void module_page(const TwinState *state, PortId port, uint8_t *data)
{
    const TwinModule *module = sensors_module_in(state, port);
    if (!module) {
        data[PDDR_CABLE_TYPE] = CABLE_UNPLUGGED << 4;
        return;
    }
    bool optical = module->medium == MEDIUM_OPTICAL;
    data[PDDR_CABLE_TYPE] = (optical                ? CABLE_OPTICAL_MODULE
                             : state->active_copper ? CABLE_ACTIVE
                                                    : CABLE_PASSIVE_COPPER)
                            << 4;
    if (!optical)
        data[PDDR_TECHNOLOGY] =
            state->active_copper ? TECHNOLOGY_ACTIVE_COPPER : TECHNOLOGY_PASSIVE_COPPER;
    data[PDDR_IDENTIFIER] = IDENTIFIER_OSFP;
    memcpy(data + PDDR_VENDOR, module->label.vendor, TEXT_SIZE);
    memcpy(data + PDDR_DATE_CODE, module->label.date_code, sizeof module->label.date_code);
    memcpy(data + PDDR_PART, module->label.part, TEXT_SIZE);
    memcpy(data + PDDR_SERIAL, module->serial, TEXT_SIZE);
    if (!optical)
        return;
    ModuleReadings readings = sensors_module(state, port);
    uint16_t rx_microwatts[LANES];
    sensors_rx_microwatts(state, port, lanes_warming_c(state, state->now_s), rx_microwatts);
    wire_put(data, PDDR_TEMPERATURE, 2, (uint16_t)readings.temperature);
    wire_put(data, PDDR_SUPPLY, 2, SUPPLY_3V3);
    alarm_limits(data);
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t at = 2 * (state_port(state, port)->module_lane + lane);
        wire_put(data, PDDR_RX_POWER + at, 2, power_in_unit(data, rx_microwatts[lane]));
        wire_put(data, PDDR_TX_POWER + at, 2, power_in_unit(data, readings.tx_microwatts[lane]));
        wire_put(data, PDDR_BIAS + at, 2, readings.bias[lane]);
    }
}

static void put_ber(uint8_t *data, size_t offset, DeviceBer ber)
{
    data[offset] = ber.magnitude;
    data[offset + 1] = ber.coefficient;
}

/* PPCNT group 0x16: phys_layer_stat_cntrs_ext. */
static void physical_counters(const TwinState *state, const TwinPort *port, uint8_t *data)
{
    BerReadings readings = sensors_ber(state, &port->counters);
    double lane_bits = fmax(lanes_bits_each(state, port, &port->counters, MAX(port->width, 1)), 1);
    uint64_t corrected = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        corrected += readings.raw_errors[lane];
        wire_put(data, PPCNT_RAW_ERRORS + 8 * lane, 8, readings.raw_errors[lane]);
        put_ber(data, PPCNT_LANE_BER + 2 * lane,
                ber_encode((double)readings.raw_errors[lane] / lane_bits));
    }
    wire_put(data, PPCNT_WINDOW_MS, 8, readings.window_s * 1000);
    wire_put(data, PPCNT_RECEIVED_BITS, 8, readings.bits);
    wire_put(data, PPCNT_SYMBOL_ERRORS, 8, readings.symbol_errors);
    wire_put(data, PPCNT_CORRECTED_BITS, 8, corrected);
    wire_put(data, PPCNT_EFFECTIVE_ERRORS, 8, readings.effective_errors);
    put_ber(data, PPCNT_RAW_BER, readings.raw_ber);
    put_ber(data, PPCNT_EFFECTIVE_BER, readings.effective_ber);
    put_ber(data, PPCNT_SYMBOL_BER, readings.symbol_ber);
}

/* PPCNT group 0x23: ppcnt_rs_fec_histograms_counters_ext. */
static void histogram(const TwinPort *port, uint8_t *data)
{
    for (size_t bin = 0; bin < FEC_BINS; bin++)
        wire_put(data, PPCNT_BINS + 8 * bin, 8, sensors_counter(port->counters.histogram[bin], 64));
}

/* PPCNT group 0x20: IB_portcntrs_attribute_grp_data_ext. */
static void port_counters(const TwinPort *port, uint8_t *data)
{
    data[PPCNT_LINK_RECOVERIES] = sensors_counter(port->counters.link_recoveries, 8);
    data[PPCNT_LINK_DOWNED] = sensors_counter(port->counters.link_downed, 8);
}

/* PPHCR: pphcr_ext. One bin for each number of symbols that the code can correct. */
static void histogram_bins(const TwinPort *port, uint8_t *data)
{
    bool strong = port->fec == FEC_RS544 || port->fec == FEC_RS544_PLR;
    size_t bins = !port->width || port->fec == FEC_NONE ? 0 : strong ? FEC_BINS : FEC_BINS / 2;
    data[PPHCR_TYPE] = (!bins ? 0 : strong ? 1 : port->fec == FEC_RS528 ? 3 : 2) << 4;
    data[PPHCR_BIN_COUNT] = bins;
    for (size_t bin = 0; bin < bins; bin++)
        wire_put(data, PPHCR_BINS + 4 * bin, 4, bin << 16 | bin);
}

/* PMLP: pmlp_reg_ext. */
static void lane_mapping(const TwinPort *port, uint8_t *data)
{
    data[PMLP_WIDTH] = LANES;
    for (size_t lane = 0; lane < LANES; lane++)
        wire_put(data, PMLP_LANES + 4 * lane, 4, (port->module_lane + lane) << 16);
}

/* From 1, or 0 for the whole port. A port without planes ignores the field. */
static unsigned asked_plane(const Request *request, const uint8_t *data)
{
    return planes_are_ports(request->state, request->node)
               ? wire_get(data, 0, REGISTER_INDEX_SIZE) >> register_plane_shift(request->modifier) &
                     0xf
               : 0;
}

/* A switch's local numbers count half ports, so each whole port has an odd one. The port to its
 * aggregation node has none: mstlink takes a Quantum-2 with a port 65 to be in split mode. */
static bool find_addressed(const Request *request, const uint8_t *data, PlanePort *plane_port)
{
    unsigned number = data[REGISTER_LOCAL_PORT] | (data[REGISTER_PORT_FLAGS] >> 4 & 3) << 8;
    if (!request_is_to_switch(request)) {
        unsigned plane = asked_plane(request, data);
        *plane_port = planes_port_on(request->state, plane_port->port, MAX(plane, 1) - 1);
        return number == 1 && plane <= PLANES;
    }
    if (!(data[REGISTER_PORT_FLAGS] & PORT_FLAG_IB_NUMBER))
        number = number % 2 ? (number + 1) / 2 : 0;
    if (!planes_find(request->state, *plane_port, number, plane_port) || plane_port->port == NO_ID)
        return false;
    PortId far = state_port(request->state, plane_port->port)->cable;
    return far == NO_ID || state_owner(request->state, far)->kind != NODE_AGGREGATION;
}

static unsigned read_port_register(const Request *request, uint8_t *data)
{
    PlanePort plane_port = request->arrival;
    if (!find_addressed(request, data, &plane_port))
        return IB_MAD_STS_INV_ATTR_VALUE;
    bool whole = planes_are_ports(request->state, request->node) && !asked_plane(request, data);
    const TwinPort shown = whole ? planes_whole_port(request->state, plane_port.port)
                                 : planes_port(request->state, plane_port);
    const TwinPort *self = &shown;
    unsigned id = request->modifier;
    if (id == REGISTER_PLIB)
        wire_put(data, PLIB_IB_PORT, 2, (data[REGISTER_PORT_FLAGS] & 0x30) << 8 | self->number);
    else if (id == REGISTER_PMLP)
        lane_mapping(self, data);
    else if (id == REGISTER_PDDR && data[PDDR_PAGE] == PDDR_PAGE_OPERATION)
        operation_page(self, data);
    else if (id == REGISTER_PDDR && data[PDDR_PAGE] == PDDR_PAGE_TROUBLESHOOTING)
        troubleshooting_page(request->state, plane_port.port, self, data);
    else if (id == REGISTER_PDDR && data[PDDR_PAGE] == PDDR_PAGE_MODULE)
        module_page(request->state, plane_port.port, data);
    else if (id == REGISTER_PPCNT && (data[PPCNT_GROUP] & 0x3f) == PPCNT_GROUP_PHYSICAL)
        physical_counters(request->state, self, data);
    else if (id == REGISTER_PPCNT && (data[PPCNT_GROUP] & 0x3f) == PPCNT_GROUP_HISTOGRAM)
        histogram(self, data);
    else if (id == REGISTER_PPCNT && (data[PPCNT_GROUP] & 0x3f) == PPCNT_GROUP_PORT)
        port_counters(self, data);
    else if (id == REGISTER_PPHCR)
        histogram_bins(self, data);
    else
        return IB_MAD_STS_INV_ATTR_VALUE;
    return IB_MAD_STS_OK;
}

/* MSPS: msps_ext. */
static void power_supplies(const TwinNode *node, uint8_t *data)
{
    for (size_t supply = 0; supply < MSPS_SUPPLIES; supply++) {
        data[supply * MSPS_SUPPLY_SIZE] = MSPS_PRESENT << 4;
        data[supply * MSPS_SUPPLY_SIZE + 3] =
            supply < node->failed_power_supplies ? 0 : MSPS_POWERED << 4;
    }
}

static unsigned read_chassis_register(const Request *request, uint8_t *data)
{
    const TwinNode *node = request_node(request);
    unsigned id = node->kind == NODE_SWITCH ? request->modifier : 0;
    if (id == REGISTER_MSGI) {
        memcpy(data + MSGI_SERIAL, node->serial, MSGI_SERIAL_SIZE);
        memcpy(data + MSGI_PART, node->part, MSGI_PART_SIZE);
    } else if (id == REGISTER_MSPS) {
        power_supplies(node, data);
    } else if (id == REGISTER_FORE) {
        wire_put(data, FORE_UNDER_LIMIT, 2, (1U << node->failed_fans) - 1);
    } else if (id == REGISTER_MTMP) {
        wire_put(data, MTMP_TEMPERATURE, 2,
                 (uint16_t)sensors_chip_temperature(request->state, request->node));
    } else {
        return STATUS_UNKNOWN_REGISTER;
    }
    return IB_MAD_STS_OK;
}

static unsigned read_register(const Request *request, uint8_t *data)
{
    switch (request->modifier) {
    case REGISTER_PLIB:
    case REGISTER_PMLP:
    case REGISTER_PDDR:
    case REGISTER_PPCNT:
    case REGISTER_PPHCR:
        return read_port_register(request, data);
    default:
        return read_chassis_register(request, data);
    }
}

/* Attribute 0x51. Each block's request repeats the register's first bytes, which say what is
 * wanted. */
static unsigned register_block(const Request *request)
{
    size_t start = wire_get(request->mad, REGISTER_BLOCK_NUMBER, 2) * REGISTER_BLOCK_SIZE;
    if (start >= REGISTER_MAX_SIZE)
        return IB_MAD_STS_INV_ATTR_VALUE;
    uint8_t data[REGISTER_MAX_SIZE] = {0};
    memcpy(data, request->mad + REGISTER_DATA, REGISTER_INDEX_SIZE);
    unsigned status = read_register(request, data);
    memcpy(request->mad + REGISTER_DATA, data + start, REGISTER_BLOCK_SIZE);
    return status;
}

unsigned agent_vendor_get(const Request *request)
{
    if (request->attribute == VENDOR_REGISTER)
        return register_block(request);
    if (request->attribute != VENDOR_GENERAL_INFO)
        return IB_MAD_STS_METHOD_ATTR_NOT_SUPPORTED;
    general_info(request);
    return IB_MAD_STS_OK;
}
