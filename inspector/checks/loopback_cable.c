#include "inspector/findings/check.h"

static void run(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    finding->population = survey->census.links;
    if (survey->census.links == 0)
        finding_needs(finding, COVERAGE_NONE, "the topology, from ibnetdiscover or ibdiagnet");
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology_starts_cable(topology, port) &&
            topology_owner(topology, port)->kind == NODE_SWITCH &&
            topology_neighbour(topology, port) == topology->ports[port].node)
            finding_add_link(finding, survey->layout, port)->detail =
                "joins the switch to itself, and so carries no traffic";
}

const Check CHECK_LOOPBACK_CABLE = {.id = "loopback-cable",
                                    .noun = "cable",
                                    .predicate = "from a switch to itself",
                                    .explained_by = {"miswired"},
                                    .run = run};
