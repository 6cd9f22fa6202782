#include "inspector/findings/check.h"

static void run(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    finding->population = survey->census.links;
    if (!survey->comparison) {
        finding_needs(finding, COVERAGE_NONE, "the design (--design)");
        return;
    }
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology_starts_cable(topology, port) &&
            survey->comparison->standings[port] == CABLE_EXTRA)
            finding_add_link(finding, survey->layout, port)->detail =
                "the design leaves these ports empty";
}

const Check CHECK_EXTRA_CABLE = {.id = "extra-cable",
                                 .noun = "link",
                                 .predicate = "not in the design",
                                 .explained_by = {"loopback-cable"},
                                 .run = run};
