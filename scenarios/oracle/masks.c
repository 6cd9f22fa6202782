#include "scenarios/oracle/masks.h"

#include "scenarios/oracle/locator.h"
#include "scenarios/oracle/pattern.h"
#include "twin/untidy/papers.h"

static const TwinPort *port_of(const Twin *twin, PortId port)
{
    return state_port(twin->state, port);
}

static bool has_no_cable(const Twin *twin, const FaultSign *sign)
{
    return sign->port != NO_ID && (port_of(twin, sign->port)->cable == NO_ID ||
                                   sign_either_end(twin, sign, truth_is_withdrawn));
}

static bool is_back_in_place(const Twin *twin, const FaultSign *sign)
{
    return port_of(twin, sign->port)->cable == twin->as_built->topology->ports[sign->port].peer;
}

static bool far_end_is_down(const Twin *twin, const FaultSign *sign)
{
    return sign->port != sign->source && sign_is_down(twin, sign);
}

static bool module_is_dead(const Twin *twin, const FaultSign *sign)
{
    return state_module(twin->state, port_of(twin, sign->source))->dead;
}

static bool is_unplanned_and_down(const Twin *twin, const FaultSign *sign)
{
    return sign_is_down(twin, sign) && twin->as_built->topology->ports[sign->port].peer == NO_ID;
}

static bool is_reachable(const Twin *twin, NodeId node)
{
    return node == NO_ID || state_node(twin->state, node)->reachable;
}

static bool source_is_out_of_reach(const Twin *twin, const FaultSign *sign)
{
    return sign_is_out_of_reach(twin, sign) ||
           (sign->source != NO_ID && !truth_is_reachable(twin->state, sign->source));
}

static bool an_end_is_out_of_reach(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, truth_is_out_of_reach) ||
           !is_reachable(twin, sign->planted->nodes[0]) ||
           !is_reachable(twin, sign->planted->nodes[1]);
}

static bool has_no_witness(const Twin *twin, const FaultSign *sign)
{
    return sign_lacks_witness(twin, sign, truth_answers_well);
}

/* From a port that is down, the cables that stand in for the planned ones lead to a spare port. */
static bool seems_vacated(const Twin *twin, const FaultSign *sign)
{
    const Port *plan = twin->as_built->topology->ports;
    PortId port = sign->port;
    while (port != NO_ID && plan[port].peer != NO_ID && sign_is_down(twin, sign))
        port = links_peer(twin->state, plan[port].peer);
    return port != NO_ID && port != sign->port;
}

static bool ends_in_lost_switch(const Twin *twin, const FaultSign *sign)
{
    PortId planned = twin->as_built->topology->ports[sign->port].peer;
    return sign_either_end(twin, sign, truth_is_on_lost_switch) ||
           (planned != NO_ID && truth_is_on_lost_switch(twin->state, planned)) ||
           (planned != NO_ID && port_of(twin, sign->port)->cable != planned &&
            truth_is_out_of_reach(twin->state, planned));
}

static bool loses_requests(const Twin *twin, const FaultSign *sign)
{
    const NodeId *nodes = sign->planted->nodes;
    for (size_t i = 0; i < 2 && nodes[i] != NO_ID; i++)
        if (truth_is_lossy(twin->state,
                           topology_next_port(twin->as_built->topology, nodes[i], 0)) &&
            !g_str_equal(sign->rule, "unreadable"))
            return true;
    if (sign->port == NO_ID && sign->node != NO_ID) /* discovery must ask the way to it */
        return sign_lacks_witness(twin, sign, truth_answers_well);
    return sign_either_end(twin, sign, truth_is_lossy);
}

static bool waits_for_manager(const Twin *twin, const FaultSign *sign)
{
    if (sign->port != NO_ID || sign->node == NO_ID)
        return sign_either_end(twin, sign, truth_is_idle);
    FOR_EACH_PORT (port, twin->as_built->topology, sign->node)
        if (port_of(twin, port)->active)
            return false;
    return true;
}

static bool part_is_unread(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    for (PortId port = 0; port < twin->state->size.ports; port++)
        if (port_of(twin, port)->width &&
            (truth_is_out_of_reach(twin->state, port) || truth_is_lossy(twin->state, port) ||
             truth_is_idle(twin->state, port)))
            return true;
    return twin->unseen & SEEN_ALL_OF_IT;
}

static bool has_weaker_fec(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, truth_has_weaker_fec);
}

/* Both ends count a drop, and only the receiver a bad packet. */
static bool record_is_wiped(const Twin *twin, const FaultSign *sign)
{
    const TwinPort *source = port_of(twin, sign->source);
    bool far_end_knows = g_str_equal(sign->rule, "flapping") && source->cable != NO_ID &&
                         truth_is_reachable(twin->state, source->cable) &&
                         port_of(twin, source->cable)->counters.cleared_s <= sign->planted->at_s;
    return source->counters.cleared_s > sign->planted->at_s && !far_end_knows;
}

static bool is_slow(const Twin *twin, const FaultSign *sign)
{
    return port_of(twin, sign->source)->speed < port_of(twin, sign->source)->best_speed;
}

static bool has_failed_fans(const Twin *twin, const FaultSign *sign)
{
    return state_node(twin->state, sign->node)->failed_fans > 0;
}

static bool lacks_manager(const Twin *twin, const FaultSign *sign)
{
    return count_managers_in_reach(twin) < (g_str_equal(sign->rule, "manager-priority") ? 2 : 1);
}

static bool has_uplinks_to_spare(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    const Topology *topology = twin->as_built->topology;
    for (NodeId leaf = 0; leaf < topology->node_count; leaf++) {
        int spare = 0;
        FOR_EACH_PORT (port, topology, leaf)
            if (topology_is_cabled(topology, port) && !port_of(twin, port)->withdrawn)
                spare +=
                    layout_is_uplink(twin->layout, port) ? 1 : -(port_of(twin, port)->width > 0);
        if (state_node(twin->state, leaf)->tier == 1 && spare < 0)
            return false;
    }
    return true;
}

static bool shared_module_is_unread(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    for (PortId id = 0; id < twin->state->size.ports; id++) {
        const TwinPort *port = port_of(twin, id);
        if (state_owner(twin->state, id)->kind == NODE_ADAPTER && port->module_lane > 0 &&
            port->width == 0)
            return true;
    }
    return false;
}

static bool engine_runs(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    return twin->state->subnet.active == twin->state->subnet.configured;
}

static bool is_withheld(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    for (Document document = 0; document < DOCUMENT_RUNBOOKS; document++)
        if (twin->state->takeover.updated[document] != MOMENT_UNKNOWN &&
            !(twin->state->withheld_documents >> document & 1))
            return false;
    return true;
}

static bool lacks_its_reading(const Twin *twin, const FaultSign *sign)
{
    const FaultKind *kind = sign->planted->kind;
    Statement other = kind ? sign_by_other_means(twin, sign) : (Statement){0};
    bool by_listing = g_strcmp0(other.rule, "link-not-active") == 0 &&
                      !(twin->unseen & SEEN_HOST_LISTINGS) && sign_is_on_a_listed_host(twin, sign);
    /* Without partitions.conf, only a GPU host's other adapters say what its keys should be. */
    bool unconfigured = kind && kind->needs & SEEN_PKEYS && twin->unseen & SEEN_MANAGER_FILES &&
                        twin->layout->positions[sign->node].rail == NO_RAIL;
    return unconfigured || (kind && kind->needs & twin->unseen && !by_listing);
}

static bool is_cut_off(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    return !state_is_ethernet(twin->state) &&
           links_width_now(port_of(twin, twin->state->management_port)) == 0;
}

static bool is_in_no_job(const Twin *twin, const FaultSign *sign)
{
    return sign->source != NO_ID && !truth_is_in_a_job(twin, sign->source);
}

static bool is_blind(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, truth_is_blind);
}

static bool takes_a_design(const Twin *twin, const FaultSign *sign)
{
    return !sign_is_planned(twin, sign) && !sign_breaks_a_clear_pattern(twin, sign);
}

/* The age of counters is read with a link's errors, and an adapter has only one link. */
static bool has_no_counters_to_date(const Twin *twin, const FaultSign *sign)
{
    const FaultKind *kind = sign->planted->kind;
    PortId port = spot_of(twin, sign->node, NO_ID).port;
    return kind && kind->needs & SEEN_CLEARINGS && port != NO_ID &&
           links_width_now(port_of(twin, port)) == 0;
}

static bool is_unplanned_and_unseen(const Twin *twin, const FaultSign *sign)
{
    bool cabling = g_str_equal(sign->rule, "dark") || g_str_equal(sign->rule, "missing-switch");
    bool unseen = sign_is_down(twin, sign) || an_end_is_out_of_reach(twin, sign) ||
                  sign_is_out_of_reach(twin, sign) || has_no_counters_to_date(twin, sign);
    return !cabling && unseen && !sign_is_planned(twin, sign);
}

static bool is_as_exported(const Twin *twin, const FaultSign *sign)
{
    bool cabling = g_strv_contains(RULES("dark", "miswired", "missing-switch"), sign->rule);
    return !design_is_whole(twin) && !(twin->unseen & SEEN_DESIGN) &&
           (cabling
                ? takes_a_design(twin, sign)
                : g_str_equal(sign->rule, "extra-cable") || is_unplanned_and_unseen(twin, sign));
}

static bool has_nothing_to_go_by(const Twin *twin, const FaultSign *sign)
{
    return (g_str_equal(sign->rule, "wrong-fec") || !sign_is_planned(twin, sign)) &&
           !sign_has_sound_peers(twin, sign);
}

static bool is_the_newest(const Twin *twin, const FaultSign *sign)
{
    const TwinNode *own = state_node(twin->state, sign->node);
    for (NodeId id = 0; id < twin->state->size.nodes; id++) {
        const TwinNode *other = state_node(twin->state, id);
        PortId port = topology_next_port(twin->as_built->topology, id, 0);
        if (other->kind == own->kind && g_str_equal(other->psid, own->psid) &&
            memcmp(other->firmware, own->firmware, sizeof own->firmware) != 0 &&
            other->firmware[1] > own->firmware[1] && truth_answers_well(twin->state, port))
            return false;
    }
    return true;
}

static bool is_counted(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    return twin->unseen & SEEN_LISTED_OPTICS;
}

static bool is_left_in_initialize(const Twin *twin, const FaultSign *sign)
{
    return truth_is_idle(twin->state, layout_adapter_port(twin->layout, sign->node));
}

static bool has_copied_guid(const TwinState *state, PortId port)
{
    const TwinNode *owner = state_owner(state, port);
    for (NodeId other = 0; other < state->size.nodes; other++)
        if (state_node(state, other) != owner && state_node(state, other)->guid == owner->guid)
            return true;
    return false;
}

static bool shares_a_guid(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, has_copied_guid);
}

static bool is_asked_again(const Twin *twin, const FaultSign *sign)
{
    return twin->unseen & SEEN_SILENCES && !state_node(twin->state, sign->node)->mute;
}

static bool has_no_leader(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    return twin->unseen & SEEN_CLAIMS;
}

static bool has_a_loose_module(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    for (PortId port = 0; (!design_is_whole(twin) || twin->unseen & SEEN_EMPTY_PORTS) &&
                          port < twin->state->size.ports;
         port++)
        if (port_of(twin, port)->module != NO_ID && links_width_now(port_of(twin, port)) == 0)
            return true;
    return false;
}

static unsigned count_named_hosts(const Layout *layout)
{
    unsigned count = 0;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++)
        count += host->compute && host->adapters[0] != NO_ID &&
                 layout->topology->nodes[host->adapters[0]].name.full;
    return count;
}

static bool moves_a_nameless_adapter(const Twin *twin, const FaultSign *sign)
{
    const Topology *topology = twin->as_built->topology;
    bool by_name =
        twin->untidy & (UNTIDY_BIT(UNTIDY_DESIGN_BY_NAME) | UNTIDY_BIT(UNTIDY_RENAMED_DESIGN) |
                        UNTIDY_BIT(UNTIDY_OLD_DESIGN));
    const FaultKind *kind = sign->planted->kind;
    if (by_name && kind && kind->target == TARGET_HOST && kind->paired &&
        !untidy_has(twin->untidy, UNTIDY_DESIGN_BY_NAME))
        return untidy_has(twin->untidy, UNTIDY_RENAMED_DESIGN);
    if (untidy_has(twin->untidy, UNTIDY_RENAMED_DESIGN) &&
        (part_is_unread(twin, sign) || sign_may_have_been_busy(twin, sign) ||
         count_named_hosts(twin->layout) < 2) &&
        state_node(twin->state, state_port(twin->state, sign->planted->ports[0])->node)->tier <= 1)
        return true;
    for (unsigned i = 0; by_name && i < sign->planted->port_count; i++) {
        const Node *owner = topology_owner(topology, sign->planted->ports[i]);
        if (owner->kind == NODE_ADAPTER && is_known_by_place_alone(twin, owner - topology->nodes))
            return true;
    }
    return false;
}

static bool was_left_out(const Twin *twin, NodeId node)
{
    /* An Ethernet switch is read without a cable. */
    if (node == NO_ID || (is_reachable(twin, node) && !state_is_ethernet(twin->state)))
        return false;
    FOR_EACH_PORT (port, twin->as_built->topology, node)
        if (topology_is_cabled(twin->as_built->topology, port) &&
            !truth_is_withdrawn(twin->state, port) &&
            !truth_is_withdrawn(twin->state, twin->as_built->topology->ports[port].peer))
            return false;
    return true;
}

static bool shares_its_link(const Twin *twin, const FaultSign *sign)
{
    FOR_EACH (const Planted, other, twin->ledger)
        if (other != sign->planted && planted_is_active(other, twin->state->now_s) &&
            sign->port != NO_ID &&
            (fault_touches(twin, other, sign->port) ||
             fault_touches(twin, other, port_of(twin, sign->port)->cable)))
            return true;
    return false;
}

static bool is_left_out(const Twin *twin, const FaultSign *sign)
{
    return was_left_out(twin, sign->node) || was_left_out(twin, sign->planted->nodes[0]) ||
           was_left_out(twin, sign->planted->nodes[1]);
}

static bool covers_the_known_hosts(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    const Layout *layout = twin->layout;
    unsigned seen = 0;
    unsigned planned = 0;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        bool is_seen = false;
        bool is_planned = false;
        for (unsigned rail = 0; rail < layout->rails; rail++) {
            PortId port = layout_adapter_port(layout, host->adapters[rail]);
            bool named = port != NO_ID && topology_owner(layout->topology, port)->name.full;
            is_seen |=
                port != NO_ID && truth_answers_well(twin->state, port) && (named || host->compute);
            is_planned |= (named || host->compute) && port != NO_ID &&
                          !(twin->unseen & SEEN_DESIGN) && untidy_design_covers(twin, port);
        }
        seen += is_seen;
        planned += is_planned;
    }
    return twin->state->licence.nodes >= MAX(seen, planned);
}

static const double NO_PENALTY_DB = 0.1;

static bool spoils_idle_lanes(const Twin *twin, const FaultSign *sign)
{
    const TwinPort *port = port_of(twin, sign->source);
    return port->width < port->best_width &&
           (port->penalty_db.to < NO_PENALTY_DB ||
            !(port->penalty_db.lanes & ((1U << port->width) - 1)));
}

static bool was_not_tried(const Twin *twin, const FaultSign *sign)
{
    /* The twin times a run only on a fabric whose every switch was collected. */
    for (NodeId id = 0;
         sign->node == NO_ID && state_is_ethernet(twin->state) && id < twin->state->size.nodes;
         id++)
        if (state_node(twin->state, id)->kind == NODE_SWITCH && state_node(twin->state, id)->mute)
            return true;
    const FaultKind *kind = sign->planted->kind;
    return lacks_its_reading(twin, sign) || (kind && kind->needs & SEEN_LINK_STATUS &&
                                             (!truth_answers_well(twin->state, sign->source) ||
                                              !links_active_now(port_of(twin, sign->source))));
}

static bool has_one_untimed_end(const Twin *twin, const FaultSign *sign)
{
    return twin->unseen & SEEN_UPTIME && an_end_is_out_of_reach(twin, sign);
}

static bool is_on_ethernet(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    return state_is_ethernet(twin->state);
}

static bool is_of_a_service_host(const Twin *twin, const FaultSign *sign)
{
    PortId far = sign->port == NO_ID ? NO_ID : port_of(twin, sign->port)->cable;
    const NodeId ends[] = {sign->node, far == NO_ID ? sign->node : port_of(twin, far)->node};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        uint32_t host = twin->layout->positions[ends[i]].host;
        if (host != NO_ID && !twin->layout->hosts[host].compute)
            return true;
    }
    return false;
}

static bool lacks_dcqcn(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    return !twin->state->queues.control.on;
}

/* Of a switch's links that are up: those to higher switches, or with `to` those to that one. */
static unsigned count_ways(const Twin *twin, NodeId node, NodeId to)
{
    unsigned count = 0;
    FOR_EACH_PORT (port, twin->as_built->topology, node) {
        PortId far = links_peer(twin->state, port);
        count += far != NO_ID && (to == NO_ID ? state_owner(twin->state, far)->tier >
                                                    state_node(twin->state, node)->tier
                                              : port_of(twin, far)->node == to);
    }
    return count;
}

static bool no_choice_is_repeated(const Twin *twin, const FaultSign *sign G_GNUC_UNUSED)
{
    for (PortId port = 0; port < twin->state->size.ports; port++) {
        PortId far = links_peer(twin->state, port);
        NodeId lower = port_of(twin, port)->node;
        NodeId upper = far == NO_ID ? lower : port_of(twin, far)->node;
        if (state_node(twin->state, lower)->tier > 0 &&
            state_node(twin->state, upper)->tier > state_node(twin->state, lower)->tier &&
            count_ways(twin, lower, NO_ID) > 1 &&
            (count_ways(twin, upper, NO_ID) > 1 || count_ways(twin, upper, lower) > 1))
            return false;
    }
    return true;
}

static bool far_end_is_unplanned(const Twin *twin, const FaultSign *sign)
{
    return far_end_is_down(twin, sign) && twin->as_built->topology->ports[sign->port].peer == NO_ID;
}

static bool has_unequal_fec(const Twin *twin, const FaultSign *sign)
{
    return sign_either_end(twin, sign, truth_has_fec_off);
}

const Mask MASKS[] = {
    {"cut-off", MASK_UNSEEN, "The link of the host that the tools run on is down", NULL, is_cut_off,
     0},
    {"not-in-evidence", MASK_UNSEEN,
     "The evidence does not have the readings or papers that show it", NULL, lacks_its_reading, 0},
    {"not-collected", MASK_VOID, "An Ethernet switch that does not answer is a gap, and no fault",
     RULES("unreadable"), is_on_ethernet, 0},
    {"other-class", MASK_VOID, "The link is of a host without GPUs, whose class is its own affair",
     RULES("pfc-off", "class-mismatch", "small-headroom", "unequal-mtu", "wrong-gid-index"),
     is_of_a_service_host, 0},
    {"no-dcqcn", MASK_VOID, "With DCQCN off everywhere, marks would change nothing",
     RULES("late-ecn"), lacks_dcqcn, 0},
    {"no-choice", MASK_VOID,
     "So few links between switches are left that no two tiers in a row have a choice",
     RULES("polarised-hash"), no_choice_is_repeated, 0},
    {"spare-end", MASK_VOID,
     "A link that is down names no neighbour, and no design leads to the spare port at its sound "
     "end",
     RULES("unequal-fec"), far_end_is_unplanned, 0},
    {"no-such-run", MASK_VOID, "The tool or the test that would raise the alarm was not run",
     RULES("tool-alarm"), was_not_tried, 0},
    {"asked-again", MASK_VOID, "Other tools ask again when a request is lost, and do not say so",
     RULES("unreadable"), is_asked_again, 0},
    {"busy", MASK_UNSEEN, "A device was busy, and the tool did not ask again", NULL,
     sign_may_have_been_busy, 0},
    {"no-leader", MASK_VOID, "Nothing says which manager is meant to lead",
     RULES("manager-priority"), has_no_leader, 0},
    {"in-no-job", MASK_VOID, "No job can use the adapter", NULL, is_in_no_job, IF_IN_A_JOB},
    {"counted", MASK_VOID,
     "A schedule that only counts its optics has any that is of the same part",
     RULES("unscheduled-optic"), is_counted, 0},
    {"no-cable", MASK_VOID, "The port's cable was moved away, or left out of fabric and design",
     NULL, has_no_cable, IF_CABLED},
    {"left-out", MASK_VOID, "The switch was left out of fabric and design", NULL, is_left_out, 0},
    {"put-back", MASK_VOID, "A second swap has put the cable back where it belongs",
     RULES("miswired"), is_back_in_place, 0},
    {"stray-and-dark", MASK_VOID,
     "A port that the design leaves empty, and whose link is down, is as the design has it",
     RULES("miswired", "extra-cable", "dark"), is_unplanned_and_down, 0},
    {"link-down", MASK_UNSEEN, "A link that is down has no far end, rate, errors or light to read",
     NULL, sign_is_down, IF_LINK_UP},
    {"no-far-end", MASK_UNSEEN,
     "A weak laser shows on a link that is down, but the far end does not", RULES("weak-lane"),
     far_end_is_down, 0},
    {"dead-module", MASK_UNSEEN, "A dead module gives no serial and no readings", NULL,
     module_is_dead, IF_MODULE_ALIVE},
    {"lost-switch", MASK_UNSEEN, "Every link of a switch that is dead or cut off is dark already",
     RULES("dark"), ends_in_lost_switch, 0},
    {"no-witness", MASK_UNSEEN, "Every device that faces it is out of reach, or drops requests",
     NULL, has_no_witness, IF_A_NEIGHBOUR_ANSWERS},
    {"nameless", MASK_UNSEEN, "Nothing names a silent device whose cable is out of place",
     RULES("unreadable"), sign_is_recabled, 0},
    {"out-of-reach", MASK_UNSEEN, "No request reaches the device", NULL, sign_is_out_of_reach,
     IF_REACHABLE},
    {"source-out-of-reach", MASK_UNSEEN,
     "Only the end with the fault can measure it, and no request reaches that one", NULL,
     source_is_out_of_reach, IF_SOURCE_REACHABLE},
    {"half-in-reach", MASK_UNSEEN,
     "It takes the answers of two devices, and no request reaches one", NULL,
     an_end_is_out_of_reach, IF_BOTH_REACHABLE},
    {"lost-requests", MASK_UNSEEN,
     "The device, or the only way to it, drops requests, and the reading may be among them", NULL,
     loses_requests, 0},
    {"not-active", MASK_UNSEEN,
     "No manager has brought the link up, so it has no MTU and carries no request by LID", NULL,
     waits_for_manager, 0},
    {"cleared", MASK_UNSEEN, "The counters that held its record were cleared", NULL,
     record_is_wiped, IF_COUNTERS_INTACT},
    {"one-end", MASK_UNSEEN,
     "With no uptimes, one end cannot tell a few drops from restarts of the other",
     RULES("flapping"), has_one_untimed_end, 0},
    {"partly-read", MASK_UNSEEN,
     "What is sought may be in the part of the fabric that does not answer", NULL, part_is_unread,
     IF_ALL_READ},
    {"dark-dgx", MASK_UNSEEN,
     "Nothing tells whether an unseen adapter shares a module, or has one more that bears the "
     "serial",
     RULES("missing-asset"), shared_module_is_unread, 0},
    {"loose-module", MASK_UNSEEN, "A module has no link, and no design says what is at its far end",
     RULES("missing-asset"), has_a_loose_module, 0},
    {"anonymous", MASK_VOID,
     "A design with other names and no GUIDs knows a host only by its place", RULES("miswired"),
     moves_a_nameless_adapter, 0},
    {"blind-module", MASK_UNSEEN, "A module at one end gives no optical readings",
     RULES("weak-lane", "light-loss", "rx-power-drift"), is_blind, 0},
    {"no-design", MASK_UNPLANNED, "No design covers the place, and the pattern is not clear there",
     RULES("dark", "miswired", "missing-switch", "extra-cable"), takes_a_design, 0},
    {"unknown-place", MASK_UNPLANNED,
     "It is down or out of reach, and no design says that it is there", NULL,
     is_unplanned_and_unseen, 0},
    {"as-exported", MASK_VOID,
     "The design was exported from the fabric or leaves the place out, and the pattern is not "
     "clear there",
     NULL, is_as_exported, 0},
    {"no-peers", MASK_VOID,
     "Too few links like it run as they should, and no design states its rate",
     RULES("reduced-width", "reduced-speed", "wrong-fec"), has_nothing_to_go_by, 0},
    {"newest", MASK_VOID, "No device of its kind that can be read has newer firmware",
     RULES("firmware-drift", "adapter-firmware-drift"), is_the_newest, 0},
    {"unaddressed", MASK_ALIKE, "A link that is left in Initialize has no LID by itself",
     RULES("no-lid"), is_left_in_initialize, 0},
    {"copied-guid", MASK_ALIKE, "A manager leaves the links of a second device with one GUID idle",
     RULES("link-not-active"), shares_a_guid, 0},
    {"weak-laser", MASK_ALIKE, "A weak laser dims, garbles, drops and narrows its link by itself",
     RULES("light-loss", "rx-power-drift", "high-ber", "flapping", "link-errors", "reduced-width"),
     sign_has_weak_laser, 0},
    {"dim-or-hot", MASK_ALIKE, "Dirt and heat cause errors and drops by themselves",
     RULES("high-ber", "flapping", "link-errors"), sign_is_dim_or_hot, 0},
    {"noisy", MASK_ALIKE, "A noisy link drops and spoils packets by itself",
     RULES("flapping", "link-errors"), sign_is_noisy, 0},
    {"faulty-link", MASK_ALIKE, "Any fault of a link can make a tool complain of it",
     RULES("tool-alarm"), shares_its_link, 0},
    {"weaker-fec", MASK_ALIKE, "A weaker code lets bad packets through by itself",
     RULES("link-errors"), has_weaker_fec, 0},
    {"fec-off", MASK_ALIKE, "FEC that is off at one end takes a link down by itself", RULES("dark"),
     has_unequal_fec, 0},
    {"vacated", MASK_ALIKE,
     "A cable that was moved to a spare port leaves a planned port down by itself", RULES("dark"),
     seems_vacated, 0},
    {"failed-fans", MASK_ALIKE, "Failed fans warm a switch by themselves", RULES("overheating"),
     has_failed_fans, 0},
    {"lanes-off", MASK_VOID, "A narrow link does not use the lanes that are noisy",
     RULES("high-ber"), spoils_idle_lanes, 0},
    {"slower", MASK_VOID, "A link that trains a generation lower agrees on that generation's code",
     RULES("wrong-fec"), is_slow, 0},
    {"no-manager", MASK_VOID,
     "A manager that is stopped or cut off has no standby and no rank, and routes nothing",
     RULES("no-standby-manager", "manager-priority", "routing-fallback", "link-not-active",
           "no-lid"),
     lacks_manager, 0},
    {"uplinks-to-spare", MASK_VOID,
     "So few hosts are up that the uplinks which are left still serve them all",
     RULES("claim-not-met"), has_uplinks_to_spare, 0},
    {"engine-runs", MASK_VOID,
     "The engine that is set does run: it is minhop, or a stray cable makes up for a lost one",
     RULES("routing-fallback"), engine_runs, 0},
    {"uncounted-host", MASK_VOID,
     "The hosts that it lacks are in no design, and out of sight or without a name",
     RULES("licence-too-small"), covers_the_known_hosts, 0},
    {"withheld", MASK_VOID, "A document that is not in the package has no age",
     RULES("takeover-stale"), is_withheld, 0},
    {0},
};

/* A finding that no fault was planted for needs what the faults that its rule finds need. */
static unsigned conditions_of(const FaultSign *sign)
{
    if (sign->planted->kind)
        return sign->planted->kind->shows_if;
    unsigned conditions = 0;
    for (const FaultKind *const *kind = FAULT_KINDS; *kind; kind++)
        conditions |= g_str_equal((*kind)->found_as, sign->rule) ? (*kind)->shows_if : 0;
    return conditions;
}

bool mask_covers(const Mask *mask, const Twin *twin, const FaultSign *sign)
{
    bool of_a_port = mask->breaks & (IF_MODULE_ALIVE | IF_COUNTERS_INTACT);
    of_a_port |= mask->rules && g_str_equal(sign->rule, "dark") && mask->effect != MASK_UNPLANNED;
    return (!of_a_port || sign->source != NO_ID) &&
           (!mask->rules || g_strv_contains(mask->rules, sign->rule)) &&
           (!mask->breaks || conditions_of(sign) & mask->breaks) && mask->applies(twin, sign);
}
