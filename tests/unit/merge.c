/* Joining many sources: what one of them adds, the next can be placed by. */
#include "models/evidence/merge.h"

#include "tests/support/support.h"

/* One port of one device, as a tool may know it. 0 and NULL are unknown. */
typedef struct {
    uint64_t guid, port_guid;
    const char *name;
    unsigned lid;
    const char *serial;
    Field reading; /* set to 1, to show where the source went */
} Source;

static Snapshot *snapshot_of(const Source *source)
{
    Snapshot *snapshot = snapshot_new(NULL);
    NodeId node = topology_add_node(snapshot->topology, NODE_ADAPTER, source->guid);
    PortId port = topology_port(snapshot->topology, node, 1);
    snapshot->topology->ports[port].guid = source->port_guid;
    topology_describe(snapshot->topology, node, source->name ? source->name : "");
    snapshot_set_lid(snapshot, port, source->lid);
    snapshot_set_text(snapshot, FIELD_MODULE_SERIAL, port, source->serial);
    snapshot_set_number(snapshot, source->reading, port, 1);
    return snapshot;
}

TEST(a_source_is_placed_by_what_earlier_ones_said)
{
    static const struct {
        Source source;
        NodeId node;
    } ROWS[] = {
        {{.serial = "S0", .reading = FIELD_SYMBOL_ERRORS}, 0},
        {{.guid = 0x10, .name = "a mlx5_0", .reading = FIELD_SYMBOL_ERRORS}, 1},
        {{.guid = 0x10, .port_guid = 0x11, .reading = FIELD_LINK_RECOVERIES}, 1},
        {{.port_guid = 0x11, .lid = 7, .reading = FIELD_LINK_DOWNED}, 1},
        {{.lid = 7, .serial = "S1", .reading = FIELD_RCV_ERRORS}, 1},
        {{.serial = "S1", .reading = FIELD_XMIT_DISCARDS}, 1},
        {{.name = "A.example.org mlx5_0", .reading = FIELD_XMIT_WAIT}, 1},
        /* Another GUID is another device, after which neither name nor serial tells them apart. */
        {{.guid = 0x20, .name = "a mlx5_0", .lid = 7, .serial = "S1", .reading = FIELD_XMIT_WORDS},
         2},
        {{.name = "a mlx5_0", .reading = FIELD_RCV_WORDS}, 3},
        {{.serial = "S1", .reading = FIELD_RCV_WORDS}, 4},
    };
    const MergeOptions options = {.wiring = true};
    g_autoptr(Snapshot) together = snapshot_new(NULL);
    g_autoptr(Snapshot) singly = snapshot_new(NULL);
    g_autoptr(Merger) merger = merger_new(together);
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        g_autoptr(Snapshot) source = snapshot_of(&ROWS[i].source);
        merger_add(merger, source, &options);
        snapshot_merge(singly, source, &options);
        const Snapshot *const results[] = {together, singly};
        for (size_t r = 0; r < G_N_ELEMENTS(results); r++) {
            REQUIRE(ROWS[i].node < results[r]->topology->node_count);
            PortId port = topology_find_port(results[r]->topology, ROWS[i].node, 1);
            assert_true(snapshot_known(results[r], ROWS[i].source.reading, port));
        }
    }
    assert_int_equal(together->topology->node_count, 5);
}

RUN_TESTS(cmocka_unit_test(a_source_is_placed_by_what_earlier_ones_said))
