#include "inspector/checks/all.h"
#include "inspector/checks/hints.h"
#include "inspector/checks/needs.h"

static void run(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    finding->population = survey->census.links;
    finding_require(finding, survey->census.links > 0, NEEDS_TOPOLOGY(survey));
    FOR_EACH_VALUE (PortId, port, survey->cables)
        if (topology_owner(topology, port)->kind == NODE_SWITCH &&
            topology_neighbour(topology, port) == topology->ports[port].node)
            finding_add_link(finding, survey->layout, port)->detail =
                "joins the switch to itself, and so carries no traffic";
}

static const char *recheck_uncabled(const Recheck *recheck, const Item *item)
{
    const char *doubt = recheck_seen(recheck, item);
    PortId port = recheck_port(recheck, item, 0);
    return doubt || (port != NO_ID && recheck->survey->topology->ports[port].state != LINK_UNREAD)
               ? doubt
               : RECHECK_NOT_READ;
}

const Check CHECK_LOOPBACK_CABLE = {
    .id = "loopback-cable",
    .noun = "cable",
    .predicate = "from a switch to itself",
    .explained_by = {&CHECK_MISWIRED},
    .run = run,
    .recheck = recheck_uncabled,
    .repair = {.kind = REPAIR_REMOVE_CABLE},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Look for a switch that lists itself as a neighbour.",
             .visit = SHOW_LINK,
             .files = SHOW_LINK_ROW},
};
