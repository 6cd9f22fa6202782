/* The on-site collector: stopping early, keys, its rate and its count. */
#include "inspector/collect/collect.h"
#include "inspector/collect/outcome.h"
#include "models/base/words.h"
#include "tests/support/snapshots.h"
#include "tests/support/support.h"
#include "twin/mad/agent.h"

#include <glib/gstdio.h>

#define SMALL "fabric: {preset: h100-ndr, nodes: 3, unit_nodes: 2}\nduration: 1d\n"

static const uint64_t SUBNET_KEY = 0x5ec2e75ec2e70001;
static const uint64_t VENDOR_CLASS_KEY = 0xfeedfacefeed0002;

static Snapshot *collect_with(const Case *played, Access access, GError **error)
{
    TwinState *state = played->twin->state;
    assert_true(agent_attach(state));
    Snapshot *snapshot =
        collect_fabric(&(Collection){.now = state->start + state->now_s, .access = &access}, error);
    agent_attach(NULL);
    return snapshot;
}

static Snapshot *collect_whole(const Case *played, Access access)
{
    g_autoptr(GError) error = NULL;
    Snapshot *snapshot = collect_with(played, access, &error);
    assert_no_error(error);
    return snapshot;
}

static Keys *keys_of(const char *text, GError **error)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("keys-XXXXXX", &path, NULL), NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    Keys *keys = keys_read((char *[]){path, NULL}, error);
    g_unlink(path);
    return keys;
}

static uint64_t budget;

static bool within_budget(const Pace *pace)
{
    return pace->queries < budget;
}

static void assert_invents_nothing(Snapshot *part, Snapshot *design)
{
    g_autoptr(Case) judged = case_of(part, design);
    if (judged->inspection->findings->len > 0)
        fail_msg("stopped after %u queries, %s a design: %s", (unsigned)budget,
                 design ? "with" : "without", case_findings(judged));
    g_autoptr(GPtrArray) silences = outcome_silences(part);
    assert_int_equal(silences->len, 0);
}

TEST(a_healthy_fabric_has_no_finding_wherever_the_collection_stops)
{
    const char *const fabrics[] = {SMALL, "fabric: {preset: b300-xdr, nodes: 2}\nduration: 1d\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(fabrics); i++) {
        g_autoptr(Case) played = case_play("%s", fabrics[i]);
        Pace whole = {0};
        snapshot_unref(collect_whole(played, (Access){.pace = &whole}));
        for (budget = 1; budget < whole.queries; budget += 1 + budget / 12) {
            Pace pace = {.watch = within_budget};
            g_autoptr(Snapshot) part = collect_whole(played, (Access){.pace = &pace});
            assert_true(pace.stopped);
            assert_int_equal(pace.queries, budget);
            assert_invents_nothing(part, played->evidence->papers.design);
            assert_invents_nothing(part, NULL);
        }
    }
}

TEST(half_a_collection_keeps_what_it_read_and_earns_no_pass)
{
    g_autoptr(Case) played = case_play(SMALL "faults: [{kind: dark, ports: [gpu-002 mlx5_4]}]");
    Pace whole = {0};
    snapshot_unref(collect_whole(played, (Access){.pace = &whole}));
    budget = whole.queries / 2;
    g_autoptr(Snapshot) part =
        collect_whole(played, (Access){.pace = &(Pace){.watch = within_budget}});
    ReadShare share = outcome_share(part, READ_ERROR_RATIOS);
    assert_in_range(share.read, 1, share.wanted - 1);
    g_autoptr(Case) judged = case_of(part, played->evidence->papers.design);
    assert_string_equal(case_findings(judged), "dark=1");
    assert_int_equal(case_finding(judged, "high-ber")->coverage, COVERAGE_PARTIAL);
}

TEST(every_query_is_counted_and_none_changes_the_twin)
{
    g_autoptr(Case) played =
        case_play(SMALL "faults: [{kind: flapping, count: 2}, {kind: ber-drift, count: 2}]");
    TwinState *twin = played->twin->state;
    g_autofree void *before = g_memdup2(twin, twin->bytes);
    Pace pace = {0};
    snapshot_unref(collect_whole(played, (Access){.pace = &pace}));
    assert_memory_equal(before, twin, twin->bytes);

    /* A device that can lose requests counts those that reach it. */
    for (NodeId node = 0; node < twin->size.nodes; node++)
        state_node(twin, node)->mad_loss = 0.05F;
    pace = (Pace){0};
    snapshot_unref(collect_whole(played, (Access){.pace = &pace}));
    uint64_t arrived = 0;
    for (NodeId node = 0; node < twin->size.nodes; node++)
        arrived += state_node(twin, node)->mads_drawn;
    assert_int_equal(pace.queries, arrived);
    assert_near((double)pace.unanswered, 0.05 * (double)arrived, 0.2);
}

/* A busy machine can only make this take longer. */
TEST(queries_are_never_closer_than_the_rate_allows)
{
    Pace pace = {.rate = 2000};
    int64_t start_us = g_get_monotonic_time();
    for (unsigned i = 0; i < 101; i++)
        assert_true(pace_admit(&pace));
    assert_true(g_get_monotonic_time() - start_us >= 50000);
}

TEST(one_key_opens_the_subnet_and_another_the_registers)
{
    g_autoptr(Case) played = case_play(SMALL);
    g_autoptr(Snapshot) open = collect_whole(played, (Access){0});
    played->twin->state->keys = (TwinKeys){SUBNET_KEY, VENDOR_CLASS_KEY, false};
    g_autoptr(Keys) subnet = keys_of("# ours\r\n0x5EC2E75EC2E70001\r\n", NULL);
    g_autoptr(Keys) vendor = keys_of("0xfeedfacefeed0002", NULL);
    g_autoptr(GError) error = NULL;
    assert_null(collect_with(played, (Access){.subnet_keys = vendor}, &error));
    assert_contains(error->message, "Is its M_Key among those given?");

    g_autoptr(Snapshot) half = collect_whole(played, (Access){.subnet_keys = subnet});
    assert_int_equal(outcome_share(half, READ_FIRMWARE).read, 0);
    assert_int_equal(outcome_share(half, READ_COUNTERS).read,
                     outcome_share(open, READ_COUNTERS).read);
    g_autoptr(Snapshot) all =
        collect_whole(played, (Access){.subnet_keys = subnet, .vendor_keys = vendor});
    assert_same_snapshot(open, all);
}

static uint64_t guid_of(const Topology *topology, PortId port)
{
    const Node *owner = topology_owner(topology, port);
    return owner->kind == NODE_SWITCH ? owner->guid : topology->ports[port].guid;
}

/* As OpenSM writes guid2mkey, and with `links` neighbors too. */
static char *manager_cache(const Topology *topology, uint64_t key, bool links)
{
    GString *text = g_string_new(NULL);
    for (PortId port = 0; port < topology->port_count; port++) {
        uint64_t guid = guid_of(topology, port);
        PortId peer = topology->ports[port].peer;
        g_string_append_printf(text, "0x%016lx 0x%016lx\n\n", guid, key ^ guid);
        if (links && peer != NO_ID)
            g_string_append_printf(text, "0x%016lx:%u 0x%016lx:%u\n\n", guid,
                                   topology->ports[port].number, guid_of(topology, peer),
                                   topology->ports[peer].number);
    }
    return g_string_free(text, FALSE);
}

TEST(with_a_key_for_each_port_no_wrong_one_is_ever_sent)
{
    g_autoptr(Case) played = case_play(
        "fabric: {preset: h100-ndr, nodes: 4, unit_nodes: 4, manager_slot: true}\nduration: 1d\n");
    g_autoptr(Snapshot) open = collect_whole(played, (Access){0});
    played->twin->state->keys = (TwinKeys){SUBNET_KEY, VENDOR_CLASS_KEY, true};
    g_autofree char *subnet_text = manager_cache(open->topology, SUBNET_KEY, true);
    g_autofree char *vendor_text = manager_cache(open->topology, VENDOR_CLASS_KEY, false);
    g_autoptr(Keys) subnet = keys_of(subnet_text, NULL);
    g_autoptr(Keys) vendor = keys_of(vendor_text, NULL);
    g_autoptr(GError) error = NULL;
    assert_true(keys_serve_discovery(subnet, NULL));
    assert_false(keys_serve_discovery(vendor, &error));
    assert_contains(error->message, "'neighbors'");
    Pace pace = {0};
    g_autoptr(Snapshot) all = collect_whole(
        played, (Access){.subnet_keys = subnet, .vendor_keys = vendor, .pace = &pace});
    assert_same_snapshot(open, all);
    assert_int_equal(pace.unanswered, 0);
}

TEST(a_wrong_first_try_is_not_held_against_the_device)
{
    g_autoptr(Case) played = case_play(SMALL);
    g_autoptr(Snapshot) open = collect_whole(played, (Access){0});
    played->twin->state->keys.subnet = SUBNET_KEY;
    g_autoptr(GString) text = g_string_new(NULL);
    for (PortId port = 0; port < open->topology->port_count; port++)
        g_string_append_printf(text, "0x%lx 0x%lx\n0x%x 0x99\n0x%x 0x99\n",
                               guid_of(open->topology, port), SUBNET_KEY, 2 * port + 1,
                               2 * port + 2);
    g_autoptr(Keys) keys = keys_of(text->str, NULL);
    Pace pace = {0};
    g_autoptr(Snapshot) all = collect_whole(played, (Access){.subnet_keys = keys, .pace = &pace});
    assert_true(pace.unanswered > 0);
    assert_same_snapshot(open, all);
}

TEST(a_bad_key_file_is_refused_without_being_quoted)
{
    const char *const cases[][2] = {{"0x1\nm_key 0x5ec2e7\n", ":2: expected 0xKEY"},
                                    {"5ec2e7", ":1: expected"},
                                    {"0x5ec2e75ec2e75ec2e7", ":1: expected"},
                                    {"0x1 0x5ec2e7 0x3", ":1: expected"},
                                    {"0x1:1 0x5ec2e7", ":1: expected"},
                                    {"0x1\n\n0x5ec2e7\n", ":3: a second key"},
                                    {"0x1:1 0x2:1\n", "holds no key"},
                                    {"# nothing\n", "holds no key"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(keys_of(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
        assert_null(strstr(error->message, "5ec2e7"));
    }
}

RUN_TESTS(cmocka_unit_test(a_healthy_fabric_has_no_finding_wherever_the_collection_stops),
          cmocka_unit_test(half_a_collection_keeps_what_it_read_and_earns_no_pass),
          cmocka_unit_test(every_query_is_counted_and_none_changes_the_twin),
          cmocka_unit_test(queries_are_never_closer_than_the_rate_allows),
          cmocka_unit_test(one_key_opens_the_subnet_and_another_the_registers),
          cmocka_unit_test(with_a_key_for_each_port_no_wrong_one_is_ever_sent),
          cmocka_unit_test(a_wrong_first_try_is_not_held_against_the_device),
          cmocka_unit_test(a_bad_key_file_is_refused_without_being_quoted))
