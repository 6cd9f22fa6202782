#include "inspector/checks/rates.h"

#include "inspector/checks/all.h"
#include "inspector/checks/hints.h"
#include "inspector/checks/needs.h"
#include "models/base/words.h"

enum { FEWEST_PEERS = 3 };

/* The two ends of a link can report differently, and the lesser is what it carries. */
static uint64_t link_value(const Snapshot *snapshot, Field field, PortId port)
{
    PortId peer = snapshot->topology->ports[port].peer;
    uint64_t near = snapshot_link_number(snapshot, field, port);
    return peer == NO_ID ? near : MIN(near, snapshot_link_number(snapshot, field, peer));
}

static uint64_t planned_value(const Survey *survey, Field field, PortId port)
{
    const Comparison *comparison = survey->comparison;
    if (!comparison || comparison->standings[port] == CABLE_EXTRA)
        return 0;
    /* A cable in the wrong port should still run as the ports that it is in were planned to. */
    uint64_t values[2] = {0};
    const PortId ends[] = {port, survey->topology->ports[port].peer};
    for (size_t i = 0; i < 2; i++) {
        PortId planned = match_port_back(comparison->match, ends[i]);
        values[i] = planned == NO_ID ? 0 : link_value(comparison->design, field, planned);
    }
    return values[0] && values[1] ? MIN(values[0], values[1]) : MAX(values[0], values[1]);
}

static bool is_gpu_node(const Layout *layout, NodeId adapter)
{
    uint32_t host = layout->positions[adapter].host;
    return host != NO_ID && layout->hosts[host].compute;
}

static bool runs_faster_elsewhere(const Survey *survey, NodeId node, uint64_t speed)
{
    FOR_EACH_PORT (port, survey->topology, node)
        if (topology_is_cabled(survey->topology, port) &&
            link_value(survey->snapshot, FIELD_SPEED, port) > speed)
            return true;
    return false;
}

/* A GPU node without a name still fills its slot on the leaves of a unit. */
static bool fills_a_slot(const Survey *survey, NodeId adapter)
{
    const Topology *topology = survey->topology;
    PortId port = layout_adapter_port(survey->layout, adapter);
    g_autoptr(GArray) alike = layout_ports_alike(survey->layout, topology->ports[port].peer);
    unsigned unnamed = 0;
    FOR_EACH_VALUE (PortId, other, alike)
        unnamed += topology_is_cabled(topology, other) &&
                   !topology->nodes[topology_neighbour(topology, other)].name.host;
    return 2 * unnamed >= alike->len;
}

/* Whether what one device runs at says what another should. A storage host may have a slower card
 * of the same model. Where the source names no models, only hosts named alike are alike. */
static bool are_alike(const Survey *survey, NodeId a, NodeId b)
{
    const Node *one = &survey->topology->nodes[a];
    const Node *other = &survey->topology->nodes[b];
    if (one->kind != other->kind || one->device_id != other->device_id)
        return false;
    if (one->kind != NODE_ADAPTER || !other->name.host)
        return true;
    if (!one->name.host)
        return !survey->layout->rail_optimized || !is_gpu_node(survey->layout, b) ||
               fills_a_slot(survey, a);
    bool gpu_nodes = is_gpu_node(survey->layout, a) && is_gpu_node(survey->layout, b);
    return (gpu_nodes && (one->device_id || survey->layout->rails > 1)) ||
           name_family(one->name.host) == name_family(other->name.host);
}

typedef struct {
    uint64_t own;
    uint64_t lowest_better;
    unsigned count;
    unsigned better;
} Peers;

static void add_peer(Peers *peers, uint64_t value)
{
    peers->count += value > 0;
    peers->better += value > peers->own;
    peers->lowest_better =
        value > peers->own ? MIN(peers->lowest_better, value) : peers->lowest_better;
}

/* A link's peers leave the same switch for the same kind of device; where those are few or not
 * quite agreed, a GPU node's other rails count too. Three quarters must agree. A switch of unknown
 * model whose every link is slow may just be an old one. */
static uint64_t peers_value(const Survey *survey, Field field, PortId port)
{
    const Topology *topology = survey->topology;
    NodeId far = topology_neighbour(topology, port);
    uint64_t own = link_value(survey->snapshot, field, port);
    if (field == FIELD_SPEED && topology->nodes[far].kind == NODE_SWITCH &&
        !topology->nodes[far].device_id && !runs_faster_elsewhere(survey, far, own))
        return 0;
    Peers peers = {own, UINT64_MAX, .count = 0};
    FOR_EACH_PORT (other, topology, topology->ports[port].node)
        if (other != port && topology_is_cabled(topology, other) &&
            are_alike(survey, far, topology_neighbour(topology, other)))
            add_peer(&peers, link_value(survey->snapshot, field, other));
    const Layout *layout = survey->layout;
    bool widens = (peers.count < FEWEST_PEERS || 2 * peers.better > peers.count) &&
                  layout->positions[far].rail != NO_RAIL && is_gpu_node(layout, far);
    for (unsigned rail = 0; widens && rail < layout->rails; rail++) {
        NodeId other = layout->hosts[layout->positions[far].host].adapters[rail];
        if (other != NO_ID && other != far && are_alike(survey, far, other))
            add_peer(&peers,
                     link_value(survey->snapshot, field, layout_adapter_port(layout, other)));
    }
    return peers.better >= FEWEST_PEERS && 4 * peers.better >= 3 * peers.count ? peers.lowest_better
                                                                               : 0;
}

/* What a tool has said that both ends allow; 0 if none has. */
static uint64_t possible_value(const Survey *survey, Field field, PortId port)
{
    return field == FIELD_MTU_BYTES
               ? 0
               : snapshot_link_number(
                     survey->snapshot,
                     field == FIELD_WIDTH ? FIELD_POSSIBLE_WIDTH : FIELD_POSSIBLE_SPEED, port);
}

uint64_t rates_due(const Survey *survey, Field field, PortId port)
{
    uint64_t own = link_value(survey->snapshot, field, port);
    uint64_t planned = planned_value(survey, field, port);
    if (own < planned)
        return planned;
    if (own < possible_value(survey, field, port))
        return possible_value(survey, field, port);
    PortId peer = survey->topology->ports[port].peer;
    uint64_t usual = field == FIELD_MTU_BYTES ? survey->usual_mtu_bytes : 0;
    if (peer == NO_ID || (planned && survey->comparison->standings[port] == CABLE_MISWIRED))
        return usual;
    return MAX(usual, MAX(peers_value(survey, field, port), peers_value(survey, field, peer)));
}

static const char *value_words(Field field, uint64_t value)
{
    if (field == FIELD_MTU_BYTES)
        return words_intern("an MTU of %s", words_number(value));
    return field == FIELD_WIDTH ? words_intern("%ux", (unsigned)value) : speed_name(value);
}

/* `best` is the fabric's highest value: a link that has it has no better peers. */
static void judge_link(const Survey *survey, Field field, PortId port, uint64_t best,
                       Finding *finding)
{
    uint64_t own = link_value(survey->snapshot, field, port);
    if (own == 0) {
        finding_gap(finding, survey->layout, port,
                    field == FIELD_MTU_BYTES ? "no MTU was recorded" : "no rate was recorded");
        return;
    }
    if (field == FIELD_WIDTH) /* a plane that leads elsewhere is miswired, and not lost */
        own += snapshot_link_number(survey->snapshot, FIELD_STRAY_PLANES, port);
    uint64_t planned = planned_value(survey, field, port);
    uint64_t possible = possible_value(survey, field, port);
    uint64_t expected = own < best || own < possible ? rates_due(survey, field, port) : planned;
    if (own >= expected) {
        if (own < best && !planned && !possible && !survey->whole)
            finding_gap(finding, survey->layout, port,
                        "other links run faster, and its peers were not all read");
        return;
    }
    Item *item = finding_add_link(finding, survey->layout, port);
    bool by_peers = own >= planned && own >= possible;
    item->inferred = by_peers && field != FIELD_MTU_BYTES; /* no design states an MTU */
    item->value = field == FIELD_SPEED ? speed_lane_gbps(own) : (double)own;
    item->limit = field == FIELD_SPEED ? speed_lane_gbps(expected) : (double)expected;
    item_describe(item, "runs at %s; %s %s", value_words(field, own),
                  by_peers        ? "its peers run at"
                  : own < planned ? "the design has"
                                  : "both ends allow",
                  value_words(field, expected));
}

static void report_shortfalls(const Survey *survey, Field field, Finding *finding)
{
    finding->population = survey->census.links;
    if (!finding_require(finding, snapshot_has(survey->snapshot, field) && survey->census.links > 0,
                         field == FIELD_MTU_BYTES ? NEEDS_PORT_SETTINGS
                                                  : "link rates, from ibnetdiscover or iblinkinfo"))
        return;
    uint64_t best = 0;
    for (PortId port = 0; port < survey->topology->port_count; port++)
        best = MAX(best, snapshot_number(survey->snapshot, field, port));
    for (PortId port = 0; port < survey->topology->port_count; port++)
        if (topology_starts_cable(survey->topology, port) ||
            survey_silent_neighbour(survey, port) ||
            (survey_stands_for_link(survey, port) && possible_value(survey, field, port)))
            judge_link(survey, field, port, best, finding);
}

/* Holds the link to the earlier figure, so that a lowered design or slower peers repair nothing. */
static const char *recheck_rate(const Recheck *recheck, const Item *item, Field field)
{
    const char *doubt = recheck_alive(recheck, item);
    for (unsigned i = 0; !doubt && i < item->place_count; i++) {
        PortId port = recheck_port(recheck, item, i);
        uint64_t value =
            port == NO_ID ? 0 : snapshot_link_number(recheck->survey->snapshot, field, port);
        if (value == 0)
            doubt = RECHECK_NOT_READ;
        else if ((field == FIELD_SPEED ? speed_lane_gbps(value) : (double)value) <
                 item->limit * (1 - 1e-6))
            doubt = "it is still below what was expected of it then";
    }
    return doubt;
}

static void check_width(const Survey *survey, Finding *finding)
{
    report_shortfalls(survey, FIELD_WIDTH, finding);
}

static const char *recheck_width(const Recheck *recheck, const Item *item)
{
    return recheck_rate(recheck, item, FIELD_WIDTH);
}

const Check CHECK_REDUCED_WIDTH = {
    .id = "reduced-width",
    .noun = "link",
    .predicate = "at reduced width",
    .explained_by = {&CHECK_WEAK_LANE},
    .hides = {&CHECK_HIGH_BER},
    .run = check_width,
    .recheck = recheck_width,
    .repair = {.kind = REPAIR_RESEAT_LINK},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "A link can be active with half its lanes. Read the widths.",
             .visit = SHOW_LINK,
             .files = SHOW_PORT_ROW},
    .shape = SHAPE_DOWN,
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_JUDGES_DESIGN,
    .links_lost = item_loses_one_link,
};

static void check_speed(const Survey *survey, Finding *finding)
{
    report_shortfalls(survey, FIELD_SPEED, finding);
}

static const char *recheck_speed(const Recheck *recheck, const Item *item)
{
    return recheck_rate(recheck, item, FIELD_SPEED);
}

const Check CHECK_REDUCED_SPEED = {
    .id = "reduced-speed",
    .noun = "link",
    .predicate = "at reduced speed",
    .hides = {&CHECK_WRONG_FEC},
    .run = check_speed,
    .recheck = recheck_speed,
    .repair = {.kind = REPAIR_RESEAT_LINK},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "A link can be active at an older speed. Read the rates.",
             .visit = SHOW_LINK,
             .files = SHOW_PORT_ROW},
    .shape = SHAPE_DOWN,
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_JUDGES_DESIGN,
    .links_lost = item_loses_one_link,
};

static void check_mtu(const Survey *survey, Finding *finding)
{
    report_shortfalls(survey, FIELD_MTU_BYTES, finding);
}

static const char *recheck_mtu(const Recheck *recheck, const Item *item)
{
    return recheck_rate(recheck, item, FIELD_MTU_BYTES);
}

const Check CHECK_SMALL_MTU = {
    .id = "small-mtu",
    .noun = "link",
    .predicate = "with a small MTU",
    .run = check_mtu,
    .recheck = recheck_mtu,
    .repair = {.kind = REPAIR_SET_MTU},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Read each port's MTU, with smpquery portinfo or in the database.",
             .visit = "smpquery -G portinfo {switch} {switch_port} | grep -i mtu",
             .files = SHOW_PORT_ROW},
};
