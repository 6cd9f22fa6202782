#include "twin/hardware/counters.h"

#include <string.h>

static const double BITS_PER_BAD_PACKET = 8;
static const double BITS_PER_WORD = 32;

static void add_growth(const TwinState *state, const TwinPort *port, TwinCounters *counters)
{
    const TwinGrowth *growth = &port->growth;
    double span_s = (double)(state->now_s - port->counted_s);
    double bits = growth->bits_per_s * span_s;
    if (bits == 0)
        return;
    counters->bits += bits;
    for (unsigned lane = 0; lane < LANES; lane++)
        counters->raw_errors[lane] += growth->lane_ber[lane] * bits;
    double codewords = growth->codewords_per_bit * bits;
    for (unsigned bin = 0; bin < FEC_BINS; bin++)
        counters->histogram[bin] += growth->bin_shares[bin] * codewords;
    double symbols = growth->symbol_ber * bits;
    counters->effective_errors += growth->effective_ber * bits;
    counters->symbol_errors += symbols + growth->others.symbol_errors_per_s * span_s;
    counters->rcv_errors +=
        symbols / BITS_PER_BAD_PACKET + growth->others.rcv_errors_per_s * span_s;
    counters->xmit_words += growth->flooded ? bits / BITS_PER_WORD : 0;
    counters->rcv_words += growth->flooded ? bits / BITS_PER_WORD : 0;
}

static void add_traffic(const TwinState *state, const TwinPort *port, TwinCounters *counters)
{
    FOR_EACH_FLOW (flow, state, port) {
        const TwinJobClock *job = state_job(state, flow->job);
        double span_s = counters_job_ran_s(state, job) - job->counted_s;
        counters->xmit_words += flow->xmit_words * span_s;
        counters->rcv_words += flow->rcv_words * span_s;
        counters->xmit_wait += flow->xmit_wait * span_s;
    }
}

TwinCounters counters_read(const TwinState *state, const TwinPort *port)
{
    TwinCounters counters = port->counters;
    add_growth(state, port, &counters);
    add_traffic(state, port, &counters);
    return counters;
}

void counters_settle(const TwinState *state, TwinPort *port)
{
    add_growth(state, port, &port->counters);
    port->counted_s = state->now_s;
}

void counters_settle_traffic(TwinState *state)
{
    bool behind = false;
    for (uint32_t job = 0; job < state->job_count; job++)
        behind |=
            counters_job_ran_s(state, state_job(state, job)) > state_job(state, job)->counted_s;
    for (PortId port = 0; behind && port < state->size.ports; port++)
        add_traffic(state, state_port(state, port), &state_port(state, port)->counters);
    for (uint32_t job = 0; behind && job < state->job_count; job++)
        state_job(state, job)->counted_s = counters_job_ran_s(state, state_job(state, job));
}

TwinCounters *counters_to_set(TwinState *state, TwinPort *port)
{
    counters_settle(state, port);
    counters_settle_traffic(state);
    return &port->counters;
}

static void counters_clear(TwinState *state, TwinPort *port)
{
    *counters_to_set(state, port) = (TwinCounters){.cleared_s = state->now_s};
    if (!state_is_ethernet(state))
        return;
    TwinEthernet *own = state_ethernet(state, port - state_port(state, 0));
    memset(own->counters, 0, sizeof own->counters);
    own->counted_s = state->now_s;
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
