#include "inspector/checks/all.h"
#include "inspector/checks/hints.h"
#include "inspector/checks/rates.h"

static void run(const Survey *survey, Finding *finding)
{
    rates_report_shortfalls(survey, FIELD_SPEED, finding);
}

static const char *recheck_speed(const Recheck *recheck, const Item *item)
{
    return rates_recheck(recheck, item, FIELD_SPEED);
}

const Check CHECK_REDUCED_SPEED = {
    .id = "reduced-speed",
    .noun = "link",
    .predicate = "at reduced speed",
    .run = run,
    .recheck = recheck_speed,
    .repair = {.kind = REPAIR_RESEAT_LINK},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "A link can be active at an older speed. Read the rates.",
             .visit = SHOW_LINK,
             .files = SHOW_PORT_ROW},
    .shape = SHAPE_DOWN,
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_JUDGES_DESIGN,
    .links_lost = item_loses_one_link,
};
