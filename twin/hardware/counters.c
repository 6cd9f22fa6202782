#include "twin/hardware/counters.h"

#include "twin/hardware/lanes.h"

/* Retransmission misses only a codeword that the decoder takes for a good one. */
static const double RETRANSMISSION_ESCAPES = 1e-9;
static const double BITS_PER_BAD_PACKET = 8;
static const double BUSY_LINK_SHARE = 0.25;

static void count_errors(TwinPort *port, const double ber[LANES], double bits)
{
    unsigned lanes = MIN(port->width, LANES);
    double mean_ber = 0;
    for (unsigned lane = 0; lane < lanes; lane++) {
        port->counters.raw_errors[lane] += ber[lane] * bits / lanes;
        mean_ber += ber[lane] / lanes;
    }
    const FecCode *code = fec_code(port->fec);
    if (mean_ber != port->raw_ber) { /* on a healthy link it never changes */
        port->residue = fec_residue_fast(port->fec, mean_ber);
        fec_histogram(code, fmin(mean_ber, 0.1), port->bin_shares);
    }
    port->raw_ber = mean_ber;
    double codewords = bits / (code->symbols * FEC_SYMBOL_BITS);
    for (unsigned bin = 0; bin < FEC_BINS; bin++)
        port->counters.histogram[bin] += port->bin_shares[bin] * codewords;
    double effective = port->residue.effective_ber * bits;
    double symbol = effective * (code->retransmits ? RETRANSMISSION_ESCAPES : 1);
    port->counters.effective_errors += effective;
    port->counters.symbol_errors += symbol;
    port->counters.rcv_errors += symbol / BITS_PER_BAD_PACKET;
}

/* Both ends count a drop, whichever caused it. */
static void count_drops(const TwinState *state, TwinPort *port, double span_s)
{
    double per_s = port->drops_per_day / DAY_S;
    if (!port->steady)
        per_s += fec_drops_per_s(fec_code(port->fec), port->residue.codeword_error_ratio,
                                 speed_lane_gbps(port->speed) * port->width);
    if (per_s == 0)
        return;
    port->counters.link_downed += per_s * span_s;
    state_port(state, port->cable)->counters.link_downed += per_s * span_s;
}

static void count_port(const TwinState *state, TwinPort *port, double span_s, int64_t middle_s,
                       double warming_c)
{
    double ber[LANES];
    if (port->steady)
        lanes_floor_ber(port, ber);
    else
        lanes_raw_ber(state, port, middle_s, warming_c, ber);
    double bits = speed_lane_gbps(port->speed) * 1e9 * port->width * span_s;
    double words = bits / 32 * (state->flooded ? 1 : state->load * BUSY_LINK_SHARE) *
                   (port->active && !state->quiet);
    count_errors(port, ber, bits);
    port->counters.symbol_errors += port->error_rates.symbol_errors_per_s * span_s;
    port->counters.rcv_errors += port->error_rates.rcv_errors_per_s * span_s;
    port->counters.link_downed += port->error_rates.link_downed_per_s * span_s;
    count_drops(state, port, span_s);
    port->counters.bits += bits;
    port->counters.xmit_words += words;
    port->counters.rcv_words += words;
}

void counters_advance(TwinState *state, int64_t until_s, bool every_port)
{
    int64_t middle_s = lanes_step_middle_s(state);
    double warming_c = lanes_warming_c(state, middle_s);
    for (PortId port = 0; port < state->size.ports; port++) {
        TwinPort *self = state_port(state, port);
        if ((self->steady && !every_port) || self->counted_s == until_s)
            continue;
        if (self->width && self->module != NO_ID)
            count_port(state, self, (double)(until_s - self->counted_s), middle_s, warming_c);
        self->counted_s = until_s;
    }
    state->now_s = until_s;
}

static void counters_clear(const TwinState *state, TwinPort *port)
{
    port->counters = (TwinCounters){.cleared_s = state->now_s};
}

void counters_clear_link(TwinState *state, PortId port)
{
    counters_clear(state, state_port(state, port));
    if (state_port(state, port)->cable != NO_ID)
        counters_clear(state, state_port(state, state_port(state, port)->cable));
}

void counters_clear_node(TwinState *state, NodeId node)
{
    for (unsigned number = 1; number <= state_node(state, node)->port_count; number++)
        counters_clear(state, state_port_at(state, node, number));
}
