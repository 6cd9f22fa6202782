#include "inspector/checks/all.h"
#include "inspector/checks/cabling.h"
#include "inspector/checks/hints.h"

static void run(const Survey *survey, Finding *finding)
{
    finding->population = survey->census.links;
    if (!finding_require(finding, survey->comparison != NULL, "the design (--design)"))
        return;
    FOR_EACH_VALUE (PortId, port, survey->cables)
        if (survey->comparison->standings[port] == CABLE_EXTRA)
            finding_add_link(finding, survey->layout, port)->detail =
                "the design leaves these ports empty";
        else if (survey->comparison->standings[port] == CABLE_NOT_COVERED)
            finding_gap(finding, survey->layout, port, "not covered by the design");
}

static const char *recheck_removed(const Recheck *recheck, const Item *item)
{
    for (unsigned i = 0; i < item->place_count; i++) {
        PortId port = recheck_port(recheck, item, i);
        if (port != NO_ID && recheck->survey->topology->ports[port].state == LINK_DOWN)
            return NULL;
    }
    return cabling_recheck_moved(recheck, item);
}

const Check CHECK_EXTRA_CABLE = {
    .id = "extra-cable",
    .noun = "link",
    .predicate = "not in the design",
    .explained_by = {&CHECK_LOOPBACK_CABLE},
    .run = run,
    .recheck = recheck_removed,
    .repair = {.kind = REPAIR_REMOVE_CABLE},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Look for links that the cabling plan does not have.",
             .visit = SHOW_LINK,
             .files = SHOW_LINK_ROW},
    .links_lost = item_loses_one_link,
};
