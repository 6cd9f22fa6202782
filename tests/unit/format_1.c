/* Site files, rules files, scenarios and drills of format 1. */
#include "tests/support/format_1.h"

#include "inspector/checks/catalogue.h"
#include "inspector/rules/rules.h"
#include "replay/site/site.h"
#include "scenarios/scenario/read.h"
#include "scenarios/source/drill.h"

#include <inttypes.h>

TEST(a_site_file)
{
    g_autoptr(TextFile) file = text_file_open(format_1_path("site.yaml"), NULL);
    g_autoptr(GError) error = NULL;
    Site site = {0};
    site_read(file, &site, &error);
    assert_no_error(error);
    list_site(&site);
    site_clear(&site);
    assert_listed_as("site.read");
}

static void list_rule(const Rule *rule)
{
    list("rule %s: %s, %s, required %d: %s %s", rule->check->id, LAYER_NAMES[rule->layer],
         SEVERITY_NAMES[rule->severity], rule->required, rule->why, rule->fix);
    for (unsigned i = 0; i < rule->band_count; i++)
        list("  over %g: %u", rule->bands[i].over_share, rule->bands[i].points);
    for (unsigned i = 0; rule->check->limits[i].name; i++)
        list("  %s %g", rule->check->limits[i].name, rule->limits[i]);
}

static void list_terms(const GateLimits *gates, const CovenantLimits *loan)
{
    list("physical %g %g %g %g %g %g", gates->soak_s, gates->soak_load, gates->max_flaps,
         gates->max_uncorrectable, gates->max_creep, gates->creep_floor);
    list("point-to-point %g %g, nvlink %g", gates->least_rate, gates->max_latency_us,
         gates->least_nvlink_rate);
    list("congestion %g %g %g %g", gates->least_incast, gates->least_victim, gates->least_isolated,
         gates->max_discards);
    list("timing %g %g %g %g %g", gates->max_offset_ns, gates->fewest_samples, gates->holdover_s,
         gates->max_holdover_ns, gates->max_failover_s);
    list("units %g %g %g %g %g", gates->least_collective, gates->least_alltoall,
         gates->max_spine_excess, gates->timed_run_s, gates->max_drift);
    const CovenantTerms all[] = {loan->design_match, loan->dark_or_narrow, loan->bit_errors,
                                 loan->serials,      loan->takeover,       loan->run,
                                 loan->result};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        list("covenant %g for %.0f s, due in %.0f s", all[i].limit, all[i].hold_s, all[i].due_s);
    list("covenants %.0f %g %g %.0f %g", loan->max_gap_s, loan->drift_business_days,
         loan->run_every_months, loan->run_after_trigger_s, loan->least_modelled);
}

static Rules *rules_in(const char *name)
{
    g_autoptr(GError) error = NULL;
    Rules *rules = rules_load(format_1_path(name), &error);
    assert_no_error(error);
    return rules;
}

TEST(a_rules_file)
{
    g_autoptr(Rules) rules = rules_in("rules.yaml");
    list("%s %s", rules->name, rules->sha256);
    list("total %u %u, layer %u %u %u, coverage %g", rules->total.pass, rules->total.conditions,
         rules->layer.pass, rules->layer.conditions, rules->wrecked_layer, rules->least_coverage);
    FOR_EACH_OF (Rule, rule, rules->rules)
        list_rule(rule);
    FOR_EACH_OF (BerLimit, it, rules->ber_limits)
        list("BER of %s, %u nm, FEC %#x: %g %g %g %g", it->speed ? speed_name(it->speed) : "any",
             it->process_nm, it->fec_modes, it->raw_copper, it->raw_optical, it->effective,
             it->symbol);
    list_terms(&rules->gates, &rules->covenants);
    assert_listed_as("rules.read");
}

/* Only what it says is pinned, since the shipped rules may change. */
TEST(a_rules_file_that_extends)
{
    g_autoptr(Rules) rules = rules_in("rules-extending.yaml");
    assert_string_equal(rules->name, "house");
    assert_int_equal(rules->total.pass, 92);
    assert_true(rules_find(rules, check_find("flapping", NULL, NULL))->limits[0] == 2);
    const Rule *drift = rules_find(rules, check_find("firmware-drift", NULL, NULL));
    assert_true(drift->severity == SEVERITY_MEDIUM && drift->band_count == 2);
    assert_int_equal(rule_deduction(drift, 10, 100), 2);
    assert_int_equal(rule_deduction(drift, 11, 100), 5);
    assert_null(rules_find(rules, check_find("small-mtu", NULL, NULL)));
    const BerLimit *first = &g_array_index(rules->ber_limits, BerLimit, 0);
    assert_true(first->speed == SPEED_NDR && first->raw_optical == 1e-6);
}

static const char *named(const char *const *names, int index)
{
    return index == UNSTATED ? "(unstated)" : names[index];
}

static void list_inspection(const Expectations *expected)
{
    list("expects %d, %s, planted ports %d, within %g", expected->total,
         named(RESULT_NAMES, expected->verdict), expected->planted_ports, expected->tolerance);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        if (expected->layers[layer] != UNSTATED || expected->layer_results[layer] != UNSTATED)
            list("  layer %s %d %s", LAYER_NAMES[layer], expected->layers[layer],
                 named(RESULT_NAMES, expected->layer_results[layer]));
    list("  findings %s",
         expected->findings ? words_number(expected->findings->len) : "(unstated)");
    FOR_EACH_OF (ExpectedFinding, it, expected->findings)
        list("  %s %d, %s, %d points, at %s, says %s", it->rule, it->count,
             named(SEVERITY_NAMES, it->severity), it->points, all_of(it->ports), or_none(it->says));
    list_bandwidth(expected->bandwidth, expected->bandwidth_count);
}

static void list_expectations(const Expectations *expected)
{
    list_inspection(expected);
    for (GateId gate = 0; gate < GATE_COUNT; gate++)
        if (expected->gates[gate] != UNSTATED)
            list("gate %s %s", GATE_NAMES[gate], GATE_STATUS_NAMES[expected->gates[gate]]);
    list("%u covenants", expected->covenants ? expected->covenants->len : 0);
    FOR_EACH_OF (Checkpoint, it, expected->checkpoints) {
        list("%s %s: %s, %" PRId64 " s", it->is_repair ? "after" : "at", it->key,
             moment_iso8601(it->when.date), it->when.elapsed_s);
        list_inspection(&it->expectations);
    }
}

static void list_fault(const FaultOrder *order)
{
    list(
        "fault %s from %" PRId64 " to %" PRId64
        " s: named %s, or %u of tier %s, unit %u, rail %d, on %s, except %s, batch %d, per host %u",
        order->kind->name, order->at_s, order->repair_s, all_of(order->names), order->count,
        TIER_NAMES[order->tier], order->unit, order->rail, or_none(order->on_switch),
        or_none(order->except_switch), order->one_batch, order->per_host);
    for (unsigned i = 0; i < EVENT_ARGUMENTS && order->kind->parameters[i].name; i++) {
        const Parameter *parameter = &order->kind->parameters[i];
        const double *value = &order->arguments[i];
        list("  %s %s", parameter->name,
             parameter->type == PARAMETER_CHOICE ? parameter->choices[(size_t)*value]
             : parameter->type == PARAMETER_PAIR ? words_intern("%g and %g", value[0], value[1])
                                                 : words_intern("%.10g", *value));
    }
}

static void list_setting(const Scenario *it)
{
    const FatTree *shape = &it->fabric;
    list("%s: %s", it->name, it->description);
    list("%s, %u nodes, %u a unit, %u units, %u uplinks, %g:1, %u tiers, %u spines, slot %d, DGX "
         "%d, copper %d",
         shape->preset->name, shape->nodes, shape->unit_nodes, shape->units, shape->uplinks,
         shape->oversubscription, shape->tiers, shape->spines, shape->manager_slot, shape->dgx,
         shape->copper == COPPER_UPLINKS);
    list("seed %" PRIu64 ", from %s for %" PRId64
         " s, load %g, wear %g, ftree %d, adaptive %d, roots %d",
         it->seed, moment_iso8601(it->start), it->duration_s, it->load, it->wear,
         it->routing == ROUTING_FTREE, it->routing == ROUTING_ADAPTIVE, it->root_guids);
    list("keys %#" PRIx64 " %" PRIu64 " %d", it->keys.subnet, it->keys.vendor, it->keys.per_port);
    const bool *withheld = it->withheld.kinds;
    list("withholds design %d, schedule %d, history %d, uptime %d, access %d",
         withheld[WITHHELD_DESIGN], withheld[WITHHELD_SCHEDULE], withheld[WITHHELD_HISTORY],
         withheld[WITHHELD_UPTIME], withheld[WITHHELD_ACCESS]);
    list("drill '%s', '%s', files only %d, history %d", it->drill.title, it->drill.briefing,
         it->drill.files_only, it->drill.history);
    FOR_EACH_OF (int64_t, day, it->benchmark_days)
        list("benchmark at %" PRId64, *day);
}

static Scenario *scenario_in(const char *name)
{
    g_autoptr(GError) error = NULL;
    Scenario *scenario = scenario_load(format_1_path(name), &error);
    assert_no_error(error);
    return scenario;
}

TEST(scenarios)
{
    static const char *const NAMES[] = {"scenario", "faults"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autoptr(Scenario) scenario = scenario_in(words_intern("%s.yaml", NAMES[i]));
        list_setting(scenario);
        list_site(&scenario->site);
        FOR_EACH_OF (ScenarioFault, fault, scenario->faults)
            list_fault(&fault->order);
        list_expectations(&scenario->expectations);
        assert_listed_as(words_intern("%s.read", NAMES[i]));
    }
}

TEST(scenarios_of_recordings)
{
    g_autoptr(Scenario) as_it_is = scenario_in("recording.yaml");
    const SourcePaths *paths = &as_it_is->recording;
    assert_string_equal(paths->paths[0], format_1_path("history.trace"));
    assert_string_equal(paths->designs[1], format_1_path("more.csv"));
    assert_string_equal(paths->schedule, format_1_path("schedule.csv"));
    assert_string_equal(paths->site, format_1_path("site.yaml"));
    assert_string_equal(paths->mapping, format_1_path("mapping.csv"));
    assert_string_equal(paths->columns, format_1_path("columns.yaml"));
    g_autoptr(Scenario) twin = scenario_in("twin-of-recording.yaml");
    assert_int_equal(twin->recorded->snapshot_count, 4);
    assert_int_equal(topology_census(twin->recorded->papers.design->topology).adapters, 15);
    assert_string_equal(moment_date(twin->start), "2026-03-04");
}

TEST(a_drill)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Drill) drill = drill_load(format_1_path("drill"), &error);
    assert_no_error(error);
    list("%s for %s, seed %" PRId64 "\n%s", drill->path, drill->trainee, drill->seed, drill->text);
    FOR_EACH_OF (Hint, hint, drill->hints)
        list("hint %u on %s\n", hint->level, hint->rule);
    list("%s", drill->submitted);
    assert_listed_as("drill.read");
}

RUN_TESTS(cmocka_unit_test(a_site_file), cmocka_unit_test(a_rules_file),
          cmocka_unit_test(a_rules_file_that_extends), cmocka_unit_test(scenarios),
          cmocka_unit_test(scenarios_of_recordings), cmocka_unit_test(a_drill))
