#include "inspector/checks/all.h"
#include "inspector/checks/hints.h"
#include "inspector/checks/rates.h"

static void run(const Survey *survey, Finding *finding)
{
    rates_report_shortfalls(survey, FIELD_MTU_BYTES, finding);
}

static const char *recheck_mtu(const Recheck *recheck, const Item *item)
{
    return rates_recheck(recheck, item, FIELD_MTU_BYTES);
}

const Check CHECK_SMALL_MTU = {
    .id = "small-mtu",
    .noun = "link",
    .predicate = "with a small MTU",
    .run = run,
    .recheck = recheck_mtu,
    .repair = {.kind = REPAIR_SET_MTU},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Read each port's MTU, with smpquery portinfo or in the database.",
             .visit = "smpquery -G portinfo {switch} {switch_port} | grep -i mtu",
             .files = SHOW_PORT_ROW},
};
