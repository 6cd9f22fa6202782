#include "scenarios/oracle/masks.h"

#include "models/fabric/graph.h"
#include "scenarios/oracle/pattern.h"
#include "twin/traffic/impairments.h"
#include "twin/untidy/papers.h"

static bool has_lost_lock(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, truth_has_lost_lock);
}

static bool is_dark_by_noise(const Twin *twin, const FaultSign *sign)
{
    return sign_is_down(twin, sign) && has_lost_lock(twin, sign);
}

static bool lost_planned_cable(const Twin *twin, const FaultSign *sign)
{
    PortId planned = sign->port == NO_ID ? NO_ID : twin->as_built->topology->ports[sign->port].peer;
    return planned != NO_ID && state_port(twin->state, sign->port)->cable != planned &&
           (sign_is_down(twin, sign) || sign_is_out_of_reach(twin, sign) ||
            (sign_may_have_been_busy(twin, sign) && state_port(twin->state, planned)->width == 0));
}

static bool leads_to_silence(const Twin *twin, const FaultSign *sign)
{
    PortId far = sign->port == NO_ID ? NO_ID : links_peer(twin->state, sign->port);
    return far != NO_ID && !truth_answers_well(twin->state, far) &&
           (far != twin->as_built->topology->ports[sign->port].peer ||
            !sign_is_planned(twin, sign));
}

static bool is_moved_out_of_reach(const Twin *twin, const FaultSign *sign)
{
    return sign_is_recabled(twin, sign) &&
           (sign_is_out_of_reach(twin, sign) || sign_either_end(twin, sign, truth_is_lossy));
}

static bool cause_is_unread(const Twin *twin, const FaultSign *sign)
{
    bool unread = sign_either_end(twin, sign, truth_is_out_of_reach) ||
                  sign_either_end(twin, sign, truth_is_lossy) ||
                  sign_either_end(twin, sign, truth_is_idle);
    bool unlit = unread || twin->unseen & SEEN_LIGHT || sign_either_end(twin, sign, truth_is_blind);
    return (unlit && (sign_has_weak_laser(twin, sign) || sign_is_dim_or_hot(twin, sign))) ||
           (sign_is_noisy(twin, sign) && (unread || twin->unseen & SEEN_BER ||
                                          (unlit && sign_either_end(twin, sign, truth_is_fading))));
}

static bool is_fading(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, truth_is_fading) &&
           sign_either_end(twin, sign, truth_is_edr);
}

static bool is_cut_off(const Twin *twin, const FaultSign *sign)
{
    return sign->node != NO_ID && sign_is_out_of_reach(twin, sign) &&
           sign_lacks_witness(twin, sign, truth_is_reachable);
}

static bool has_fallen_back(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    return twin->state->subnet.active != twin->state->subnet.configured;
}

static bool has_one_manager(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    return count_managers_in_reach(twin) == 1;
}

static bool has_no_master(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    const TwinSubnet *subnet = &twin->state->subnet;
    return subnet->master < 0 ||
           !truth_is_reachable(twin->state, subnet->managers[subnet->master].port);
}

static bool came_up_unmanaged(const Twin *twin, const FaultSign *sign)
{
    return has_no_master(twin, sign) && sign_either_end(twin, sign, truth_is_idle);
}

/* Whether the planned link between switches in this port is gone, or carries less than it could. */
static bool is_thinned(const Twin *twin, PortId id)
{
    const TwinPort *port = state_port(twin->state, id);
    PortId far = links_peer(twin->state, id);
    return topology_is_trunk(twin->as_built->topology, id) &&
           (far == NO_ID || links_width_now(port) < port->best_width ||
            port->speed < port->best_speed ||
            state_owner(twin->state, far)->tier !=
                state_owner(twin->state, twin->as_built->topology->ports[id].peer)->tier);
}

static bool is_planned_trunk(const Twin *twin, PortId port)
{
    const Topology *topology = twin->as_built->topology;
    bool unplanned = twin->unseen & SEEN_DESIGN || !untidy_design_covers(twin, port);
    return topology_is_trunk(topology, port) && !(unplanned && is_thinned(twin, port)) &&
           !state_port(twin->state, port)->withdrawn &&
           !state_port(twin->state, topology->ports[port].peer)->withdrawn;
}

/* Spreads from one neighbour of the switch over the design, and sees whether it reaches them all.
 */
static bool is_the_only_way(const Twin *twin, const FaultSign *sign)
{
    const Topology *topology = twin->as_built->topology;
    if (sign->node == NO_ID)
        return false;
    g_autofree bool *reached = g_new0(bool, topology->node_count);
    g_autofree NodeId *queue = g_new(NodeId, topology->node_count);
    unsigned parts = 0;
    reached[sign->node] = true;
    FOR_EACH_PORT (start, topology, sign->node) {
        if (!is_planned_trunk(twin, start) || reached[topology_neighbour(topology, start)])
            continue;
        parts++;
        queue[0] = topology_neighbour(topology, start);
        reached[queue[0]] = true;
        for (unsigned next = 0, end = 1; next < end; next++)
            FOR_EACH_PORT (port, topology, queue[next])
                if (is_planned_trunk(twin, port) && !reached[topology_neighbour(topology, port)]) {
                    queue[end] = topology_neighbour(topology, port);
                    reached[queue[end++]] = true;
                }
    }
    return parts > 1;
}

static bool is_in_a_drop(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, truth_is_in_a_drop);
}

static bool touches(const Twin *twin, const Planted *planted, const FaultSign *sign)
{
    const Topology *topology = twin->as_built->topology;
    NodeId far = sign->port == NO_ID ? NO_ID : topology_neighbour(topology, sign->port);
    bool touched = sign->node == NO_ID; /* the subnet manager, which any fault may unseat */
    for (size_t i = 0; i < 2 && planted->nodes[i] != NO_ID; i++)
        touched |= planted->nodes[i] == sign->node || planted->nodes[i] == far;
    for (unsigned i = 0; i < planted->port_count; i++)
        touched |= sign->port == NO_ID ? topology->ports[planted->ports[i]].node == sign->node
                                       : planted->ports[i] == sign->port;
    return touched;
}

static bool was_struck_again(const Twin *twin, const FaultSign *sign)
{
    int64_t strikes = 0;
    FOR_EACH (const Planted, planted, twin->ledger)
        strikes += touches(twin, planted, sign) ? planted_strikes(planted, twin->state->now_s) : 0;
    return strikes > 1;
}

static bool is_unrouted(const Twin *twin, const FaultSign *sign)
{
    if (sign->node != NO_ID)
        FOR_EACH_PORT (port, twin->as_built->topology, sign->node)
            if (truth_is_unrouted(twin->state, port))
                return true;
    return false;
}

static bool is_stuck(const Twin *twin, const FaultSign *sign)
{
    return sign->port != NO_ID && sign_either_end(twin, sign, truth_is_idle) &&
           links_is_stuck(twin->state, state_port(twin->state, sign->port));
}

static bool is_down_on_its_host(const Twin *twin, const FaultSign *sign)
{
    return sign_is_down(twin, sign) && sign_is_on_a_listed_host(twin, sign);
}

static bool has_lost_uplinks(const Twin *twin, const FaultSign *sign)
{
    if (sign->node != NO_ID)
        FOR_EACH_PORT (port, twin->as_built->topology, sign->node)
            if (layout_is_uplink(twin->layout, port) && is_thinned(twin, port))
                return true;
    return false;
}

/* With its whole design, the report puts that down to the links instead. */
static bool has_lost_trunks(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    for (PortId port = 0; port < twin->state->size.ports; port++)
        if (is_thinned(twin, port) &&
            (truth_is_withdrawn(twin->state, port) || twin->unseen & SEEN_DESIGN ||
             !untidy_design_covers(twin, port) ||
             twin->untidy & (UNTIDY_BIT(UNTIDY_PARTIAL_DESIGN) | UNTIDY_BIT(UNTIDY_OLD_DESIGN))))
            return true;
    return false;
}

static bool host_link_is_down(const Twin *twin, const FaultSign *sign)
{
    return sign->inferred && sign_is_down(twin, sign);
}

static bool has_hot_adapters(const Twin *twin, const FaultSign *sign)
{
    return sign->node == NO_ID && impair_has_hot_adapters(twin->state);
}

static bool leads_to_itself(const Twin *twin, const FaultSign *sign)
{
    PortId far = sign->port == NO_ID ? NO_ID : links_peer(twin->state, sign->port);
    return far != NO_ID && state_port(twin->state, far)->node == sign->node;
}

/* An item of a lot has no serial, so any module that cannot be read may be it. */
static bool is_out_of_sight(const Twin *twin, const FaultSign *sign)
{
    bool unplanned = !design_is_whole(twin);
    for (PortId port = 0; port < twin->state->size.ports; port++)
        unplanned |= truth_is_withdrawn(twin->state, port);
    return unplanned && truth_is_out_of_sight(
                            twin->state, twin->unseen & SEEN_LISTED_OPTICS ? NULL : sign->subject);
}

static bool has_lost_hosts(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    for (PortId port = 0; !design_is_whole(twin) && port < twin->state->size.ports; port++) {
        const TwinPort *self = state_port(twin->state, port);
        if (twin->layout->positions[self->node].tier == 0 &&
            topology_is_cabled(twin->as_built->topology, port) &&
            (links_width_now(self) < self->best_width || self->speed < self->best_speed ||
             truth_is_out_of_reach(twin->state, port)))
            return true;
    }
    return false;
}

static bool is_moved_unnamed(const Twin *twin, const FaultSign *sign)
{
    const Topology *topology = twin->as_built->topology;
    PortId planned = sign->port == NO_ID ? NO_ID : topology->ports[sign->port].peer;
    return planned != NO_ID && is_known_by_place_alone(twin, sign->node) &&
           sign_is_recabled(twin, sign) && state_port(twin->state, planned)->width == 0;
}

static bool leads_to_an_older_device(const Twin *twin, const FaultSign *sign)
{
    const TwinPort *port = state_port(twin->state, sign->port);
    const TwinPort *far = port->cable == NO_ID ? port : state_port(twin->state, port->cable);
    return sign_is_recabled(twin, sign) &&
           (port->best_speed != far->best_speed || port->best_width != far->best_width);
}

static bool is_another_port_of_it(const Twin *twin, const FaultSign *sign)
{
    FOR_EACH (const Planted, planted, twin->ledger)
        if (planted_is_active(planted, twin->state->now_s) && planted->nodes[0] == sign->node &&
            g_strcmp0(planted->kind->found_as, sign->rule) == 0)
            return true;
    return false;
}

static bool is_behind_a_given_version(const Twin *twin, const FaultSign *sign)
{
    const TwinNode *own = state_node(twin->state, sign->node);
    for (NodeId node = 0; node < twin->state->size.nodes; node++) {
        const TwinNode *other = state_node(twin->state, node);
        size_t part = 0;
        while (part < 2 && own->firmware[part] == other->firmware[part])
            part++;
        if ((own->own_firmware[0] || other->own_firmware[0]) &&
            g_str_equal(own->psid, other->psid) && own->firmware[part] < other->firmware[part])
            return true;
    }
    return false;
}

static bool has_unread_fans(const Twin *twin, const FaultSign *sign)
{
    return twin->unseen & SEEN_CHASSIS && state_node(twin->state, sign->node)->failed_fans > 0;
}

static bool is_starved(const TwinState *state, PortId port)
{
    const TwinPort *self = state_port(state, port);
    const TwinHost *host = &state_node(state, self->node)->host;
    return self->cable_m > 0 || host->drain_loss + host->pcie_loss + host->throttle_loss > 0;
}

static bool drains_slowly(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, is_starved);
}

static bool has_detours(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    for (PortId port = 0; port < twin->state->size.ports; port++)
        if (links_peer(twin->state, port) != twin->as_built->topology->ports[port].peer)
            return twin->state->subnet.active == ROUTING_MINHOP;
    return false;
}

static unsigned plane_of(const Twin *twin, PortId port)
{
    return twin->layout->positions[state_port(twin->state, port)->node].plane;
}

static bool leaves_its_plane(const Twin *twin, PortId port)
{
    PortId far = links_peer(twin->state, port);
    return far != NO_ID && plane_of(twin, far) && plane_of(twin, port) &&
           plane_of(twin, far) != plane_of(twin, port);
}

static bool joins_the_planes(const Twin *twin, const FaultSign *sign)
{
    return sign->inferred && sign->port != NO_ID &&
           topology_owner(twin->as_built->topology, sign->port)->kind == NODE_SWITCH &&
           leaves_its_plane(twin, sign->port);
}

static bool has_host_in_other_plane(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    for (PortId port = 0; !design_is_whole(twin) && port < twin->state->size.ports; port++)
        if (state_owner(twin->state, port)->kind == NODE_ADAPTER && leaves_its_plane(twin, port))
            return true;
    return false;
}

/* A leaf that has more cables to one spine than to another cannot fill them all. */
static bool has_uneven_spines(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    const Topology *built = twin->as_built->topology;
    for (PortId port = 0; !design_is_whole(twin) && port < built->port_count; port++) {
        PortId far = links_peer(twin->state, port);
        if (far != NO_ID && topology_is_trunk(built, port) &&
            built->ports[far].node != topology_neighbour(built, port))
            return true;
    }
    return false;
}

static bool planned_end_has_other_fec(const Twin *twin, const FaultSign *sign)
{
    PortId planned = sign->port == NO_ID ? NO_ID : twin->as_built->topology->ports[sign->port].peer;
    return planned != NO_ID && sign_is_recabled(twin, sign) && sign_is_down(twin, sign) &&
           state_port(twin->state, planned)->width == 0 && truth_has_fec_off(twin->state, planned);
}

static bool has_unread_fec_off(const TwinState *state, PortId port)
{
    return truth_has_fec_off(state, port) && truth_is_out_of_reach(state, port);
}

static bool is_down_by_unread_fec(const Twin *twin, const FaultSign *sign)
{
    return sign_is_down(twin, sign) && sign_either_end(twin, sign, has_unread_fec_off);
}

const Consequence CONSEQUENCES[] = {
    {"FEC is off at an end that cannot be read", RULES("dark"), is_down_by_unread_fec},
    {"A stray cable joins the two planes", RULES("miswired"), joins_the_planes},
    {"A host's cable is in the other plane, and no design shows where it belongs",
     RULES("claim-not-met"), has_host_in_other_plane},
    {"An uplink leads to another switch, which narrows the least cut, and no design shows it",
     RULES("claim-not-met"), has_uneven_spines},
    {"The planned far end is down with FEC off, and nothing shows that its cable was moved",
     RULES("unequal-fec"), planned_end_has_other_fec},
    {"The host is slow to take packets, or its cable is too long", RULES("slow-drain"),
     drains_slowly},
    {"minhop routes around links that are lost or out of place", RULES("credit-loop"), has_detours},
    {"Some devices of its kind were given another firmware version, and it has the older",
     RULES("firmware-drift", "adapter-firmware-drift"), is_behind_a_given_version},
    {"Fans have failed, which the evidence does not show", RULES("overheating"), has_unread_fans},
    {"The fault is in an adapter, and this is its second port",
     RULES("partition-membership", "no-lid", "pause-storm"), is_another_port_of_it},
    {"A cable that is out of place joins two generations", RULES("reduced-width", "reduced-speed"),
     leads_to_an_older_device},
    {"It is behind a fault, and no design says that anything is there", RULES("missing-asset"),
     is_out_of_sight},
    {"The link waits for a LID", RULES("link-not-active"), is_stuck},
    {"The adapter's link is down, whatever took it down", RULES("link-not-active"),
     is_down_on_its_host},
    {"An adapter that its host's peers have is without a link", RULES("dark"), host_link_is_down},
    {"One of the switch's uplinks is down or out of place", RULES("uneven-uplinks"),
     has_lost_uplinks},
    {"Links between switches are lost or slow, and no design shows that they were meant to be "
     "there",
     RULES("claim-not-met", "oversubscribed"), has_lost_trunks},
    {"Hosts' links are lost or slow, and no design shows that they were meant to be there",
     RULES("claim-not-met"), has_lost_hosts},
    {"An adapter without a name was moved, and its planned port is empty", RULES("dark"),
     is_moved_unnamed},
    {"An adapter slows down as the test run heats it", RULES("tool-alarm"), has_hot_adapters},
    {"A crossed cable leads back to its own switch", RULES("loopback-cable"), leads_to_itself},
    {"The forwarding tables lead requests for the device, or its answers, to a dead link",
     RULES("unreadable"), is_unrouted},
    {"Faults have struck there more than once", RULES("recurring-incident"), was_struck_again},
    {"The link was read in the seconds of a drop", RULES("dark", "link-not-active", "session-down"),
     is_in_a_drop},
    {"Faults add up to so much noise that lane 0 cannot lock", RULES("dark"), is_dark_by_noise},
    {"Faults add up to so much noise that another lane cannot lock", RULES("reduced-width"),
     has_lost_lock},
    {"A port's cable was moved, and no link that can be seen has taken its place", RULES("dark"),
     lost_planned_cable},
    {"A cable that is out of place, or on no design, leads to a device that does not answer",
     RULES("unreadable"), leads_to_silence},
    {"The device was recabled to where it cannot be read", RULES("unreadable"),
     is_moved_out_of_reach},
    {"Every link to the switch is down", RULES("missing-switch"), is_cut_off},
    {"The laser, dirt, heat or noise that causes it is at an end that cannot be read, or is not in "
     "the evidence",
     RULES("light-loss", "rx-power-drift", "high-ber", "flapping", "link-errors"), cause_is_unread},
    {"EDR allows so few errors that fading light is enough", RULES("high-ber"), is_fading},
    {"ftree refuses a fabric with a link out of place", RULES("routing-fallback"), has_fallen_back},
    {"One manager's device is dead or cut off", RULES("no-standby-manager"), has_one_manager},
    {"The master's device is dead or cut off, and no manager in reach has taken over",
     RULES("no-subnet-manager"), has_no_master},
    {"The link came up while no manager in reach was running", RULES("link-not-active"),
     came_up_unmanaged},
    {"So many uplinks were left out that one switch joins the rest",
     RULES("single-point-of-failure"), is_the_only_way},
    {0},
};

const Consequence *consequence_of(const Twin *twin, const FaultSign *sign)
{
    for (const Consequence *row = CONSEQUENCES; row->rules; row++)
        if (g_strv_contains(row->rules, sign->rule) && row->holds(twin, sign))
            return row;
    return NULL;
}
