#include "twin/hardware/errors.h"

#include "twin/hardware/counters.h"
#include "twin/hardware/lanes.h"

/* Retransmission misses only a codeword that the decoder takes for a good one. */
static const double RETRANSMISSION_ESCAPES = 1e-9;

/* Jobs are solved again when a link's efficiency crosses one of so many steps. */
static const double EFFICIENCY_STEPS = 200;

static uint8_t efficiency_step(const TwinPort *port)
{
    const FecCode *code = fec_code(port->fec);
    double efficiency =
        code->retransmits ? fec_retransmission_efficiency(code, port->residue.codeword_error_ratio)
                          : 1;
    return (uint8_t)lround(efficiency * EFFICIENCY_STEPS);
}

static bool set_ratios(TwinPort *port, const double ber[LANES])
{
    TwinGrowth *growth = &port->growth;
    unsigned lanes = MIN(port->width, LANES);
    double mean_ber = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        growth->lane_ber[lane] = lane < lanes ? ber[lane] / lanes : 0;
        mean_ber += growth->lane_ber[lane];
    }
    if (mean_ber == port->raw_ber) /* on a healthy link it never changes */
        return false;
    const FecCode *code = fec_code(port->fec);
    uint8_t before = port->efficiency_step;
    port->raw_ber = mean_ber;
    port->residue = fec_residue_fast(port->fec, mean_ber);
    fec_histogram(code, fmin(mean_ber, 0.1), growth->bin_shares);
    growth->codewords_per_bit = 1.0 / (code->symbols * FEC_SYMBOL_BITS);
    growth->effective_ber = port->residue.effective_ber;
    growth->symbol_ber = growth->effective_ber * (code->retransmits ? RETRANSMISSION_ESCAPES : 1);
    port->efficiency_step = efficiency_step(port);
    return port->efficiency_step != before;
}

bool errors_update(const TwinState *state, TwinPort *port, double warming_c)
{
    counters_settle(state, port);
    bool counts = port->width && port->module != NO_ID;
    port->growth.bits_per_s = counts ? speed_lane_gbps(port->speed) * 1e9 * port->width : 0;
    port->growth.others = port->error_rates;
    port->growth.flooded = state->flooded && port->active;
    if (!counts)
        return false;
    double ber[LANES];
    if (port->steady)
        lanes_floor_ber(port, ber);
    else
        lanes_raw_ber(state, port, lanes_step_middle_s(state), warming_c, ber);
    return set_ratios(port, ber);
}

static double own_drops_per_s(const TwinPort *port)
{
    double per_s = (double)port->drops_per_day / DAY_S;
    if (!port->steady)
        per_s += fec_drops_per_s(fec_code(port->fec), port->residue.codeword_error_ratio,
                                 speed_lane_gbps(port->speed) * port->width);
    return per_s;
}

double errors_drops_per_s(const TwinState *state, const TwinPort *port)
{
    return own_drops_per_s(port) + own_drops_per_s(state_port(state, port->cable)) +
           port->error_rates.link_downed_per_s;
}
