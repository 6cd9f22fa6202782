/* An optic that reads colder than its low alarm level. No running laser is that cold, so its sensor
 * or its thermal control has failed, and `overheating` would pass it however hot it ran. */
#include "inspector/checks/all.h"
#include "inspector/checks/light.h"
#include "inspector/findings/margins.h"

enum { MIN_C };

static void judge_port(const Survey *survey, PortId port, Finding *finding)
{
    double module_c = snapshot_real(survey->snapshot, FIELD_MODULE_TEMPERATURE_C, port);
    double limit = finding->rule->limits[MIN_C];
    margins_at_port(finding, survey->layout, port,
                    (Margin){"module temperature (C)", module_c, limit, module_c < limit});
    finding->population += !isnan(module_c);
    PortId mate = survey_module_mate(survey, port);
    bool mate_is_cold =
        mate != NO_ID && snapshot_real(survey->snapshot, FIELD_MODULE_TEMPERATURE_C, mate) < limit;
    if (!(module_c < limit) || (mate_is_cold && mate < port))
        return;
    Item *item = finding_add_port(finding, survey->layout, port);
    if (mate_is_cold)
        item_add_place(item, survey->layout, mate);
    item->value = module_c;
    item->limit = limit;
    item_describe(item, "its module reads %.0f C; the alarm level is %.0f C", module_c, limit);
}

/* The optics whose temperature was not read are the gaps of `overheating`. */
static void run(const Survey *survey, Finding *finding)
{
    for (PortId port = 0; port < survey->topology->port_count; port++)
        judge_port(survey, port, finding);
}

static const char *recheck_temperature(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item, FIELD_MODULE_TEMPERATURE_C);
}

const Check CHECK_TEMPERATURE_ALARM = {
    .id = "temperature-alarm",
    .noun = "module",
    .predicate = "below the low temperature alarm",
    .looks_at = "port",
    .limits = {{"min_c", -128, 50}},
    .run = run,
    .recheck = recheck_temperature,
    .repair = {.why_not = "read the module again, and replace it if it still reads so cold"},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Read the temperatures of the modules.", .section = "TEMP_SENSING"},
};
