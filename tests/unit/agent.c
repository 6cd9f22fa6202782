/* The agent's bytes, at the offsets that the specification and mstflint give. These are written
 * out as numbers, so that a slip in wire.h, which the collector shares, cannot hide. */
#include "tests/support/support.h"

#include "inspector/collect/query.h"
#include "twin/mad/agent.h"

#define NOISY_UPLINK                                                                               \
    "fabric: {preset: h100-ndr, nodes: 2}\n"                                                       \
    "faults:\n"                                                                                    \
    "  - {kind: ber-drift, ports: [leaf-su01-r0 port 34], ber: 5e-5, over: 0}\n"                   \
    "  - {kind: half-width, ports: [leaf-su01-r0 port 35]}\n"                                      \
    "  - {kind: dark, ports: [leaf-su01-r0 port 36]}"

enum { LEAF_LID = 1 };

typedef struct {
    uint8_t bytes[256];
} Mad;

static Mad request(unsigned class, unsigned attribute, unsigned modifier)
{
    Mad mad = {{1, class, 1, 1}};
    wire_put(mad.bytes, 16, 2, attribute);
    wire_put(mad.bytes, 20, 4, modifier);
    return mad;
}

static const uint8_t *answer(const Case *played, Mad *mad, unsigned lid, size_t data)
{
    assert_true(agent_answer(played->twin->state, mad->bytes, (Destination){.lid = lid}));
    assert_int_equal(mad->bytes[3], 0x81);
    assert_int_equal(wire_get(mad->bytes, 4, 2) & 0x7fff, 0);
    return mad->bytes + data;
}

TEST(port_info_has_width_state_and_speed)
{
    g_autoptr(Case) played = case_play(NOISY_UPLINK);
    Mad mad = request(1, 0x15, 35);
    const uint8_t *info = answer(played, &mad, LEAF_LID, 64);
    assert_int_equal(info[31], 16);
    assert_int_equal(info[32] & 15, 4);
    assert_int_equal(info[33] >> 4, 5);
    assert_int_equal(info[62] >> 4, 8);
    mad = request(1, 0x15, 36);
    assert_int_equal(answer(played, &mad, LEAF_LID, 64)[33] >> 4, 2);
    mad = request(1, 0x15, 0);
    assert_true(wire_get(answer(played, &mad, LEAF_LID, 64), 20, 4) & 0x4000);
}

TEST(a_directed_route_arrives_or_is_lost)
{
    g_autoptr(Case) played = case_play(NOISY_UPLINK);
    Mad mad = request(0x81, 0x11, 0);
    mad.bytes[7] = 2;
    mad.bytes[129] = 1;
    mad.bytes[130] = 36;
    assert_false(agent_answer(played->twin->state, mad.bytes, (Destination){.lid = 0xffff}));
    mad.bytes[130] = 34;
    const uint8_t *node = answer(played, &mad, 0xffff, 64);
    assert_true(mad.bytes[4] & 0x80);
    assert_int_equal(node[2], 2);
    assert_int_equal(node[3], 65);
    assert_int_equal(node[36], 2); /* the port that it came in by */
}

TEST(general_info_has_the_firmware)
{
    g_autoptr(Case) played = case_play(NOISY_UPLINK);
    Mad mad = request(0x0a, 0x17, 0);
    const uint8_t *bytes = answer(played, &mad, LEAF_LID, 0);
    assert_int_equal(wire_get(bytes, 34, 2), 0xd2f2);
    assert_memory_equal(bytes + 80, "MT_0000000577", 13);
    assert_int_equal(wire_get(bytes, 104, 4), 2012);
    assert_true(wire_get(bytes, 160, 4) >> 20 & 1);
}

TEST(registers_have_the_ratios_and_the_optics)
{
    g_autoptr(Case) played = case_play(NOISY_UPLINK);
    Mad mad = request(0x0a, 0x51, 0x5008);
    memcpy(mad.bytes + 36, (uint8_t[]){0, 34, 0x40, 0x16}, 4);
    const uint8_t *group = answer(played, &mad, LEAF_LID, 36 + 8);
    assert_int_equal(wire_get(group, 0, 8), 30ULL * DAY_S * 1000);
    assert_int_equal(wire_get(group, 98, 2), 0x0505); /* 5e-5 */
    assert_near((double)wire_get(group, 24, 8) / (double)wire_get(group, 8, 8), 5e-5, 0.02);
    assert_true(wire_get(group, 124, 8) > 0);

    mad = request(0x0a, 0x51, 0x5031);
    memcpy(mad.bytes + 36, (uint8_t[]){0, 34, 0x40, 0, 0x20, 0, 0, 3}, 8);
    const uint8_t *page = answer(played, &mad, LEAF_LID, 36 + 8);
    assert_int_equal(page[4] >> 4, 2);
    assert_memory_equal(page + 36, "MMA4Z00-NS", 10);
    assert_memory_equal(page + 60, "MT2", 3);
    assert_in_range(page[76], 45, 65);
    assert_in_range(wire_get(page, 80 + 2 * 4, 2), 1000, 2000); /* a cage's second port */
}

TEST(registers_have_the_histogram_and_the_chassis)
{
    g_autoptr(Case) played =
        case_play(NOISY_UPLINK "\n  - {kind: failed-fan, switches: [leaf-su01-r0], fans: 2}");
    Mad mad = request(0x0a, 0x51, 0x503e);
    memcpy(mad.bytes + 36, (uint8_t[]){0, 34, 0x40, 0}, 4);
    const uint8_t *ranges = answer(played, &mad, LEAF_LID, 36);
    assert_int_equal(ranges[0] >> 4, 2);
    assert_int_equal(ranges[5], 8);
    assert_int_equal(wire_get(ranges, 16 + 4 * 7, 4), 0x70007);
    mad = request(0x0a, 0x51, 0x5008);
    memcpy(mad.bytes + 36, (uint8_t[]){0, 34, 0x40, 0x23}, 4);
    const uint8_t *bins = answer(played, &mad, LEAF_LID, 36 + 8);
    assert_near((double)wire_get(bins, 8, 8) / (double)wire_get(bins, 0, 8),
                2720 * 5e-5 * 0.93 * 0.93, 0.03);
    mad = request(0x0a, 0x51, 0x9007);
    assert_int_equal(wire_get(answer(played, &mad, LEAF_LID, 36), 0, 4), 3 << 16);
    mad = request(0x0a, 0x51, 0x900a);
    assert_in_range(wire_get(answer(played, &mad, LEAF_LID, 36), 4, 4), 55 * 8, 75 * 8);
}

TEST(legacy_counters_stick_and_extended_ones_do_not)
{
    g_autoptr(Case) played = case_play(NOISY_UPLINK);
    Mad mad = request(4, 0x12, 0);
    mad.bytes[65] = 1;
    assert_int_equal(wire_get(answer(played, &mad, LEAF_LID, 64), 24, 4), UINT32_MAX);
    mad = request(4, 0x1d, 0);
    mad.bytes[65] = 1;
    assert_true(wire_get(answer(played, &mad, LEAF_LID, 64), 8, 8) > UINT32_MAX);
}

TEST(the_collector_cannot_clear_a_counter)
{
    uint8_t data[8] = {0, 1, 0, 0x16};
    assert_true(query_register_is_harmless(0x5008, data));
    data[4] = 0x80;
    assert_false(query_register_is_harmless(0x5008, data));
    assert_false(query_register_is_harmless(0x5006, data)); /* PAOS, which can take a port down */
}

RUN_TESTS(cmocka_unit_test(port_info_has_width_state_and_speed),
          cmocka_unit_test(a_directed_route_arrives_or_is_lost),
          cmocka_unit_test(general_info_has_the_firmware),
          cmocka_unit_test(registers_have_the_ratios_and_the_optics),
          cmocka_unit_test(registers_have_the_histogram_and_the_chassis),
          cmocka_unit_test(legacy_counters_stick_and_extended_ones_do_not),
          cmocka_unit_test(the_collector_cannot_clear_a_counter))
