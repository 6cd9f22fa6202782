/* The causal chain of one lane, up to its raw error ratio: heat and wear set the light that is
 * launched, the path what arrives, and the margin over the receiver's sensitivity the errors. All
 * are pure functions of the state and a time, so looking changes nothing. */
#pragma once

#include "twin/hardware/state.h"

/* Error ratios are held constant over each of these steps, at their value in its middle. The steps
 * lie on a fixed grid, so stopping more often to look changes nothing. */
enum { PHYSICS_STEP_S = 6 * HOUR_S };

/* Heat follows its causes with this time constant. Until it has settled, the steps are shorter. */
enum { HEAT_TIME_CONSTANT_S = 10 * MINUTE_S, HEAT_SETTLES_S = HOUR_S, HEAT_STEP_S = 5 * MINUTE_S };

static inline int64_t lanes_step_middle_s(const TwinState *state)
{
    return state->now_s / PHYSICS_STEP_S * PHYSICS_STEP_S + PHYSICS_STEP_S / 2;
}

typedef struct {
    double temperature_c;
    double tx_dbm[LANES];
    double bias_ma[LANES];
} Transmitter;

/* How far above its idle temperature every module runs, from the time of day and the load. */
double lanes_warming_c(const TwinState *state, int64_t at_s);

/* What poor cooling adds to that for one device. */
double lanes_air_c(const TwinState *state, const TwinNode *node);

/* Starts each temperature towards what the load and the cooling now make it. */
void lanes_aim_heat(TwinState *state);

/* The same for one device. With `at_once` it is there already. */
void lanes_aim_air(TwinState *state, TwinNode *node, bool at_once);

/* Whether the port has a whole cable, with power and a live module at both ends. */
bool lanes_carry_signal(const TwinState *state, const TwinPort *port);

/* For both, the port must have a module. */
double lanes_temperature_c(const TwinState *state, const TwinPort *port, double warming_c);
Transmitter lanes_transmitter(const TwinState *state, const TwinPort *port, double warming_c);

/* The light that reaches each of the port's receivers. */
void lanes_rx_dbm(const TwinState *state, const TwinPort *port, int64_t at_s, double warming_c,
                  double rx_dbm[LANES]);

/* What the electronics leave of each receiver's errors, however good the light. */
void lanes_floor_ber(const TwinPort *port, double ber[LANES]);

/* The raw bit error ratio of each receiver. The port must have a module and a cable. */
void lanes_raw_ber(const TwinState *state, const TwinPort *port, int64_t at_s, double warming_c,
                   double ber[LANES]);

/* Whether the lanes keep their floor error ratios until the hardware or the load changes. */
bool lanes_are_steady(const TwinState *state, const TwinPort *port);

/* The eye closure on every lane that would give the port as a whole this raw error ratio at
 * `load`. */
double lanes_penalty_for(const TwinState *state, const TwinPort *port, double ber, double load);

/* The bits that each of `width` lanes has received since the counters were cleared. */
double lanes_bits_each(const TwinState *state, const TwinPort *port, const TwinCounters *counters,
                       unsigned width);

/* Starts the ramp towards `to`, from where it stands. */
void ramp_start(Ramp *ramp, int64_t now_s, double to, int64_t over_s, unsigned lanes);
