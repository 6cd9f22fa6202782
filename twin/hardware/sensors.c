#include "twin/hardware/sensors.h"

#include "models/base/noise.h"
#include "models/fabric/wire.h"
#include "twin/hardware/lanes.h"

/* How much a power monitor wavers from one reading to the next. */
static const double SENSOR_NOISE_DB = 0.04;

static bool is_blind(const TwinState *state, PortId port)
{
    return state_module(state, state_port(state, port))->blind;
}

void sensors_rx_microwatts(const TwinState *state, PortId port, double warming_c,
                           uint16_t microwatts[LANES])
{
    double rx_dbm[LANES];
    lanes_rx_dbm(state, state_port(state, port), state->now_s, warming_c, rx_dbm);
    uint64_t key = noise_key(noise_key(state->seed, port), state->now_s);
    for (unsigned lane = 0; lane < LANES; lane++) {
        double waver_db = noise_between(noise_key(key, lane), -SENSOR_NOISE_DB, SENSOR_NOISE_DB);
        microwatts[lane] = is_blind(state, port) ? 0 : microwatts_from_dbm(rx_dbm[lane] + waver_db);
    }
}

int16_t sensors_module_temperature(const TwinState *state, PortId port, double warming_c)
{
    return (int16_t)(fmin(lanes_temperature_c(state, state_port(state, port), warming_c), 127) *
                     MODULE_STEPS_PER_C);
}

ModuleReadings sensors_module(const TwinState *state, PortId port)
{
    const TwinPort *self = state_port(state, port);
    double warming_c = lanes_warming_c(state, state->now_s);
    Transmitter sent = lanes_transmitter(state, self, warming_c);
    ModuleReadings readings = {.temperature = sensors_module_temperature(state, port, warming_c)};
    for (unsigned lane = 0; lane < LANES && !is_blind(state, port); lane++) {
        readings.tx_microwatts[lane] = microwatts_from_dbm(sent.tx_dbm[lane]);
        readings.bias[lane] = (uint16_t)(sent.bias_ma[lane] * BIAS_STEPS_PER_MA);
    }
    return readings;
}

BerReadings sensors_ber(const TwinState *state, const TwinCounters *counters)
{
    BerReadings readings = {.window_s = state->now_s - counters->cleared_s,
                            .bits = sensors_counter(fmod(counters->bits, 0x1p64), 64),
                            .effective_errors = sensors_counter(counters->effective_errors, 64),
                            .symbol_errors = sensors_counter(counters->symbol_errors, 64)};
    double raw_errors = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        readings.raw_errors[lane] = sensors_counter(counters->raw_errors[lane], 64);
        raw_errors += (double)readings.raw_errors[lane];
    }
    double bits = fmax(counters->bits, 1);
    readings.raw_ber = ber_encode(raw_errors / bits);
    readings.effective_ber = ber_encode((double)readings.effective_errors / bits);
    readings.symbol_ber = ber_encode((double)readings.symbol_errors / bits);
    return readings;
}

int16_t sensors_chip_temperature(const TwinState *state, NodeId node)
{
    double idle_c = noise_between(noise_key(noise_key_text(state->seed, "chip"), node), 48, 58);
    double now_c =
        idle_c + lanes_warming_c(state, state->now_s) + lanes_air_c(state, state_node(state, node));
    return (int16_t)(now_c * MTMP_STEPS_PER_C);
}

static const size_t COUNTER_OFFSETS[] = {
    [FIELD_SYMBOL_ERRORS] = offsetof(TwinCounters, symbol_errors),
    [FIELD_LINK_RECOVERIES] = offsetof(TwinCounters, link_recoveries),
    [FIELD_LINK_DOWNED] = offsetof(TwinCounters, link_downed),
    [FIELD_RCV_ERRORS] = offsetof(TwinCounters, rcv_errors),
    [FIELD_XMIT_DISCARDS] = offsetof(TwinCounters, xmit_discards),
    [FIELD_XMIT_WAIT] = offsetof(TwinCounters, xmit_wait),
    [FIELD_XMIT_WORDS] = offsetof(TwinCounters, xmit_words),
    [FIELD_RCV_WORDS] = offsetof(TwinCounters, rcv_words),
};

double *sensors_counter_slot(TwinCounters *counters, Field field)
{
    return G_STRUCT_MEMBER_P(counters, COUNTER_OFFSETS[field]);
}

double sensors_port_counter(const TwinCounters *counters, Field field)
{
    double count = G_STRUCT_MEMBER(double, counters, COUNTER_OFFSETS[field]);
    return field == FIELD_SYMBOL_ERRORS ? count - counters->symbol_errors_reset : count;
}

Diagnosis sensors_diagnosis(const TwinState *state, PortId port, const TwinPort *now)
{
    if (now->width)
        return now->poor_signal ? (Diagnosis){15, "Bad signal integrity"}
                                : (Diagnosis){0, "No issue was observed"};
    if (now->disabled)
        return (Diagnosis){1, "The port is closed by command"};
    return sensors_module_in(state, port)
               ? (Diagnosis){2, "Negotiation failure: no partner was detected"}
               : (Diagnosis){1024, "Cable is unplugged"};
}
