/* A switch's power supplies and fans. */
#include "inspector/checks/all.h"

/* `field` counts the failed parts, and `what` ends the sentence about them. */
static void report_failures(const Survey *survey, Field field, const char *what, Finding *finding)
{
    if (!finding_require(finding, snapshot_has(survey->snapshot, field),
                         "the state of power supplies and fans, from ibswinfo"))
        return;
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        double failed = snapshot_real(survey->snapshot, field, node);
        if (survey->topology->nodes[node].kind != NODE_SWITCH && isnan(failed))
            continue;
        finding->population++;
        if (isnan(failed))
            finding_node_gap(finding, survey->layout, node,
                             "power supplies and fans were not read");
        else if (failed > 0)
            item_describe(finding_add_node(finding, survey->layout, node), "reports %.0f of its %s",
                          failed, what);
    }
}

static void check_power_supplies(const Survey *survey, Finding *finding)
{
    report_failures(survey, FIELD_FAILED_POWER_SUPPLIES, "power supplies as failed or unpowered",
                    finding);
}

const Check CHECK_FAILED_POWER_SUPPLY = {
    .id = "failed-power-supply",
    .noun = "switch",
    .predicate = "with a failed power supply",
    .run = check_power_supplies,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_REPLACE_POWER_SUPPLY},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Ask the switches about their power supplies.", .section = "POWER_SUPPLIES"},
};

static void check_fans(const Survey *survey, Finding *finding)
{
    report_failures(survey, FIELD_FAILED_FANS, "fans as failed", finding);
}

const Check CHECK_FAILED_FAN = {
    .id = "failed-fan",
    .noun = "switch",
    .predicate = "with a failed fan",
    .run = check_fans,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_REPLACE_FAN},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Ask the switches about their fans.", .section = "FANS_ALERT"},
};
