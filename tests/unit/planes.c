/* Folding XDR planes, and the twin's view of them. */
#include "models/evidence/planes/planes.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "tests/support/snapshots.h"

enum { CHASSIS = 2, HOSTS = 2, TRUNK = 100 };

static PortId chip_port(Snapshot *snapshot, unsigned chassis, unsigned plane, unsigned number)
{
    return topology_port(snapshot->topology, chassis * PLANES + plane, number);
}

static void join(Snapshot *snapshot, PortId a, PortId b)
{
    topology_connect(snapshot->topology, a, b);
    snapshot_set_rate(snapshot, a, 1, SPEED_XDR);
}

static PortId add_end(Snapshot *snapshot, NodeKind kind, uint64_t guid, const char *description,
                      unsigned number)
{
    NodeId node = topology_node(snapshot->topology, kind, guid);
    topology_describe(snapshot->topology, node, description);
    return topology_port(snapshot->topology, node, number);
}

/* Chassis "a" and "b", joined on port 100, with hosts h1 and h2 on ports 1 and 2 of "a". */
static Snapshot *two_chassis(void)
{
    Snapshot *snapshot = snapshot_new(NULL);
    Topology *topology = snapshot->topology;
    for (NodeId chip = 0; chip < CHASSIS * PLANES; chip++) {
        topology_add_node(topology, NODE_SWITCH, 0x100 + chip);
        topology_describe(
            topology, chip,
            words_intern("MF0;%c:Q3400_RA/U%u", 'a' + chip / PLANES, chip % PLANES + 1));
        topology->nodes[chip].system_guid = 0x900 + chip / PLANES;
        topology->nodes[chip].device_id = 0xd2f4;
        topology_add_down_ports(topology, chip, 149);
    }
    for (NodeId chip = 0; chip < CHASSIS * PLANES; chip++) {
        unsigned chassis = chip / PLANES;
        unsigned plane = chip % PLANES;
        const char *router = words_intern("%s/RT", topology->nodes[chip].description);
        join(snapshot, chip_port(snapshot, chassis, plane, 146),
             chip_port(snapshot, chassis, (plane + 1) % PLANES, 147));
        join(snapshot, chip_port(snapshot, chassis, plane, 148),
             add_end(snapshot, NODE_ADAPTER, 0x200 + chip, AGGREGATION_NODE_DESCRIPTION, 1));
        join(snapshot, chip_port(snapshot, chassis, plane, 149),
             add_end(snapshot, NODE_ROUTER, 0x300 + chip, router, 2));
    }
    for (unsigned plane = 0; plane < PLANES; plane++) {
        join(snapshot, chip_port(snapshot, 0, plane, TRUNK), chip_port(snapshot, 1, plane, TRUNK));
        for (unsigned host = 1; host <= HOSTS; host++)
            join(
                snapshot, chip_port(snapshot, 0, plane, host),
                add_end(snapshot, NODE_ADAPTER, host, words_intern("h%u mlx5_0", host), plane + 1));
    }
    snapshot_note_whole(snapshot);
    return snapshot;
}

static uint64_t number_at(const Snapshot *folded, Field field, const char *port)
{
    return snapshot_number(folded, field, port_named(folded->topology, port));
}

static void assert_two_switches(Snapshot *chips)
{
    g_autoptr(Snapshot) folded = planes_fold(chips);
    Census census = topology_census(folded->topology);
    assert_memory_equal(&census,
                        (&(Census){.switches = 2,
                                   .adapters = 2,
                                   .aggregation_nodes = 2,
                                   .links = 3,
                                   .aggregation_links = 2}),
                        sizeof census);
    for (PortId port = 0; port < folded->topology->port_count; port++)
        if (topology_is_cabled(folded->topology, port))
            assert_near(snapshot_link_gbps(folded, port), 800, 0);
    g_autoptr(Snapshot) again = planes_fold(folded);
    assert_ptr_equal(again, folded);
}

TEST(chips_are_known_by_guid_or_model_or_name)
{
    g_autoptr(Snapshot) described = two_chassis();
    g_autoptr(Snapshot) renamed = two_chassis();
    g_autoptr(Snapshot) planned = two_chassis();
    assert_two_switches(described);
    for (NodeId chip = 0; chip < CHASSIS * PLANES; chip++) {
        described->topology->nodes[chip].system_guid = planned->topology->nodes[chip].system_guid =
            0;
        described->topology->nodes[chip].device_id = planned->topology->nodes[chip].device_id = 0;
        topology_describe(renamed->topology, chip, words_intern("asic-%u", chip));
        topology_describe(planned->topology, chip,
                          words_intern("%c/U%u", 'a' + chip / PLANES, chip % PLANES + 1));
    }
    assert_two_switches(described);
    assert_two_switches(renamed);
    assert_two_switches(planned);
}

TEST(other_switches_of_several_chips_are_left_alone)
{
    const char *const formats[] = {"Q3200_RA/U", "MCS8500/L01/U"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(Snapshot) chips = two_chassis();
        for (NodeId chip = 0; chip < CHASSIS * PLANES; chip++)
            topology_describe(chips->topology, chip,
                              words_intern("MF0;x:%s%u", formats[i], chip % PLANES + 1));
        g_autoptr(Snapshot) folded = planes_fold(chips);
        assert_ptr_equal(folded, chips);
    }
}

TEST(the_worst_plane_stands_for_the_link_and_traffic_is_summed)
{
    g_autoptr(Snapshot) chips = two_chassis();
    for (unsigned plane = 0; plane < PLANES; plane++) {
        PortId port = chip_port(chips, 0, plane, 1);
        snapshot_set_number(chips, FIELD_XMIT_WORDS, port, 1000 + plane);
        snapshot_set_number(chips, FIELD_LINK_DOWNED, port, plane == 2 ? 9 : 1);
        snapshot_set_real(chips, FIELD_RAW_BER, port, plane == 1 ? 1e-5 : 1e-9);
        snapshot_set_number(chips, FIELD_RAW_ERRORS, lane_row(port, 0), 10 + plane);
        snapshot_set_real(chips, FIELD_RX_POWER_DBM, lane_row(port, 0), plane);
        snapshot_set_text(chips, FIELD_FIRMWARE, plane,
                          plane == 3 ? "35.2014.900" : "35.2014.2084");
    }
    snapshot_set_rate(chips, chip_port(chips, 0, 3, 1), 1, SPEED_NDR);
    g_autoptr(Snapshot) folded = planes_fold(chips);
    PortId port = port_named(folded->topology, "a port 1");
    assert_int_equal(snapshot_number(folded, FIELD_XMIT_WORDS, port), 4006);
    assert_int_equal(snapshot_number(folded, FIELD_LINK_DOWNED, port), 9);
    assert_int_equal(snapshot_number(folded, FIELD_SPEED, port), SPEED_NDR);
    assert_near(snapshot_real(folded, FIELD_RAW_BER, port), 1e-5, 0);
    assert_int_equal(snapshot_number(folded, FIELD_RAW_ERRORS, lane_row(port, 2)), 12);
    assert_near(snapshot_real(folded, FIELD_RX_POWER_DBM, lane_row(port, 3)), 3, 0);
    assert_string_equal(snapshot_text(folded, FIELD_FIRMWARE, 0), "35.2014.900");
}

static Case *against_healthy(Snapshot *chips)
{
    g_autoptr(Snapshot) healthy = two_chassis();
    g_autoptr(Snapshot) design = planes_fold(healthy);
    g_autoptr(Snapshot) folded = planes_fold(chips);
    return case_of(folded, design);
}

TEST(a_lost_plane_is_reduced_width)
{
    for (unsigned plane = 0; plane < PLANES; plane++) {
        g_autoptr(Snapshot) chips = two_chassis();
        PortId port = chip_port(chips, 0, plane, 2);
        topology_disconnect(chips->topology, port);
        snapshot_set_rate(chips, port, LANES, SPEED_SDR); /* as tools show a port that is down */
        g_autoptr(Case) subject = against_healthy(chips);
        assert_string_equal(case_findings(subject), "reduced-width=1");
        assert_int_equal(number_at(subject->evidence->latest, FIELD_WIDTH, "h2 mlx5_0"), 3);
    }
}

TEST(a_plane_cabled_elsewhere_is_miswired)
{
    g_autoptr(Snapshot) swapped = two_chassis();
    PortId h1 = swapped->topology->ports[chip_port(swapped, 0, 2, 1)].peer;
    PortId h2 = swapped->topology->ports[chip_port(swapped, 0, 2, 2)].peer;
    join(swapped, chip_port(swapped, 0, 2, 1), h2);
    join(swapped, chip_port(swapped, 0, 2, 2), h1);
    g_autoptr(Case) designed = against_healthy(swapped);
    assert_string_equal(case_findings(designed), "miswired=2");
    assert_int_equal(number_at(designed->evidence->latest, FIELD_WIDTH, "a port 1"), 3);
    g_autoptr(Case) undesigned = case_of(designed->evidence->latest, NULL);
    assert_string_equal(case_findings(undesigned), "miswired=2");

    g_autoptr(Snapshot) crossed = two_chassis();
    join(crossed, chip_port(crossed, 0, 0, TRUNK), chip_port(crossed, 1, 1, TRUNK));
    join(crossed, chip_port(crossed, 0, 1, TRUNK), chip_port(crossed, 1, 0, TRUNK));
    g_autoptr(Case) between_chips = against_healthy(crossed);
    assert_string_equal(case_findings(between_chips), "miswired=1");

    g_autoptr(Snapshot) astray = two_chassis();
    join(astray, chip_port(astray, 0, 0, TRUNK), chip_port(astray, 1, 0, TRUNK + 1));
    g_autoptr(Case) into_empty_port = against_healthy(astray);
    assert_string_equal(case_findings(into_empty_port), "miswired=2");
}

/* The snapshot as a walk would have it that never met these chips. */
static Snapshot *without_chips(unsigned chips_lost)
{
    g_autoptr(Snapshot) all = two_chassis();
    Snapshot *some = snapshot_new(NULL);
    const Topology *source = all->topology;
    for (const Port *end = source->ports; end < source->ports + source->port_count; end++) {
        NodeId far = end->peer == NO_ID ? end->node : source->ports[end->peer].node;
        if (chips_lost >> end->node & 1 || chips_lost >> far & 1 || end->peer == NO_ID)
            continue;
        const Node *nodes[] = {&source->nodes[end->node], &source->nodes[far]};
        PortId near =
            add_end(some, nodes[0]->kind, nodes[0]->guid, nodes[0]->description, end->number);
        join(some, near,
             add_end(some, nodes[1]->kind, nodes[1]->guid, nodes[1]->description,
                     source->ports[end->peer].number));
    }
    snapshot_note_whole(some);
    return some;
}

TEST(a_lost_chip_narrows_every_link_of_its_switch)
{
    g_autoptr(Snapshot) chips = without_chips(1);
    g_autoptr(Case) subject = against_healthy(chips);
    assert_string_equal(case_findings(subject), "reduced-width=3");
    assert_int_equal(number_at(subject->evidence->latest, FIELD_WIDTH, "a port 100"), 3);
}

TEST(a_walk_of_one_plane_leaves_widths_unknown)
{
    g_autoptr(Snapshot) chips = without_chips(0xee);
    g_autoptr(Case) subject = against_healthy(chips);
    assert_string_equal(case_findings(subject), "");
    assert_int_equal(number_at(subject->evidence->latest, FIELD_WIDTH, "a port 100"), 0);
}

TEST(the_fabric_managers_cage_is_a_cable)
{
    g_autoptr(Snapshot) chips = two_chassis();
    PortId port = chip_port(chips, 0, 0, 145);
    topology_connect(chips->topology, port, add_end(chips, NODE_ADAPTER, 9, "ufm mlx5_0", 2));
    snapshot_set_rate(chips, port, LANES, SPEED_NDR);
    g_autoptr(Snapshot) folded = planes_fold(chips);
    assert_near(snapshot_link_gbps(folded, port_named(folded->topology, "ufm mlx5_0 port 2")), 400,
                0);
}

TEST(telemetry_equals_what_the_collector_folds)
{
    g_autoptr(Case) played =
        case_play("fabric: {preset: b300-xdr, nodes: 6, unit_nodes: 6, spines: 2}\n"
                  "duration: 90d\n"
                  "faults:\n"
                  "  - {kind: rail-swap, at: 2d}\n"
                  "  - {kind: dark, count: 2, at: 3d7h}\n"
                  "  - {kind: half-width, tier: host, at: 9d}\n"
                  "  - {kind: half-width, tier: uplink}\n"
                  "  - {kind: ber-drift, ber: 2e-4, count: 2, at: 1d}\n"
                  "  - {kind: dying-lane, tier: host, count: 2}\n"
                  "  - {kind: reduced-speed}\n"
                  "  - {kind: flapping}\n");
    assert_true(played->twin->state->planar);
    g_autoptr(Snapshot) direct = twin_telemetry(played->twin);
    assert_same_snapshot(direct, played->evidence->latest);
    assert_found_as_planted(played);
}

RUN_TESTS(cmocka_unit_test(chips_are_known_by_guid_or_model_or_name),
          cmocka_unit_test(other_switches_of_several_chips_are_left_alone),
          cmocka_unit_test(the_worst_plane_stands_for_the_link_and_traffic_is_summed),
          cmocka_unit_test(a_lost_plane_is_reduced_width),
          cmocka_unit_test(a_plane_cabled_elsewhere_is_miswired),
          cmocka_unit_test(a_lost_chip_narrows_every_link_of_its_switch),
          cmocka_unit_test(a_walk_of_one_plane_leaves_widths_unknown),
          cmocka_unit_test(the_fabric_managers_cage_is_a_cable),
          cmocka_unit_test(telemetry_equals_what_the_collector_folds))
