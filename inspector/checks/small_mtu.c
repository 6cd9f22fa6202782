#include "inspector/findings/check.h"
#include "inspector/checks/rates.h"

static void run(const Survey *survey, Finding *finding)
{
    rates_report_shortfalls(survey, FIELD_MTU_BYTES, finding);
}

const Check CHECK_SMALL_MTU = {
    .id = "small-mtu", .noun = "link", .predicate = "with a small MTU", .run = run};
