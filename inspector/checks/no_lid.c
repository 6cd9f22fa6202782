/* No packet can be addressed to a port without a valid LID, whatever the state of its link. */
#include "inspector/checks/all.h"
#include "models/base/words.h"
#include "models/evidence/subnet.h"

static uint64_t invalid_lid(const Survey *survey, NodeId node)
{
    uint64_t lid = 0;
    FOR_EACH_PORT (port, survey->topology, node)
        lid = MAX(lid, snapshot_number(survey->snapshot, FIELD_INVALID_LID, port));
    return lid;
}

/* A switch has one LID for all its ports. */
static void judge_port(const Survey *survey, PortId port, bool unmanaged, Finding *finding)
{
    NodeId node = survey->topology->ports[port].node;
    bool is_switch = survey->topology->nodes[node].kind == NODE_SWITCH;
    finding->population++;
    if (snapshot_lid(survey->snapshot, port))
        return;
    if (!snapshot_lacks_lid(survey->snapshot, port))
        finding_node_gap(finding, survey->layout, node, "no LID was read");
    else if (!unmanaged)
        item_describe(is_switch ? finding_add_node(finding, survey->layout, node)
                                : finding_add_port(finding, survey->layout, port),
                      "has the LID %u, which is no address; %s",
                      (unsigned)invalid_lid(survey, node),
                      is_switch ? "the subnet manager has not set it up" : "no job can reach it");
}

static void run(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    bool unmanaged = subnet_lacks_master(survey->snapshot); /* which is a finding of its own */
    for (NodeId node = 0; node < topology->node_count; node++)
        FOR_EACH_PORT (port, topology, node) {
            if (!survey_port_is_in_use(survey, port))
                continue;
            judge_port(survey, port, unmanaged, finding);
            if (topology->nodes[node].kind == NODE_SWITCH)
                break;
        }
    if (finding->items->len > 1 && finding->items->len == finding->population)
        finding_note(finding, "No device has a LID, so probably no subnet manager has run.");
    finding_require(finding, !finding_read_nothing(finding),
                    "LIDs, from ibnetdiscover or ibdiagnet");
}

static const char *recheck_addressed(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item,
                           item->places[0].on_switch ? FIELD_SWITCH_LID : FIELD_PORT_LID);
}

const Check CHECK_NO_LID = {
    .id = "no-lid",
    .applies = ON_INFINIBAND,
    .noun = "device",
    .predicate = "without a valid LID",
    .explained_by = {&CHECK_LINK_NOT_ACTIVE, &CHECK_DUPLICATE_GUID},
    .hides = {&CHECK_TOOL_ALARM}, /* mlxlink asks by LID */
    .run = run,
    .recheck = recheck_addressed,
    .repair = {.kind = REPAIR_ASSIGN_LID},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Every switch and adapter needs a LID from 1 to 49151.",
             .visit = "ibnetdiscover -p | grep {guid}",
             .section = "PORTS"},
    .shape = SHAPE_FRAME,
};
