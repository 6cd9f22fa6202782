/* Whole devices: their fans, power supplies, cooling and firmware. */
#include "inspector/repair/steps/builder.h"

#include "inspector/checks/all.h"
#include "inspector/checks/overheating.h"
#include "models/base/words.h"

static bool is_hot(const StepBuilder *builder, NodeId node)
{
    const Finding *overheating = inspection_finding(builder->inspection, &CHECK_OVERHEATING);
    return overheating && overheating_at(builder->survey, overheating->rule, node);
}

/* The errors on a hot device's links were put down to the heat, so they go with it. */
static void cool(const StepBuilder *builder, Step *step, NodeId node)
{
    const Snapshot *snapshot = builder->survey->snapshot;
    NodeId like = builder_healthy_node(builder, builder_node(builder, node));
    Edit chip = {EDIT_SET, .set = {FIELD_CHIP_TEMPERATURE_C, node, .forget = true}};
    if (snapshot_known(snapshot, FIELD_CHIP_TEMPERATURE_C, like)) {
        chip.set.cell = snapshot->columns[FIELD_CHIP_TEMPERATURE_C].cells[like];
        chip.set.forget = false;
    }
    step_add_edit(step, chip);
    FOR_EACH_PORT (port, snapshot->topology, node)
        builder_renew_link(builder, step, port, READ_HEAT | READ_ERRORS);
    step->moves_data = snapshot_has(snapshot, FIELD_RAW_BER);
}

void repair_overheating(StepBuilder *builder, FindingItem reported)
{
    Step *step = builder_step(builder, reported, "restore-airflow", 1);
    cool(builder, step, step->place.node);
    step_describe(
        step,
        tool_shows(builder->survey->topology, SHOWS_TEMPERATURES, "temperatures like its peers'"),
        "Restore the airflow through %s", step->place.device);
}

static Step *replace_units(StepBuilder *builder, FindingItem reported, Field failed,
                           const char *act)
{
    NodeId node = reported.item->places[0].node;
    uint64_t count = snapshot_number(builder->survey->snapshot, failed, node);
    Step *step = builder_step(builder, reported, act, MIN(count, MAX_PORT_NUMBER));
    step_set_number(step, failed, node, 0);
    return step;
}

void repair_fan(StepBuilder *builder, FindingItem reported)
{
    Step *step = replace_units(builder, reported, FIELD_FAILED_FANS, "replace-fan");
    if (is_hot(builder, step->place.node))
        cool(builder, step, step->place.node);
    step_describe(step, tool_shows(builder->survey->topology, SHOWS_FANS, "every fan turning"),
                  "Replace each failed fan of %s", step->place.device);
}

void repair_power_supply(StepBuilder *builder, FindingItem reported)
{
    Step *step =
        replace_units(builder, reported, FIELD_FAILED_POWER_SUPPLIES, "replace-power-supply");
    step_describe(
        step,
        tool_shows(builder->survey->topology, SHOWS_POWER_SUPPLIES, "every power supply as OK"),
        "Restore the feed to each failed power supply of %s, or replace it", step->place.device);
}

void repair_firmware(StepBuilder *builder, FindingItem reported)
{
    Step *step = builder_step(builder, reported, "update-firmware", 1);
    step->from = snapshot_text(builder->survey->snapshot, FIELD_FIRMWARE, step->place.node);
    step->to = reported.item->due.text;
    step_set_text(step, FIELD_FIRMWARE, step->place.node, step->to);
    step_describe(step,
                  tool_shows(builder->survey->topology, SHOWS_FIRMWARE,
                             words_intern("%s after a restart", step->to)),
                  "Bring %s to firmware %s", step->place.device, step->to);
}
