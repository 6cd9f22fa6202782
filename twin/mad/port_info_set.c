/* Setting PortInfo: addresses, the rates that are enabled, and the port's state. In the fields of
 * rates and states, 0 asks for no change. A Set with any bad field changes nothing. */
#include "twin/mad/attributes.h"

#include "models/fabric/wire.h"
#include "twin/mad/managers.h"

enum { NO_EXTENDED_SPEEDS = 30, MTU_4096 = 5 };

typedef struct {
    unsigned lid;
    unsigned lmc;
    unsigned mtu;
    unsigned state;
    unsigned physical_state;
    TwinRates rates;
} Order;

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

static Order read_order(uint8_t *data, const NamedPort *named, const TwinPort *shown)
{
    TwinRates supported = port_info_supported(shown);
    TwinRates enabled = port_info_enabled(shown);
    unsigned widths = mad_get_field(data, 0, IB_PORT_LINK_WIDTH_ENABLED_F);
    return (Order){.lid = named->has_address ? mad_get_field(data, 0, IB_PORT_LID_F) : shown->lid,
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
static bool is_valid(const TwinState *state, const Order *order, const TwinPort *shown)
{
    bool moves = order->lid != shown->lid || order->lmc != shown->lmc;
    bool may_move =
        !state->planar && order->lid > 0 && order->lid + (1U << order->lmc) - 1 <= MAX_UNICAST_LID;
    return (!moves || may_move) && order->mtu <= MTU_4096 && order->rates.widths &&
           order->rates.speeds && may_enter(order->state, shown) &&
           order->physical_state <= PHYS_STATE_DISABLED;
}

static void claim_lids(TwinState *state, NodeId node, const TwinPort *old, const Order *order)
{
    for (unsigned lid = old->lid; lid && lid < old->lid + (1U << old->lmc); lid++)
        if (state->node_of_lid[lid] == node)
            state->node_of_lid[lid] = NO_ID;
    for (unsigned lid = order->lid; lid < order->lid + (1U << order->lmc); lid++)
        state->node_of_lid[lid] = node;
}

/* Every port of a switch holds the switch's LID. */
static void readdress(const Request *request, const NamedPort *named, const TwinPort *shown,
                      const Order *order)
{
    TwinNode *node = request_node(request);
    claim_lids(request->state, request->node, shown, order);
    if (named->port) {
        named->port->lid = order->lid;
        named->port->lmc = order->lmc;
        return;
    }
    node->lid = order->lid;
    node->lmc = order->lmc;
    for (unsigned number = 1; number <= node->port_count; number++)
        state_port(request->state, state_find_port(request->state, request->node, number))->lid =
            order->lid;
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
                     const Order *order)
{
    TwinPort *port = named->port;
    TwinRates enabled = port_info_enabled(shown);
    if (order->rates.widths != enabled.widths)
        port->ordered.widths = order->rates.widths;
    if (order->rates.speeds != enabled.speeds)
        port->ordered.speeds = order->rates.speeds;
    if (order->mtu)
        port->mtu_bytes = MTU_CODE_0_BYTES << order->mtu;
    enter_state(order->state, &port->armed, &port->active);
    if (!order->physical_state && order->state != PORT_STATE_DOWN)
        return !port->width && (port->ordered.widths || port->ordered.speeds);
    if (order->physical_state)
        port->disabled = order->physical_state != PHYS_STATE_POLLING;
    links_bounce(state, named->plane_port.port);
    return true;
}

unsigned port_info_set(const Request *request, uint8_t *data)
{
    TwinState *state = request->state;
    NamedPort named;
    if (!attributes_find_port(request, request->modifier & UINT8_MAX, &named) || !named.settings)
        return IB_MAD_STS_INV_ATTR_VALUE;
    const TwinPort shown = attributes_shown_port(request, &named);
    Order order = read_order(data, &named, &shown);
    if (!is_valid(state, &order, &shown) || (named.is_zero && order.physical_state))
        return IB_MAD_STS_INV_ATTR_VALUE;

    uint8_t before[IB_SMP_DATA_SIZE] = {0};
    port_info_get(request, before);
    keep_settings(named.settings, data, before);
    bool moves = order.lid != shown.lid || order.lmc != shown.lmc;
    if (moves)
        readdress(request, &named, &shown, &order);
    TwinSwitch *chassis = &request_node(request)->as_switch;
    if (named.is_zero)
        enter_state(order.state, &chassis->armed, &chassis->active);
    bool retrains = named.port && set_link(state, &named, &shown, &order);
    if (retrains)
        links_train(state);
    if (retrains || (moves && state->subnet.master >= 0))
        manager_notice_at_once(state);
    return IB_MAD_STS_OK;
}
