/* ibnetdiscover and iblinkinfo, in all their forms. */
#include "tests/support/recordings.h"
#include "tests/support/snapshots.h"

#define CHASSIS fixture_text("written/ibnetdiscover-chassis.txt")
#define ONE_SWITCH fixture_text("written/iblinkinfo-one-switch.txt")
#define PORTS fixture_text("ibsim/ibnetdiscover-p.txt")

static bool is_whole(const char *text)
{
    g_auto(Recording) recording = recording_of(text);
    return snapshot_number(recording.snapshot, FIELD_WHOLE_FABRIC, 0);
}

TEST(a_grouped_dump_has_blades_routers_and_aggregation_nodes)
{
    assert_reads_as(CHASSIS,
                    "fabric 2026-10-08T09:30:00Z whole_fabric=1\n"
                    "switch c00000000001 'MF0;core:MCS8500/L01/U1' switch_lid=21\n"
                    "  1 up to b00000000012/2 width=2 speed=HDR\n"
                    "  2 up to d00000000002/1 width=4 speed=FDR10\n"
                    "  3 down\n"
                    "  4 up to c00000000009/1 width=4 speed=HDR\n"
                    "adapter b00000000010 'rack #4 \"gpu-1\" HCA-1'\n"
                    "  1 down\n"
                    "  2 up guid=b00000000012 to c00000000001/1 port_lid=647 width=2 speed=HDR\n"
                    "router d00000000001 'gateway'\n"
                    "  1 up guid=d00000000002 to c00000000001/2 port_lid=30 width=4 speed=FDR10\n"
                    "aggregation c00000000009 'Mellanox Technologies Aggregation Node'\n"
                    "  1 up guid=c00000000009 to c00000000001/4 port_lid=22 width=4 speed=HDR\n");
}

TEST(lost_tabs_and_panel_labels_change_nothing)
{
    g_auto(Recording) clean = recording_of(CHASSIS);
    assert_reads_as(text_edited(CHASSIS, "\t", ""), recording_facts(&clean));
    assert_reads_as(text_edited(CHASSIS, "\\[ext (\\d)\\]", "(1/\\1/1)"), recording_facts(&clean));
    assert_reads_as(text_edited(CHASSIS, "\\]\\(", "](1)("), recording_facts(&clean));
}

TEST(ends_that_disagree_each_keep_their_rate)
{
    const char *text = text_edited(CHASSIS, "lid 21 2xHDR", "lid 21 1xHDR");
    assert_reads(text, "1 up to b00000000012/2 width=2 ");
    assert_reads(text, "port_lid=647 width=1 ");
}

TEST(full_and_grouped_dumps_equal_the_plain_one)
{
    g_autoptr(Snapshot) plain = snapshot_from_text(fixture_text("ibsim/ibnetdiscover.txt"));
    g_autoptr(Snapshot) full = snapshot_from_text(fixture_text("ibsim/ibnetdiscover-full.txt"));
    g_autoptr(Snapshot) grouped = snapshot_from_text(fixture_text("ibsim/ibnetdiscover-g.txt"));
    full->taken = grouped->taken = plain->taken;
    assert_same_snapshot(plain, full);
    assert_same_snapshot(plain, grouped);
}

static PortId port_by_description(const Topology *topology, const Topology *other, PortId port)
{
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].description == topology_owner(other, port)->description)
            return topology_find_port(topology, node, other->ports[port].number);
    return NO_ID;
}

static void assert_listing_agrees(const Snapshot *dump, const char *name)
{
    g_auto(Recording) recording = recording_of(fixture_text(name));
    const Snapshot *listing = recording.snapshot;
    assert_string_equal(recording_notes(&recording), "");
    assert_true(snapshot_number(listing, FIELD_WHOLE_FABRIC, 0));
    assert_int_equal(listing->topology->port_count, dump->topology->port_count);
    for (PortId port = 0; port < dump->topology->port_count; port++) {
        PortId same = port_by_description(listing->topology, dump->topology, port);
        REQUIRE(same != NO_ID);
        const Port *expected = &dump->topology->ports[port];
        const Node *owner = topology_owner(dump->topology, port);
        assert_int_equal(topology_owner(listing->topology, same)->kind, owner->kind);
        assert_int_equal(topology_owner(listing->topology, same)->guid,
                         owner->kind == NODE_SWITCH ? owner->guid : 0);
        assert_int_equal(listing->topology->ports[same].guid, expected->guid);
        assert_int_equal(listing->topology->ports[same].state, expected->state);
        assert_int_equal(snapshot_lid(listing, same), snapshot_lid(dump, port));
        for (Field field = FIELD_WIDTH; field <= FIELD_SPEED; field++)
            assert_int_equal(snapshot_number(listing, field, same),
                             snapshot_number(dump, field, port));
        if (expected->peer != NO_ID)
            assert_int_equal(
                listing->topology->ports[same].peer,
                port_by_description(listing->topology, dump->topology, expected->peer));
    }
}

TEST(port_listings_agree_with_the_dump_of_their_fabric)
{
    g_autoptr(Snapshot) dump = snapshot_from_text(fixture_text("ibsim/ibnetdiscover.txt"));
    assert_int_equal(topology_census(dump->topology).links, 5);
    assert_listing_agrees(dump, "ibsim/ibnetdiscover-p.txt");
    assert_listing_agrees(dump, "ibsim/iblinkinfo.txt");
    assert_listing_agrees(dump, "ibsim/iblinkinfo-l.txt");
}

TEST(the_rate_of_an_unlinked_port_means_nothing)
{
    g_auto(Recording) clean = recording_of(PORTS);
    assert_contains(recording_facts(&clean), "\n  6 down\n");
    assert_reads_as(text_edited(PORTS, "4x SDR", "4x QDR"), recording_facts(&clean));
    assert_reads_as(text_edited(PORTS, "4x SDR", "4x ???"), recording_facts(&clean));
    assert_reads_as(text_edited(PORTS, "\\A", "DR path slid 0; dlid 0; 0 -> new Switch {1}\n"),
                    recording_facts(&clean));
}

TEST(devices_with_one_name_stay_apart)
{
    g_auto(Recording) ports = recording_of(text_edited(PORTS, "'[^' ][^']*'", "' a - b '"));
    g_auto(Recording) links = recording_of(
        text_edited(fixture_text("ibsim/iblinkinfo.txt"), "(leaf|spine|gpu)-\\d", "Quantum"));
    for (unsigned i = 0; i < 2; i++) {
        Census census = topology_census((i ? ports : links).snapshot->topology);
        assert_int_equal(census.switches, 3);
        assert_int_equal(census.adapters, 3);
        assert_int_equal(census.links, 5);
    }
    assert_contains(recording_facts(&ports), "switch a00000000001 ' a - b '");
}

TEST(iblinkinfo_gives_lane_rates_and_what_they_could_be)
{
    assert_reads(ONE_SWITCH, "fabric whole_fabric=1\n");
    assert_reads(ONE_SWITCH,
                 "switch a00000000002 'MF0;leaf-1:MQM9700/U1' switch_lid=7\n"
                 "  1 up to b00000000021/1 width=2 speed=NDR logical_state=2 possible_width=4\n"
                 "  2 down logical_state=1\n"
                 "  3 up to b00000000031/1 width=4 speed=QDR logical_state=4 possible_speed=4\n"
                 "  4 up to b00000000011/1 width=1 speed=XDR logical_state=4\n");
    g_auto(Recording) twelve = recording_of(text_edited(ONE_SWITCH, "Could be 4X", "Could be 12X"));
    assert_false(snapshot_has(twelve.snapshot, FIELD_POSSIBLE_WIDTH));
}

TEST(a_peer_that_does_not_answer_is_up_and_spoils_the_whole)
{
    const char *text = text_edited(ONE_SWITCH, "Down/Disabled\\)==>.*",
                                   "Active/ LinkUp)==> \"Port not available\"");
    assert_reads(text, "\n  2 up width=4 speed=SDR logical_state=4\n");
    assert_false(is_whole(text));
}

TEST(a_fabric_without_lids_is_joined_by_names)
{
    const char *text = text_edited(ONE_SWITCH, " \\d+( +\\d\\[)", " 0\\1");
    assert_reads(text, "  3 up to b00000000031/1 ");
    assert_true(is_whole(text));
}

TEST(a_filtered_listing_is_not_the_whole_fabric)
{
    const char *listing = fixture_text("ibsim/iblinkinfo.txt");
    const char *without_down_ports = text_edited(listing, "^.*Down/.*\n", "");
    assert_false(is_whole(without_down_ports));
    assert_notes(without_down_ports, "cut off or trimmed");
    assert_false(is_whole(text_edited(listing, "^.*Active/.*\n", "")));
}

TEST(timeouts_among_the_lines_are_passed_over)
{
    g_auto(Recording) clean = recording_of(ONE_SWITCH);
    assert_reads_as(text_edited(ONE_SWITCH, "^(?= +7 +2)",
                                "ibwarn: [4242] mad_rpc: _do_madrpc failed; dport (Lid 9)\n"),
                    recording_facts(&clean));
}

TEST(broken_and_doubled_dumps_are_refused_by_line)
{
    assert_string_equal(
        recording_refusal(text_edited(CHASSIS, "^\\[4\\]", "[400]")),
        "sample:16: this is not a link or a device heading as ibnetdiscover prints it");
    assert_contains(recording_refusal(text_edited(CHASSIS, "01\"\\[4\\]", "01\"[3]")),
                    "sample:33: an earlier line links one of these ports elsewhere");
    assert_contains(recording_refusal(text_edited(ONE_SWITCH, "7    2\\[", "7    1[")),
                    "sample:5: line 4 lists this port differently");
    assert_contains(recording_refusal(text_edited(PORTS, "^SW     3  6", "SW 3 999")), "sample:4:");
}

RUN_TESTS(cmocka_unit_test(a_grouped_dump_has_blades_routers_and_aggregation_nodes),
          cmocka_unit_test(lost_tabs_and_panel_labels_change_nothing),
          cmocka_unit_test(ends_that_disagree_each_keep_their_rate),
          cmocka_unit_test(full_and_grouped_dumps_equal_the_plain_one),
          cmocka_unit_test(port_listings_agree_with_the_dump_of_their_fabric),
          cmocka_unit_test(the_rate_of_an_unlinked_port_means_nothing),
          cmocka_unit_test(devices_with_one_name_stay_apart),
          cmocka_unit_test(iblinkinfo_gives_lane_rates_and_what_they_could_be),
          cmocka_unit_test(a_peer_that_does_not_answer_is_up_and_spoils_the_whole),
          cmocka_unit_test(a_fabric_without_lids_is_joined_by_names),
          cmocka_unit_test(a_filtered_listing_is_not_the_whole_fabric),
          cmocka_unit_test(timeouts_among_the_lines_are_passed_over),
          cmocka_unit_test(broken_and_doubled_dumps_are_refused_by_line))
