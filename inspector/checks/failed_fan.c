#include "inspector/checks/all.h"
#include "inspector/checks/chassis.h"

static void run(const Survey *survey, Finding *finding)
{
    chassis_report_failures(survey, FIELD_FAILED_FANS, "fans as failed", finding);
}

const Check CHECK_FAILED_FAN = {
    .id = "failed-fan",
    .noun = "switch",
    .predicate = "with a failed fan",
    .run = run,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_REPLACE_FAN},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Ask the switches about their fans.", .section = "FANS_ALERT"},
};
