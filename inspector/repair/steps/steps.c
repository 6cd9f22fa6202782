#include "inspector/findings/check.h"
#include "inspector/repair/steps/builder.h"
#include "models/base/words.h"

typedef struct {
    const char *rule;
    StepMaker *effect;
    StepMaker *inferred;  /* for an item that no design backs, if that takes another way */
    const char *why_not; /* for an item that is left without a step */
} Treatment;

#define NO_PORT "the evidence shows no port that the cables could go to"

static const Treatment TREATMENTS[] = {
    {"dark", repair_dark, repair_inferred_dark, NO_PORT},
    {"miswired", repair_miswired, repair_inferred_miswired, NO_PORT},
    {"missing-switch", repair_missing_switch, repair_inferred_switch, NO_PORT},
    {"uneven-uplinks", NULL, repair_uneven_uplinks, NO_PORT},
    {"extra-cable", .effect = repair_extra_cable},
    {"loopback-cable", .effect = repair_extra_cable},
    {"link-not-active", repair_not_active,
     .why_not = "nothing shows where a port that is down should lead"},
    {"no-lid", .effect = repair_no_lid},
    {"tool-alarm", .why_not = "only running the tool again can show that its cause is gone"},
    {"oversubscribed", .why_not = "it takes more uplinks, or a claim that declares the ratio"},
    {"single-point-of-failure", .why_not = "it takes another switch, and no repair"},
    {"high-ber", .effect = repair_link},
    {"weak-lane", .effect = repair_link},
    {"light-loss", .effect = repair_link},
    {"rx-power-drift", .effect = repair_link},
    {"reduced-width", .effect = repair_link},
    {"reduced-speed", .effect = repair_link},
    {"flapping", .effect = repair_link},
    {"link-errors", .effect = repair_link},
    {"wrong-fec", .effect = repair_fec},
    {"small-mtu", .effect = repair_mtu},
    {"overheating", .effect = repair_overheating},
    {"failed-fan", .effect = repair_fan},
    {"failed-power-supply", .effect = repair_power_supply},
    {"firmware-drift", .effect = repair_firmware},
    {"adapter-firmware-drift", .effect = repair_firmware},
    {"no-subnet-manager", .effect = repair_no_manager},
    {"no-standby-manager", .effect = repair_no_standby},
    {"manager-priority", .effect = repair_priorities},
    {"routing-fallback", .effect = repair_fallback},
    {"routing-not-as-claimed", .effect = repair_routing_claim},
    {"partition-membership", .effect = repair_partitions},
    {"sl-to-vl", .effect = repair_sl_to_vl},
    {"licence-not-assignable", .effect = repair_terms},
    {"licence-expired", .effect = repair_terms},
    {"licence-too-small", .effect = repair_terms},
    {"support-not-assignable", .effect = repair_terms},
    {"takeover-not-escrowed", .effect = repair_terms},
    {"runbook-stale", .effect = repair_document},
    {"takeover-stale", .effect = repair_document},
    {"takeover-incomplete", .effect = repair_document},
    {"missing-asset", .effect = repair_missing_asset},
    {"unscheduled-optic", .effect = repair_unscheduled_optics},
    {"unreadable", .why_not = "what the devices will show once they answer is not known"},
    {"counters-cleared", .why_not = "only time under load can show what was wiped"},
    {"duplicate-guid", .why_not = "only their labels can say which GUID each device should have"},
    {"claim-not-met", .why_not = "it takes a new build or a new claim, and no repair"},
};

static Treatment treatment_of(const Finding *finding)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TREATMENTS); i++)
        if (finding_is(finding, TREATMENTS[i].rule))
            return TREATMENTS[i];
    return (Treatment){.why_not = "only its author can say what would close it"};
}

static void treat_item(StepBuilder *builder, const Treatment *treatment, FindingItem found)
{
    unsigned first = builder->steps->len;
    if (found.item->inferred && treatment->inferred) {
        treatment->inferred(found.item->in_design ? builder->pattern : builder, found);
        for (unsigned i = first; found.item->in_design && i < builder->steps->len; i++)
            builder_carry_over(builder, builder->steps->pdata[i]);
    } else if (treatment->effect) {
        treatment->effect(builder, found);
    }
}

static void treat(StepBuilder *builder, const Finding *finding, GPtrArray *notes)
{
    Treatment treatment = treatment_of(finding);
    unsigned open = 0;
    for (unsigned i = 0; i < finding->items->len; i++) {
        const Item *item = finding_item(finding, i);
        if (!g_hash_table_contains(builder->closed, item))
            treat_item(builder, &treatment, (FindingItem){finding, item});
        open += !g_hash_table_contains(builder->closed, item);
    }
    if (open == 0)
        return;
    const char *part = open < finding->items->len ? words_intern("%s of ", words_number(open)) : "";
    words_add_once(notes, words_intern("No step closes %s%s (%s): %s.", part,
                                       finding_label(finding), finding_summary(finding),
                                       treatment.why_not ? treatment.why_not
                                                         : "the evidence does not say what to do"));
}

GPtrArray *steps_for(const Inspection *inspection, const Costs *costs, GPtrArray *notes)
{
    GPtrArray *steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_free);
    g_autoptr(StepBuilder) builder = builder_new(inspection, costs, steps);
    for (unsigned i = 0; i < inspection->findings->len; i++)
        treat(builder, inspection->findings->pdata[i], notes);
    return steps;
}
