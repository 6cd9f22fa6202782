/* The settings of an Ethernet fabric's ports and devices. */
#include "inspector/repair/steps/builder.h"

#include "inspector/checks/class_ports.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/link/fec.h"

/* The item's own value, for a field of its first place. */
static Step *set_due(StepBuilder *builder, FindingItem reported, Field field)
{
    const Place *place = reported.item->places;
    bool of_port = FIELDS[field].scope == SCOPE_PORT;
    Step *step =
        builder_step(builder, reported, of_port ? "configure-port" : "configure-device", 1);
    step_set_number(step, field, of_port ? place->id : place->node, reported.item->due.number);
    return step;
}

static const char *qos_shows(const Place *place, const char *what)
{
    return words_intern("%s shows %s", place->on_switch ? "config_db" : "mlnx_qos", what);
}

void repair_pfc(StepBuilder *builder, FindingItem reported)
{
    const Place *place = reported.item->places;
    step_describe(set_due(builder, reported, FIELD_PFC_PRIORITIES),
                  qos_shows(place, "PFC on for RoCE's priority"),
                  "Turn PFC on for RoCE's priority at %s%s", place->label,
                  place->on_switch ? "" : ", and again at each boot");
}

void repair_class(StepBuilder *builder, FindingItem reported)
{
    const Snapshot *snapshot = builder->survey->snapshot;
    const Place *place = reported.item->places;
    if (!builder->usual_dscp)
        builder->usual_dscp = traffic_class_usual_dscp(snapshot, NULL) + 1;
    unsigned dscp = builder->usual_dscp - 1;
    uint8_t map[DSCP_VALUES];
    for (unsigned other = 0; other < DSCP_VALUES; other++)
        map[other] = MAX(traffic_class_priority(snapshot, place->id, other), 0);
    map[dscp] = reported.item->due.number;
    Step *step = builder_step(builder, reported, "configure-port", 1);
    step_set_number(step, FIELD_TRUSTS_DSCP, place->id, 1);
    step_set_text(step, FIELD_DSCP_MAP, place->id, dscp_map_text(map));
    if (snapshot_known(snapshot, FIELD_TRAFFIC_CLASS, place->node))
        step_set_number(step, FIELD_TRAFFIC_CLASS, place->node, traffic_class_of_dscp(dscp));
    step_describe(step, qos_shows(place, words_intern("DSCP %u in priority %u", dscp, map[dscp])),
                  "Have %s %s DSCP %u, and give it priority %u", place->label,
                  place->on_switch ? "trust" : "send and trust", dscp, map[dscp]);
}

void repair_headroom(StepBuilder *builder, FindingItem reported)
{
    const char *bytes = words_number(reported.item->due.number);
    step_describe(set_due(builder, reported, FIELD_HEADROOM_BYTES),
                  words_intern("config_db shows an xoff of %s or more", bytes),
                  "Give %s its cable's true length, or at least %s bytes of headroom",
                  reported.item->places[0].label, bytes);
}

void repair_ecn(StepBuilder *builder, FindingItem reported)
{
    const Snapshot *snapshot = builder->survey->snapshot;
    const Place *place = reported.item->places;
    Step *step = builder_step(builder, reported, "configure-device", 1);
    FOR_EACH_PORT (port, snapshot->topology, place->node) {
        step_set_number(step, FIELD_ECN_PRIORITIES, port,
                        snapshot_number(snapshot, FIELD_ECN_PRIORITIES, port) |
                            1U << reported.item->due.number);
        step_set_number(step, FIELD_ECN_MIN_BYTES, port, USUAL_LOSSLESS_PORT.ecn_min_bytes);
        step_set_number(step, FIELD_ECN_MAX_BYTES, port, USUAL_LOSSLESS_PORT.ecn_max_bytes);
    }
    step_describe(step, "An incast raises its count of marks, and hardly that of pauses",
                  "Have %s mark RoCE's queues with ECN well before they fill, as from %s bytes",
                  place->label, words_number(USUAL_LOSSLESS_PORT.ecn_min_bytes));
}

void repair_watchdog(StepBuilder *builder, FindingItem reported)
{
    const Place *place = reported.item->places;
    Step *step = builder_step(builder, reported, "configure-device", 1);
    FOR_EACH_PORT (port, builder->survey->topology, place->node)
        step_set_number(step, FIELD_WATCHDOG_MS, port, USUAL_LOSSLESS_PORT.watchdog_ms);
    step_describe(step, "'show pfcwd config' lists every port", "Start the PFC watchdog on %s",
                  place->label);
}

void repair_storm(StepBuilder *builder, FindingItem reported)
{
    const Item *item = reported.item;
    if (item->places[0].on_switch)
        return;
    Step *step = builder_step(builder, reported, "reset-adapter", 1);
    static const Field COUNTS[] = {FIELD_PAUSE_STORMS, FIELD_PAUSED_US};
    const PortId ends[] = {item->places[0].id,
                           builder->survey->topology->ports[item->places[0].id].peer};
    for (size_t end = 0; end < 2 && ends[end] != NO_ID; end++)
        for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++)
            if (snapshot_known(builder->survey->snapshot, COUNTS[i], ends[end]))
                step_set_number(step, COUNTS[i], ends[end], 0);
    step_describe(step,
                  "Clear the counters; after an hour under load, neither end has counted a storm",
                  "Reset %s, and replace it if it stalls again", item->places[0].label);
}

void repair_gid(StepBuilder *builder, FindingItem reported)
{
    step_describe(set_due(builder, reported, FIELD_GID_INDEX),
                  words_intern("show_gids has its IPv4 RoCE v2 GID at index %s",
                               words_number(reported.item->due.number)),
                  "Take the further addresses off %s, and bring its interface up again",
                  reported.item->places[0].label);
}

void repair_session(StepBuilder *builder, FindingItem reported)
{
    const Item *item = reported.item;
    Step *step = builder_step(builder, reported, "configure-port", 1);
    for (const Place *place = item->places; place < item->places + item->place_count; place++)
        step_set_number(step, FIELD_SESSION, place->id, 1);
    step_describe(step, "BGP's summary shows the session established",
                  "Correct the addresses and AS numbers of the BGP session on %s", item->subject);
}

void repair_frame(StepBuilder *builder, FindingItem reported)
{
    step_describe(set_due(builder, reported, FIELD_FRAME_BYTES),
                  "A ping of 8,000 bytes that may not be fragmented crosses the link",
                  "Set the MTU of %s to %s", reported.item->places[0].label,
                  words_number(reported.item->due.number));
}

void repair_unequal_fec(StepBuilder *builder, FindingItem reported)
{
    const Item *item = reported.item;
    Step *step = set_due(builder, reported, FIELD_CONFIGURED_FEC);
    const Comparison *comparison = builder->survey->comparison;
    PortId planned = comparison ? match_port_back(comparison->match, item->places[0].id) : NO_ID;
    /* The step that moves miswired cables lays one that is among them. */
    if (planned != NO_ID && comparison->cable_fates[planned] == FATE_DARK &&
        item->place_count > 1 && item->places[1].layout == item->places[0].layout)
        step_add_edit(step, builder_new_cable(builder, builder_end(builder, item->places[0].id),
                                              builder_end(builder, item->places[1].id)));
    step_describe(step, "The link comes up", "Turn FEC %s at %s",
                  item->due.number == FEC_NONE ? "off" : "on", item->places[0].label);
}

/* Any seeds will do that differ from those below. */
void repair_seeds(StepBuilder *builder, FindingItem reported)
{
    const Snapshot *snapshot = builder->survey->snapshot;
    uint64_t seed = 0;
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        seed = MAX(seed, snapshot_number(snapshot, FIELD_HASH_SEED, node));
    Step *step = builder_step(builder, reported, "configure-fabric", 1);
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        if (builder->survey->layout->positions[node].tier > 1)
            step_set_number(step, FIELD_HASH_SEED, node, ++seed);
    step_describe(step, "Under load, parallel links carry about the same",
                  "Give each switch above the leaves an ECMP seed of its own");
}

void repair_ethernet_routing(StepBuilder *builder, FindingItem reported)
{
    const Topology *topology = builder->survey->topology;
    const char *claimed = builder->survey->evidence->papers.site.claims.routing;
    bool adaptive = g_ascii_strcasecmp(claimed, "adaptive") == 0;
    if (!adaptive && g_ascii_strcasecmp(claimed, "ecmp") != 0)
        return;
    Step *step = builder_step(builder, reported, "configure-fabric", 1);
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH)
            step_set_number(step, FIELD_ADAPTIVE_ROUTING, node, adaptive);
    step_describe(step, "Each switch's configuration says so",
                  "Turn adaptive routing %s in every switch", adaptive ? "on" : "off");
}
