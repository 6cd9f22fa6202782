#include "twin/hardware/links.h"

#include "twin/hardware/ethernet.h"
#include "twin/hardware/lanes.h"
#include "twin/hardware/queue.h"

#include <stdlib.h>

/* A receiver loses a lane above the first ratio, and wins it back only below the second. */
static const double LOCK_LOST_BER = 3e-3;
static const double LOCK_WON_BER = 1e-4;

Fec links_usual_fec(const TwinState *state, Speed speed)
{
    if (speed <= SPEED_EDR)
        return speed == SPEED_EDR ? FEC_RS528 : FEC_NONE;
    /* Ethernet has no retransmission, and the stronger code for each PAM4 lane. */
    if (state_is_ethernet(state))
        return FEC_RS544;
    return speed == SPEED_HDR ? FEC_RS271_PLR : speed == SPEED_NDR ? FEC_RS272_PLR : FEC_RS544_PLR;
}

/* A link that goes down after time 0 is counted, as the hardware would. */
static void take_down(TwinState *state, TwinPort *port)
{
    if (port->width && state_is_ethernet(state))
        ethernet_settle(state, port - state_port(state, 0));
    if (port->width && state->now_s > 0 && port->drop != DROP_POLLING) {
        port->counters.link_downed++;
        port->bounced = true;
        port->down_s = state->now_s;
    }
    state->dropped_links -= port->drop != DROP_NONE && port < state_port(state, port->cable);
    port->drop = DROP_NONE;
    port->width = 0;
    port->active = false;
    port->armed = false;
    state_node(state, port->node)->as_switch.ports_changed = true;
    state->wiring_epoch++;
}

void links_unplug(TwinState *state, PortId port)
{
    const PortId ends[] = {port, state_port(state, port)->cable};
    for (size_t i = 0; i < 2 && ends[i] != NO_ID; i++) {
        take_down(state, state_port(state, ends[i]));
        state_port(state, ends[i])->cable = NO_ID;
    }
}

void links_bounce(TwinState *state, PortId port)
{
    PortId peer = links_peer(state, port);
    if (peer == NO_ID)
        return;
    take_down(state, state_port(state, port));
    take_down(state, state_port(state, peer));
}

void links_plug(TwinState *state, PortId a, PortId b)
{
    links_unplug(state, a);
    links_unplug(state, b);
    state_port(state, a)->cable = b;
    state_port(state, b)->cable = a;
}

void links_swap(TwinState *state, PortId a, PortId b)
{
    PortId far_of_a = state_port(state, a)->cable;
    PortId far_of_b = state_port(state, b)->cable;
    if (far_of_a == b)
        return;
    links_unplug(state, a);
    links_unplug(state, b);
    if (far_of_b != NO_ID)
        links_plug(state, a, far_of_b);
    if (far_of_a != NO_ID)
        links_plug(state, b, far_of_a);
}

unsigned links_supported_speeds(const TwinPort *port)
{
    unsigned speeds = (2U << port->best_speed) - (1U << SPEED_SDR);
    return port->best_speed == SPEED_FDR10 ? speeds : speeds & ~(1U << SPEED_FDR10);
}

unsigned links_enabled_speeds(const TwinPort *port)
{
    Speed best = MAX((int)port->best_speed - port->lost_generations, SPEED_SDR);
    return ((2U << best) - (1U << SPEED_SDR)) & ~port->barred.speeds;
}

/* The best that both ends allow, or SPEED_UNKNOWN. */
static Speed trained_speed(const TwinPort *port, const TwinPort *far)
{
    unsigned common = links_enabled_speeds(port) & links_enabled_speeds(far);
    return common ? (Speed)g_bit_nth_msf(common, -1) : SPEED_UNKNOWN;
}

/* A port takes up the rates that were ordered for it only while its link is down. */
static void adopt_rates(TwinPort *port)
{
    if (port->ordered.widths)
        port->barred.widths = ~port->ordered.widths;
    if (port->ordered.speeds) {
        port->barred.speeds = ~port->ordered.speeds;
        port->lost_generations = 0;
    }
    port->ordered = (TwinRates){0};
}

/* A link narrows from its high lanes down: 4x, 2x or 1x. There is no 3x. */
static unsigned trained_width(const TwinState *state, const TwinPort *port)
{
    if (!lanes_carry_signal(state, port) || ethernet_fec_differs(state, port))
        return 0;
    const TwinPort *far = state_port(state, port->cable);
    unsigned dead = port->dead_lanes | far->dead_lanes | port->noisy_lanes | far->noisy_lanes;
    unsigned barred = port->barred.widths | far->barred.widths;
    unsigned width = trained_speed(port, far) ? MIN(port->best_width, far->best_width) : 0;
    while (width > 0 &&
           ((dead & ((1U << MIN(width, LANES)) - 1)) || (barred & width_to_code(width))))
        width /= 2;
    return width;
}

/* The two ends take the better speed that both have, and the plainer of their codes. */
static void train_port(TwinState *state, TwinPort *port)
{
    unsigned width = trained_width(state, port);
    const TwinPort *far = width ? state_port(state, port->cable) : port;
    Speed speed = width ? trained_speed(port, far) : SPEED_UNKNOWN;
    bool at_best = speed == port->best_speed && speed == far->best_speed;
    Fec fec = at_best ? MIN(port->best_fec, far->best_fec) : links_usual_fec(state, speed);
    if (width == port->width && speed == port->speed && fec == port->fec)
        return;
    take_down(state, port);
    port->up_s = state->now_s;
    port->width = width;
    port->speed = speed;
    port->fec = fec;
    port->raw_ber = -1; /* what FEC leaves must be worked out again */
}

bool links_watch(const TwinState *state, TwinPort *port, double warming_c)
{
    double ber[LANES];
    unsigned before = port->noisy_lanes;
    lanes_raw_ber(state, port, lanes_step_middle_s(state), warming_c, ber);
    port->noisy_lanes = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        if (ber[lane] > (before >> lane & 1 ? LOCK_WON_BER : LOCK_LOST_BER))
            port->noisy_lanes |= 1U << lane;
    return port->noisy_lanes != before;
}

static void find_unsteady_ports(TwinState *state)
{
    double warming_c = lanes_warming_c(state, lanes_step_middle_s(state));
    for (PortId id = 0; id < state->size.ports; id++) {
        TwinPort *port = state_port(state, id);
        port->steady = !lanes_carry_signal(state, port) || !state_module(state, port) ||
                       lanes_are_steady(state, port);
        if (port->steady)
            port->noisy_lanes = 0;
        else
            links_watch(state, port, warming_c);
    }
}

static bool answers_well(const TwinNode *node)
{
    return !node->mute && node->mad_loss == 0;
}

/* The tools run on the first adapter from which there is something to see. */
static PortId choose_management_port(const TwinState *state, bool active)
{
    PortId fallback = NO_ID;
    for (PortId port = 0; port < state->size.ports; port++) {
        if (state_owner(state, port)->kind != NODE_ADAPTER)
            continue;
        PortId peer = links_peer(state, port);
        if (peer != NO_ID && !links_is_stuck(state, state_port(state, port)) &&
            (!active || state_port(state, port)->active) &&
            answers_well(state_owner(state, port)) && answers_well(state_owner(state, peer)))
            return port;
        fallback = MIN(fallback, port);
    }
    return active ? state->management_port : fallback;
}

/* Only switches pass management packets on. Ethernet devices are asked over another network. */
static void mark_reachable(TwinState *state)
{
    bool apart = state_is_ethernet(state);
    for (NodeId id = 0; id < state->size.nodes; id++) {
        TwinNode *node = state_node(state, id);
        bool reachable = apart && !node->off && !node->mute;
        state->wiring_epoch += apart && reachable != node->reachable;
        node->reachable = reachable;
    }
    if (apart)
        return;
    PortId *leaving = malloc((state->size.ports + 1) * sizeof(PortId));
    if (!leaving)
        abort();
    size_t pending = 0;
    leaving[pending++] = state->management_port;
    state_owner(state, state->management_port)->reachable = true;
    while (pending > 0) {
        PortId arrival = links_peer(state, leaving[--pending]);
        NodeId next = arrival == NO_ID ? NO_ID : state_port(state, arrival)->node;
        if (next == NO_ID || state_node(state, next)->reachable || state_node(state, next)->mute)
            continue;
        TwinNode *node = state_node(state, next);
        node->reachable = true;
        for (unsigned number = 1; node->kind == NODE_SWITCH && number <= node->port_count; number++)
            leaving[pending++] = state_find_port(state, next, number);
    }
    free(leaving);
}

void links_train(TwinState *state)
{
    lanes_aim_heat(state);
    find_unsteady_ports(state);
    for (PortId port = 0; port < state->size.ports; port++)
        if (!state_port(state, port)->width)
            adopt_rates(state_port(state, port));
    for (PortId port = 0; port < state->size.ports; port++)
        train_port(state, state_port(state, port));
    if (!state->management_fixed)
        state->management_port = choose_management_port(state, false);
    mark_reachable(state);
    state->retrained = true;
    queue_set(state, timer_of(state, TIMER_LANES), state->now_s);
    queue_set(state, timer_of(state, TIMER_JOBS), state->now_s);
}

void links_move_tools_to_active_port(TwinState *state)
{
    if (state->management_fixed || state_port(state, state->management_port)->active)
        return;
    state->management_port = choose_management_port(state, true);
    state->wiring_epoch++;
    mark_reachable(state);
}
