/* Register bytes from which mstlink 4.31.0 printed the right figures. They hold the offsets that
 * the twin and the collector share to a reading that is neither's. */
#include "tests/support/recordings.h"

#include "inspector/collect/stages.h"
#include "models/fabric/wire.h"
#include "models/link/ber.h"
#include "twin/mad/agent.h"

#include <nettle/base16.h>

#define RECORDED                                                                                   \
    "fabric: {preset: h100-ndr, nodes: 2}\nduration: 2d\n"                                         \
    "faults: [{kind: ber-drift, ports: [leaf-su01-r0 port 34], ber: 5e-5, over: 0}]"

enum { LEAF_LID = 1, SIZE = 256 };

static const uint64_t LANE_ERRORS[] = {1193923894833, 673167806873, 1466762060358, 138894205177};
static const uint64_t BINS[] = {22380617906065, 2642748986973, 341933109304, 41169875027,
                                4713339155,     519550411,     55585880,     5804089};

typedef struct {
    unsigned id;
    uint8_t index[REGISTER_INDEX_SIZE];
    uint8_t bytes[REGISTER_MAX_SIZE];
} Vector;

static void decode(const char *hex, uint8_t *bytes)
{
    struct base16_decode_ctx decoder;
    size_t length = 0;
    base16_decode_init(&decoder);
    assert_true(base16_decode_update(&decoder, &length, bytes, strcspn(hex, " \n"), hex));
}

/* `request` is a line's first two words. */
static Vector vector_of(const char *request)
{
    const char *line = strstr(fixture_text("mstlink/registers.txt"), request);
    REQUIRE(line);
    Vector vector = {.id = g_ascii_strtoull(request, NULL, 16)};
    decode(strchr(request, ' ') + 1, vector.index);
    decode(line + strlen(request) + 1, vector.bytes);
    return vector;
}

static unsigned ask_twin(const Case *played, const Vector *vector, uint8_t *bytes)
{
    unsigned status = 0;
    for (size_t block = 0; block < 2; block++) {
        uint8_t mad[SIZE] = {1, 0x0a, 1, 1, [17] = 0x51, [33] = block};
        wire_put(mad, 20, 4, vector->id);
        memcpy(mad + 36, vector->index, sizeof vector->index);
        assert_true(agent_answer(played->twin->state, mad, (Destination){.lid = LEAF_LID}));
        memcpy(bytes + 220 * block, mad + 36, 220);
        status |= wire_get(mad, 4, 2);
    }
    return status;
}

static void assert_twin_gives(const Case *played, const char *request)
{
    Vector vector = vector_of(request);
    uint8_t bytes[REGISTER_MAX_SIZE];
    assert_int_equal(ask_twin(played, &vector, bytes), 0);
    assert_memory_equal(bytes, vector.bytes, SIZE);
}

TEST(the_twin_gives_the_bytes_that_mstlink_read)
{
    g_autoptr(Case) played = case_play(RECORDED);
    PortId port = port_named(played->twin->as_built->topology, "leaf-su01-r0 port 34");
    TwinCounters *counters = &state_port(played->twin->state, port)->counters;
    *counters =
        (TwinCounters){.bits = 400e9 * 2 * DAY_S, .effective_errors = 5358687, .link_downed = 6};
    for (size_t lane = 0; lane < LANES; lane++)
        counters->raw_errors[lane] = (double)LANE_ERRORS[lane];
    for (size_t bin = 0; bin < G_N_ELEMENTS(BINS); bin++)
        counters->histogram[bin] = (double)BINS[bin];
    const char *const requests[] = {"500a 0043000000000000", "5002 0043000000000000",
                                    "5031 0043000000000000", "5031 0043000000000001",
                                    "503e 0043000000000000", "5008 0043001600000000",
                                    "5008 0043002000000000", "5008 0043002300000000"};
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++)
        assert_twin_gives(played, requests[i]);

    /* The serial and the sensors, which follow from the seed, lie between these two parts. */
    Vector module = vector_of("5031 0043000020000003");
    uint8_t bytes[REGISTER_MAX_SIZE];
    ask_twin(played, &module, bytes);
    assert_memory_equal(bytes, module.bytes, 68);
    /* mstflint's register tables have the date code at 0xb0 of the page, which starts at 8. */
    assert_memory_equal(bytes + 136, module.bytes + 136, 0xb8 - 136);
    assert_true(g_regex_match_simple("^2[45][01]\\d[0-3]\\d$", (char *)bytes + 0xb8, 0, 0));
    assert_memory_equal(bytes + 0xc0, module.bytes + 0xc0, SIZE - 0xc0);
}

TEST(the_offsets_give_the_optics_that_mstlink_printed)
{
    g_autoptr(Snapshot) printed = snapshot_from_text(fixture_text("mstlink/output.txt"));
    Vector module = vector_of("5031 0043000020000003");
    const uint8_t *page = module.bytes;
    assert_string_equal(page + PDDR_SERIAL, snapshot_text(printed, FIELD_MODULE_SERIAL, 0));
    assert_string_equal(page + PDDR_PART, snapshot_text(printed, FIELD_MODULE_PART, 0));
    assert_near(page[PDDR_TEMPERATURE], snapshot_real(printed, FIELD_MODULE_TEMPERATURE_C, 0),
                0.001);
    assert_near(-dbm_from_microwatts(wire_get(page, PDDR_RX_POWER_LIMITS + 2, 2)),
                -snapshot_real(printed, FIELD_RX_POWER_ALARM_DBM, 0), 0.001);
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t at = 2 * (LANES + lane); /* a cage's second port */
        assert_near(dbm_from_microwatts(wire_get(page, PDDR_RX_POWER + at, 2)),
                    snapshot_real(printed, FIELD_RX_POWER_DBM, lane), 0.001);
        assert_near(dbm_from_microwatts(wire_get(page, PDDR_TX_POWER + at, 2)),
                    snapshot_real(printed, FIELD_TX_POWER_DBM, lane), 0.001);
        assert_near((double)wire_get(page, PDDR_BIAS + at, 2) / 500,
                    snapshot_real(printed, FIELD_BIAS_MA, lane), 0.001);
    }
}

TEST(the_counters_are_those_that_mstlink_printed)
{
    g_autoptr(Snapshot) printed = snapshot_from_text(fixture_text("mstlink/output.txt"));
    for (size_t lane = 0; lane < LANES; lane++)
        assert_int_equal(snapshot_number(printed, FIELD_RAW_ERRORS, lane), LANE_ERRORS[lane]);
    assert_int_equal(snapshot_number(printed, FIELD_BER_WINDOW_S, 0), 2 * DAY_S);
    assert_int_equal(snapshot_number(printed, FIELD_EFFECTIVE_ERRORS, 0), 5358687);
    assert_int_equal(snapshot_number(printed, FIELD_LINK_DOWNED, 0), 6);
    assert_int_equal(snapshot_number(printed, FIELD_FEC, 0), FEC_RS272_PLR);
    assert_near(snapshot_real(printed, FIELD_RAW_BER, 0), 5e-5, 0.001);
    assert_near(snapshot_real(printed, FIELD_EFFECTIVE_BER, 0), 8e-11, 0.001);
}

/* mstlink takes a Quantum-2 that admits to a port 65 to be in split mode, and finds no port. */
TEST(the_port_to_an_aggregation_node_has_no_registers)
{
    g_autoptr(Case) played = case_play(RECORDED);
    uint8_t bytes[REGISTER_MAX_SIZE];
    assert_int_equal(ask_twin(played, &(Vector){.id = 0x500a, .index = {0, 127}}, bytes), 0);
    assert_int_equal(bytes[3], 64);
    assert_int_equal(ask_twin(played, &(Vector){.id = 0x500a, .index = {0, 129}}, bytes), 0x1c);
}

/* The places are those of pddr_module_info_ext in mstflint's register_access_table.adb. */
TEST(newer_modules_are_told_apart_and_their_bias_is_scaled)
{
    Vector module = vector_of("5031 0043000020000003");
    uint8_t *info = module.bytes + 8;
    for (unsigned type = 6; type <= 8; type++) { /* co-packaged optics */
        info[4] = type << 4;
        assert_int_equal(collect_decode_medium(module.bytes), MEDIUM_OPTICAL);
    }
    g_autoptr(Snapshot) read = snapshot_from_text(fixture_text("mstlink/output.txt"));
    double printed = snapshot_real(read, FIELD_BIAS_MA, 0);
    for (unsigned code = 0; code <= 2; code++) {
        wire_put(info, 0x98, 4, code << 10);
        collect_decode_lanes(read, 0, module.bytes, vector_of("5002 0043000000000000").bytes);
        assert_near(snapshot_real(read, FIELD_BIAS_MA, 0), printed * (1 << code), 0.001);
    }
}

/* PDDR has `plane_ind` at 0x0.8, and gives the width of what it was asked about. */
TEST(an_adapters_register_is_of_the_whole_port_unless_it_names_a_plane)
{
    g_autoptr(Case) played = case_play("fabric: {preset: b300-xdr, nodes: 2}");
    const TwinState *twin = played->twin->state;
    for (unsigned plane = 0; plane <= PLANES; plane++) {
        uint8_t mad[SIZE] = {1, 0x0a, 1, 1, [17] = 0x51, [22] = 0x50, 0x31, [37] = 1, plane};
        assert_true(
            agent_answer(played->twin->state, mad,
                         (Destination){.lid = state_port(twin, twin->management_port)->lid}));
        assert_int_equal(wire_get(mad + 36, PDDR_WIDTH, 2), plane ? 1 : LANES);
    }
}

RUN_TESTS(cmocka_unit_test(newer_modules_are_told_apart_and_their_bias_is_scaled),
          cmocka_unit_test(an_adapters_register_is_of_the_whole_port_unless_it_names_a_plane),
          cmocka_unit_test(the_twin_gives_the_bytes_that_mstlink_read),
          cmocka_unit_test(the_offsets_give_the_optics_that_mstlink_printed),
          cmocka_unit_test(the_counters_are_those_that_mstlink_printed),
          cmocka_unit_test(the_port_to_an_aggregation_node_has_no_registers))
