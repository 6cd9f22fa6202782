/* Getting and setting PortInfo, attribute 0x15 (InfiniBand Architecture Specification, volume 1,
 * 14.2.5.6). */
#include "twin/mad/attributes.h"

#include "models/fabric/wire.h"
#include "twin/hardware/qos.h"
#include "twin/mad/managers.h"

enum { MTU_4096 = 5, EIGHT_DATA_VLS = 4, USUAL_SUBNET_TIMEOUT = 18, RESPONSE_TIME = 16 };

/* These read back as they were last set. */
static const enum MAD_FIELDS KEPT_FIELDS[] = {
    IB_PORT_SMSL_F,           IB_PORT_VL_HIGH_LIMIT_F, IB_PORT_VL_STALL_COUNT_F,
    IB_PORT_HOQ_LIFE_F,       IB_PORT_OPER_VLS_F,      IB_PORT_PART_EN_INB_F,
    IB_PORT_PART_EN_OUTB_F,   IB_PORT_SUBN_TIMEOUT_F,  IB_PORT_OVERRUN_ERR_F,
    IB_PORT_LOCAL_PHYS_ERR_F, IB_PORT_MKEY_LEASE_F};

static TwinRates supported_rates(const TwinPort *port)
{
    return (TwinRates){
        .widths = width_to_code(1) | width_to_code(port->best_width) |
                  (port->best_speed >= SPEED_HDR && port->best_width > 1 ? width_to_code(2) : 0),
        .speeds = links_supported_speeds(port)};
}

static TwinRates enabled_rates(const TwinPort *port)
{
    TwinRates supported = supported_rates(port);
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
    TwinRates supported = supported_rates(port);
    TwinRates enabled = enabled_rates(port);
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
    mad_set_field(data, 0, IB_PORT_VL_HIGH_LIMIT_F, request->state->queues.arbitration.high_limit);
    if (!named.has_address)
        mad_set_field(data, 0, IB_PORT_HOQ_LIFE_F, qos_head_life(request->state, &shown));
    for (size_t i = 0; named.settings && named.settings->has_info && i < G_N_ELEMENTS(KEPT_FIELDS);
         i++)
        mad_set_field(data, 0, KEPT_FIELDS[i],
                      mad_get_field(named.settings->info, 0, KEPT_FIELDS[i]));
    return IB_MAD_STS_OK;
}

enum { NO_EXTENDED_SPEEDS = 30 };

/* What a Set asks for. In the fields of rates and states, 0 asks for no change. */
typedef struct {
    unsigned lid;
    unsigned lmc;
    unsigned mtu;
    unsigned state;
    unsigned physical_state;
    TwinRates rates;
} PortChange;

/* XDR has a field that Debian's tools do not know, so it goes with NDR. */
static unsigned ordered_speeds(uint8_t *data, unsigned enabled)
{
    unsigned legacy = mad_get_field(data, 0, IB_PORT_LINK_SPEED_ENABLED_F);
    unsigned extended = mad_get_field(data, 0, IB_PORT_LINK_SPEED_EXT_ENABLED_F);
    unsigned slow = (1U << SPEED_FDR) - 1;
    unsigned speeds = enabled;
    if (legacy) {
        speeds = (speeds & ~slow) | (legacy & LEGACY_SPEED_BITS) << SPEED_SDR;
        speeds |= (speeds >> SPEED_QDR & 1) << SPEED_FDR10;
    }
    if (extended) {
        speeds &= slow;
        speeds |=
            extended == NO_EXTENDED_SPEEDS ? 0 : (extended & EXTENDED_SPEED_BITS) << SPEED_FDR;
        speeds |= (speeds >> SPEED_NDR & 1) << SPEED_XDR;
    }
    return speeds;
}

static PortChange read_change(uint8_t *data, const NamedPort *named, const TwinPort *shown)
{
    TwinRates supported = supported_rates(shown);
    TwinRates enabled = enabled_rates(shown);
    unsigned widths = mad_get_field(data, 0, IB_PORT_LINK_WIDTH_ENABLED_F);
    return (PortChange){
        .lid = named->has_address ? mad_get_field(data, 0, IB_PORT_LID_F) : shown->lid,
        .lmc = named->has_address ? mad_get_field(data, 0, IB_PORT_LMC_F) : shown->lmc,
        .mtu = mad_get_field(data, 0, IB_PORT_NEIGHBOR_MTU_F),
        .state = mad_get_field(data, 0, IB_PORT_STATE_F),
        .physical_state = mad_get_field(data, 0, IB_PORT_PHYS_STATE_F),
        .rates = {.widths = widths ? widths & supported.widths : enabled.widths,
                  .speeds = ordered_speeds(data, enabled.speeds) & supported.speeds}};
}

/* A link goes from Initialize to Active only by way of Armed. */
static bool may_enter(unsigned state, const TwinPort *shown)
{
    unsigned now = links_logical_state(shown);
    return state <= PORT_STATE_DOWN || state == now ||
           (state == now + 1 && now >= PORT_STATE_INIT && state <= PORT_STATE_ACTIVE);
}

/* The planes' LIDs follow from one another, so none can be moved. */
static bool is_valid(const TwinState *state, const PortChange *change, const TwinPort *shown)
{
    bool moves = change->lid != shown->lid || change->lmc != shown->lmc;
    bool may_move = !state->planar && change->lid > 0 &&
                    change->lid + (1U << change->lmc) - 1 <= MAX_UNICAST_LID;
    return (!moves || may_move) && change->mtu <= MTU_4096 && change->rates.widths &&
           change->rates.speeds && may_enter(change->state, shown) &&
           change->physical_state <= PHYS_STATE_DISABLED;
}

static void claim_lids(TwinState *state, NodeId node, const TwinPort *old, const PortChange *change)
{
    for (unsigned lid = old->lid; lid && lid < old->lid + (1U << old->lmc); lid++)
        if (state->node_of_lid[lid] == node)
            state->node_of_lid[lid] = NO_ID;
    for (unsigned lid = change->lid; lid < change->lid + (1U << change->lmc); lid++)
        state->node_of_lid[lid] = node;
}

/* Every port of a switch holds the switch's LID. */
static void readdress(const Request *request, const NamedPort *named, const TwinPort *shown,
                      const PortChange *change)
{
    TwinNode *node = request_node(request);
    claim_lids(request->state, request->node, shown, change);
    if (named->port) {
        named->port->lid = change->lid;
        named->port->lmc = change->lmc;
        return;
    }
    node->lid = change->lid;
    node->lmc = change->lmc;
    for (unsigned number = 1; number <= node->port_count; number++)
        state_port_at(request->state, request->node, number)->lid = change->lid;
}

static void keep_settings(TwinSettings *settings, uint8_t *data, uint8_t *before)
{
    if (mad_get_field(data, 0, IB_PORT_OPER_VLS_F) == 0)
        mad_set_field(data, 0, IB_PORT_OPER_VLS_F, mad_get_field(before, 0, IB_PORT_OPER_VLS_F));
    mad_set_field64(data, 0, IB_PORT_MKEY_F, 0);
    memcpy(settings->info, data, sizeof settings->info);
    settings->has_info = true;
}

static void enter_state(unsigned state, bool *armed, bool *active)
{
    if (state < PORT_STATE_ARMED)
        return;
    *armed = state == PORT_STATE_ARMED;
    *active = state == PORT_STATE_ACTIVE;
}

/* True if the link must train again. */
static bool set_link(TwinState *state, const NamedPort *named, const TwinPort *shown,
                     const PortChange *change)
{
    TwinPort *port = named->port;
    TwinRates enabled = enabled_rates(shown);
    if (change->rates.widths != enabled.widths)
        port->ordered.widths = change->rates.widths;
    if (change->rates.speeds != enabled.speeds)
        port->ordered.speeds = change->rates.speeds;
    if (change->mtu)
        port->mtu_bytes = MTU_CODE_0_BYTES << change->mtu;
    enter_state(change->state, &port->armed, &port->active);
    if (!change->physical_state && change->state != PORT_STATE_DOWN)
        return !port->width && (port->ordered.widths || port->ordered.speeds);
    if (change->physical_state)
        port->disabled = change->physical_state != PHYS_STATE_POLLING;
    links_bounce(state, named->plane_port.port);
    return true;
}

/* A Set with any bad field changes nothing. */
unsigned port_info_set(const Request *request, uint8_t *data)
{
    TwinState *state = request->state;
    NamedPort named;
    if (!attributes_find_port(request, request->modifier & UINT8_MAX, &named) || !named.settings)
        return IB_MAD_STS_INV_ATTR_VALUE;
    const TwinPort shown = attributes_shown_port(request, &named);
    PortChange change = read_change(data, &named, &shown);
    if (!is_valid(state, &change, &shown) || (named.is_zero && change.physical_state))
        return IB_MAD_STS_INV_ATTR_VALUE;

    uint8_t before[IB_SMP_DATA_SIZE] = {0};
    port_info_get(request, before);
    keep_settings(named.settings, data, before);
    bool moves = change.lid != shown.lid || change.lmc != shown.lmc;
    if (moves)
        readdress(request, &named, &shown, &change);
    TwinSwitch *as_switch = &request_node(request)->as_switch;
    if (named.is_zero)
        enter_state(change.state, &as_switch->armed, &as_switch->active);
    bool retrains = named.port && set_link(state, &named, &shown, &change);
    if (retrains)
        links_train(state);
    if (retrains || (moves && state->subnet.master >= 0))
        manager_notice_at_once(state);
    return IB_MAD_STS_OK;
}
