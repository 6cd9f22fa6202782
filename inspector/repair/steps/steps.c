#include "inspector/repair/steps/steps.h"
#include "inspector/findings/summary.h"
#include "inspector/repair/steps/builder.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"

typedef struct {
    StepMaker *planned;
    StepMaker *inferred; /* for an item that no design backs, if that takes another way */
    bool moves_data;     /* every such step does; otherwise its maker decides */
} StepMakers;

static const StepMakers MAKERS[REPAIR_KINDS] = {
    [REPAIR_CLEAN_LINK] = {.planned = repair_link},
    [REPAIR_RESEAT_LINK] = {.planned = repair_link},
    [REPAIR_REPLACE_MODULE] = {.planned = repair_link},
    [REPAIR_RECONNECT_CABLE] = {repair_dark, repair_inferred_dark, .moves_data = true},
    [REPAIR_MOVE_CABLE] = {repair_miswired, repair_inferred_miswired, .moves_data = true},
    [REPAIR_REMOVE_CABLE] = {.planned = repair_extra_cable, .moves_data = true},
    [REPAIR_ADD_UPLINKS] = {.inferred = repair_uneven_uplinks, .moves_data = true},
    [REPAIR_RESTORE_SWITCH] = {.planned = repair_missing_switch,
                               .inferred = repair_inferred_switch},
    [REPAIR_RESTORE_AIRFLOW] = {.planned = repair_overheating},
    [REPAIR_REPLACE_FAN] = {.planned = repair_fan},
    [REPAIR_REPLACE_POWER_SUPPLY] = {.planned = repair_power_supply},
    [REPAIR_UPDATE_FIRMWARE] = {.planned = repair_firmware},
    [REPAIR_ACTIVATE_PORT] = {.planned = repair_not_active, .moves_data = true},
    [REPAIR_ASSIGN_LID] = {.planned = repair_no_lid, .moves_data = true},
    [REPAIR_SET_FEC] = {.planned = repair_fec, .moves_data = true},
    [REPAIR_SET_MTU] = {.planned = repair_mtu, .moves_data = true},
    [REPAIR_START_MASTER] = {.planned = repair_no_manager, .moves_data = true},
    [REPAIR_START_STANDBY] = {.planned = repair_no_standby},
    [REPAIR_SET_PRIORITIES] = {.planned = repair_priorities},
    [REPAIR_RESTORE_ROUTING] = {.planned = repair_fallback, .moves_data = true},
    [REPAIR_SET_ROUTING] = {.planned = repair_routing_claim, .moves_data = true},
    [REPAIR_SET_PARTITIONS] = {.planned = repair_partitions, .moves_data = true},
    [REPAIR_SET_SL_TO_VL] = {.planned = repair_sl_to_vl},
    [REPAIR_ENABLE_PFC] = {.planned = repair_pfc},
    [REPAIR_SET_CLASS] = {.planned = repair_class},
    [REPAIR_SET_HEADROOM] = {.planned = repair_headroom},
    [REPAIR_SET_ECN] = {.planned = repair_ecn},
    [REPAIR_START_WATCHDOG] = {.planned = repair_watchdog},
    [REPAIR_RESET_ADAPTER] = {.planned = repair_storm},
    [REPAIR_SET_GID] = {.planned = repair_gid, .moves_data = true},
    [REPAIR_START_SESSION] = {.planned = repair_session, .moves_data = true},
    [REPAIR_SET_FRAME] = {.planned = repair_frame, .moves_data = true},
    [REPAIR_MATCH_FEC] = {.planned = repair_unequal_fec, .moves_data = true},
    [REPAIR_SET_SEEDS] = {.planned = repair_seeds, .moves_data = true},
    [REPAIR_AMEND_CONTRACT] = {.planned = repair_terms},
    [REPAIR_ESCROW_PACKAGE] = {.planned = repair_terms},
    [REPAIR_ADD_DOCUMENT] = {.planned = repair_document},
    [REPAIR_UPDATE_DOCUMENT] = {.planned = repair_document},
    [REPAIR_ACCOUNT_FOR_ASSET] = {.planned = repair_missing_asset},
    [REPAIR_SCHEDULE_OPTIC] = {.planned = repair_unscheduled_optics},
    [REPAIR_BY_ACT] = {.planned = repair_by_act},
};

bool steps_know(RepairKind kind)
{
    return MAKERS[kind].planned || MAKERS[kind].inferred;
}

static void add_step(StepBuilder *builder, const StepMakers *makers, FindingItem reported)
{
    unsigned first = builder->steps->len;
    bool by_pattern = reported.item->inferred && makers->inferred;
    bool in_design = by_pattern && reported.item->in_design;
    StepMaker *make = by_pattern ? makers->inferred : makers->planned;
    if (make)
        make(in_design ? builder->pattern : builder, reported);
    for (unsigned i = first; i < builder->steps->len; i++) {
        Step *step = builder->steps->pdata[i];
        step->moves_data |= makers->moves_data;
        if (in_design)
            builder_apply_to_fabric(builder, step);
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
    sentences_add_once(notes, "No step closes %s%s (%s): %s.", part, finding_label(finding),
                       finding_summary(finding),
                       repair->why_not ? repair->why_not : "the evidence does not say what to do");
}

GPtrArray *steps_for(const Inspection *inspection, const Costs *costs, GPtrArray *notes)
{
    GPtrArray *steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_free);
    g_autoptr(StepBuilder) builder = builder_new(inspection, costs, steps);
    for (int own = 0; own < 2; own++)
        FOR_EACH_POINTER (const Finding, finding, inspection->findings)
            if (finding_has_trait(finding, TRAIT_OWN) == own)
                add_steps(builder, finding, notes);
    return steps;
}
