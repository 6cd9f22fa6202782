#include "tests/support/snapshots.h"

#include "models/fabric/labels.h"

static void assert_same_readings(const Snapshot *a, size_t row_a, const Snapshot *b, size_t row_b,
                                 Scope scope, const char *where)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (FIELDS[field].scope == scope &&
            (snapshot_known(a, field, row_a) != snapshot_known(b, field, row_b) ||
             snapshot_number(a, field, row_a) != snapshot_number(b, field, row_b)))
            fail_msg("%s differs at %s: %#jx and %#jx", FIELDS[field].name, where,
                     (uintmax_t)snapshot_number(a, field, row_a),
                     (uintmax_t)snapshot_number(b, field, row_b));
}

static void assert_same_port(const Snapshot *a, const Snapshot *b, const Match *match, PortId port)
{
    PortId other = match_port(match, port);
    REQUIRE(other != NO_ID);
    const Port *end = &a->topology->ports[port];
    assert_int_equal(end->state, b->topology->ports[other].state);
    assert_int_equal(end->guid, b->topology->ports[other].guid);
    assert_int_equal(match_port(match, end->peer), b->topology->ports[other].peer);
    const char *label = topology_port_label(a->topology, port);
    assert_same_readings(a, port, b, other, SCOPE_PORT, label);
    for (unsigned lane = 0; lane < LANES; lane++)
        assert_same_readings(a, lane_row(port, lane), b, lane_row(other, lane), SCOPE_LANE, label);
}

void assert_same_snapshot(const Snapshot *a, const Snapshot *b)
{
    assert_int_equal(a->taken, b->taken);
    assert_int_equal(a->topology->node_count, b->topology->node_count);
    assert_int_equal(a->topology->port_count, b->topology->port_count);
    assert_same_readings(a, 0, b, 0, SCOPE_FABRIC, "the fabric");
    g_autoptr(Match) match = match_new(a->topology, b->topology);
    match_by_guid(match);
    match_by_name(match);
    for (NodeId node = 0; node < a->topology->node_count; node++) {
        NodeId other = match->forward[node];
        REQUIRE(other != NO_ID);
        assert_int_equal(a->topology->nodes[node].kind, b->topology->nodes[other].kind);
        assert_int_equal(a->topology->nodes[node].device_id, b->topology->nodes[other].device_id);
        assert_string_equal(a->topology->nodes[node].description,
                            b->topology->nodes[other].description);
        assert_same_readings(a, node, b, other, SCOPE_NODE, topology_node_label(a->topology, node));
    }
    for (PortId port = 0; port < a->topology->port_count; port++)
        assert_same_port(a, b, match, port);
}
