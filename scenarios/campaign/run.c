#include "scenarios/campaign/run.h"

#include "inspector/findings/summary.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/scenario/read.h"

/* A draft as it is played, by way of its text, so that `ibtwin run` sees the same in the file. */
typedef struct {
    Scenario *scenario;
    Play play;
} Run;

static void run_clear(Run *run)
{
    play_clear(&run->play);
    g_clear_pointer(&run->scenario, scenario_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static bool run_open(Run *run, const Draft *draft, bool repaired, const Rules *rules,
                     GError **error)
{
    run->scenario = draft_scenario(draft, repaired, error);
    return run->scenario && play_open(&run->play, run->scenario, rules, error);
}

static void add_failure(json_t *failures, const char *type, const char *kind, const char *detail)
{
    json_array_append_new(
        failures, json_pack("{ss ss so}", "type", type, "kind", kind, "detail", json_text(detail)));
}

/* The first ledger entry of the fault that a sign belongs to. */
static const Planted *fault_of(const FaultSign *sign)
{
    const Planted *planted = sign->planted;
    while (planted->continues)
        planted--;
    return planted;
}

static bool on_one_link(const Twin *twin, const FaultSign *a, const FaultSign *b)
{
    return a->port != NO_ID && b->port != NO_ID &&
           state_port(twin->state, a->port)->module == state_port(twin->state, b->port)->module;
}

static bool on_one_device(const Twin *twin, const FaultSign *a, const FaultSign *b)
{
    if (a->node == NO_ID || b->node == NO_ID)
        return false;
    uint32_t host = twin->layout->positions[a->node].host;
    return a->node == b->node || (host != NO_ID && host == twin->layout->positions[b->node].host);
}

/* The closest that a fault comes to any other. */
static const char *what_is_shared(const Play *play, const Planted *fault)
{
    const FaultSign *signs = (const FaultSign *)(void *)play->audit.signs->data;
    const FaultSign *end = signs + play->audit.signs->len;
    const char *shared = NULL;
    for (const FaultSign *own = signs; own < end; own++)
        for (const FaultSign *other = signs; fault_of(own) == fault && other < end; other++) {
            if (fault_of(other) == fault)
                continue;
            if (on_one_link(play->twin, own, other))
                return "link";
            shared = on_one_device(play->twin, own, other) ? "device" : shared;
        }
    return shared;
}

/* One miss makes a fault missed. It is hidden only if it shows nowhere. */
static json_t *judge_fault(const Play *play, const Planted *fault, json_t *failures)
{
    g_autoptr(GPtrArray) missed = g_ptr_array_new();
    const char *fate = fault->kind->found_as ? NULL : FATE_IN_A_HOST;
    FOR_EACH (const FaultSign, sign, play->audit.signs) {
        if (fault_of(sign) != fault)
            continue;
        if (sign_is_missed(sign))
            g_ptr_array_add(missed, (gpointer)sign->place);
        else if (sign->found || !fate)
            fate = sign->found ? "found" : sign->mask->id;
    }
    if (missed->len > 0)
        add_failure(failures, FAILURE_MISSED, fault->kind->name,
                    words_intern("%s does not report %s", fault->kind->found_as,
                                 words_list(missed, MOST_PLANTED_PORTS)));
    return json_pack("{ss ss ss?}", "kind", fault->kind->name, "fate",
                     missed->len ? FAILURE_MISSED : fate, "shares", what_is_shared(play, fault));
}

static void judge_alarms(const Play *play, json_t *failures)
{
    const GArray *alarms = play->audit.false_alarms;
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (unsigned i = 0; i < alarms->len; i++) {
        const Difference *alarm = &g_array_index(alarms, Difference, i);
        g_ptr_array_add(places, (gpointer)alarm->place);
        if (i + 1 < alarms->len && alarm[1].rule == alarm->rule)
            continue;
        add_failure(
            failures, FAILURE_FALSE_ALARM, alarm->rule,
            words_intern("%s reports %s", alarm->rule, words_list(places, MOST_PLANTED_PORTS)));
        g_ptr_array_set_size(places, 0);
    }
}

/* Whether a fault that the rule reported has gone out of sight, or has lost its effect. The audit
 * grants the first only if the report lists it as unverified. */
static bool lost_evidence(const Play *fewer, const Play *more, const char *rule)
{
    const GArray *lists[] = {fewer->audit.signs, fewer->audit.consequences};
    for (size_t l = 0; l < G_N_ELEMENTS(lists); l++)
        FOR_EACH (const FaultSign, sign, lists[l]) {
            const Mask *mask = sign->found && g_str_equal(sign->rule, rule)
                                   ? ledger_mask(more->twin, &more->audit.said, sign)
                                   : NULL;
            if (mask && mask->effect != MASK_ALIKE)
                return true;
        }
    return false;
}

static unsigned count_unverified(const Play *play)
{
    return play->inspection->unverified.devices->len + play->inspection->unverified.ports->len;
}

static unsigned fall(unsigned from, unsigned to)
{
    return from - MIN(to, from);
}

/* The score may rise by no more than the findings that lost their evidence had cost. */
static void judge_rise(const Play *fewer, const Play *more, const DraftFault *last,
                       json_t *failures)
{
    unsigned excused = 0;
    FOR_EACH_POINTER (const Finding, before, fewer->inspection->findings) {
        const Finding *now = inspection_finding(more->inspection, before->rule->check);
        if (lost_evidence(fewer, more, before->rule->check->id))
            excused += fall(before->points, now->points);
        else if (count_unverified(more) > count_unverified(fewer)) /* only its symptoms went */
            excused += MIN(fall(before->points, now->points),
                           fall(before->explained_points, now->explained_points));
    }
    const Score *was = &fewer->inspection->score;
    const Score *is = &more->inspection->score;
    if (is->total > was->total + excused)
        add_failure(failures, FAILURE_SCORE_ROSE, last->kind->name,
                    words_intern("one more %s takes the score from %u to %u", last->kind->name,
                                 was->total, is->total));
}

static void judge_repair(const Play *repaired, json_t *failures)
{
    const Inspection *inspection = repaired->inspection;
    /* No repair undoes the past, such as a master that several faults made change. */
    const Finding *left = inspection->findings->len > 0 ? inspection->findings->pdata[0] : NULL;
    if (!left)
        return;
    bool stays = inspection->findings->len == 1 && finding_has_trait(left, TRAIT_OF_THE_PAST) &&
                 repaired->audit.false_alarms->len == 0;
    if (inspection->score.total + (stays ? left->points : 0) == inspection->score.out_of)
        return;
    add_failure(failures, FAILURE_NOT_RESTORED, left->rule->check->id,
                words_intern("with everything repaired the score is %u: %s",
                             inspection->score.total, finding_summary(left)));
}

/* These two test the scoring, which is the same by any path, so the quickest alone makes them. */
static bool judge_scoring(const Draft *draft, const Play *whole, json_t *outcome, GError **error)
{
    g_auto(Run) fewer = {0};
    g_auto(Run) repaired = {0};
    Draft without_last = draft->fault_count ? draft_without(draft, draft->fault_count - 1) : *draft;
    if (!run_open(&fewer, &without_last, false, whole->rules, error) ||
        !run_open(&repaired, draft, true, whole->rules, error))
        return false;
    json_t *failures = json_object_get(outcome, "failures");
    if (draft->fault_count > 0 && !draft->no_design && !(draft->untidy & UNTIDY_DESIGNS))
        judge_rise(&fewer.play, whole, &draft->faults[draft->fault_count - 1], failures);
    judge_repair(&repaired.play, failures);
    json_object_set_new(outcome, "total_without_last",
                        json_integer(fewer.play.inspection->score.total));
    return true;
}

static bool judge_promises(Play *play, json_t *outcome, GError **error)
{
    static const char *const FATES[] = {
        [PLAN_EMPTY] = NULL, [PLAN_BORNE_OUT] = "borne_out", [PLAN_WARNED] = "warned"};
    g_auto(Promises) promises;
    if (!promises_judge(play, &promises, error))
        return false;
    FOR_EACH (const Broken, broken, promises.broken)
        add_failure(json_object_get(outcome, "failures"), broken->type, broken->kind,
                    broken->detail);
    json_object_set_new(outcome, "plan", json_text(FATES[promises.plan]));
    return true;
}

static const char *design_of(const Draft *draft)
{
    return draft->no_design                 ? DESIGN_NONE
           : draft->untidy & UNTIDY_DESIGNS ? untidy_words(draft->untidy & UNTIDY_DESIGNS)
                                            : DESIGN_TIDY;
}

static unsigned count_gpu_hosts(const Layout *layout)
{
    unsigned count = 0;
    for (uint32_t host = 0; host < layout->host_count; host++)
        count += layout->hosts[host].compute;
    return count;
}

static bool is_sought(const char *sought, const char *const *types)
{
    return !sought || g_str_equal(sought, FAILURE_ERROR) || g_strv_contains(types, sought);
}

json_t *run_outcome(const Draft *draft, const Rules *rules, const char *sought, GError **error)
{
    g_auto(Run) run = {0};
    if (!run_open(&run, draft, false, rules, error))
        return NULL;
    Play *whole = &run.play;
    json_t *faults = json_array();
    json_t *failures = json_array();
    FOR_EACH (const Planted, planted, whole->twin->ledger)
        if (!planted->continues)
            json_array_append_new(faults, judge_fault(whole, planted, failures));
    judge_alarms(whole, failures);
    g_autoptr(json_t) outcome =
        json_pack("{ss si si ss ss sb sb so so si}", "preset",
                  draft->recorded ? PRESET_RECORDED : draft->fabric.preset->name, "nodes",
                  count_gpu_hosts(whole->twin->layout), "units", whole->twin->layout->units, "path",
                  PATH_NAMES[draft->path.kind], "design", design_of(draft), "untidy",
                  (draft->untidy & ~UNTIDY_PAPERS) != 0, "passed",
                  whole->inspection->score.result == RESULT_PASS, "faults", faults, "failures",
                  failures, "total", whole->inspection->score.total);
    bool scores = draft->path.kind == PATH_MADS && !draft->recorded &&
                  is_sought(sought, RULES(FAILURE_SCORE_ROSE, FAILURE_NOT_RESTORED));
    return (!scores || judge_scoring(draft, whole, outcome, error)) &&
                   (!is_sought(sought, BROKEN_TYPES) || judge_promises(whole, outcome, error))
               ? g_steal_pointer(&outcome)
               : NULL;
}

json_t *run_error_outcome(const char *cause)
{
    json_t *failures = json_array();
    add_failure(failures, FAILURE_ERROR,
                g_str_has_prefix(cause, "the scenario:") ? "refused" : "crashed", cause);
    return json_pack("{s[] so}", "faults", "failures", failures);
}

static bool each_has(const json_t *list, const char *first, const char *second)
{
    FOR_EACH_JSON (entry, list)
        if (!json_text_at(entry, first) || !json_text_at(entry, second) ||
            !json_text_at(entry, "kind"))
            return false;
    return json_is_array(list);
}

bool run_is_outcome(const json_t *outcome)
{
    return each_has(json_object_get(outcome, "faults"), "kind", "fate") &&
           each_has(json_object_get(outcome, "failures"), "type", "detail");
}

json_t *run_failure_like(const json_t *outcome, const json_t *like)
{
    FOR_EACH_JSON (failure, json_object_get(outcome, "failures"))
        if (json_equal(json_object_get(failure, "type"), json_object_get(like, "type")) &&
            json_equal(json_object_get(failure, "kind"), json_object_get(like, "kind")))
            return failure;
    return NULL;
}
