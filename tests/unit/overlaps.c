/* Faults that meet. A campaign once found the inspector or the twin wrong on each of these. */
#include "tests/support/support.h"

#define SMALL "fabric: {preset: h100-ndr, nodes: 4, unit_nodes: 4, spines: 2}\n"
#define UPLINK "ports: [leaf-su01-r0 port 33]"

static void assert_findings(const char *scenario, const char *findings)
{
    g_autoptr(Case) played = case_play("%s", scenario);
    assert_string_equal(case_findings(played), findings);
    assert_found_as_planted(played);
}

static unsigned total_of(const char *faults, const char *more)
{
    g_autoptr(Case) played = case_play(SMALL "duration: 3d\nfaults: [%s, %s]", faults, more);
    return played->inspection->score.total;
}

TEST(a_dead_cable_shows_among_miswired_ones)
{
    assert_findings(SMALL "duration: 1d\nfaults: [{kind: rail-swap, hosts: [gpu-002]}, {kind: "
                          "dark, ports: [gpu-002 mlx5_0]}]",
                    "miswired=1 dark=1");
    assert_findings(SMALL "duration: 1d\nfaults: [{kind: crossed, ports: [leaf-su01-r0 port 33, "
                          "leaf-su01-r1 port 36]}, {kind: dark, " UPLINK "}]",
                    "miswired=1 dark=1");
    assert_findings(SMALL "duration: 1d\nfaults: [{kind: host-on-spine}]", "miswired=1");
}

TEST(finding_the_cause_does_not_raise_the_score)
{
    const char *symptoms =
        "{kind: half-width, " UPLINK "}, {kind: ber-drift, ber: 2e-4, over: 1d, " UPLINK "}";
    const char *laser = "{kind: dying-lane, over: 1d, " UPLINK "}";
    assert_true(total_of(symptoms, laser) <= total_of(symptoms, ""));
    const char *elsewhere = "{kind: dying-lane, over: 1d, ports: [gpu-001 mlx5_0]}, {kind: "
                            "flapping, per_day: 9, " UPLINK "}";
    assert_true(total_of(elsewhere, laser) <= total_of(elsewhere, ""));
}

TEST(fans_explain_heat_and_the_errors_that_it_causes)
{
    assert_findings(SMALL "duration: 1d\nfaults: [{kind: failed-fan, switches: [leaf-su01-r6], "
                          "fans: 2}, {kind: hot-switch, switches: [leaf-su01-r6], rise_c: 29}]",
                    "failed-fan=1");
}

TEST(dirt_and_drift_on_one_link_are_both_found)
{
    for (unsigned day = 0; day <= 5; day += 5) {
        g_autofree char *scenario = g_strdup_printf(
            SMALL "duration: 10d\nfaults: [{kind: dirty-connector, loss_db: 4.5, at: %ud, " UPLINK
                  "}, {kind: rx-power-drift, loss_db: 2, over: 10d, " UPLINK "}]",
            day);
        assert_findings(scenario, "light-loss=1 rx-power-drift=1");
    }
}

TEST(a_repair_leaves_no_finding_behind)
{
    static const char *const FAULTS[] = {
        "dying-lane, over: 1d, at: 6d", "dirty-connector, loss_db: 7.2",
        "rx-power-drift, loss_db: 4, over: 8d", "hot-switch, rise_c: 38"};
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        g_autofree char *scenario =
            g_strdup_printf("fabric: {preset: v100-edr, nodes: 2, unit_nodes: 4}\nduration: "
                            "10d\nfaults: [{kind: %s, repair: 8d1m}]",
                            FAULTS[i]);
        assert_findings(scenario, "");
    }
}

TEST(a_slowed_link_is_not_blamed_for_the_errors_of_its_faster_days)
{
    assert_findings("fabric: {preset: a100-hdr, nodes: 2, unit_nodes: 8}\nduration: 7d\nfaults: "
                    "[{kind: reduced-speed, at: 6d}]",
                    "reduced-speed=1");
}

TEST(a_small_mtu_shows_on_a_leaf_with_few_hosts)
{
    assert_findings("fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 4}\nduration: 1d\nfaults: "
                    "[{kind: small-mtu, tier: host}]",
                    "small-mtu=1");
}

TEST(a_link_to_a_mute_switch_is_judged_from_its_other_end)
{
    assert_findings(SMALL "duration: 1d\nfaults:\n- {kind: mute-switch, switches: [leaf-su01-r3]}\n"
                          "- {kind: half-width, ports: [leaf-su01-r3 port 33]}\n- {kind: "
                          "reduced-speed, ports: [leaf-su01-r3 port 34]}\n"
                          "- {kind: wrong-fec, ports: [leaf-su01-r3 port 35]}\n- {kind: small-mtu, "
                          "ports: [leaf-su01-r3 port 36]}",
                    "unreadable=1 reduced-width=1 reduced-speed=1 wrong-fec=1 small-mtu=1");
}

TEST(a_switch_that_answers_is_not_blamed_for_a_cable_to_one_that_does_not)
{
    g_autoptr(Case) played =
        case_play(SMALL "duration: 1d\nfaults: [{kind: crossed, ports: [leaf-su01-r0 port 33, "
                        "leaf-su01-r3 port 36]}, {kind: mute-switch, switches: [leaf-su01-r3]}]");
    assert_found_as_planted(played);
}

TEST(the_guid_of_an_unseen_adapter_does_not_miswire_its_bearer)
{
    assert_findings(SMALL "duration: 1d\nfaults: [{kind: duplicate-guid, devices: [gpu-001 mlx5_0, "
                          "gpu-002 mlx5_3]}, {kind: dark, ports: [gpu-002 mlx5_3]}]",
                    "dark=1");
}

TEST(planes_of_two_devices_with_one_guid_are_kept_apart)
{
    assert_findings("fabric: {preset: b300-xdr, nodes: 2, unit_nodes: 6, spines: 3}\nseed: "
                    "392640\nduration: 1d\nfaults: [{kind: mad-loss, devices: [spine-01], share: "
                    "0.673}, {kind: duplicate-guid, devices: [spine-01]}]",
                    "duplicate-guid=1 unreadable=1");
    assert_findings("fabric: {preset: b300-xdr, nodes: 5, unit_nodes: 8}\nseed: 961549\nduration: "
                    "1d\nfaults: [{kind: half-width, ports: [leaf-su01-r3 port 5]}, {kind: "
                    "duplicate-guid, devices: [gpu-005 mlx5_3]}]",
                    "duplicate-guid=1 reduced-width=1");
}

TEST(heat_does_not_make_a_marginal_optic_milder)
{
    g_autoptr(Case) played =
        case_play(SMALL "duration: 2d\nfaults: [{kind: hot-switch, switches: [leaf-su01-r0], "
                        "rise_c: 25}, {kind: marginal-optic, ber: 4e-4, " UPLINK "}]");
    assert_contains(finding_item(case_finding(played, "overheating"), 0)->detail, "BER");
}

TEST(a_marginal_optic_does_not_mend_a_drift)
{
    g_autoptr(Case) played =
        case_play(SMALL "duration: 3d\nfaults: [{kind: ber-drift, ber: 4e-5, over: 1d, " UPLINK
                        "}, {kind: marginal-optic, ber: 1e-9, at: 1d, " UPLINK "}]");
    assert_true(
        state_port(played->twin->state, g_array_index(played->twin->ledger, Planted, 0).ports[0])
            ->raw_ber > 2e-5);
}

TEST(the_drops_of_several_repairs_are_no_flapping)
{
    assert_findings(
        SMALL "duration: 6d\nfaults:\n- {kind: crossed, ports: [gpu-003 mlx5_0], at: 1d, repair: "
              "4d3m}\n- {kind: reduced-speed, ports: [gpu-003 mlx5_0], at: 2d, repair: 4d2m}\n- "
              "{kind: half-width, ports: [gpu-003 mlx5_0], at: 3d, repair: 4d1m}",
        "");
}

TEST(a_dead_twin_port_module_hides_one_serial)
{
    assert_findings(
        SMALL "duration: 1d\nfaults: [{kind: serial-nowhere}, {kind: dead-module, " UPLINK "}]",
        "dark=2 missing-asset=1");
}

/* The seeds are ones under which just the wrong answers are lost. */
TEST(lost_answers_are_charged_to_their_device_and_to_nothing_else)
{
    static const char *const CASES[][4] = {
        {"b300-xdr, nodes: 2, unit_nodes: 10", "1", "spine-01", "0.69"},      /* its PortInfo */
        {"a100-hdr, nodes: 2, unit_nodes: 8", "841815", "spine-01", "0.602"}, /* its SMInfo */
        {"b300-xdr, nodes: 9, unit_nodes: 4, spines: 4", "367901", "gpu-002 mlx5_5",
         "0.687"}, /* its name */
        {"b200-ndr, nodes: 4, unit_nodes: 8, spines: 2", "655338", "gpu-004 mlx5_10",
         "0.696"}, /* GeneralInfo */
        {"b200-ndr, nodes: 6, unit_nodes: 12, spines: 4", "150160", "gpu-006 mlx5_5",
         "0.679"}, /* its LID */
        {"h100-ndr, nodes: 3, unit_nodes: 6, spines: 2", "712719", "gpu-003 mlx5_11",
         "0.611"}, /* the first vendor request */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Case) played = case_play("fabric: {preset: %s}\nseed: %s\nduration: 2d\nfaults: "
                                           "[{kind: mad-loss, devices: [%s], share: %s}]",
                                           CASES[i][0], CASES[i][1], CASES[i][2], CASES[i][3]);
        assert_string_equal(case_findings(played), "unreadable=1");
        assert_string_equal(finding_item(case_finding(played, "unreadable"), 0)->subject,
                            CASES[i][2]);
    }
}

TEST(an_adapter_that_a_lossy_leaf_hides_is_unverified)
{
    assert_findings("fabric: {preset: b200-ndr, nodes: 7, unit_nodes: 8, spines: 2, manager_slot: "
                    "true}\nseed: 553533\nduration: 1d\nfaults:\n- {kind: mad-loss, devices: "
                    "[leaf-su01-r1], share: 0.678}\n- {kind: adapter-firmware-drift, adapters: "
                    "[gpu-001 mlx5_3]}\n- {kind: dead-switch, switches: [leaf-su01-r6]}",
                    "missing-switch=1 unreadable=1");
}

TEST(a_hidden_fault_counts_as_missed_unless_the_report_lists_its_place)
{
    g_autoptr(Case) played = case_play(
        SMALL
        "duration: 1d\nfaults: [{kind: dark, ports: [gpu-001 mlx5_0]}, {kind: half-width, ports: "
        "[gpu-001 mlx5_0]}, {kind: adapter-firmware-drift, adapters: [gpu-001 mlx5_0]}]");
    assert_found_as_planted(played);
    Unverified *unverified = &played->inspection->unverified;
    assert_contains(unverified_words(unverified), "1 link and 1 device");
    g_ptr_array_set_size(unverified->devices, 0);
    g_ptr_array_set_size(unverified->ports, 0);
    g_autoptr(GArray) differences = ledger_compare(played->twin, played->inspection, NULL);
    assert_int_equal(differences->len, 3);
}

TEST(an_adapter_that_waits_for_a_manager_is_unverified)
{
    g_autoptr(Case) played = case_play(SMALL "duration: 1d\nfaults: [{kind: no-manager}, {kind: "
                                             "half-width, ports: [gpu-002 mlx5_0], at: 1h}]");
    assert_int_equal(played->inspection->unverified.devices->len, 1);
    assert_string_equal(played->inspection->unverified.devices->pdata[0], "gpu-002 mlx5_0");
}

TEST(a_link_that_falls_to_edr_is_as_quiet_as_edr)
{
    assert_findings(
        "fabric: {preset: a100-hdr, nodes: 9, unit_nodes: 4}\nseed: 577929\nduration: 4d\n"
        "faults: [{kind: reduced-speed, ports: [leaf-su02-r7 port 22]}]",
        "reduced-speed=1");
}

TEST(a_switch_that_is_put_back_does_not_mend_its_dead_cable)
{
    assert_findings(SMALL "duration: 3d\nfaults: [{kind: dark, " UPLINK
                          "}, {kind: missing-switch, switches: [leaf-su01-r0], repair: 1d}]",
                    "dark=1");
}

RUN_TESTS(cmocka_unit_test(a_dead_cable_shows_among_miswired_ones),
          cmocka_unit_test(finding_the_cause_does_not_raise_the_score),
          cmocka_unit_test(fans_explain_heat_and_the_errors_that_it_causes),
          cmocka_unit_test(dirt_and_drift_on_one_link_are_both_found),
          cmocka_unit_test(a_repair_leaves_no_finding_behind),
          cmocka_unit_test(a_slowed_link_is_not_blamed_for_the_errors_of_its_faster_days),
          cmocka_unit_test(a_small_mtu_shows_on_a_leaf_with_few_hosts),
          cmocka_unit_test(a_link_to_a_mute_switch_is_judged_from_its_other_end),
          cmocka_unit_test(a_switch_that_answers_is_not_blamed_for_a_cable_to_one_that_does_not),
          cmocka_unit_test(the_guid_of_an_unseen_adapter_does_not_miswire_its_bearer),
          cmocka_unit_test(planes_of_two_devices_with_one_guid_are_kept_apart),
          cmocka_unit_test(heat_does_not_make_a_marginal_optic_milder),
          cmocka_unit_test(a_marginal_optic_does_not_mend_a_drift),
          cmocka_unit_test(the_drops_of_several_repairs_are_no_flapping),
          cmocka_unit_test(a_dead_twin_port_module_hides_one_serial),
          cmocka_unit_test(lost_answers_are_charged_to_their_device_and_to_nothing_else),
          cmocka_unit_test(an_adapter_that_a_lossy_leaf_hides_is_unverified),
          cmocka_unit_test(a_hidden_fault_counts_as_missed_unless_the_report_lists_its_place),
          cmocka_unit_test(an_adapter_that_waits_for_a_manager_is_unverified),
          cmocka_unit_test(a_link_that_falls_to_edr_is_as_quiet_as_edr),
          cmocka_unit_test(a_switch_that_is_put_back_does_not_mend_its_dead_cable))
