/* What changed between two snapshots. */
#include "inspector/diff/diff.h"
#include "inspector/diff/compare.h"
#include "models/link/optics.h"
#include "tests/support/support.h"

typedef struct {
    Snapshot *before;
    Snapshot *after;
    Topology *wiring; /* of `after` */
} Days;

static void days_clear(Days *days)
{
    snapshot_unref(days->before);
    snapshot_unref(days->after);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Days, days_clear)

/* Switches "left" and "right" joined on ports 5 and 6, with hosts a, b and c on ports 1 to 3 of
 * "left". */
static Days two_days(void)
{
    Snapshot *snapshot = snapshot_new(NULL);
    Topology *topology = snapshot->topology;
    static const char *const NAMES[] = {"left", "right", "a mlx5_0", "b mlx5_0", "c mlx5_0"};
    for (NodeId node = 0; node < G_N_ELEMENTS(NAMES); node++) {
        topology_add_node(topology, node < 2 ? NODE_SWITCH : NODE_ADAPTER, node + 1);
        topology_describe(topology, node, NAMES[node]);
        topology_add_down_ports(topology, node, node < 2 ? 8 : 1);
        if (node >= 2)
            topology_connect(topology, node - 2, topology_port(topology, node, 1));
    }
    topology->nodes[0].device_id = 0xd2f2; /* two ports to a cage */
    topology_connect(topology, 4, 12);
    topology_connect(topology, 5, 13);
    snapshot_note_whole(snapshot);
    Snapshot *after = snapshot_copy(snapshot);
    return (Days){snapshot, after, after->topology};
}

static PortId at(const Days *days, const char *name)
{
    return port_named(days->before->topology, name);
}

static void rewire(Days *days, const char *a, const char *b)
{
    topology_connect(days->wiring, at(days, a), at(days, b));
}

static void set_numbers(Days *days, Field field, size_t row, uint64_t was, uint64_t is)
{
    snapshot_set_number(days->before, field, row, was);
    snapshot_set_number(days->after, field, row, is);
}

static void set_reals(Days *days, Field field, size_t row, double was, double is)
{
    snapshot_set_real(days->before, field, row, was);
    snapshot_set_real(days->after, field, row, is);
}

static void set_texts(Days *days, Field field, size_t row, const char *was, const char *is)
{
    snapshot_set_text(days->before, field, row, was);
    snapshot_set_text(days->after, field, row, is);
}

typedef struct {
    ChangeKind kind;
    const char *text; /* "subject|before|after" */
} Expected;

/* `note` is part of the only note, or NULL if there is to be none. */
static void assert_changes(const Days *days, const char *note, const Expected *expected)
{
    g_autoptr(Diff) diff = diff_new(days->before, days->after, NULL);
    REQUIRE(diff);
    for (unsigned i = 0; i < diff->changes->len; i++, expected++) {
        const Change *change = &g_array_index(diff->changes, Change, i);
        g_autofree char *text =
            g_strjoin("|", change->subject, change->before ? change->before : "",
                      change->after ? change->after : "", NULL);
        REQUIRE(expected->text);
        assert_string_equal(text, expected->text);
        assert_int_equal(change->kind, expected->kind);
    }
    assert_string_equal(expected->text ? expected->text : "", "");
    assert_int_equal(diff->notes->len, note != NULL);
    if (note)
        assert_contains(diff->notes->pdata[0], note);
}
#define ASSERT_CHANGES(days, note, ...)                                                            \
    assert_changes(days, note, (const Expected[]){__VA_ARGS__, {0}})

TEST(a_swap_is_two_moves_told_from_the_hosts)
{
    g_auto(Days) days = two_days();
    ASSERT_CHANGES(&days, NULL, {0});
    rewire(&days, "a mlx5_0", "left:2");
    rewire(&days, "b mlx5_0", "left:1");
    ASSERT_CHANGES(&days, NULL,
                   {CHANGE_CABLE_MOVED, "a mlx5_0|left port 1 (1/1/1)|left port 2 (1/1/2)"},
                   {CHANGE_CABLE_MOVED, "b mlx5_0|left port 2 (1/1/2)|left port 1 (1/1/1)"});
}

TEST(cables_are_lost_new_and_moved)
{
    g_auto(Days) days = two_days();
    topology_disconnect(days.wiring, at(&days, "c mlx5_0"));
    rewire(&days, "left:8", "right:8");
    rewire(&days, "left:7", "right:6");
    ASSERT_CHANGES(&days, NULL,
                   {CHANGE_CABLE_MOVED, "right port 6|left port 6 (1/3/2)|left port 7 (1/4/1)"},
                   {CHANGE_CABLE_LOST, "c mlx5_0|left port 3 (1/2/1)|"},
                   {CHANGE_CABLE_NEW, "left port 8 (1/4/2)||right port 8"});
}

TEST(a_replaced_device_keeps_its_cables_and_starts_its_counters_again)
{
    g_auto(Days) days = two_days();
    days.wiring->nodes[1].guid = 0x77;
    topology_describe(days.wiring, 1, "Quantum Mellanox Technologies");
    topology_describe(days.wiring, 2, "z mlx5_0");
    topology_describe(days.wiring, 3, "B.example.org mlx5_0");
    set_numbers(&days, FIELD_LINK_DOWNED, at(&days, "right:5"), 9, 0);
    ASSERT_CHANGES(
        &days, NULL,
        {CHANGE_DEVICE_REPLACED, "switch 0x0000000000000077|0x0000000000000002|0x0000000000000077"},
        {CHANGE_DEVICE_RENAMED, "switch 0x0000000000000077|right|"},
        {CHANGE_DEVICE_RENAMED, "z mlx5_0|a mlx5_0|z mlx5_0"});
}

TEST(only_a_whole_recording_says_that_a_device_is_absent)
{
    g_auto(Days) days = two_days();
    topology_describe(days.wiring, topology_add_node(days.wiring, NODE_SWITCH, 9), "extra");
    ASSERT_CHANGES(&days, NULL, {CHANGE_DEVICE_ADDED, "extra||"});
    Days reversed = {days.after, days.before, NULL};
    ASSERT_CHANGES(&reversed, NULL, {CHANGE_DEVICE_GONE, "extra||"});
    snapshot_forget(days.before, FIELD_WHOLE_FABRIC, 0);
    ASSERT_CHANGES(&reversed, "cannot speak for 1 device", {0});
}

TEST(an_unread_port_has_not_lost_its_cable)
{
    g_auto(Days) days = two_days();
    topology_disconnect(days.wiring, 4);
    days.wiring->ports[4].state = days.wiring->ports[12].state = LINK_UNREAD;
    snapshot_forget(days.after, FIELD_WHOLE_FABRIC, 0);
    snapshot_set_text(days.before, FIELD_FIRMWARE, 0, "1.0");
    snapshot_set_text(days.after, FIELD_FIRMWARE, 1, "2.0");
    ASSERT_CHANGES(&days, "1 cable on ports that only one", {0});
}

TEST(a_link_and_a_twin_port_module_are_reported_once)
{
    g_auto(Days) days = two_days();
    snapshot_set_rate(days.before, 4, 4, SPEED_NDR);
    snapshot_set_number(days.after, FIELD_WIDTH, 12, 2);
    for (PortId port = 0; port < 2; port++) {
        set_texts(&days, FIELD_MODULE_SERIAL, port, "OLD", "NEW");
        set_texts(&days, FIELD_MODULE_PART, port, "P1", "P2");
    }
    set_texts(&days, FIELD_MODULE_SERIAL, 12, "same", "SAME");
    set_texts(&days, FIELD_MODULE_SERIAL, 13, "UNREAD", NULL);
    set_texts(&days, FIELD_MODULE_SERIAL, 14, "PULLED", NULL);
    snapshot_set_number(days.after, FIELD_MEDIUM, 14, MEDIUM_EMPTY);
    ASSERT_CHANGES(
        &days, "only in the first recording: speed", {CHANGE_RATE, "left port 5 (1/3/1)|4|2"},
        {CHANGE_MODULE, "left port 1 (1/1/1)|OLD|NEW"}, {CHANGE_MODULE, "right port 7|PULLED|"});
}

TEST(readings_count_when_they_move_notably)
{
    g_auto(Days) days = two_days();
    set_texts(&days, FIELD_FIRMWARE, 1, "1.0", "1.1");
    set_texts(&days, FIELD_ROUTING_ENGINES, 0, "ftree", "minhop");
    set_numbers(&days, FIELD_SYMBOL_ERRORS, 8, 5, 65535);
    set_numbers(&days, FIELD_SYMBOL_ERRORS, 9, 100, 3);
    set_numbers(&days, FIELD_SYMBOL_ERRORS, 10, 7, 7);
    set_numbers(&days, FIELD_XMIT_WORDS, 10, 7, 7000);
    set_reals(&days, FIELD_RAW_BER, 8, 1e-8, 9e-8);
    set_reals(&days, FIELD_RAW_BER, 9, 1e-8, 2e-6);
    set_reals(&days, FIELD_EFFECTIVE_BER, 9, 0, 3e-15);
    set_reals(&days, FIELD_RX_POWER_DBM, lane_row(8, 0), 0, -0.9);
    set_reals(&days, FIELD_RX_POWER_DBM, lane_row(9, 0), 0, 1.1);
    set_reals(&days, FIELD_RX_POWER_DBM, lane_row(9, 3), 1, -2);
    ASSERT_CHANGES(
        &days, "counted from 0: 1 counter", {CHANGE_FIRMWARE, "right|1.0|1.1"},
        {CHANGE_COUNTER, "right port 1|5|at least 65,535"}, {CHANGE_COUNTER, "right port 2|100|3"},
        {CHANGE_BER, "right port 2|1.0e-08|2.0e-06"}, {CHANGE_RX_POWER, "right port 2|1.00|-2.00"},
        {CHANGE_CONFIGURATION, "the fabric|ftree|minhop"});
}

TEST(two_fabrics_are_not_compared)
{
    g_auto(Days) days = two_days();
    g_autoptr(Snapshot) other = design_of("h100-ndr", 4);
    g_autoptr(GError) error = NULL;
    g_autoptr(Diff) diff = diff_new(days.before, other, &error);
    REQUIRE(!diff);
    assert_contains(error->message, "not of one fabric");
}

TEST(a_counter_that_is_full_in_both_is_not_called_quiet)
{
    g_auto(Days) days = two_days();
    set_numbers(&days, FIELD_LINK_DOWNED, at(&days, "left port 1"), 255, 255);
    assert_changes(&days, "Full, so that growth cannot be seen: 1 counter", (Expected[]){{0}});
}

RUN_TESTS(cmocka_unit_test(a_swap_is_two_moves_told_from_the_hosts),
          cmocka_unit_test(cables_are_lost_new_and_moved),
          cmocka_unit_test(a_replaced_device_keeps_its_cables_and_starts_its_counters_again),
          cmocka_unit_test(only_a_whole_recording_says_that_a_device_is_absent),
          cmocka_unit_test(an_unread_port_has_not_lost_its_cable),
          cmocka_unit_test(a_link_and_a_twin_port_module_are_reported_once),
          cmocka_unit_test(readings_count_when_they_move_notably),
          cmocka_unit_test(two_fabrics_are_not_compared),
          cmocka_unit_test(a_counter_that_is_full_in_both_is_not_called_quiet))
