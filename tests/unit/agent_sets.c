/* Sets and SA queries, byte by byte. The end-to-end tests have the real tools' view of them. */
#include "tests/support/support.h"

#include "models/fabric/devices.h"
#include "models/fabric/wire.h"
#include "twin/hardware/planes.h"
#include "twin/hardware/sensors.h"
#include "twin/mad/administration.h"
#include "twin/mad/agent.h"
#include "twin/sm/manager.h"

#define SMALL "fabric: {preset: h100-ndr, nodes: 2}\nrouting: minhop\n"

enum { LEAF_LID = 1, GET = 1, SET = 2, GET_TABLE = 0x12 };

typedef struct {
    uint8_t bytes[256];
} Mad;

static Mad request(unsigned class, unsigned method, unsigned attribute, unsigned modifier)
{
    Mad mad = {{1, class, 1, method}};
    wire_put(mad.bytes, 16, 2, attribute);
    wire_put(mad.bytes, 20, 4, modifier);
    return mad;
}

static unsigned status_of(TwinState *state, Mad *mad)
{
    assert_true(agent_answer(state, mad->bytes, (Destination){.lid = LEAF_LID}));
    return wire_get(mad->bytes, 4, 2);
}

static unsigned master_lid(const TwinState *state)
{
    return manager_leading(state) ? manager_lid(state, manager_leading(state)) : 0;
}

TEST(a_reset_of_symbol_errors_leaves_the_error_ratio)
{
    g_autoptr(Case) played = case_play(SMALL);
    TwinState *twin = played->twin->state;
    TwinCounters *counters =
        &state_port(twin, state_find_port(twin, twin->node_of_lid[LEAF_LID], 34))->counters;
    counters->symbol_errors = 500;
    Mad mad = request(4, SET, 0x12, 0);
    memcpy(mad.bytes + 64, (uint8_t[]){0, 34, 0, 1}, 4);
    assert_int_equal(status_of(twin, &mad), 0);
    counters->symbol_errors += 7;
    mad.bytes[3] = GET;
    assert_int_equal(status_of(twin, &mad), 0);
    assert_int_equal(wire_get(mad.bytes, 64 + 4, 2), 7);
    assert_int_equal(sensors_ber(twin, counters).symbol_errors, 507);
}

TEST(a_table_has_no_route_between_the_blocks_that_were_set)
{
    g_autoptr(Case) played = case_play(SMALL);
    TwinState *twin = played->twin->state;
    Mad mad = request(1, SET, 0x19, 767);
    memset(mad.bytes + 64, 33, 64);
    assert_int_equal(status_of(twin, &mad), 0);
    assert_int_equal(mad.bytes[127], 33);
    mad = request(1, GET, 0x19, 766);
    assert_int_equal(status_of(twin, &mad), 0);
    assert_int_equal(mad.bytes[127], 0xff);
    mad = request(1, SET, 0x19, 768);
    assert_int_equal(status_of(twin, &mad), 0x1c);
}

TEST(a_key_that_cannot_be_kept_is_refused)
{
    g_autoptr(Case) played = case_play(SMALL);
    Mad mad = request(1, SET, 0x16, 0);
    wire_put(mad.bytes, 64, 2, 0x8012);
    wire_put(mad.bytes, 64 + 2 * 8, 2, 0x8013);
    assert_int_equal(status_of(played->twin->state, &mad), 0x1c);
    assert_int_equal(wire_get(mad.bytes, 64, 2), 0xffff);
}

static unsigned administration_status(TwinState *state, unsigned method, uint64_t mask,
                                      unsigned lid)
{
    Mad mad = request(3, method, 0x12, 0);
    wire_put(mad.bytes, 48, 8, mask);
    wire_put(mad.bytes, 56, 2, lid);
    g_autofree uint8_t *reply = administration_answer(state, mad.bytes, master_lid(state)).bytes;
    REQUIRE(reply);
    return wire_get(reply, 4, 2);
}

TEST(the_administrator_says_why_it_has_no_answer)
{
    g_autoptr(Case) played = case_play(SMALL);
    TwinState *twin = played->twin->state;
    assert_int_equal(administration_status(twin, GET, 3, LEAF_LID), 0);
    assert_int_equal(administration_status(twin, GET, 1, LEAF_LID), 0x400); /* too many */
    assert_int_equal(administration_status(twin, GET, 1, 9999), 0x300);     /* none */
    assert_int_equal(administration_status(twin, GET_TABLE, 1, 9999), 0);
    assert_int_equal(administration_status(twin, GET_TABLE, 1ULL << 33, 0), 0x200);
    assert_int_equal(administration_status(twin, SET, 0, 0), 0x8);
    assert_null(administration_answer(twin, request(3, GET, 1, 0).bytes, LEAF_LID).bytes);
}

TEST(the_planes_of_a_cable_go_down_together)
{
    g_autoptr(Case) played = case_play("fabric: {preset: b300-xdr, nodes: 2}");
    TwinState *twin = played->twin->state;
    Mad disable = request(1, SET, 0x15, 2);
    disable.bytes[64 + 33] = PHYS_STATE_DISABLED << 4;
    assert_int_equal(status_of(twin, &disable), 0);
    for (unsigned plane = 0; plane < PLANES; plane++) {
        Mad info = request(1, GET, 0x15, 2);
        assert_true(agent_answer(twin, info.bytes,
                                 (Destination){.lid = planes_lid(twin, LEAF_LID, plane)}));
        assert_int_equal(info.bytes[64 + 33] >> 4, PHYS_STATE_DISABLED);
    }
}

/* Mostly zeros and small numbers, so that many pass for valid. */
static Mad random_request(GRand *random)
{
    static const uint8_t CLASSES[] = {1, 1, 1, 0x81, 3, 4};
    static const uint8_t ATTRIBUTES[] = {0x11, 0x12, 0x14, 0x15, 0x15, 0x15, 0x16, 0x17,
                                         0x18, 0x19, 0x1b, 0x1d, 0x20, 0x33, 0x35, 0x36};
    unsigned class = CLASSES[g_rand_int_range(random, 0, sizeof CLASSES)];
    Mad mad = request(class, class == 3 ? GET_TABLE : SET,
                      ATTRIBUTES[g_rand_int_range(random, 0, sizeof ATTRIBUTES)],
                      g_rand_int(random) >> g_rand_int_range(random, 0, 32));
    for (size_t at = 55; at < sizeof mad.bytes; at++)
        if (g_rand_int_range(random, 0, 6) == 0)
            mad.bytes[at] = g_rand_int(random) >> g_rand_int_range(random, 24, 32);
    mad.bytes[55] |= class == 3 ? 0x21 : 0; /* by LID, or the tables would be large */
    return mad;
}

static void survive_random_requests(const char *scenario)
{
    g_autoptr(Case) played = case_play("%s", scenario);
    TwinState *state = played->twin->state;
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    unsigned taken = 0;
    for (unsigned i = 0; i < 4000; i++) {
        Mad mad = random_request(random);
        if (mad.bytes[1] == 3)
            free(administration_answer(state, mad.bytes, master_lid(state)).bytes);
        else if (agent_answer(state, mad.bytes,
                              (Destination){.lid = g_rand_int_range(random, 0, 40)}))
            taken += (wire_get(mad.bytes, 4, 2) & 0x7fff) == 0;
        manager_sweep_if_due(played->twin);
    }
    assert_true(taken > 100);
    for (PortId port = 0; port < state->size.ports; port++) {
        PortId peer = links_peer(state, port);
        if (peer == NO_ID)
            continue;
        assert_false(state_port(state, port)->disabled);
        assert_int_equal(state_port(state, port)->width, state_port(state, peer)->width);
        assert_int_equal(state_port(state, port)->speed, state_port(state, peer)->speed);
    }
}

TEST(random_sets_leave_both_ends_of_every_link_agreed)
{
    survive_random_requests(SMALL);
    survive_random_requests("fabric: {preset: b300-xdr, nodes: 2}");
}

RUN_TESTS(cmocka_unit_test(the_planes_of_a_cable_go_down_together),
          cmocka_unit_test(a_reset_of_symbol_errors_leaves_the_error_ratio),
          cmocka_unit_test(a_table_has_no_route_between_the_blocks_that_were_set),
          cmocka_unit_test(a_key_that_cannot_be_kept_is_refused),
          cmocka_unit_test(the_administrator_says_why_it_has_no_answer),
          cmocka_unit_test(random_sets_leave_both_ends_of_every_link_agreed))
