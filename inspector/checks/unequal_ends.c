/* Ethernet does not negotiate an MTU, nor on optics a code. Each end is set by itself. */
#include "inspector/checks/all.h"
#include "inspector/checks/cabling.h"
#include "inspector/checks/class_ports.h"
#include "models/base/tally.h"
#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/fabric/labels.h"
#include "models/link/fec.h"
#include "models/link/optics.h"

static Winner usual_setting(const Survey *survey, Field field)
{
    g_autoptr(Tally) tally = tally_new();
    for (PortId port = 0; port < survey->topology->port_count; port++)
        if (snapshot_known(survey->snapshot, field, port) && class_crosses(survey, port))
            tally_add(tally, snapshot_number(survey->snapshot, field, port));
    return tally_close(tally);
}

static unsigned payload_bytes(uint64_t frame_bytes)
{
    return roce_mtu_bytes(MIN(frame_bytes, UINT16_MAX));
}

/* 9,000 at a host and 9,100 at its switch carry the same RoCE packets, and are no fault. */
static void judge_mtu(const Survey *survey, PortId port, uint64_t usual, Finding *finding)
{
    PortId peer = survey->topology->ports[port].peer;
    uint64_t own = snapshot_number(survey->snapshot, FIELD_FRAME_BYTES, port);
    uint64_t far = peer == NO_ID ? 0 : snapshot_number(survey->snapshot, FIELD_FRAME_BYTES, peer);
    bool by_peer = payload_bytes(far) >= payload_bytes(usual);
    uint64_t due = by_peer ? far : usual;
    if (payload_bytes(own) >= payload_bytes(due))
        return;
    Item *item = item_due(finding_add_port(finding, survey->layout, port), (Cell){due});
    item->value = (double)own;
    item->limit = (double)due;
    item_describe(item, "has an MTU of %s, and %s %s, so it %s", words_number(own),
                  by_peer ? topology_port_label(survey->topology, peer) : "most ports",
                  words_number(due),
                  topology_owner(survey->topology, port)->kind == NODE_SWITCH
                      ? "drops RoCE's largest packets"
                      : "holds its flows to small packets");
}

/* Such a link would come back from its repair only to drop packets. */
static bool is_planned_and_down(const Survey *survey, PortId port)
{
    PortId planned = survey_planned_port(survey, port);
    return survey->topology->ports[port].state == LINK_DOWN && planned != NO_ID &&
           topology_is_trunk(survey->comparison->match->from, planned);
}

static void check_mtu(const Survey *survey, Finding *finding)
{
    Winner usual = usual_setting(survey, FIELD_FRAME_BYTES);
    bool any = finding_require(finding, usual.cast > 0, "the ports' MTUs");
    for (PortId port = 0; port < survey->topology->port_count; port++) {
        bool known = snapshot_known(survey->snapshot, FIELD_FRAME_BYTES, port);
        if (!class_crosses(survey, port) && !(known && is_planned_and_down(survey, port)))
            continue;
        finding->population++;
        if (known)
            judge_mtu(survey, port, usual.value, finding);
        else if (any)
            finding_gap(
                finding, survey->layout, port,
                class_gap_reason(survey, survey->topology->ports[port].node, "no MTU was read"));
    }
}

static const char *recheck_mtu(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item, FIELD_FRAME_BYTES);
}

const Check CHECK_UNEQUAL_MTU = {
    .id = "unequal-mtu",
    .applies = ON_ETHERNET,
    .noun = "port",
    .predicate = "with too small an MTU",
    .run = check_mtu,
    .recheck = recheck_mtu,
    .repair = {.kind = REPAIR_SET_FRAME},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Compare the MTUs at both ends of each link.",
             .always = "grep -rhi mtu evidence | sort | uniq -c"},
    .traits = TRAIT_NAMES_THE_END,
};

/* 1 if the port is set to some code, 0 if to none, and NaN if that is not known. */
static double has_code(const Survey *survey, PortId port)
{
    return port == NO_ID || !snapshot_known(survey->snapshot, FIELD_CONFIGURED_FEC, port)
               ? NAN
               : (double)(snapshot_number(survey->snapshot, FIELD_CONFIGURED_FEC, port) !=
                          FEC_NONE);
}

/* The design names the ends, so that the dark link there is reported under this. */
static void add_planned_places(const Survey *survey, PortId planned, PortId other, Item *item)
{
    const Layout *layout = survey->comparison->layout;
    const PortId ends[] = {planned, other};
    for (size_t i = 0; i < G_N_ELEMENTS(ends) && ends[i] != NO_ID; i++)
        if (i >= item->place_count ||
            topology_port_label(layout->topology, ends[i]) != item->places[i].label)
            item_add_place(item, layout, ends[i]);
}

/* A link that is down has no neighbour, so only a design says where it leads, by way of any
 * miswired cables that have taken its place. Without one, light in
 * its module shows that it leads somewhere. */
static void judge_down_port(const Survey *survey, PortId port, Winner usual, Finding *finding)
{
    PortId planned = survey_planned_port(survey, port);
    const Match *match = planned == NO_ID ? NULL : survey->comparison->match;
    PortId other = planned == NO_ID ? NO_ID : cabling_end_of_cycle(match, planned);
    PortId far = other == NO_ID ? NO_ID : match_port(match, other);
    far = far != NO_ID && survey->topology->ports[far].state == LINK_DOWN ? far : NO_ID;
    double own = has_code(survey, port);
    bool lit = snapshot_real(survey->snapshot, FIELD_RX_POWER_DBM, lane_row(port, 0)) > DARK_DBM;
    bool proven = has_code(survey, far) == 1 - own;
    if (own != (usual.value == FEC_NONE) ||
        !(proven || (isnan(has_code(survey, far)) && (lit || planned != NO_ID))))
        return;
    Item *item = item_due(finding_add_port(finding, survey->layout, port), (Cell){usual.value});
    item->inferred = !proven;
    if (far != NO_ID)
        item_add_place(item, survey->layout, far);
    if (planned != NO_ID)
        add_planned_places(survey, planned, other, item);
    item_describe(item, "is down with FEC %s, and %s it %s", own > 0 ? "on" : "off",
                  proven ? words_intern("%s has", item->places[1].label)
                         : "the links that are up have",
                  own > 0 ? "off" : "on");
}

static void check_fec(const Survey *survey, Finding *finding)
{
    Winner usual = usual_setting(survey, FIELD_CONFIGURED_FEC);
    bool any = finding_require(finding, usual.cast > 0, "the ports' FEC settings");
    for (PortId port = 0; any && port < survey->topology->port_count; port++)
        if (survey->topology->ports[port].state == LINK_DOWN)
            judge_down_port(survey, port, usual, finding);
    finding->population = survey->census.links + finding->items->len;
}

const Check CHECK_UNEQUAL_FEC = {
    .id = "unequal-fec",
    .applies = ON_ETHERNET,
    .noun = "link",
    .predicate = "down with unequal FEC",
    .run = check_fec,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_MATCH_FEC},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "A link that is down and has light: compare the FEC that its ends are set to.",
             .always = "grep -rE '\"fec\": \"none\"|FEC encodings: Off' evidence"},
    .shape = SHAPE_CROSS,
    .traits = TRAIT_NAMES_THE_END,
    .links_lost = item_loses_one_link,
};
