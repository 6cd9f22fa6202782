/* A switch's power supplies and fans. */
#include "inspector/checks/all.h"
#include "inspector/findings/expression.h"
#include "inspector/sql/tables.h"

#define NEEDS_CHASSIS "the state of power supplies and fans, from ibswinfo or SONiC's STATE_DB"

const Check CHECK_FAILED_POWER_SUPPLY = {
    .id = "failed-power-supply",
    .noun = "switch",
    .predicate = "with a failed power supply",
    .run = expression_run,
    .expression =
        {&TABLE_DEVICES, .where = "failed_power_supplies > 0",
         .message = "reports {failed_power_supplies} of its power supplies as failed or unpowered",
         .needs = NEEDS_CHASSIS},
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_REPLACE_POWER_SUPPLY},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Ask the switches about their power supplies.", .section = "POWER_SUPPLIES"},
};

const Check CHECK_FAILED_FAN = {
    .id = "failed-fan",
    .noun = "switch",
    .predicate = "with a failed fan",
    .run = expression_run,
    .expression = {&TABLE_DEVICES, .where = "failed_fans > 0",
                   .message = "reports {failed_fans} of its fans as failed",
                   .needs = NEEDS_CHASSIS},
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_REPLACE_FAN},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Ask the switches about their fans.", .section = "FANS_ALERT"},
};
