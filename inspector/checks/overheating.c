#include "inspector/checks/overheating.h"

#include "inspector/checks/all.h"
#include "inspector/checks/light.h"
#include "inspector/findings/margins.h"
#include "inspector/findings/tools.h"
#include "models/base/words.h"

enum { MAX_MODULE_C, MAX_CHIP_C };

static void judge_node(const Survey *survey, NodeId node, Finding *finding)
{
    const double *limits = finding->rule->limits;
    double chip_c = snapshot_real(survey->snapshot, FIELD_CHIP_TEMPERATURE_C, node);
    double hottest_c = NAN;
    unsigned hot_ports = 0;
    bool unread = isnan(chip_c) && survey->topology->nodes[node].kind == NODE_SWITCH;
    FOR_EACH_PORT (port, survey->topology, node) {
        double module_c = snapshot_real(survey->snapshot, FIELD_MODULE_TEMPERATURE_C, port);
        hottest_c = fmax(hottest_c, module_c);
        hot_ports += module_c > limits[MAX_MODULE_C];
        unread |= isnan(module_c) && light_is_expected(survey, port);
        margins_at_port(finding, survey->layout, port,
                        margin_at_most("module temperature (C)", module_c, limits[MAX_MODULE_C]));
    }
    margins_at_node(finding, survey->layout, node,
                    margin_at_most("chip temperature (C)", chip_c, limits[MAX_CHIP_C]));
    finding->population += unread || !isnan(chip_c) || !isnan(hottest_c);
    if (hot_ports == 0 && !(chip_c > limits[MAX_CHIP_C])) {
        if (unread)
            finding_node_gap(finding, survey->layout, node,
                             "the temperature of its chip or of an optic was not read");
        return;
    }
    Item *item = finding_add_node(finding, survey->layout, node);
    item->value = hot_ports ? hottest_c : chip_c;
    item->limit = limits[hot_ports ? MAX_MODULE_C : MAX_CHIP_C];
    item_describe(item, "%s %.0f C; the limit is %.0f C",
                  hot_ports
                      ? words_intern("the modules in %s reach", words_count(hot_ports, "port"))
                      : "its chip is at",
                  item->value, item->limit);
}

bool overheating_at(const Survey *survey, const Rule *rule, NodeId node)
{
    g_autoptr(Finding) finding = finding_new(rule);
    judge_node(survey, node, finding);
    return finding->items->len > 0;
}

static void run(const Survey *survey, Finding *finding)
{
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        judge_node(survey, node, finding);
    if (!snapshot_has(survey->snapshot, FIELD_CHIP_TEMPERATURE_C) &&
        !snapshot_has(survey->snapshot, FIELD_MODULE_TEMPERATURE_C))
        finding_needs(finding, COVERAGE_NONE,
                      tool_source(survey->topology, "temperatures", "ibdiagnet or ibswinfo"));
}

static const char *recheck_temperature(const Recheck *recheck, const Item *item)
{
    const char *doubt = recheck_seen(recheck, item);
    if (doubt || item->place_count == 0)
        return doubt;
    bool of_chip = item->limit == recheck->finding->rule->limits[MAX_CHIP_C];
    Field field = of_chip ? FIELD_CHIP_TEMPERATURE_C : FIELD_MODULE_TEMPERATURE_C;
    return recheck_was_read(recheck, item->places, field) ? NULL : RECHECK_NOT_READ;
}

const Check CHECK_OVERHEATING = {
    .id = "overheating",
    .noun = "device",
    .predicate = "overheating",
    .limits = {{"max_module_c", .least = 0, .most = 250}, {"max_chip_c", .least = 0, .most = 250}},
    .explained_by = {&CHECK_FAILED_FAN},
    .run = run,
    .recheck = recheck_temperature,
    .repair = {.kind = REPAIR_RESTORE_AIRFLOW},
    .gate = FAILS_PHYSICAL_GATE,
    .hint = {.look = "Read the temperatures of modules and chips.", .section = "TEMP_SENSING"},
};
