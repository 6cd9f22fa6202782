#include "scenarios/campaign/shrink.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/suite/workers.h"

typedef struct {
    Draft *smallest;
    json_t *outcome; /* of the smallest */
    const json_t *failure;
    const Rules *rules;
    Draft candidate;
    bool accepted;
} Shrinking;

static json_t *run_candidate(unsigned index G_GNUC_UNUSED, void *context, GError **error)
{
    const Shrinking *shrinking = context;
    return run_outcome(&shrinking->candidate, shrinking->rules,
                       json_text_at(shrinking->failure, "type"), error);
}

static bool weigh_candidate(unsigned index G_GNUC_UNUSED, json_t *result, const char *cause,
                            void *context)
{
    Shrinking *shrinking = context;
    g_autoptr(json_t) outcome = result ? json_incref(result) : run_error_outcome(cause);
    shrinking->accepted = run_failure_like(outcome, shrinking->failure);
    if (shrinking->accepted) {
        json_decref(shrinking->outcome);
        shrinking->outcome = g_steal_pointer(&outcome);
        *shrinking->smallest = shrinking->candidate;
    }
    return true;
}

/* Takes the candidate if it fails alike. It has a process to itself, since the failure may be a
 * crash. */
static bool attempt(Shrinking *shrinking, Draft candidate)
{
    shrinking->candidate = candidate;
    shrinking->accepted = false;
    FatTreeCounts counts;
    if (candidate.recorded || fat_tree_count(&candidate.fabric, &counts, NULL, NULL))
        workers_run(&(Workers){1, 1, RUN_TIMEOUT_S, run_candidate, weigh_candidate, shrinking},
                    NULL);
    return shrinking->accepted;
}

static bool drop_faults(Shrinking *shrinking)
{
    bool smaller = false;
    for (unsigned i = shrinking->smallest->fault_count; i-- > 0;)
        smaller |= attempt(shrinking, draft_without(shrinking->smallest, i));
    return smaller;
}

/* A fault that names no target fits a smaller fabric. */
static bool drop_names(Shrinking *shrinking)
{
    bool smaller = false;
    for (unsigned i = 0; i < shrinking->smallest->fault_count; i++) {
        Draft candidate = *shrinking->smallest;
        smaller |= g_steal_pointer(&candidate.faults[i].target) && attempt(shrinking, candidate);
    }
    return smaller;
}

static bool drop_options(Shrinking *shrinking)
{
    enum {
        PATH,
        NO_DESIGN,
        NO_CLAIMS,
        COPPER,
        DGX,
        MANAGER_SLOT,
        TIERS,
        SPINES,
        ROUTING,
        SEED,
        OPTION_COUNT
    };
    bool smaller = false;
    for (unsigned option = 0; option < OPTION_COUNT; option++) {
        Draft candidate = *shrinking->smallest;
        FatTree *fabric = &candidate.fabric;
        fabric->copper = option == COPPER ? COPPER_NONE : fabric->copper;
        fabric->dgx = option == DGX ? false : fabric->dgx;
        fabric->manager_slot = option == MANAGER_SLOT ? false : fabric->manager_slot;
        fabric->tiers = option == TIERS ? 0 : fabric->tiers;
        fabric->spines = option == SPINES ? 0 : fabric->spines;
        candidate.routing = option == ROUTING ? ROUTING_ADAPTIVE : candidate.routing;
        candidate.path = option == PATH ? (EvidencePath){PATH_MADS, 0} : candidate.path;
        candidate.no_design &= option != NO_DESIGN;
        candidate.no_claims &= option != NO_CLAIMS;
        candidate.seed = option == SEED ? 1 : candidate.seed;
        g_autofree char *before = draft_text(shrinking->smallest, false);
        g_autofree char *after = draft_text(&candidate, false);
        smaller |= !g_str_equal(before, after) && attempt(shrinking, candidate);
    }
    return smaller;
}

static bool drop_untidiness(Shrinking *shrinking)
{
    bool smaller = false;
    for (UntidyKind kind = 0; kind < UNTIDY_KINDS; kind++) {
        Draft candidate = *shrinking->smallest;
        candidate.untidy &= ~UNTIDY_BIT(kind);
        smaller |= candidate.untidy != shrinking->smallest->untidy && attempt(shrinking, candidate);
    }
    return smaller;
}

static bool drop_tools(Shrinking *shrinking)
{
    bool smaller = false;
    const Preset *preset = shrinking->smallest->fabric.preset;
    bool planar = preset && preset->speed == SPEED_XDR;
    for (Tool tool = 0; tool < TOOL_KINDS; tool++) {
        Draft candidate = *shrinking->smallest;
        candidate.path.tools &= ~(1U << tool);
        smaller |= path_readings(candidate.path, planar) & SEEN_WIRING &&
                   path_has_tool(shrinking->smallest->path, tool) && attempt(shrinking, candidate);
    }
    return smaller;
}

static bool drop_nodes(Shrinking *shrinking)
{
    unsigned fewest = 2 + shrinking->smallest->fabric.manager_slot; /* a fabric joins hosts */
    unsigned before = shrinking->smallest->fabric.nodes;
    for (unsigned step = before - MIN(before, fewest); step > 0;) {
        Draft candidate = *shrinking->smallest;
        candidate.fabric.nodes -= step;
        step =
            attempt(shrinking, candidate) ? MIN(step, candidate.fabric.nodes - fewest) : step / 2;
    }
    return shrinking->smallest->fabric.nodes < before;
}

/* Each fault keeps the days that it needs, or a shorter run would miss it for want of time. */
static bool drop_days(Shrinking *shrinking)
{
    Draft candidate = *shrinking->smallest;
    bool late = false;
    for (unsigned i = 0; i < candidate.fault_count; i++) {
        late |= candidate.faults[i].day > 0;
        candidate.faults[i].day = 0;
    }
    bool smaller = late && attempt(shrinking, candidate);
    candidate = *shrinking->smallest;
    candidate.days = 1;
    for (unsigned i = 0; i < candidate.fault_count; i++)
        candidate.days =
            MAX(candidate.days, candidate.faults[i].day + candidate.faults[i].needs_days);
    return (candidate.days < shrinking->smallest->days && attempt(shrinking, candidate)) || smaller;
}

static json_t *describe(const Shrinking *shrinking)
{
    const Draft *draft = shrinking->smallest;
    const json_t *failure = run_failure_like(shrinking->outcome, shrinking->failure);
    const char *type = json_text_at(failure, "type");
    bool repaired = g_str_equal(type, FAILURE_NOT_RESTORED);
    const char *expect = "ports: planted";
    if (g_strv_contains(BROKEN_TYPES, type))
        expect = "promises: kept";
    else if (repaired)
        expect = "total: 100";
    else if (g_str_equal(type, FAILURE_SCORE_ROSE))
        expect = words_intern("total: %u # or less: it is the score without the %s",
                              json_count_at(shrinking->outcome, "total_without_last"),
                              json_text_at(failure, "kind"));
    g_autofree char *quoted = json_dumps(json_object_get(failure, "detail"), JSON_ENCODE_ANY);
    g_autofree char *text = draft_text(draft, repaired);
    return json_pack(
        "{so sO si si}", "scenario",
        json_sprintf("description: %s\n%sexpect:\n  %s\n", quoted, text, expect), "detail",
        json_object_get(failure, "detail"), "faults", draft->fault_count, "nodes",
        draft->recorded ? json_count_at(shrinking->outcome, "nodes") : draft->fabric.nodes);
}

json_t *shrink(Draft *draft, const json_t *failure, const Rules *rules, GError **error)
{
    Shrinking shrinking = {.smallest = draft, .failure = failure, .rules = rules};
    if (!attempt(&shrinking, *draft)) {
        error_set(error, "it did not fail in the same way a second time");
        return NULL;
    }
    static bool (*const STEPS[])(Shrinking *) = {
        drop_faults, drop_untidiness, drop_days, drop_options, drop_tools, drop_names, drop_nodes};
    for (size_t step = 0, idle = 0; idle < G_N_ELEMENTS(STEPS); step++)
        idle = STEPS[step % G_N_ELEMENTS(STEPS)](&shrinking) ? 0 : idle + 1;
    json_t *shrunk = describe(&shrinking);
    json_decref(shrinking.outcome);
    return shrunk;
}
