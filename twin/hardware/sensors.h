/* What a port reports of itself, in the hardware's own units. The agent puts these into MADs and
 * telemetry puts them into snapshots, so that both give the same readings. */
#pragma once

#include "models/link/ber.h"
#include "twin/hardware/state.h"

/* -10.4 dBm, as in a recorded multimode OSFP. */
enum { RX_LOW_ALARM_MICROWATTS = 91 };

enum { MODULE_STEPS_PER_C = 256, BIAS_STEPS_PER_MA = 500 };

typedef struct {
    int16_t temperature;
    uint16_t tx_microwatts[LANES];
    uint16_t bias[LANES];
} ModuleReadings;

typedef struct {
    uint64_t window_s;
    uint64_t bits;
    uint64_t raw_errors[LANES];
    uint64_t effective_errors;
    uint64_t symbol_errors;
    DeviceBer raw_ber;
    DeviceBer effective_ber;
    DeviceBer symbol_ber;
} BerReadings;

/* The module that answers in the port's cage, or NULL. A dead one looks like none, and so does a
 * director's backplane. */
static inline const TwinModule *sensors_module_in(const TwinState *state, PortId port)
{
    const TwinModule *module = state_module(state, state_port(state, port));
    return module && !module->dead && module->medium != MEDIUM_EMPTY ? module : NULL;
}

/* The opcodes are the firmware's, and the words the twin's own. */
typedef struct {
    unsigned opcode;
    const char *message;
} Diagnosis;

/* What the firmware makes of a port that is in the state `now`. */
Diagnosis sensors_diagnosis(const TwinState *state, PortId port, const TwinPort *now);

/* Of a switch's chip, in 1/8 C. */
int16_t sensors_chip_temperature(const TwinState *state, NodeId node);

/* The port must have an optical module: copper has no sensors. */
ModuleReadings sensors_module(const TwinState *state, PortId port);
int16_t sensors_module_temperature(const TwinState *state, PortId port, double warming_c);

/* Likewise. Received power is read apart, since a history needs nothing else of the sensors. */
void sensors_rx_microwatts(const TwinState *state, PortId port, double warming_c,
                           uint16_t microwatts[LANES]);

BerReadings sensors_ber(const TwinState *state, const TwinCounters *counters);

/* A counter of `bits` bits, which sticks at its maximum. */
static inline uint64_t sensors_counter(double expected, unsigned bits)
{
    uint64_t most = UINT64_MAX >> (64 - bits);
    return expected >= (double)most ? most : (uint64_t)expected;
}

/* The counters of PortCounters are the Fields from the first of these to the last. */
enum { FIRST_PORT_COUNTER = FIELD_SYMBOL_ERRORS, LAST_PORT_COUNTER = FIELD_RCV_WORDS };

/* Where `counters` keeps one of those. */
double *sensors_counter_slot(TwinCounters *counters, Field field);

/* What it has counted since the performance agent last reset it. */
double sensors_port_counter(const TwinCounters *counters, Field field);
