#include "inspector/repair/steps/steps.h"
#include "inspector/findings/summary.h"
#include "inspector/repair/steps/builder.h"
#include "models/base/words.h"

typedef struct {
    StepMaker *planned;
    StepMaker *inferred; /* for an item that no design backs, if that takes another way */
} StepMakers;

static const StepMakers MAKERS[REPAIR_KINDS] = {
    [REPAIR_CLEAN_LINK] = {repair_link, NULL},
    [REPAIR_RESEAT_LINK] = {repair_link, NULL},
    [REPAIR_REPLACE_MODULE] = {repair_link, NULL},
    [REPAIR_RECONNECT_CABLE] = {repair_dark, repair_inferred_dark},
    [REPAIR_MOVE_CABLE] = {repair_miswired, repair_inferred_miswired},
    [REPAIR_REMOVE_CABLE] = {repair_extra_cable, NULL},
    [REPAIR_ADD_UPLINKS] = {NULL, repair_uneven_uplinks},
    [REPAIR_RESTORE_SWITCH] = {repair_missing_switch, repair_inferred_switch},
    [REPAIR_RESTORE_AIRFLOW] = {repair_overheating, NULL},
    [REPAIR_REPLACE_FAN] = {repair_fan, NULL},
    [REPAIR_REPLACE_POWER_SUPPLY] = {repair_power_supply, NULL},
    [REPAIR_UPDATE_FIRMWARE] = {repair_firmware, NULL},
    [REPAIR_ACTIVATE_PORT] = {repair_not_active, NULL},
    [REPAIR_ASSIGN_LID] = {repair_no_lid, NULL},
    [REPAIR_SET_FEC] = {repair_fec, NULL},
    [REPAIR_SET_MTU] = {repair_mtu, NULL},
    [REPAIR_START_MASTER] = {repair_no_manager, NULL},
    [REPAIR_START_STANDBY] = {repair_no_standby, NULL},
    [REPAIR_SET_PRIORITIES] = {repair_priorities, NULL},
    [REPAIR_RESTORE_ROUTING] = {repair_fallback, NULL},
    [REPAIR_SET_ROUTING] = {repair_routing_claim, NULL},
    [REPAIR_SET_PARTITIONS] = {repair_partitions, NULL},
    [REPAIR_SET_SL_TO_VL] = {repair_sl_to_vl, NULL},
    [REPAIR_AMEND_CONTRACT] = {repair_terms, NULL},
    [REPAIR_ESCROW_PACKAGE] = {repair_terms, NULL},
    [REPAIR_ADD_DOCUMENT] = {repair_document, NULL},
    [REPAIR_UPDATE_DOCUMENT] = {repair_document, NULL},
    [REPAIR_ACCOUNT_FOR_ASSET] = {repair_missing_asset, NULL},
    [REPAIR_SCHEDULE_OPTIC] = {repair_unscheduled_optics, NULL},
};

bool steps_know(RepairKind kind)
{
    return MAKERS[kind].planned || MAKERS[kind].inferred;
}

static void add_step(StepBuilder *builder, const StepMakers *makers, FindingItem found)
{
    unsigned first = builder->steps->len;
    if (found.item->inferred && makers->inferred) {
        makers->inferred(found.item->in_design ? builder->pattern : builder, found);
        for (unsigned i = first; found.item->in_design && i < builder->steps->len; i++)
            builder_carry_over(builder, builder->steps->pdata[i]);
    } else if (makers->planned) {
        makers->planned(builder, found);
    }
}

static void add_steps(StepBuilder *builder, const Finding *finding, GPtrArray *notes)
{
    const CheckRepair *repair = &finding->rule->check->repair;
    unsigned open = 0;
    FOR_EACH (const Item, item, finding->items) {
        if (!g_hash_table_contains(builder->closed, item))
            add_step(builder, &MAKERS[repair->kind], (FindingItem){finding, item});
        open += !g_hash_table_contains(builder->closed, item);
    }
    if (open == 0)
        return;
    const char *part = open < finding->items->len ? words_intern("%s of ", words_number(open)) : "";
    words_add_once(notes, words_intern("No step closes %s%s (%s): %s.", part,
                                       finding_label(finding), finding_summary(finding),
                                       repair->why_not ? repair->why_not
                                                       : "the evidence does not say what to do"));
}

GPtrArray *steps_for(const Inspection *inspection, const Costs *costs, GPtrArray *notes)
{
    GPtrArray *steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_free);
    g_autoptr(StepBuilder) builder = builder_new(inspection, costs, steps);
    for (unsigned i = 0; i < inspection->findings->len; i++)
        add_steps(builder, inspection->findings->pdata[i], notes);
    return steps;
}
