/* Storms that a switch's watchdog has caught, or that an adapter admits to. A watchdog also fires
 * on the trunks behind a storm, so those are reported only if no adapter is the origin. */
#include "inspector/checks/all.h"
#include "inspector/checks/class_ports.h"
#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/fabric/labels.h"

static uint64_t storms_at(const Survey *survey, PortId port)
{
    return port == NO_ID ? 0 : snapshot_number(survey->snapshot, FIELD_PAUSE_STORMS, port);
}

static bool was_read(const Survey *survey, PortId port)
{
    return snapshot_link_known(survey->snapshot, FIELD_PAUSE_STORMS, port);
}

static const char *watchdog_words(const Survey *survey, PortId port)
{
    return words_intern("the watchdog of %s has caught %s",
                        topology_port_label(survey->topology, port),
                        words_count(storms_at(survey, port), "pause storm"));
}

static void judge_host_link(const Survey *survey, PortId end, Finding *finding)
{
    const Topology *topology = survey->topology;
    PortId peer = topology->ports[end].peer;
    bool on_switch = topology_owner(topology, end)->kind == NODE_SWITCH;
    PortId own = on_switch ? peer : end;
    PortId facing = on_switch ? end : peer;
    if (storms_at(survey, own) + storms_at(survey, facing) == 0)
        return;
    Item *item = finding_add_port(finding, survey->layout, own == NO_ID ? end : own);
    item->value = (double)MAX(storms_at(survey, own), storms_at(survey, facing));
    item->limit = 0;
    item->detail = storms_at(survey, facing)
                       ? watchdog_words(survey, facing)
                       : words_intern("the adapter has counted %s of its own, and no watchdog is "
                                      "known to have caught any",
                                      words_count(storms_at(survey, own), "pause storm"));
}

static void run(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    finding->population = survey->links->len;
    if (!finding_require(finding, snapshot_has(survey->snapshot, FIELD_PAUSE_STORMS),
                         "the watchdog's counters, and ethtool -S of the hosts"))
        return;
    FOR_EACH_VALUE (PortId, port, survey->links) {
        if (!was_read(survey, port))
            finding_gap(finding, survey->layout, port, "no count of storms was read");
        else if (!topology_is_trunk(topology, port))
            judge_host_link(survey, port, finding);
    }
    for (PortId port = 0; port < topology->port_count; port++) /* its count outlasts its link */
        if (topology->ports[port].state == LINK_DOWN && storms_at(survey, port) > 0 &&
            topology_owner(topology, port)->kind == NODE_ADAPTER) {
            finding->population++;
            judge_host_link(survey, port, finding);
        }
    bool has_origin = finding->items->len > 0;
    unsigned behind = 0;
    for (PortId port = 0; port < topology->port_count; port++) {
        if (!topology_is_trunk(topology, port) || storms_at(survey, port) == 0)
            continue;
        PortId peer = topology->ports[port].peer;
        behind++;
        if (!has_origin && (storms_at(survey, peer) == 0 || port < peer))
            item_describe(finding_add_link(finding, survey->layout, peer),
                          "%s; no adapter is known to have started it, so it may be a deadlock",
                          watchdog_words(survey, port));
    }
    if (has_origin && behind > 0)
        finding_note(finding,
                     "Watchdogs also fired at %s between switches, which are taken to "
                     "have been behind these.",
                     words_count(behind, "port"));
}

static const char *recheck_storms(const Recheck *recheck, const Item *item)
{
    const char *doubt = recheck_alive(recheck, item);
    PortId port = recheck_port(recheck, item, 0);
    return doubt || (port != NO_ID && was_read(recheck->survey, port)) ? doubt : RECHECK_NOT_READ;
}

const Check CHECK_PAUSE_STORM = {
    .id = "pause-storm",
    .applies = ON_ETHERNET,
    .noun = "link",
    .predicate = "with a pause storm",
    .run = run,
    .recheck = recheck_storms,
    .repair = {REPAIR_RESET_ADAPTER, .why_not = "the evidence does not show where it started"},
    .gate = FAILS_CONGESTION_GATE,
    .hint = {.look = "Read the watchdog's counters, and the hosts' tx_pause_storm_error_events.",
             .always = "grep -r 'tx_pause_storm_error_events: [1-9]' evidence"},
    .traits = TRAIT_NAMES_THE_END,
};
