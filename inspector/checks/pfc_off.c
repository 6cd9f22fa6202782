/* Both ends of a link must have PFC on: one to send the pause, and the other to obey it. */
#include "inspector/checks/all.h"
#include "inspector/checks/class_ports.h"

static void run(const Survey *survey, Finding *finding)
{
    g_auto(ClassPorts) class = class_ports(survey);
    finding->population = class.ports->len;
    if (!finding_require(finding,
                         class.priority != PRIORITY_UNKNOWN &&
                             snapshot_has(survey->snapshot, FIELD_PFC_PRIORITIES),
                         NEEDS_QOS))
        return;
    FOR_EACH_VALUE (PortId, port, class.ports) {
        uint64_t priorities = snapshot_number(survey->snapshot, FIELD_PFC_PRIORITIES, port);
        if (!snapshot_known(survey->snapshot, FIELD_PFC_PRIORITIES, port))
            finding_gap(finding, survey->layout, port,
                        class_gap_reason(survey, survey->topology->ports[port].node,
                                         "no PFC setting was read"));
        else if (!(priorities >> class.priority & 1))
            item_describe(item_due(finding_add_port(finding, survey->layout, port),
                                   (Cell){.number = priorities | 1U << class.priority}),
                          "has PFC off for priority %d, which carries DSCP %u", class.priority,
                          class.dscp);
    }
}

static const char *recheck_pfc(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item, FIELD_PFC_PRIORITIES);
}

const Check CHECK_PFC_OFF = {
    .id = "pfc-off",
    .applies = ON_ETHERNET,
    .noun = "port",
    .predicate = "without PFC",
    .run = run,
    .recheck = recheck_pfc,
    .repair = {.kind = REPAIR_ENABLE_PFC},
    .gate = FAILS_CONGESTION_GATE,
    .hint = {.look = "Read which priorities have PFC, at both ends of each link.",
             .always = "grep -rh -e pfc_enable -e enabled evidence | sort | uniq -c"},
    .traits = TRAIT_NAMES_THE_END,
};
