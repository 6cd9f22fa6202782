/* A seeded property test: taking evidence away never turns a verdict into a pass. */
#include "models/base/noise.h"
#include "models/link/optics.h"
#include "replay/formats/writers.h"
#include "tests/support/support.h"

#include <string.h>

enum { ROUNDS = 12, CUTS = 60 };

static void forget_rows(Snapshot *snapshot, Field field, double share, uint64_t key)
{
    for (size_t row = 0; row < snapshot_rows(snapshot, field); row++)
        if (noise_unit(noise_key(key, row)) < share)
            snapshot_forget(snapshot, field, row);
}

static void keep_no_past(Evidence *evidence)
{
    history_free(evidence->history);
    evidence->history = history_new();
    history_add(evidence->history, evidence->latest);
}

/* Takes away one thing more. */
static void withhold(Evidence *evidence, uint64_t key)
{
    Papers *papers = &evidence->papers;
    switch (key % 16) {
    case 0:
        g_clear_pointer(&papers->design, snapshot_unref);
        break;
    case 1:
        g_clear_pointer(&papers->schedule, g_array_unref);
        break;
    case 2:
        papers->site.licence = (Licence){0};
        break;
    case 3:
        papers->site.takeover = (Takeover){0};
        break;
    case 4:
        keep_no_past(evidence);
        break;
    default:
        forget_rows(evidence->latest, key / 16 % FIELD_COUNT, key >> 40 & 1 ? 1 : 0.03, key);
    }
}

static bool passes(const Case *subject)
{
    return subject->inspection->score.result == RESULT_PASS;
}

/* Each of these is just short of a pass, and for another reason. */
static const char *const SHORT_OF_A_PASS[] = {
    "{kind: dark}",
    "{kind: rail-swap}",
    "{kind: licence-gap}",
    "{kind: half-width, count: 7}, {kind: ber-drift, count: 4}",
    "{kind: rx-power-drift, count: 40}, {kind: optic-swapped, count: 30}",
    "{kind: firmware-drift, count: 4}, {kind: stale-runbook}, {kind: ber-drift, count: 4}",
};

TEST(withholding_never_earns_a_pass)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SHORT_OF_A_PASS); i++)
        for (unsigned round = 0; round < ROUNDS; round++) {
            g_autoptr(Case) subject =
                case_play("fabric: {preset: h100-ndr, nodes: 4}\nfaults: [%s]", SHORT_OF_A_PASS[i]);
            assert_false(passes(subject));
            for (unsigned step = 0; step < 10; step++) {
                withhold(subject->evidence, noise_key(noise_key(i, round), step));
                case_reinspect(subject);
                if (passes(subject))
                    fail_msg("%s passes in round %u, step %u", SHORT_OF_A_PASS[i], round, step);
            }
        }
}

TEST(no_one_kind_of_reading_can_be_left_out_to_pass)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SHORT_OF_A_PASS); i++) {
        g_autoptr(Case) subject =
            case_play("fabric: {preset: h100-ndr, nodes: 4}\nfaults: [%s]", SHORT_OF_A_PASS[i]);
        g_autoptr(Snapshot) whole = snapshot_ref(subject->evidence->latest);
        for (Field field = 0; field < FIELD_COUNT; field++) {
            snapshot_unref(subject->evidence->latest);
            subject->evidence->latest = snapshot_copy(whole);
            forget_rows(subject->evidence->latest, field, 1, 0);
            case_reinspect(subject);
            if (passes(subject))
                fail_msg("%s passes without %s", SHORT_OF_A_PASS[i], FIELDS[field].name);
        }
    }
}

TEST(a_dump_cut_off_anywhere_has_no_dark_link)
{
    g_autoptr(Case) healthy = case_play("fabric: {preset: h100-ndr, nodes: 3}\nduration: 1h");
    g_autoptr(GString) dump = g_string_new(NULL);
    write_ibnetdiscover(healthy->evidence->latest, dump);
    size_t first = strstr(dump->str, "\n[2]") - dump->str;
    for (unsigned cut = 0; cut < CUTS; cut++) {
        g_autofree char *text =
            g_strndup(dump->str, first + noise_key(0, cut) % (dump->len - first));
        g_autoptr(Snapshot) part = snapshot_from_text(text);
        g_autoptr(Case) planned = case_of(part, healthy->evidence->papers.design);
        g_autoptr(Case) unplanned = case_of(part, NULL);
        assert_string_equal(case_findings(planned), "");
        assert_string_equal(case_findings(unplanned), "");
    }
}

static void forget_at(Snapshot *snapshot, Field field, PortId port)
{
    Scope scope = FIELDS[field].scope;
    for (unsigned lane = 0; lane < LANES; lane++)
        snapshot_forget(snapshot, field,
                        scope == SCOPE_NODE   ? snapshot->topology->ports[port].node
                        : scope == SCOPE_LANE ? lane_row(port, lane)
                                              : port);
}

static const struct {
    Field field;
    const char *rule;
} NEEDED[] = {{FIELD_RX_POWER_DBM, "light-loss"},
              {FIELD_TX_POWER_DBM, "light-loss"},
              {FIELD_BIAS_MA, "weak-lane"},
              {FIELD_MODULE_TEMPERATURE_C, "overheating"},
              {FIELD_CHIP_TEMPERATURE_C, "overheating"},
              {FIELD_UPTIME_S, "counters-cleared"},
              {FIELD_RAW_BER, "high-ber"},
              {FIELD_SYMBOL_ERRORS, "link-errors"},
              {FIELD_RCV_ERRORS, "link-errors"},
              {FIELD_LINK_DOWNED, "flapping"}};

TEST(a_reading_that_is_lacking_at_one_place_or_all_is_not_called_healthy)
{
    g_autoptr(Case) subject = case_play("fabric: {preset: h100-ndr, nodes: 4}\nduration: 1d");
    Evidence *evidence = subject->evidence;
    g_autoptr(Snapshot) whole = snapshot_ref(evidence->latest);
    for (size_t i = 0; i < G_N_ELEMENTS(NEEDED); i++) {
        snapshot_unref(evidence->latest);
        evidence->latest = snapshot_copy(whole);
        forget_at(evidence->latest, NEEDED[i].field,
                  port_named(whole->topology, "leaf-su01-r0 port 1"));
        keep_no_past(evidence);
        case_reinspect(subject);
        if (case_finding(subject, NEEDED[i].rule)->gaps->len != 1)
            fail_msg("%s has no gap without %s", NEEDED[i].rule, FIELDS[NEEDED[i].field].name);
        snapshot_forget_all(evidence->latest, NEEDED[i].field);
        case_reinspect(subject);
        assert_int_not_equal(case_finding(subject, NEEDED[i].rule)->coverage, COVERAGE_FULL);
    }
}

TEST(copper_lacks_no_optical_reading)
{
    g_autoptr(Case) subject = case_play("fabric: {preset: h100-ndr, nodes: 4}");
    Snapshot *latest = subject->evidence->latest;
    for (PortId port = 0; port < latest->topology->port_count; port++)
        snapshot_set_number(latest, FIELD_MEDIUM, port, MEDIUM_COPPER);
    const Field optical[] = {FIELD_RX_POWER_DBM, FIELD_TX_POWER_DBM, FIELD_BIAS_MA,
                             FIELD_MODULE_TEMPERATURE_C};
    for (size_t i = 0; i < G_N_ELEMENTS(optical); i++)
        snapshot_forget_all(latest, optical[i]);
    keep_no_past(subject->evidence);
    case_reinspect(subject);
    const char *const rules[] = {"light-loss", "weak-lane", "rx-power-drift", "overheating"};
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        assert_int_equal(case_finding(subject, rules[i])->coverage, COVERAGE_FULL);
        assert_int_equal(case_finding(subject, rules[i])->gaps->len, 0);
    }
}

TEST(a_new_optic_has_no_trend_yet)
{
    g_autoptr(Case) subject = case_play("fabric: {preset: h100-ndr, nodes: 4}\n"
                                        "faults: [{kind: optic-swapped, at: 28d}]");
    assert_in_range(case_finding(subject, "rx-power-drift")->gaps->len, 1, 4);
}

TEST(receive_errors_count_without_symbol_errors)
{
    g_autoptr(Case) subject = case_play("fabric: {preset: h100-ndr, nodes: 4}\nduration: 1d");
    Snapshot *latest = subject->evidence->latest;
    snapshot_forget_all(latest, FIELD_SYMBOL_ERRORS);
    snapshot_set_number(latest, FIELD_RCV_ERRORS, port_named(latest->topology, "gpu-001 mlx5_0"),
                        1000000000);
    case_reinspect(subject);
    assert_string_equal(case_findings(subject), "link-errors=1");
}

TEST(a_short_soak_is_not_yet_known_at_an_unknown_speed)
{
    g_autoptr(Case) subject = case_play("fabric: {preset: h100-ndr, nodes: 4}\nduration: 5m");
    snapshot_forget_all(subject->evidence->latest, FIELD_SPEED);
    case_reinspect(subject);
    assert_int_equal(case_finding(subject, "high-ber")->coverage, COVERAGE_PARTIAL);
}

TEST(settings_and_counts_that_were_read_in_part_are_not_confirmed)
{
    const char *const rules[] = {"manager-priority", "routing-not-as-claimed", "licence-too-small"};
    g_autoptr(Case) subject = case_play("fabric: {preset: h100-ndr, nodes: 4}\nduration: 1d");
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        assert_int_equal(case_finding(subject, rules[i])->coverage, COVERAGE_FULL);
    subject->evidence->papers.site.claims.routing = "adaptive";
    Snapshot *latest = subject->evidence->latest;
    const Field unread[] = {FIELD_SM_PRIORITY, FIELD_ROUTING_ENGINES, FIELD_ACTIVE_ROUTING,
                            FIELD_WHOLE_FABRIC};
    for (size_t i = 0; i < G_N_ELEMENTS(unread); i++)
        snapshot_forget_all(latest, unread[i]);
    PortId port = port_named(latest->topology, "leaf-su01-r0 port 1");
    snapshot_set_number(latest, FIELD_ADAPTIVE_ROUTING, latest->topology->ports[port].node, 1);
    g_clear_pointer(&subject->evidence->papers.design, snapshot_unref);
    case_reinspect(subject);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        assert_int_equal(case_finding(subject, rules[i])->coverage, COVERAGE_PARTIAL);
}

RUN_TESTS(cmocka_unit_test(a_reading_that_is_lacking_at_one_place_or_all_is_not_called_healthy),
          cmocka_unit_test(copper_lacks_no_optical_reading),
          cmocka_unit_test(a_new_optic_has_no_trend_yet),
          cmocka_unit_test(receive_errors_count_without_symbol_errors),
          cmocka_unit_test(a_short_soak_is_not_yet_known_at_an_unknown_speed),
          cmocka_unit_test(settings_and_counts_that_were_read_in_part_are_not_confirmed),
          cmocka_unit_test(withholding_never_earns_a_pass),
          cmocka_unit_test(no_one_kind_of_reading_can_be_left_out_to_pass),
          cmocka_unit_test(a_dump_cut_off_anywhere_has_no_dark_link))
