#include "replay/intake/ethernet/port_readings.h"

#include "models/link/fec_codes.h"
#include "replay/formats/ethernet/notation.h"
#include "replay/formats/readings.h"

static void set_reading(Snapshot *snapshot, size_t row, const Reading *reading)
{
    Field field = reading->field;
    FieldType type = FIELDS[field].type;
    if (snapshot_known(snapshot, field, row) &&
        (type != TYPE_COUNTER || reading->number <= snapshot_number(snapshot, field, row)))
        return;
    if (type == TYPE_NUMBER || type == TYPE_COUNTER)
        snapshot_set_number(snapshot, field, row, reading->number);
    else if (type == TYPE_MEASURE || type == TYPE_RATIO)
        snapshot_set_real(snapshot, field, row, reading->real);
    else
        reading_set(snapshot, field, row, reading->text);
}

void readings_set_node(Snapshot *snapshot, NodeId node, const GArray *readings)
{
    FOR_EACH (const Reading, reading, readings)
        if (FIELDS[reading->field].scope == SCOPE_NODE)
            set_reading(snapshot, node, reading);
}

typedef struct {
    unsigned first, count;
} Lanes;

/* Each port of a cage lists the whole module, of which unused lanes are dark. */
static Lanes own_lanes(const PortRecord *record, PanelPlace place)
{
    unsigned listed = 0;
    unsigned driven = LANES;
    FOR_EACH (const Reading, reading, record->readings)
        if (FIELDS[reading->field].scope == SCOPE_LANE && reading->field != FIELD_RAW_ERRORS) {
            listed = MAX(listed, reading->lane + 1);
            driven = reading->field == FIELD_BIAS_MA && reading->real > 0
                         ? MAX(driven, reading->lane + 1)
                         : driven;
        }
    bool shares = place.shares_cage || place.part > 0;
    unsigned count = record->media_lanes ? record->media_lanes : shares ? record->lanes : driven;
    if (listed <= MAX(count, 1U))
        return (Lanes){0, listed};
    return (Lanes){shares ? count * (unsigned)place.part : 0, count};
}

/* A snapshot has room for four lanes. Of eight, each stands for the worse of two. */
static void set_lane(Snapshot *snapshot, PortId port, unsigned lane, const Reading *reading)
{
    size_t row = lane_row(port, lane % LANES);
    double first = snapshot_real(snapshot, reading->field, row);
    if (lane >= LANES &&
        (reading->field == FIELD_BIAS_MA ? reading->real > first : reading->real < first))
        snapshot_forget(snapshot, reading->field, row);
    set_reading(snapshot, row, reading);
}

/* Tools go on showing these of a link that is down. */
static bool needs_link(Field field)
{
    return field == FIELD_FEC || field == FIELD_RAW_BER || field == FIELD_EFFECTIVE_BER;
}

void readings_set_port(Snapshot *snapshot, PortId port, const PortRecord *record, PanelPlace place)
{
    Lanes lanes = own_lanes(record, place);
    bool is_down = snapshot->topology->ports[port].state == LINK_DOWN;
    FOR_EACH (const Reading, reading, record->readings) {
        Scope scope = FIELDS[reading->field].scope;
        if (scope == SCOPE_NODE || (is_down && needs_link(reading->field)))
            continue;
        if (scope == SCOPE_PORT)
            set_reading(snapshot, port, reading);
        else if (reading->field != FIELD_RAW_ERRORS && reading->lane - lanes.first < lanes.count)
            set_lane(snapshot, port, reading->lane - lanes.first, reading);
        else if (reading->field == FIELD_RAW_ERRORS && reading->lane < LANES &&
                 record->lanes <= LANES)
            set_reading(snapshot, lane_row(port, reading->lane), reading);
    }
    uint64_t mbps = record->mbps ? record->mbps : record->configured_mbps;
    LaneRate rate = ethernet_lane_rate(mbps, record->lanes);
    if (record->lanes && snapshot->topology->ports[port].state == LINK_UP)
        reading_set_rate(snapshot, port, rate.width, rate.speed);
}

/* Lanes of 25 Gb/s have the shorter Reed-Solomon code. */
static void settle_fec(Snapshot *snapshot, PortId port, Speed speed)
{
    static const Field FECS[] = {FIELD_CONFIGURED_FEC, FIELD_FEC};
    for (size_t i = 0; i < G_N_ELEMENTS(FECS); i++)
        if (speed == SPEED_EDR && snapshot_number(snapshot, FECS[i], port) == FEC_RS544)
            snapshot_set_number(snapshot, FECS[i], port, FEC_RS528);
    if (snapshot->topology->ports[port].state == LINK_UP &&
        snapshot_known(snapshot, FIELD_CONFIGURED_FEC, port))
        set_reading(
            snapshot, port,
            &(Reading){FIELD_FEC, .number = snapshot_number(snapshot, FIELD_CONFIGURED_FEC, port)});
}

/* An adapter counts its bits, in a register that wraps within two years. A switch's counters are
 * as old as its switching software. */
static double bits_received(const PortRecord *record, double most)
{
    if (record->bits == 0)
        return record->counted_from_boot ? most : NAN;
    double bits = (double)record->bits;
    return most > bits ? bits + 0x1p64 * floor((most * (1 + 1e-9) - bits) / 0x1p64) : bits;
}

static void derive_ratios(Snapshot *snapshot, PortId port, const PortRecord *record,
                          const DeviceRecord *device)
{
    double bits_per_s = snapshot_link_gbps(snapshot, port) * 1e9;
    double uptime_s =
        snapshot_real(snapshot, FIELD_UPTIME_S, snapshot->topology->ports[port].node) -
        (double)device->counting_from_s;
    double bits = bits_received(record, bits_per_s * uptime_s);
    double errors = snapshot_real(snapshot, FIELD_EFFECTIVE_ERRORS, port);
    if (!(bits > 0))
        return;
    if (record->has_corrected_bits && (double)record->corrected_bits <= bits)
        set_reading(snapshot, port,
                    &(Reading){FIELD_RAW_BER, .real = (double)record->corrected_bits / bits});
    if (!(errors <= bits))
        return;
    set_reading(snapshot, port, &(Reading){FIELD_EFFECTIVE_BER, .real = errors / bits});
    if (bits_per_s > 0)
        snapshot_set_number(snapshot, FIELD_BER_WINDOW_S, port,
                            (uint64_t)round(fmin(bits / bits_per_s, uptime_s)));
}

/* An adapter with several addresses has a GID for each, and any of them will do. */
static void derive_gid(Snapshot *snapshot, NodeId node, uint64_t indices)
{
    uint64_t wanted = snapshot_number(snapshot, FIELD_CONFIGURED_GID_INDEX, node);
    snapshot_set_number(snapshot, FIELD_GID_INDEX, node,
                        wanted < 64 && indices >> wanted & 1 ? wanted
                                                             : (uint64_t)__builtin_ctzll(indices));
}

void readings_derive(Snapshot *snapshot, PortId port, const PortRecord *record,
                     const DeviceRecord *device)
{
    const Port *end = &snapshot->topology->ports[port];
    uint64_t mbps = record->mbps ? record->mbps : record->configured_mbps;
    LaneRate rate = ethernet_lane_rate(mbps, record->lanes);
    if (end->state == LINK_UP && !snapshot_known(snapshot, FIELD_SPEED, port))
        reading_set_rate(snapshot, port, rate.width, rate.speed);
    settle_fec(snapshot, port,
               end->state == LINK_UP ? snapshot_number(snapshot, FIELD_SPEED, port) : rate.speed);
    if (end->state == LINK_UP)
        derive_ratios(snapshot, port, record, device);
    if (record->gid_indices)
        derive_gid(snapshot, end->node, record->gid_indices);
    FOR_EACH (const HeadroomRow, row, device->headroom)
        if (row->mbps == mbps && snapshot_number(snapshot, FIELD_PFC_PRIORITIES, port) &&
            (double)row->cable_m == snapshot_real(snapshot, FIELD_CONFIGURED_CABLE_M, port))
            set_reading(snapshot, port,
                        &(Reading){FIELD_HEADROOM_BYTES, .number = row->headroom_bytes});
}
