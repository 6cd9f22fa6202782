#include "inspector/checks/all.h"
#include "inspector/checks/chassis.h"

static void run(const Survey *survey, Finding *finding)
{
    chassis_report_failures(survey, FIELD_FAILED_POWER_SUPPLIES,
                            "power supplies as failed or unpowered", finding);
}

const Check CHECK_FAILED_POWER_SUPPLY = {
    .id = "failed-power-supply",
    .noun = "switch",
    .predicate = "with a failed power supply",
    .run = run,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_REPLACE_POWER_SUPPLY},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Ask the switches about their power supplies.", .section = "POWER_SUPPLIES"},
};
