#include "inspector/reverify/proof.h"

#include "inspector/findings/check.h"
#include "inspector/checks/light.h"
#include "models/base/words.h"
#include "models/fabric/wire.h"

#define NOT_READ "the reading that showed it was not taken again"

typedef const char *(*Doubt)(const Recheck *recheck, const Item *item);

static PortId port_at(const Recheck *recheck, const Item *item, unsigned index)
{
    return index < item->place_count ? places_port(recheck->places, &item->places[index]) : NO_ID;
}

static const char *doubt_seen(const Recheck *recheck, const Item *item)
{
    for (const Place *place = item->places; place < item->places + item->place_count; place++) {
        if (places_node(recheck->places, place) == NO_ID)
            return words_intern("%s is not in the later evidence", place->device);
        if (place->port && places_port(recheck->places, place) == NO_ID)
            return words_intern("%s was not read", place->label);
    }
    return NULL;
}

/* Every device is there, and no link is down. */
static const char *doubt_alive(const Recheck *recheck, const Item *item)
{
    const Topology *topology = recheck->later->survey->topology;
    const char *doubt = doubt_seen(recheck, item);
    for (unsigned i = 0; !doubt && i < item->place_count; i++) {
        PortId port = port_at(recheck, item, i);
        if (port != NO_ID && topology->ports[port].state == LINK_DOWN)
            doubt = words_intern("the link at %s is down", item->places[i].label);
    }
    return doubt;
}

static bool is_same_cable(const Recheck *recheck, const Item *item)
{
    PortId near = port_at(recheck, item, 0);
    PortId far = port_at(recheck, item, 1);
    return near != NO_ID && far != NO_ID &&
           recheck->later->survey->topology->ports[near].peer == far;
}

/* Each port holds its planned cable, or is empty and meant to be. */
static const char *doubt_as_planned(const Recheck *recheck, const Item *item)
{
    const Survey *survey = recheck->later->survey;
    const Comparison *comparison = survey->comparison;
    const char *doubt = doubt_seen(recheck, item);
    unsigned cabled = 0;
    for (unsigned i = 0; !doubt && i < item->place_count; i++) {
        PortId port = port_at(recheck, item, i);
        if (port == NO_ID)
            return NOT_READ;
        PortId planned = comparison ? match_port_back(comparison->match, port) : NO_ID;
        bool is_up = topology_is_cabled(survey->topology, port);
        bool wanted =
            planned == NO_ID ? i == 0 : topology_is_cabled(comparison->match->from, planned);
        Standing standing = comparison ? comparison->standings[port] : CABLE_NOT_COVERED;
        cabled += is_up;
        if (!is_up && wanted)
            doubt = words_intern("%s has no working link", item->places[i].label);
        else if (is_up && (standing == CABLE_MISWIRED || standing == CABLE_EXTRA))
            doubt = words_intern("the cable in %s is not the planned one", item->places[i].label);
    }
    if (!doubt && !cabled)
        return "its link is down";
    return doubt || !item->inferred || survey->whole ? doubt : "the fabric was not read whole";
}

static const char *doubt_lit(const Recheck *recheck, const Item *item)
{
    const char *doubt = doubt_alive(recheck, item);
    return doubt ? doubt : doubt_as_planned(recheck, item);
}

static const char *doubt_moved(const Recheck *recheck, const Item *item)
{
    bool of_planes = item->value > 0; /* they stray within a cable that is in the right ports */
    return !of_planes && is_same_cable(recheck, item)
               ? "the cable has not moved; only what it is held against has changed"
               : doubt_as_planned(recheck, item);
}

static const char *doubt_removed(const Recheck *recheck, const Item *item)
{
    for (unsigned i = 0; i < item->place_count; i++) {
        PortId port = port_at(recheck, item, i);
        if (port != NO_ID && recheck->later->survey->topology->ports[port].state == LINK_DOWN)
            return NULL;
    }
    return doubt_moved(recheck, item);
}

/* Held against the earlier figure, so that a lowered design or slower peers mend nothing. */
static const char *doubt_rate(const Recheck *recheck, const Item *item, Field field)
{
    const char *doubt = doubt_alive(recheck, item);
    for (unsigned i = 0; !doubt && i < item->place_count; i++) {
        PortId port = port_at(recheck, item, i);
        uint64_t value =
            port == NO_ID ? 0 : snapshot_link_number(recheck->later->survey->snapshot, field, port);
        if (value == 0)
            doubt = NOT_READ;
        else if ((field == FIELD_SPEED ? speed_lane_gbps(value) : (double)value) <
                 item->limit * (1 - 1e-6))
            doubt = "it is still below what was expected of it then";
    }
    return doubt;
}

static const char *doubt_width(const Recheck *recheck, const Item *item)
{
    return doubt_rate(recheck, item, FIELD_WIDTH);
}

static const char *doubt_speed(const Recheck *recheck, const Item *item)
{
    return doubt_rate(recheck, item, FIELD_SPEED);
}

static const char *doubt_mtu(const Recheck *recheck, const Item *item)
{
    return doubt_rate(recheck, item, FIELD_MTU_BYTES);
}

static const char *doubt_uplinks(const Recheck *recheck, const Item *item)
{
    const Layout *layout = recheck->later->survey->layout;
    NodeId node = item->place_count ? places_node(recheck->places, item->places) : NO_ID;
    if (node == NO_ID)
        return doubt_seen(recheck, item);
    unsigned uplinks = 0;
    FOR_EACH_PORT (port, layout->topology, node)
        uplinks += layout_is_uplink(layout, port);
    return uplinks < item->limit ? "it still has fewer uplinks than were expected then" : NULL;
}

static const char *doubt_switch(const Recheck *recheck, const Item *item)
{
    const Survey *survey = recheck->later->survey;
    if (item->place_count > 0)
        return doubt_seen(recheck, item);
    bool returned = survey->whole && survey->census.switches > recheck->earlier->switches &&
                    recheck->finding->items->len == 0;
    return returned ? NULL : "nothing shows that this switch has come back";
}

static const char *doubt_distinct(const Recheck *recheck, const Item *item)
{
    bool one = item->place_count < 2 || places_node(recheck->places, &item->places[0]) ==
                                            places_node(recheck->places, &item->places[1]);
    return one ? "the later evidence does not show both devices" : doubt_seen(recheck, item);
}

static const char *doubt_asset(const Recheck *recheck, const Item *item)
{
    return places_has_serial(recheck->places, item->subject) ? NULL
                                                             : "the serial has still not been seen";
}

static const char *doubt_claim(const Recheck *recheck, const Item *item)
{
    for (unsigned i = 0; i < recheck->later->claims->len; i++) {
        const Claim *claim = &g_array_index(recheck->later->claims, Claim, i);
        if (!g_str_equal(claim->name, item->subject))
            continue;
        if (fabs(claim->claimed_value - item->limit) > 1e-6 * item->limit)
            return "the claim has been changed";
        return claim->status == CLAIM_CONFIRMED ? NULL : "the claim is still not confirmed";
    }
    return "the claim is no longer made";
}

static const char *doubt_document(const Recheck *recheck, const Item *item)
{
    int document = words_index(item->subject, DOCUMENT_NAMES);
    const Takeover *takeover = &recheck->later->survey->evidence->papers.site.takeover;
    return document < 0 || takeover->updated[document] == MOMENT_UNKNOWN
               ? "the document is no longer in the package"
               : NULL;
}

static const char *doubt_licence_size(const Recheck *recheck, const Item *item)
{
    return recheck->later->survey->evidence->papers.site.licence.nodes < item->value
               ? "it still covers fewer hosts than there were then"
               : NULL;
}

static const char *doubt_managers(const Recheck *recheck, const Item *item G_GNUC_UNUSED)
{
    const Survey *survey = recheck->later->survey;
    bool master = false;
    bool standby = false;
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        master |= snapshot_number(survey->snapshot, FIELD_SM_STATE, node) == SM_MASTER;
        standby |= snapshot_number(survey->snapshot, FIELD_SM_STATE, node) == SM_STANDBY;
    }
    return master && standby ? NULL : "the later evidence does not show a master and a standby";
}

static const char *doubt_trend(const Recheck *recheck, const Item *item)
{
    int limit = words_index("min_days", recheck->finding->rule->check->limits);
    const char *doubt = doubt_alive(recheck, item);
    for (unsigned i = 0; !doubt && i < item->place_count; i++) {
        PortId port = port_at(recheck, item, i);
        Trend trend =
            port == NO_ID ? (Trend){.loss_db = NAN} : light_trend(recheck->later->survey, port);
        if (isnan(trend.loss_db) || trend.days < recheck->finding->rule->limits[limit])
            doubt = "its light has not been read for long enough to show a trend";
        else if (trend.loss_db > item->limit)
            doubt = "its light has still fallen by more than the limit";
    }
    return doubt;
}

/* Whether a reading of a device, a port or a lane was taken at the place, which must be there. */
static bool was_read(const Recheck *recheck, const Place *place, Field field)
{
    const Survey *survey = recheck->later->survey;
    NodeId node = places_node(recheck->places, place);
    if (FIELDS[field].scope == SCOPE_NODE)
        return snapshot_known(survey->snapshot, field, node);
    FOR_EACH_PORT (port, survey->topology, node)
        if ((!place->port || survey->topology->ports[port].number == place->port) &&
            snapshot_known(survey->snapshot, field,
                           FIELDS[field].scope == SCOPE_LANE ? lane_row(port, 0) : port))
            return true;
    return false;
}

/* These checks can pass a place by other readings than the one that showed its fault. */
static const char *doubt_reading(const Recheck *recheck, const Item *item)
{
    static const struct {
        const char *rule;
        Field field;
    } READINGS[] = {{"weak-lane", FIELD_BIAS_MA},
                    {"light-loss", FIELD_RX_POWER_DBM},
                    {"unscheduled-optic", FIELD_MODULE_SERIAL},
                    {"counters-cleared", FIELD_UPTIME_S},
                    {"counters-cleared", FIELD_BER_WINDOW_S},
                    {"sl-to-vl", FIELD_SL_TO_VL}};
    const char *doubt = doubt_alive(recheck, item);
    for (size_t i = 0; !doubt && item->place_count && i < G_N_ELEMENTS(READINGS); i++)
        if (g_str_equal(READINGS[i].rule, recheck->finding->rule->check->id) &&
            !was_read(recheck, item->places, READINGS[i].field))
            doubt = NOT_READ;
    return doubt;
}

static const char *doubt_temperature(const Recheck *recheck, const Item *item)
{
    const char *doubt = doubt_seen(recheck, item);
    if (doubt || item->place_count == 0)
        return doubt;
    const Rule *rule = recheck->finding->rule;
    bool of_chip = item->limit == rule->limits[words_index("max_chip_c", rule->check->limits)];
    return was_read(recheck, item->places,
                    of_chip ? FIELD_CHIP_TEMPERATURE_C : FIELD_MODULE_TEMPERATURE_C)
               ? NULL
               : NOT_READ;
}

static const char *doubt_answered(const Recheck *recheck, const Item *item)
{
    const char *doubt = doubt_alive(recheck, item);
    bool counted = snapshot_has(recheck->later->survey->snapshot, FIELD_UNANSWERED);
    return doubt || isnan(item->value) || counted ? doubt : NOT_READ;
}

static const char *doubt_active(const Recheck *recheck, const Item *item)
{
    const char *doubt = doubt_alive(recheck, item);
    PortId port = port_at(recheck, item, 0);
    return doubt || (port != NO_ID &&
                     snapshot_link_number(recheck->later->survey->snapshot, FIELD_LOGICAL_STATE,
                                          port) == PORT_STATE_ACTIVE)
               ? doubt
               : NOT_READ;
}

static const char *doubt_addressed(const Recheck *recheck, const Item *item)
{
    const char *doubt = doubt_alive(recheck, item);
    return doubt || item->place_count == 0 ||
                   was_read(recheck, item->places,
                            item->places[0].on_switch ? FIELD_SWITCH_LID : FIELD_PORT_LID)
               ? doubt
               : NOT_READ;
}

static const char *doubt_uncabled(const Recheck *recheck, const Item *item)
{
    const char *doubt = doubt_seen(recheck, item);
    PortId port = port_at(recheck, item, 0);
    return doubt || (port != NO_ID &&
                     recheck->later->survey->topology->ports[port].state != LINK_UNREAD)
               ? doubt
               : NOT_READ;
}

/* Silence is no all-clear: the tool that raised the alarm must have run again. */
static const char *doubt_alarm(const Recheck *recheck, const Item *item)
{
    const Evidence *evidence = recheck->later->survey->evidence;
    const char *doubt = doubt_alive(recheck, item);
    if (doubt)
        return doubt;
    bool ran = g_str_has_prefix(item->detail, "mlxlink")
                   ? item->place_count > 0 && was_read(recheck, item->places, FIELD_LINK_STATUS)
               : g_str_has_prefix(item->detail, "ibdiagnet")
                   ? snapshot_has(evidence->latest, FIELD_TOOL_ERRORS)
                   : false;
    return ran ? NULL : "the tool or the run that raised it is not known to have passed since";
}

const char *since_doubt(const Recheck *recheck, const Item *item)
{
    static const struct {
        const char *rule;
        Doubt doubt;
    } DOUBTS[] = {{"dark", doubt_lit},
                  {"miswired", doubt_moved},
                  {"extra-cable", doubt_removed},
                  {"reduced-width", doubt_width},
                  {"reduced-speed", doubt_speed},
                  {"small-mtu", doubt_mtu},
                  {"uneven-uplinks", doubt_uplinks},
                  {"missing-switch", doubt_switch},
                  {"duplicate-guid", doubt_distinct},
                  {"missing-asset", doubt_asset},
                  {"claim-not-met", doubt_claim},
                  {"takeover-stale", doubt_document},
                  {"licence-too-small", doubt_licence_size},
                  {"no-standby-manager", doubt_managers},
                  {"manager-priority", doubt_managers},
                  {"rx-power-drift", doubt_trend},
                  {"overheating", doubt_temperature},
                  {"link-not-active", doubt_active},
                  {"no-lid", doubt_addressed},
                  {"loopback-cable", doubt_uncabled},
                  {"tool-alarm", doubt_alarm},
                  {"unreadable", doubt_answered}};
    for (size_t i = 0; i < G_N_ELEMENTS(DOUBTS); i++)
        if (g_str_equal(DOUBTS[i].rule, recheck->finding->rule->check->id))
            return DOUBTS[i].doubt(recheck, item);
    return doubt_reading(recheck, item);
}
