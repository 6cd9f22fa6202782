/* A routed link is up as soon as it has light, and carries nothing until BGP is. */
#include "inspector/checks/all.h"
#include "inspector/checks/class_ports.h"
#include "models/fabric/graph.h"

static bool was_read(const Snapshot *snapshot, PortId port)
{
    return snapshot_link_known(snapshot, FIELD_SESSION, port);
}

static void run(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    FOR_EACH_VALUE (PortId, port, survey->links) {
        bool read = was_read(survey->snapshot, port);
        if (!topology_is_trunk(topology, port) && !(read && topology->ports[port].state == LINK_UP))
            continue;
        finding->population++;
        if (!read)
            finding_gap(finding, survey->layout, port, "no BGP session was read");
        else if (snapshot_link_waits(survey->snapshot, port))
            finding_add_link(finding, survey->layout, port)->detail =
                "is up, and its BGP session is not, so it carries no data";
    }
    bool one_switch = survey->whole && finding->population == 0;
    finding_require(finding, one_switch || !finding_read_nothing(finding),
                    "the switches' BGP sessions");
}

static const char *recheck_session(const Recheck *recheck, const Item *item)
{
    const char *doubt = recheck_alive(recheck, item);
    PortId port = recheck_port(recheck, item, 0);
    return doubt || (port != NO_ID && was_read(recheck->survey->snapshot, port)) ? doubt
                                                                                 : RECHECK_NOT_READ;
}

const Check CHECK_SESSION_DOWN = {
    .id = "session-down",
    .applies = ON_ETHERNET,
    .noun = "link",
    .predicate = "without a BGP session",
    .run = run,
    .recheck = recheck_session,
    .repair = {.kind = REPAIR_START_SESSION},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look =
                 "A link that is up does not always have a route. Read each switch's BGP summary.",
             .always = "grep -rE 'Active|Idle|Connect\\b' evidence | head"},
    .shape = SHAPE_CROSS,
};
