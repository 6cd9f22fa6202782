#include "models/base/words.h"
#include "twin/faults/fault.h"

static bool aim(const Twin *twin, TwinEvent *event G_GNUC_UNUSED)
{
    return twin->layout->tiers > 1;
}

/* A leaf keeps its first cable to each spine before any second one, and the first spines before
 * the others: so all leaves still meet, and the spines that run subnet managers stay. */
static void thin_leaf(TwinState *state, NodeId leaf, unsigned ratio)
{
    TwinPort *uplinks[MAX_PORT_NUMBER];
    unsigned ranks[MAX_PORT_NUMBER]; /* among the cables to the same spine */
    unsigned count = 0;
    NodeId last = NO_ID;
    for (unsigned number = 1; number <= state_node(state, leaf)->port_count; number++) {
        TwinPort *port = state_port_at(state, leaf, number);
        if (port->cable == NO_ID || state_owner(state, port->cable)->tier < 2)
            continue;
        NodeId spine = state_port(state, port->cable)->node;
        ranks[count] = count > 0 && spine == last ? ranks[count - 1] + 1 : 0;
        uplinks[count++] = port;
        last = spine;
    }
    unsigned met = 0;
    for (unsigned rank = 0; met < count; rank++)
        for (unsigned i = 0; i < count; i++)
            if (ranks[i] == rank)
                uplinks[i]->withdrawn = met++ * ratio >= count;
}

static void withdraw(TwinState *state, const TwinEvent *event)
{
    for (NodeId node = 0; node < state->size.nodes; node++)
        if (state_node(state, node)->tier == 1)
            thin_leaf(state, node, event->repairs ? 1 : (unsigned)event->arguments[0]);
}

/* Twice the claim of 1:1, on the fullest leaf. */
static const char *draw_thinning(const FaultKind *kind G_GNUC_UNUSED, const Twin *twin,
                                 NodeId node G_GNUC_UNUSED, Dice *dice)
{
    const Topology *topology = twin->as_built->topology;
    unsigned uplinks = 0;
    unsigned hosts = 0;
    FOR_EACH_PORT (port, topology, layout_leaf(twin->layout, 1, 0)) {
        uplinks += layout_is_uplink(twin->layout, port);
        hosts += topology_is_cabled(topology, port) && !layout_is_uplink(twin->layout, port);
    }
    unsigned most_left = MAX(hosts / 2, 1);
    return hosts < 2 ? NULL
                     : words_intern(", ratio: %u",
                                    (uplinks + most_left - 1) / most_left + dice_whole(dice, 0, 1));
}

const FaultKind FAULT_OVERSUBSCRIPTION = {
    .name = "oversubscription",
    .summary =
        "Uplinks are left out to save money, and struck from the design but not from its claims",
    .found_as = "claim-not-met",
    .needs = SEEN_WIRING,
    .target = TARGET_SITE,
    .parameters = {{"ratio", PARAMETER_WHOLE, 2, 2, 64, .help = "one uplink in this many is left"}},
    .repaired_by = BY_NO_ACT,
    .shows_if = IF_ALL_READ,
    .range = {.draw = draw_thinning, .weight = DRAWN_SELDOM},
    .aim = aim,
    .apply = withdraw,
};

static bool is_cabled_to(const Topology *topology, NodeId node, NodeId other)
{
    FOR_EACH_PORT (port, topology, node)
        if (topology_neighbour(topology, port) == other)
            return true;
    return false;
}

/* A fabric that one switch could carry whole needs no second spine. */
static bool aim_at_spine(const Twin *twin, TwinEvent *event)
{
    const Layout *layout = twin->layout;
    unsigned links = 0;
    unsigned spines = 0;
    for (NodeId node = 0; node < twin->state->size.nodes; node++) {
        links += layout->positions[node].tier == 0 && layout->positions[node].rail != NO_RAIL;
        spines += layout->positions[node].tier == 2;
    }
    for (NodeId leaf = 0; leaf < twin->state->size.nodes; leaf++)
        if (layout->positions[leaf].tier == 1 && layout->positions[leaf].unit > 0 &&
            !is_cabled_to(layout->topology, leaf, event->targets[0]))
            return false;
    const TwinNode *spine = state_node(twin->state, event->targets[0]);
    return layout->tiers == 2 && spine->tier == 2 && spines > 1 && links > spine->port_count;
}

static void withdraw_other_spines(TwinState *state, const TwinEvent *event)
{
    for (PortId id = 0; id < state->size.ports; id++) {
        TwinPort *port = state_port(state, id);
        if (state_owner(state, id)->tier == 2 && port->node != event->targets[0] &&
            port->cable != NO_ID && state_owner(state, port->cable)->tier == 1)
            port->withdrawn = !event->repairs;
    }
}

const FaultKind FAULT_SINGLE_SPINE = {
    .name = "single-spine",
    .summary = "Only this spine is cabled, and the others are struck from the design",
    .found_as = "single-point-of-failure",
    .needs = SEEN_WIRING,
    .target = TARGET_SWITCH,
    .repaired_by = BY_NO_ACT,
    .shows_if = IF_REACHABLE | IF_ALL_READ,
    .range = {.once = true},
    .aim = aim_at_spine,
    .apply = withdraw_other_spines,
};
