/* Reading PortInfo (InfiniBand Architecture Specification, volume 1, 14.2.5.6). */
#include "twin/mad/attributes.h"

#include "models/fabric/wire.h"
#include "twin/mad/managers.h"

enum { MTU_4096 = 5, EIGHT_DATA_VLS = 4, USUAL_SUBNET_TIMEOUT = 18, RESPONSE_TIME = 16 };

/* These read back as they were last set, and change nothing in the twin. */
static const enum MAD_FIELDS KEPT_FIELDS[] = {
    IB_PORT_SMSL_F,           IB_PORT_VL_HIGH_LIMIT_F, IB_PORT_VL_STALL_COUNT_F,
    IB_PORT_HOQ_LIFE_F,       IB_PORT_OPER_VLS_F,      IB_PORT_PART_EN_INB_F,
    IB_PORT_PART_EN_OUTB_F,   IB_PORT_SUBN_TIMEOUT_F,  IB_PORT_OVERRUN_ERR_F,
    IB_PORT_LOCAL_PHYS_ERR_F, IB_PORT_MKEY_LEASE_F};

TwinRates port_info_supported(const TwinPort *port)
{
    return (TwinRates){
        .widths = width_to_code(1) | width_to_code(port->best_width) |
                  (port->best_speed >= SPEED_HDR && port->best_width > 1 ? width_to_code(2) : 0),
        .speeds = links_supported_speeds(port)};
}

TwinRates port_info_enabled(const TwinPort *port)
{
    TwinRates supported = port_info_supported(port);
    TwinRates ordered = port->ordered;
    return (TwinRates){.widths = supported.widths &
                                 (ordered.widths ? ordered.widths : ~port->barred.widths),
                       .speeds = supported.speeds &
                                 (ordered.speeds ? ordered.speeds : links_enabled_speeds(port))};
}

/* SDR to QDR have a bit each in one field, and FDR to NDR in another, which wins. */
static void put_speeds(unsigned speeds, enum MAD_FIELDS legacy, enum MAD_FIELDS extended,
                       uint8_t *data)
{
    mad_set_field(data, 0, legacy, speeds >> SPEED_SDR & LEGACY_SPEED_BITS);
    mad_set_field(data, 0, extended, speeds >> SPEED_FDR & EXTENDED_SPEED_BITS);
}

static void put_rate(const TwinPort *port, uint8_t *data)
{
    TwinRates supported = port_info_supported(port);
    TwinRates enabled = port_info_enabled(port);
    mad_set_field(data, 0, IB_PORT_LINK_WIDTH_SUPPORTED_F, supported.widths);
    mad_set_field(data, 0, IB_PORT_LINK_WIDTH_ENABLED_F, enabled.widths);
    mad_set_field(data, 0, IB_PORT_LINK_WIDTH_ACTIVE_F,
                  width_to_code(port->width ? port->width : USUAL_WIDTH));
    put_speeds(supported.speeds, IB_PORT_LINK_SPEED_SUPPORTED_F, IB_PORT_LINK_SPEED_EXT_SUPPORTED_F,
               data);
    put_speeds(enabled.speeds, IB_PORT_LINK_SPEED_ENABLED_F, IB_PORT_LINK_SPEED_EXT_ENABLED_F,
               data);
    put_speeds(1U << CLAMP(port->speed, SPEED_SDR, SPEED_QDR) | 1U << MIN(port->speed, SPEED_NDR),
               IB_PORT_LINK_SPEED_ACTIVE_F, IB_PORT_LINK_SPEED_EXT_ACTIVE_F, data);
    if (port->best_speed == SPEED_XDR)
        data[PORT_INFO_XDR_BYTE] =
            (port->speed == SPEED_XDR) << 5 | 1 << 3 | (enabled.speeds >> SPEED_XDR & 1);
}

/* A subnet manager shows on the first plane only. */
static bool runs_manager(const Request *request, const NamedPort *named)
{
    const TwinState *state = request->state;
    return named->plane_port.plane == 0 &&
           (manager_on(state, request->node) ||
            (state->daemons.resident && named->plane_port.port == state->management_port));
}

/* What only an end port and a switch's port 0 have. */
static void put_address(const Request *request, const NamedPort *named, const TwinPort *shown,
                        uint8_t *data)
{
    const TwinSubnet *subnet = &request->state->subnet;
    uint8_t *given = named->settings->info;
    uint64_t prefix = mad_get_field64(given, 0, IB_PORT_GID_PREFIX_F);
    mad_set_field64(data, 0, IB_PORT_GID_PREFIX_F, prefix ? prefix : DEFAULT_GID_PREFIX);
    mad_set_field(data, 0, IB_PORT_LID_F, shown->lid);
    mad_set_field(data, 0, IB_PORT_LMC_F, shown->lmc);
    mad_set_field(data, 0, IB_PORT_SMLID_F,
                  subnet->master >= 0
                      ? manager_lid(request->state, &subnet->managers[subnet->master])
                      : mad_get_field(given, 0, IB_PORT_SMLID_F));
    mad_set_field(data, 0, IB_PORT_CAPMASK_F,
                  PORT_CAP_SL_MAPPING | PORT_CAP_EXTENDED_SPEEDS | PORT_CAP_MASK2 |
                      (runs_manager(request, named) ? PORT_CAP_IS_SM : 0));
    mad_set_field(data, 0, IB_PORT_CAPMASK2_F,
                  PORT_CAP2_2X | PORT_CAP2_HDR | PORT_CAP2_NDR | PORT_CAP2_EXTENDED_SPEEDS2 |
                      PORT_CAP2_XDR);
    mad_set_field(data, 0, IB_PORT_GUID_CAP_F, 1);
    mad_set_field(data, 0, IB_PORT_SUBN_TIMEOUT_F, USUAL_SUBNET_TIMEOUT);
    mad_set_field(data, 0, IB_PORT_RESP_TIME_VAL_F, RESPONSE_TIME);
}

unsigned port_info_get(const Request *request, uint8_t *data)
{
    NamedPort named;
    if (!attributes_find_port(request, request->modifier & UINT8_MAX, &named))
        return IB_MAD_STS_INV_ATTR_VALUE;
    const TwinPort shown = attributes_shown_port(request, &named);
    if (named.has_address)
        put_address(request, &named, &shown, data);
    put_rate(&shown, data);
    mad_set_field(data, 0, IB_PORT_LOCAL_PORT_F, request->arrival.number);
    mad_set_field(data, 0, IB_PORT_STATE_F, links_logical_state(&shown));
    mad_set_field(data, 0, IB_PORT_PHYS_STATE_F,
                  shown.width      ? PHYS_STATE_LINK_UP
                  : shown.disabled ? PHYS_STATE_DISABLED
                                   : PHYS_STATE_POLLING);
    mad_set_field(data, 0, IB_PORT_LINK_DOWN_DEF_F, PHYS_STATE_POLLING);
    mad_set_field(data, 0, IB_PORT_MTU_CAP_F, MTU_4096);
    mad_set_field(data, 0, IB_PORT_NEIGHBOR_MTU_F,
                  __builtin_ctz(shown.mtu_bytes / MTU_CODE_0_BYTES));
    mad_set_field(data, 0, IB_PORT_VL_CAP_F, EIGHT_DATA_VLS);
    mad_set_field(data, 0, IB_PORT_OPER_VLS_F, EIGHT_DATA_VLS);
    mad_set_field(data, 0, IB_PORT_VL_ARBITRATION_HIGH_CAP_F, ARBITRATION_ENTRIES);
    mad_set_field(data, 0, IB_PORT_VL_ARBITRATION_LOW_CAP_F, ARBITRATION_ENTRIES);
    for (size_t i = 0; named.settings && named.settings->has_info && i < G_N_ELEMENTS(KEPT_FIELDS);
         i++)
        mad_set_field(data, 0, KEPT_FIELDS[i],
                      mad_get_field(named.settings->info, 0, KEPT_FIELDS[i]));
    return IB_MAD_STS_OK;
}
