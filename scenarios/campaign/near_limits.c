#include "scenarios/campaign/near_limits.h"

#include "inspector/checks/all.h"
#include "inspector/checks/high_ber.h"
#include "models/base/words.h"
#include "scenarios/outcomes/play.h"
#include "twin/hardware/lanes.h"
#include "twin/hardware/sensors.h"

const double DOSES[DOSE_COUNT] = {0.5, 0.7, 0.9, 1.1, 1.4, 2};

/* One fault, which a selector has aimed in a twin that is otherwise sound. */
typedef struct {
    Draft draft;
    const Rules *rules;
    double limit; /* the rule's; NaN if it comes from the table of error limits */
    double dose;
} Trial;

typedef struct {
    const Check *check;
    const char *limit;
    const FaultKind *kind; /* NULL if the fabric is built that way */
    unsigned days;
    bool (*set)(Trial *trial); /* gives the fault its arguments; false if it cannot */
} Threshold;

G_GNUC_PRINTF(2, 3)
static bool with(Trial *trial, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    trial->draft.faults[0].arguments = words_intern_va(format, args);
    va_end(args);
    return true;
}

static double size_of(const Trial *trial)
{
    return trial->dose * trial->limit;
}

/* The twin at time 0, with the fault's target first in its ledger. */
static Twin *aimed_twin(const Trial *trial)
{
    g_autoptr(Scenario) scenario = draft_scenario(&trial->draft, false, NULL);
    return scenario ? scenario_build(scenario, NULL) : NULL;
}

static bool set_raw_ber(Trial *trial)
{
    g_autoptr(Twin) twin = aimed_twin(trial);
    if (!twin)
        return false;
    g_autoptr(Evidence) evidence = evidence_new();
    g_autoptr(Snapshot) now = twin_telemetry(twin);
    evidence_add(evidence, now);
    Survey *survey = survey_new(evidence, trial->rules);
    for (PortId row = 0; row < now->topology->port_count; row++)
        if (twin->seen_ports[row] == g_array_index(twin->ledger, Planted, 0).ports[0])
            trial->limit = high_ber_raw_limit(survey, row);
    survey_free(survey);
    return with(trial, ", ber: %.3g, over: 0s", size_of(trial));
}

static bool set_drops(Trial *trial)
{
    return with(trial, ", per_day: %.3g", size_of(trial) / trial->draft.days);
}

static bool set_errors(Trial *trial)
{
    return with(trial, ", per_hour: %.0f", size_of(trial));
}

static bool set_loss(Trial *trial)
{
    return with(trial, ", loss_db: %.3g", size_of(trial));
}

static bool set_step(Trial *trial)
{
    trial->draft.faults[0].day = trial->draft.days / 2;
    return set_loss(trial);
}

static bool set_drift(Trial *trial)
{
    return with(trial, ", loss_db: %.3g, over: %ud", size_of(trial), trial->draft.days);
}

/* The dose is of the ratio's excess over 1. A dying laser's bias rises by three quarters over its
 * whole time, until it is half as much again. */
static bool set_bias(Trial *trial)
{
    return with(trial, ", over: %.0fh",
                24 * trial->draft.days * 0.75 / (trial->dose * (trial->limit - 1)));
}

/* The dose is of the rise that would bring it to the limit. */
static bool set_heat(Trial *trial, bool of_chip)
{
    g_autoptr(Twin) twin = aimed_twin(trial);
    if (!twin || !twin_advance(twin, DAY_S, NULL, NULL))
        return false;
    NodeId node = g_array_index(twin->ledger, Planted, 0).nodes[0];
    double now_c =
        of_chip ? (double)sensors_chip_temperature(twin->state, node) / MTMP_STEPS_PER_C : NAN;
    FOR_EACH_PORT (port, twin->as_built->topology, node) {
        const TwinModule *module = sensors_module_in(twin->state, port);
        if (!of_chip && module && module->medium == MEDIUM_OPTICAL)
            now_c = fmax(now_c, (double)sensors_module(twin->state, port).temperature /
                                    MODULE_STEPS_PER_C);
    }
    return !isnan(now_c) && with(trial, ", rise_c: %.1f", trial->dose * (trial->limit - now_c));
}

static bool set_module_heat(Trial *trial)
{
    return with(trial, ", rise_c: 0") && set_heat(trial, false);
}

/* Optics would be over their own limit first. */
static bool set_chip_heat(Trial *trial)
{
    trial->draft.fabric.copper = COPPER_ALL;
    return !trial->draft.recorded && with(trial, ", rise_c: 0") && set_heat(trial, true);
}

/* The limit is a least age, so a larger dose is a later clearing. */
static bool set_clearing(Trial *trial)
{
    return with(trial, ", at: %.0fm", 60 * (24 * trial->draft.days - trial->limit / trial->dose));
}

static bool set_lost_requests(Trial *trial)
{
    enum { REQUESTS_TO_AN_ADAPTER = 15 };
    return with(trial, ", tier: host, share: %.3g", size_of(trial) / REQUESTS_TO_AN_ADAPTER);
}

static bool set_age(Trial *trial)
{
    return with(trial, ", age: %.0fd", size_of(trial) - trial->draft.days);
}

/* Each reboot is in a day of its own, so that the daily evidence shows it. */
static bool set_reboots(Trial *trial)
{
    long reboots = MAX(lround(size_of(trial)), 1);
    trial->draft.days = 2 * reboots + 2;
    return with(trial, ", tier: leaf, at: 3d, until: 3d5m, every: 2d");
}

static bool set_sag(Trial *trial)
{
    return with(trial, ", loss: %.3g", size_of(trial) / 100);
}

/* The dose is of the ratio's excess over 1. */
static bool set_thinness(Trial *trial)
{
    enum { UPLINKS = 20 };
    Draft *draft = &trial->draft;
    unsigned nodes = lround(UPLINKS * (1 + trial->dose * (trial->limit - 1)));
    draft->fabric = (FatTree){preset_find("h100-ndr", NULL), nodes, nodes, .uplinks = UPLINKS};
    draft->untidy &= ~UNTIDY_BUILDS;
    draft->protocol = PROTOCOL_INFINIBAND;
    draft->routing = ROUTING_ADAPTIVE;
    draft->no_claims = true;
    return !draft->recorded;
}

extern const FaultKind FAULT_BAD_PACKETS, FAULT_BER_DRIFT, FAULT_COUNTERS_CLEARED,
    FAULT_DEAD_SWITCH, FAULT_DIM_LANE, FAULT_DIRTY_CONNECTOR, FAULT_DYING_LANE, FAULT_FLAPPING,
    FAULT_HOT_ADAPTER, FAULT_HOT_SWITCH, FAULT_MAD_LOSS, FAULT_RX_POWER_DRIFT, FAULT_STALE_RUNBOOK,
    FAULT_STALE_TAKEOVER;

static const Threshold THRESHOLDS[] = {
    {&CHECK_HIGH_BER, "raw", &FAULT_BER_DRIFT, 2, set_raw_ber},
    {&CHECK_FLAPPING, "max_downs", &FAULT_FLAPPING, 4, set_drops},
    {&CHECK_LINK_ERRORS, "max_per_hour", &FAULT_BAD_PACKETS, 2, set_errors},
    {&CHECK_LIGHT_LOSS, "max_path_loss_db", &FAULT_DIRTY_CONNECTOR, 1, set_loss},
    {&CHECK_LIGHT_LOSS, "max_step_db", &FAULT_DIRTY_CONNECTOR, 8, set_step},
    {&CHECK_RX_POWER_DRIFT, "max_loss_db", &FAULT_RX_POWER_DRIFT, 14, set_drift},
    {&CHECK_WEAK_LANE, "max_fade_db", &FAULT_DIM_LANE, 1, set_loss},
    {&CHECK_WEAK_LANE, "max_bias_ratio", &FAULT_DYING_LANE, 4, set_bias},
    {&CHECK_OVERHEATING, "max_module_c", &FAULT_HOT_SWITCH, 1, set_module_heat},
    {&CHECK_OVERHEATING, "max_chip_c", &FAULT_HOT_SWITCH, 1, set_chip_heat},
    {&CHECK_COUNTERS_CLEARED, "min_hours", &FAULT_COUNTERS_CLEARED, 4, set_clearing},
    {&CHECK_UNREADABLE, "max_unanswered", &FAULT_MAD_LOSS, 1, set_lost_requests},
    {&CHECK_RECURRING_INCIDENT, "max_times", &FAULT_DEAD_SWITCH, 4, set_reboots},
    {&CHECK_TOOL_ALARM, "max_sag_percent", &FAULT_HOT_ADAPTER, 1, set_sag},
    {&CHECK_OVERSUBSCRIBED, "max_ratio", NULL, 1, set_thinness},
    {&CHECK_RUNBOOK_STALE, "max_age_days", &FAULT_STALE_RUNBOOK, 1, set_age},
    {&CHECK_TAKEOVER_STALE, "max_age_days", &FAULT_STALE_TAKEOVER, 1, set_age},
};

const char *near_limit_name(unsigned index)
{
    return index < G_N_ELEMENTS(THRESHOLDS)
               ? words_intern("%s.%s", THRESHOLDS[index].check->id, THRESHOLDS[index].limit)
               : NULL;
}

static const Rule *rule_of(const Rules *rules, const Threshold *threshold, double *limit)
{
    FOR_EACH (const Rule, rule, rules->rules) {
        if (rule->check != threshold->check)
            continue;
        for (const Limit *own = rule->check->limits; own->name; own++)
            if (g_str_equal(own->name, threshold->limit))
                *limit = rule->limits[own - rule->check->limits];
        return rule;
    }
    return NULL;
}

/* The run's own path, if it can show the fault at all. */
static Draft draft_for(const Draft *run, const Threshold *threshold)
{
    Draft draft = *run;
    const FaultKind *kind = threshold->kind;
    draft.days = threshold->days;
    draft.fault_count = kind != NULL;
    draft.faults[0] = (DraftFault){kind, .arguments = ""};
    bool over_days = threshold->set == set_step || threshold->set == set_reboots;
    Readings needs = SEEN_WIRING | (kind ? kind->needs : 0) | (over_days ? SEEN_HISTORY : 0);
    if (needs & ~path_readings(draft.path, true) & ~SEEN_TAKEOVER)
        draft.path = (EvidencePath){PATH_MADS, 0};
    return draft;
}

/* A fault that has no place to be found at is found by any item. */
static json_t *judge(const Play *play, const Rule *rule)
{
    const Finding *finding = inspection_finding(play->inspection, rule->check);
    const char *id = words_keep(rule->check->id);
    unsigned inherited = 0;
    FOR_EACH (const Item, item, finding->items) {
        g_autoptr(Locator) locator = locator_new(play->twin, play->inspection);
        inherited +=
            statements_have(&play->inherited, SAYS_FAULTY, id,
                            item->place_count ? locator_place(locator, item->places) : NO_SPOT);
    }
    unsigned items = finding->items->len - inherited;
    bool placed = false;
    bool found = false;
    FOR_EACH (const FaultSign, sign, play->audit.signs) {
        placed |= sign->rule == id;
        found |= sign->rule == id && sign->found;
    }
    found = placed ? found : items > 0;
    size_t healthy = MAX(finding->population, inherited + 1) - inherited - 1;
    return json_pack("{sb si sI}", "found", found, "accused", items - MIN(items, found), "healthy",
                     (json_int_t)healthy);
}

json_t *near_limit_trial(const Draft *draft, unsigned run, const Rules *rules)
{
    if (run % RUNS_PER_TRIAL != 0)
        return NULL;
    unsigned index = run / RUNS_PER_TRIAL % G_N_ELEMENTS(THRESHOLDS);
    unsigned dose = run / RUNS_PER_TRIAL / G_N_ELEMENTS(THRESHOLDS) % DOSE_COUNT;
    const Threshold *threshold = &THRESHOLDS[index];
    Trial trial = {draft_for(draft, threshold), rules, NAN, DOSES[dose]};
    const Rule *rule = rule_of(rules, threshold, &trial.limit);
    g_autoptr(Scenario) scenario =
        rule && applies_to(rule->check->applies, draft->protocol) && threshold->set(&trial)
            ? draft_scenario(&trial.draft, false, NULL)
            : NULL;
    g_auto(Play) play = {0};
    if (!scenario || !play_open(&play, scenario, rules, NULL))
        return NULL;
    json_t *result = judge(&play, rule);
    json_object_update_new(result, json_pack("{si si}", "limit", index, "dose", dose));
    return result;
}
