#include "scenarios/oracle/pattern.h"

#include "models/base/words.h"
#include "twin/untidy/papers.h"

enum { FEWEST_HOSTS = 4, FEWEST_PEERS = 4 };

static const Position *position_of(const Twin *twin, PortId port)
{
    return &twin->layout->positions[state_port(twin->state, port)->node];
}

bool design_is_whole(const Twin *twin)
{
    return !(twin->unseen & SEEN_DESIGN) &&
           !(twin->untidy & (UNTIDY_BIT(UNTIDY_PARTIAL_DESIGN) | UNTIDY_BIT(UNTIDY_OLD_DESIGN) |
                             UNTIDY_BIT(UNTIDY_AS_BUILT_DESIGN)));
}

bool sign_is_planned(const Twin *twin, const FaultSign *sign)
{
    if (twin->unseen & SEEN_DESIGN || untidy_has(twin->untidy, UNTIDY_AS_BUILT_DESIGN))
        return false;
    bool planned = true;
    const Topology *topology = twin->as_built->topology;
    for (unsigned i = 0;
         sign->planted->kind && sign->planted->kind->recables && i < sign->planted->port_count; i++)
        planned &= !topology_is_cabled(topology, sign->planted->ports[i]) ||
                   untidy_design_covers(twin, sign->planted->ports[i]);
    if (sign->port != NO_ID || sign->node == NO_ID)
        return planned && (sign->node == NO_ID || !topology_is_cabled(topology, sign->port) ||
                           untidy_design_covers(twin, sign->port));
    /* It takes a port on another switch to see that this one is missing. */
    FOR_EACH_PORT (port, topology, sign->node)
        if (untidy_design_covers(twin, port) &&
            topology->nodes[topology_neighbour(topology, port)].kind == NODE_SWITCH)
            return true;
    return false;
}

/* The end of the sign's planned link that is nearer to the hosts. */
static PortId lower_end(const Twin *twin, const FaultSign *sign)
{
    PortId far = twin->as_built->topology->ports[sign->port].peer;
    return far != NO_ID && position_of(twin, far)->tier < position_of(twin, sign->port)->tier
               ? far
               : sign->port;
}

static Statement finding_at(const char *rule, Spot spot)
{
    return (Statement){SAYS_FAULTY, words_keep(rule), .spot = spot};
}

Statement sign_by_other_means(const Twin *twin, const FaultSign *sign)
{
    bool dark = g_str_equal(sign->rule, "dark") && sign->port != NO_ID;
    Spot lower = dark ? spot_of(twin, NO_ID, lower_end(twin, sign)) : NO_SPOT;
    bool of_host = dark && position_of(twin, lower.port)->tier == 0;
    if (g_str_equal(sign->rule, "claim-not-met") && twin->unseen & SEEN_CLAIMS)
        return finding_at("oversubscribed", NO_SPOT);
    if (of_host && twin->unseen & SEEN_WIRING)
        return finding_at("link-not-active", lower);
    if (sign->planted->kind->needs & SEEN_TEST_RUN) /* a log names the adapter */
        return finding_at(sign->rule, spot_of(twin, NO_ID, sign->source));
    if (sign_is_planned(twin, sign))
        return (Statement){0};
    if (dark)
        return of_host ? finding_at("dark", lower)
                       : finding_at("uneven-uplinks", spot_of(twin, lower.node, NO_ID));
    bool lost_leaf =
        g_str_equal(sign->rule, "missing-switch") && twin->layout->positions[sign->node].tier == 1;
    return lost_leaf ? finding_at("missing-switch", NO_SPOT) : (Statement){0};
}

/* But for this fault, every cable is up in its place and every device answers. */
static bool is_the_only_break(const Twin *twin, const Planted *planted)
{
    const TwinState *state = twin->state;
    for (PortId port = 0; port < state->size.ports; port++) {
        PortId planned = twin->as_built->topology->ports[port].peer;
        bool lost_with_it =
            planted->nodes[0] != NO_ID && planned != NO_ID && !truth_is_reachable(state, port);
        if (!fault_touches(twin, planted, port) &&
            (links_peer(state, port) != planned || truth_is_in_a_drop(state, port) ||
             state_owner(state, port)->guid != state_owner(state, port)->factory_guid ||
             (planned != NO_ID && !lost_with_it && !truth_answers_well(state, port))))
            return false;
    }
    return true;
}

/* Hosts that are all named, and that call their adapters alike. */
static bool unit_is_regular(const Twin *twin, unsigned unit)
{
    const Layout *layout = twin->layout;
    const Host *first = NULL;
    unsigned hosts = 0;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        if (!host->compute || host->unit != unit)
            continue;
        first = first ? first : host;
        hosts++;
        for (unsigned rail = 0; rail < layout->rails; rail++)
            if (host->adapters[rail] == NO_ID || host->devices[rail] != first->devices[rail] ||
                !layout->topology->nodes[host->adapters[rail]].name.full)
                return false;
    }
    return layout->rail_optimized && hosts >= FEWEST_HOSTS;
}

static bool leaves_are_alike(const Layout *layout, NodeId leaf)
{
    for (NodeId other = 0; other < layout->topology->node_count; other++)
        if (layout->positions[other].tier == 1 && layout->positions[other].unit > 0 &&
            layout_count_uplinks(layout, other) != layout_count_uplinks(layout, leaf))
            return false;
    return layout_count_uplinks(layout, leaf) > 2;
}

bool sign_breaks_a_clear_pattern(const Twin *twin, const FaultSign *sign)
{
    const FaultKind *kind = sign->planted->kind;
    if (!kind || twin->unseen & SEEN_ALL_OF_IT || sign_may_have_been_busy(twin, sign) ||
        sign->node == NO_ID || sign->planted->continues || !is_the_only_break(twin, sign->planted))
        return false;
    NodeId lower =
        sign->port == NO_ID ? sign->node : state_port(twin->state, lower_end(twin, sign))->node;
    const Position *position = &twin->layout->positions[lower];
    if (position->unit == 0 || position->tier > 1)
        return false;
    if (position->tier == 1 && sign->port != NO_ID)
        return !kind->recables && leaves_are_alike(twin->layout, lower);
    /* A host with no link at all leaves no trace, nor do two hosts' cables on one leaf. */
    bool shows = kind->recables ? kind->target == TARGET_HOST && !kind->paired : !kind->parts;
    return shows && unit_is_regular(twin, position->unit);
}

static bool is_like(const Twin *twin, PortId port, PortId other)
{
    const TwinState *state = twin->state;
    return state_owner(state, port)->device_id == state_owner(state, other)->device_id &&
           position_of(twin, port)->tier == position_of(twin, other)->tier &&
           (position_of(twin, port)->rail == NO_RAIL) ==
               (position_of(twin, other)->rail == NO_RAIL);
}

bool sign_has_sound_peers(const Twin *twin, const FaultSign *sign)
{
    const TwinState *state = twin->state;
    PortId far = state_port(state, sign->port)->cable;
    unsigned peers = 0;
    unsigned sound = 0;
    for (PortId id = 0; far != NO_ID && id < state->size.ports; id++) {
        const TwinPort *port = state_port(state, id);
        if (id == sign->port || id == far || !port->width || !truth_answers_well(state, id) ||
            !is_like(twin, id, sign->port) || !is_like(twin, port->cable, far) ||
            state_module(state, port)->medium !=
                state_module(state, state_port(state, far))->medium)
            continue;
        peers++;
        sound += port->width == state_port(state, far)->best_width &&
                 port->speed == state_port(state, far)->best_speed &&
                 port->fec == links_usual_fec(state, port->speed);
    }
    const Position *lower = position_of(twin, lower_end(twin, sign));
    bool one_of_many = lower->tier > 0 ||
                       (lower->rail != NO_RAIL &&
                        topology_owner(twin->as_built->topology, lower_end(twin, sign))->name.full);
    return one_of_many && sound >= FEWEST_PEERS && 5 * sound >= 4 * peers;
}

bool is_known_by_place_alone(const Twin *twin, NodeId node)
{
    const Position *position = &twin->layout->positions[node];
    return !twin->as_built->topology->nodes[node].name.full ||
           (untidy_has(twin->untidy, UNTIDY_RENAMED_DESIGN) && position->tier == 0 &&
            position->rail == NO_RAIL);
}
