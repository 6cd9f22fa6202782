#include "twin/hardware/lanes.h"

/* These coefficients are assumptions within published ranges, not vendor figures: docs/twin.md. */
static const double RATED_TEMPERATURE_C = 50;
static const double DAILY_SWING_C = 2;
static const double FULL_LOAD_RISE_C = 10;
static const double LAUNCH_DB_PER_C = -0.02;
static const double BIAS_SHARE_PER_C = 0.004;
static const double HOTTEST_RATED_C = 70;
static const double OVERHEATING_DB_PER_C = 0.3;
static const double FAILED_FAN_C = 3;
static const double END_OF_LIFE_LOSS_DB = 2;
static const double END_OF_LIFE_BIAS_SHARE = 0.5;
static const double SLOWER_GENERATION_GAIN = 0.01; /* of the error ratio, at half the baud rate */
static const double TWO_LEVEL_GAIN = 1e-9; /* where that also leaves PAM4, as from HDR to EDR */
static const double DECADES_PER_DB = 1.5;
static const double SENSITIVITY_DBM = -6.4;   /* of 400G SR4 */
static const double SENSITIVITY_BER = 2.4e-4; /* the ratio at which sensitivity is specified */
static const double COPPER_MARGIN_DB = 8;
static const double NEGLIGIBLE_MARGIN_DB = 6.9; /* about 1e-14, far below any floor that matters */

enum { WARMEST_HOUR = 15 };

static double ramp_value(const Ramp *ramp, int64_t at_s, unsigned lane)
{
    if (!(ramp->lanes >> lane & 1))
        return 0;
    if (at_s >= (int64_t)ramp->start_s + ramp->over_s || ramp->over_s == 0)
        return ramp->to;
    double along = fmax((double)(at_s - ramp->start_s) / ramp->over_s, 0);
    return ramp->from + (ramp->to - ramp->from) * along;
}

void ramp_start(Ramp *ramp, int64_t now_s, double to, int64_t over_s, unsigned lanes)
{
    double from = ramp_value(ramp, now_s, __builtin_ctz(lanes));
    *ramp = (Ramp){(float)from, (float)to, (int32_t)now_s, (int32_t)over_s, lanes};
}

static double lag_value(const TwinState *state, const Lag *lag)
{
    int64_t since_s = state->now_s - lag->start_s;
    return lag->from == lag->to || since_s >= HEAT_SETTLES_S
               ? lag->to
               : lag->to + (lag->from - lag->to) * exp(-(double)since_s / HEAT_TIME_CONSTANT_S);
}

/* What is still to come. */
static double lag_rise(const TwinState *state, const Lag *lag)
{
    return fmax(lag->to - lag_value(state, lag), 0);
}

double lanes_warming_c(const TwinState *state, int64_t at_s)
{
    double hour = (double)((state->start + at_s) % DAY_S) / HOUR_S;
    return DAILY_SWING_C * cos((hour - WARMEST_HOUR) * (2 * M_PI / 24)) +
           lag_value(state, &state->load_c);
}

double lanes_air_c(const TwinState *state, const TwinNode *node)
{
    return lag_value(state, &node->air_c);
}

/* What is so at time 0 has been so for a while. */
static void lag_aim(TwinState *state, Lag *lag, double to)
{
    if ((float)to == lag->to)
        return;
    *lag =
        (Lag){(float)(state->now_s ? lag_value(state, lag) : to), (float)to, (int32_t)state->now_s};
    state->settled_s = state->now_s ? state->now_s + HEAT_SETTLES_S : 0;
}

void lanes_aim_air(TwinState *state, TwinNode *node, bool at_once)
{
    lag_aim(state, &node->air_c, node->heat_c + FAILED_FAN_C * node->failed_fans);
    node->air_c.from = at_once ? node->air_c.to : node->air_c.from;
}

void lanes_aim_heat(TwinState *state)
{
    lag_aim(state, &state->load_c, FULL_LOAD_RISE_C * state->load);
    for (NodeId node = 0; node < state->size.nodes; node++)
        lanes_aim_air(state, state_node(state, node), false);
}

double lanes_temperature_c(const TwinState *state, const TwinPort *port, double warming_c)
{
    return state_module(state, port)->idle_temperature_c + warming_c +
           lanes_air_c(state, state_node(state, port->node));
}

static double laser_wear(const TwinState *state, const TwinPort *port, unsigned lane, int64_t at_s)
{
    const TwinModule *module = state_module(state, port);
    return module->wear + module->wear_per_year * (double)at_s * (1.0 / YEAR_S) +
           ramp_value(&port->laser_wear, at_s, lane);
}

/* A worn laser is driven harder and keeps its power, until the driver has no more to give. */
static double launch_dbm(const TwinPort *port, unsigned lane, double module_c, double wear)
{
    return port->lanes[lane].launch_dbm + LAUNCH_DB_PER_C * (module_c - RATED_TEMPERATURE_C) -
           END_OF_LIFE_LOSS_DB * wear * wear * wear * wear;
}

Transmitter lanes_transmitter(const TwinState *state, const TwinPort *port, double warming_c)
{
    Transmitter out = {.temperature_c = lanes_temperature_c(state, port, warming_c)};
    double above_rated_c = out.temperature_c - RATED_TEMPERATURE_C;
    for (unsigned lane = 0; lane < LANES; lane++) {
        double wear = laser_wear(state, port, lane, state->now_s);
        out.tx_dbm[lane] = launch_dbm(port, lane, out.temperature_c, wear);
        out.bias_ma[lane] = port->lanes[lane].bias_ma * (1 + BIAS_SHARE_PER_C * above_rated_c) *
                            (1 + END_OF_LIFE_BIAS_SHARE * (wear < 1 ? wear : 1));
    }
    return out;
}

static bool end_works(const TwinState *state, const TwinPort *port)
{
    const TwinModule *module = state_module(state, port);
    return !port->cut && !port->disabled && !port->withdrawn &&
           !state_node(state, port->node)->off && !(module && module->dead);
}

bool lanes_carry_signal(const TwinState *state, const TwinPort *port)
{
    return port->cable != NO_ID && end_works(state, port) &&
           end_works(state, state_port(state, port->cable));
}

void lanes_rx_dbm(const TwinState *state, const TwinPort *port, int64_t at_s, double warming_c,
                  double rx_dbm[LANES])
{
    const TwinPort *far = port->cable == NO_ID ? NULL : state_port(state, port->cable);
    bool lit = far && state_module(state, far) && lanes_carry_signal(state, port);
    double far_c = lit ? lanes_temperature_c(state, far, warming_c) : 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        rx_dbm[lane] = lit ? launch_dbm(far, lane, far_c, laser_wear(state, far, lane, at_s)) -
                                 port->lanes[lane].path_loss_db - port->dirt_db -
                                 ramp_value(&port->attenuation_db, at_s, lane)
                           : DARK_DBM;
}

static double overheating_db(const TwinState *state, const TwinPort *port, double warming_c)
{
    double too_hot_c = lanes_temperature_c(state, port, warming_c) - HOTTEST_RATED_C;
    return state_module(state, port)->medium == MEDIUM_OPTICAL && too_hot_c > 0
               ? OVERHEATING_DB_PER_C * too_hot_c
               : 0;
}

/* The margin of each lane, less what heat takes, before any other eye closure. */
static void open_margins_db(const TwinState *state, const TwinPort *port, int64_t at_s,
                            double warming_c, double margin_db[LANES])
{
    bool copper = state_module(state, port)->medium != MEDIUM_OPTICAL;
    lanes_rx_dbm(state, port, at_s, warming_c, margin_db);
    double heat_db = port->penalty_db_per_c * warming_c + overheating_db(state, port, warming_c);
    for (unsigned lane = 0; lane < LANES; lane++)
        margin_db[lane] = (copper ? COPPER_MARGIN_DB : margin_db[lane] - SENSITIVITY_DBM) - heat_db;
}

static double ber_at_margin(double margin_db)
{
    if (margin_db > NEGLIGIBLE_MARGIN_DB)
        return 0;
    return fmin(SENSITIVITY_BER * exp(-DECADES_PER_DB * M_LN10 * margin_db), 0.5);
}

void lanes_floor_ber(const TwinPort *port, double ber[LANES])
{
    bool leaves_pam4 = port->speed < SPEED_HDR && port->best_speed >= SPEED_HDR;
    double slower_gain = leaves_pam4 ? TWO_LEVEL_GAIN : SLOWER_GENERATION_GAIN;
    double gain = port->width && port->speed < port->best_speed ? slower_gain : 1;
    for (unsigned lane = 0; lane < LANES; lane++)
        ber[lane] = port->lanes[lane].floor_ber * gain;
}

void lanes_raw_ber(const TwinState *state, const TwinPort *port, int64_t at_s, double warming_c,
                   double ber[LANES])
{
    double margin_db[LANES];
    open_margins_db(state, port, at_s, warming_c, margin_db);
    lanes_floor_ber(port, ber);
    for (unsigned lane = 0; lane < LANES; lane++)
        ber[lane] += ber_at_margin(margin_db[lane] - ramp_value(&port->penalty_db, at_s, lane));
}

bool lanes_are_steady(const TwinState *state, const TwinPort *port)
{
    double margin_db[LANES];
    double warmest_c = DAILY_SWING_C + fmax(lag_value(state, &state->load_c), state->load_c.to) +
                       fmax(lag_rise(state, &state_node(state, port->node)->air_c),
                            lag_rise(state, &state_owner(state, port->cable)->air_c));
    open_margins_db(state, port, state->now_s, warmest_c, margin_db);
    bool steady = port->dirt_db == 0 && !port->attenuation_db.lanes && !port->penalty_db.lanes &&
                  !state_port(state, port->cable)->laser_wear.lanes;
    for (unsigned lane = 0; lane < LANES; lane++)
        steady = steady && margin_db[lane] > NEGLIGIBLE_MARGIN_DB;
    return steady;
}

double lanes_penalty_for(const TwinState *state, const TwinPort *port, double ber, double load)
{
    double margin_db[LANES];
    open_margins_db(state, port, state->now_s, FULL_LOAD_RISE_C * load, margin_db);
    /* Or a hot module, which gains so much as the load falls, would make the fault milder. */
    double steeper_db = overheating_db(state, port, FULL_LOAD_RISE_C * load) -
                        overheating_db(state, port,
                                       FULL_LOAD_RISE_C * state->load +
                                           lag_rise(state, &state_node(state, port->node)->air_c));
    double open_ber = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        open_ber +=
            SENSITIVITY_BER * pow(10, -DECADES_PER_DB * (margin_db[lane] + steeper_db)) / LANES;
    return fmax(log10(ber / open_ber) / DECADES_PER_DB, 0);
}

/* A link that has narrowed gathered some of its bits on lanes that are now idle. */
double lanes_bits_each(const TwinState *state, const TwinPort *port, const TwinCounters *counters,
                       unsigned width)
{
    double window_s = (double)(state->now_s - counters->cleared_s);
    return fmin(counters->bits / width, speed_lane_gbps(port->best_speed) * 1e9 * window_s);
}
