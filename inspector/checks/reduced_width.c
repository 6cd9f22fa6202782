#include "inspector/checks/all.h"
#include "inspector/checks/hints.h"
#include "inspector/checks/rates.h"

static void run(const Survey *survey, Finding *finding)
{
    rates_report_shortfalls(survey, FIELD_WIDTH, finding);
}

static const char *recheck_width(const Recheck *recheck, const Item *item)
{
    return rates_recheck(recheck, item, FIELD_WIDTH);
}

const Check CHECK_REDUCED_WIDTH = {
    .id = "reduced-width",
    .noun = "link",
    .predicate = "at reduced width",
    .explained_by = {&CHECK_WEAK_LANE},
    .run = run,
    .recheck = recheck_width,
    .repair = {.kind = REPAIR_RESEAT_LINK},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "A link can be active with half its lanes. Read the widths.",
             .visit = SHOW_LINK,
             .files = SHOW_PORT_ROW},
    .shape = SHAPE_DOWN,
    .traits = TRAIT_OF_LINK_PARTS | TRAIT_JUDGES_DESIGN,
    .links_lost = item_loses_one_link,
};
