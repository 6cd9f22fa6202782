/* A pause stops a priority, and not a DSCP. So the class is lossless only if every port on its way
 * gives it the same one. */
#include "inspector/checks/all.h"
#include "inspector/checks/class_ports.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

/* An adapter that sends another DSCP than its peers is at fault wherever that loses the priority.
 */
static const char *fault_at(const Survey *survey, const ClassPorts *class, PortId port)
{
    const Snapshot *snapshot = survey->snapshot;
    const Port *end = &survey->topology->ports[port];
    unsigned dscp = traffic_class_dscp(snapshot, end->node, class->dscp);
    int own = traffic_class_priority(snapshot, port, dscp);
    if (own != class->priority && snapshot_real(snapshot, FIELD_TRUSTS_DSCP, port) == 0)
        return "goes by PCP and not by DSCP, so RoCE has priority 0 there";
    if (own != class->priority)
        return words_intern("gives DSCP %u priority %d", dscp, own);
    int far =
        end->peer == NO_ID ? PRIORITY_UNKNOWN : traffic_class_priority(snapshot, end->peer, dscp);
    return dscp != class->dscp && far != PRIORITY_UNKNOWN && far != own
               ? words_intern("sends DSCP %u, to which %s gives priority %d", dscp,
                              topology_port_label(survey->topology, end->peer), far)
               : NULL;
}

static void run(const Survey *survey, Finding *finding)
{
    g_auto(ClassPorts) class = class_ports(survey);
    finding->population = class.ports->len;
    if (!finding_require(finding, class.priority != PRIORITY_UNKNOWN, NEEDS_QOS))
        return;
    if (!class.dscp_stated)
        finding_note(finding, "No host says which DSCP its RoCE packets have. %u is assumed.",
                     class.dscp);
    FOR_EACH_VALUE (PortId, port, class.ports) {
        if (traffic_class_priority(survey->snapshot, port, class.dscp) == PRIORITY_UNKNOWN) {
            finding_gap(finding, survey->layout, port,
                        class_gap_reason(survey, survey->topology->ports[port].node,
                                         "no DSCP map was read"));
            continue;
        }
        const char *fault = fault_at(survey, &class, port);
        if (fault)
            item_describe(item_due(finding_add_port(finding, survey->layout, port),
                                   (Cell){.number = class.priority}),
                          "%s; the fabric has DSCP %u in priority %d", fault, class.dscp,
                          class.priority);
    }
}

static const char *recheck_map(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item, FIELD_DSCP_MAP);
}

const Check CHECK_CLASS_MISMATCH = {
    .id = "class-mismatch",
    .applies = ON_ETHERNET,
    .noun = "port",
    .predicate = "with RoCE in another priority",
    .run = run,
    .recheck = recheck_map,
    .repair = {.kind = REPAIR_SET_CLASS},
    .gate = FAILS_CONGESTION_GATE,
    .hint = {.look = "Follow RoCE's DSCP through mlnx_qos on the host and each switch's maps.",
             .always = "grep -rh -e 'trust state' evidence | sort | uniq -c"},
    .traits = TRAIT_NAMES_THE_END,
};
