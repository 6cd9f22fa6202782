#include "inspector/checks/check.h"
#include "inspector/plan/remedy.h"
#include "models/base/words.h"

typedef struct {
    const char *rule;
    Remedial *remedy;
    Remedial *inferred;  /* for an item that no design backs, if that takes another way */
    const char *why_not; /* for an item that is left without a step */
} Treatment;

#define NO_PORT "the evidence shows no port that the cables could go to"

static const Treatment TREATMENTS[] = {
    {"dark", remedy_dark, remedy_inferred_dark, NO_PORT},
    {"miswired", remedy_miswired, remedy_inferred_miswired, NO_PORT},
    {"missing-switch", remedy_missing_switch, remedy_inferred_switch, NO_PORT},
    {"uneven-uplinks", NULL, remedy_uneven_uplinks, NO_PORT},
    {"extra-cable", .remedy = remedy_extra_cable},
    {"loopback-cable", .remedy = remedy_extra_cable},
    {"link-not-active", remedy_not_active,
     .why_not = "nothing shows where a port that is down should lead"},
    {"no-lid", .remedy = remedy_no_lid},
    {"tool-alarm", .why_not = "only running the tool again can show that its cause is gone"},
    {"oversubscribed", .why_not = "it takes more uplinks, or a claim that declares the ratio"},
    {"single-point-of-failure", .why_not = "it takes another switch, and no repair"},
    {"high-ber", .remedy = remedy_link},
    {"weak-lane", .remedy = remedy_link},
    {"light-loss", .remedy = remedy_link},
    {"rx-power-drift", .remedy = remedy_link},
    {"reduced-width", .remedy = remedy_link},
    {"reduced-speed", .remedy = remedy_link},
    {"flapping", .remedy = remedy_link},
    {"link-errors", .remedy = remedy_link},
    {"wrong-fec", .remedy = remedy_fec},
    {"small-mtu", .remedy = remedy_mtu},
    {"overheating", .remedy = remedy_overheating},
    {"failed-fan", .remedy = remedy_fan},
    {"failed-power-supply", .remedy = remedy_power_supply},
    {"firmware-drift", .remedy = remedy_firmware},
    {"adapter-firmware-drift", .remedy = remedy_firmware},
    {"no-subnet-manager", .remedy = remedy_no_manager},
    {"no-standby-manager", .remedy = remedy_no_standby},
    {"manager-priority", .remedy = remedy_priorities},
    {"routing-fallback", .remedy = remedy_fallback},
    {"routing-not-as-claimed", .remedy = remedy_routing_claim},
    {"partition-membership", .remedy = remedy_partitions},
    {"sl-to-vl", .remedy = remedy_sl_to_vl},
    {"licence-not-assignable", .remedy = remedy_terms},
    {"licence-expired", .remedy = remedy_terms},
    {"licence-too-small", .remedy = remedy_terms},
    {"support-not-assignable", .remedy = remedy_terms},
    {"takeover-not-escrowed", .remedy = remedy_terms},
    {"runbook-stale", .remedy = remedy_document},
    {"takeover-stale", .remedy = remedy_document},
    {"takeover-incomplete", .remedy = remedy_document},
    {"missing-asset", .remedy = remedy_missing_asset},
    {"unscheduled-optic", .remedy = remedy_unscheduled_optics},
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

static void treat_item(Works *works, const Treatment *treatment, Closure closure)
{
    unsigned first = works->steps->len;
    if (closure.item->inferred && treatment->inferred) {
        treatment->inferred(closure.item->in_design ? works->pattern : works, closure);
        for (unsigned i = first; closure.item->in_design && i < works->steps->len; i++)
            works_carry_over(works, works->steps->pdata[i]);
    } else if (treatment->remedy) {
        treatment->remedy(works, closure);
    }
}

static void treat(Works *works, const Finding *finding, GPtrArray *notes)
{
    Treatment treatment = treatment_of(finding);
    unsigned open = 0;
    for (unsigned i = 0; i < finding->items->len; i++) {
        const Item *item = finding_item(finding, i);
        if (!g_hash_table_contains(works->closed, item))
            treat_item(works, &treatment, (Closure){finding, item});
        open += !g_hash_table_contains(works->closed, item);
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
    g_autoptr(Works) works = works_new(inspection, costs, steps);
    for (unsigned i = 0; i < inspection->findings->len; i++)
        treat(works, inspection->findings->pdata[i], notes);
    return steps;
}
