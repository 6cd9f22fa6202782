#include "twin/traffic/digest.h"

#include "models/base/noise.h"
#include "twin/mad/managers.h"

#include <string.h>

/* The words are mixed apart and then added, which a processor does side by side. */
static uint64_t mix(uint64_t place, const uint64_t *words, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += words[i] ? noise_key(place << 3 | i, words[i]) : 0;
    return sum;
}

static uint64_t digest_of_port(const TwinPort *port, PortId id)
{
    uint64_t words[5] = {(uint64_t)port->up_s << 32 | port->cable,
                         (uint64_t)port->lid << 48 | (uint64_t)port->mtu_bytes << 32 |
                             port->efficiency_step << 16 | port->width << 1 | port->active};
    G_STATIC_ASSERT(sizeof port->pkeys == 2 * sizeof *words);
    memcpy(&words[2], port->pkeys, sizeof port->pkeys);
    memcpy(&words[4], &port->error_rates.rcv_errors_per_s, sizeof(float));
    memcpy((char *)&words[4] + sizeof(float), &port->cable_m, sizeof(float));
    return mix(id, words, G_N_ELEMENTS(words));
}

uint64_t digest_of_fabric(const TwinState *state)
{
    uint64_t sum = noise_key(state->subnet.master + 1,
                             manager_routes_statically(state) ? state->subnet.routings : 0);
    const CongestionControl *control = &state->queues.control;
    sum = noise_key(sum, (uint64_t)control->timer_packets << 17 | control->halving_index << 9 |
                             control->increase << 1 | control->on);
    for (PortId id = 0; id < state->size.ports; id++)
        sum += digest_of_port(state_port(state, id), id);
    for (PortId id = 0; state_is_ethernet(state) && id < state->size.ports; id++)
        sum += noise_key(~(uint64_t)id, state_ethernet(state, id)->lossless.frame_bytes);
    for (NodeId id = 0; id < state->size.nodes; id++) {
        const TwinRoce *roce = &state_node(state, id)->roce;
        uint64_t words[8] = {
            state_node(state, id)->sl_to_vl, [7] = (uint64_t)roce->hash_seed << 16 |
                                                   roce->gid_index << 1 | state->ecmp};
        G_STATIC_ASSERT(sizeof(TwinHost) <= 6 * sizeof *words);
        memcpy(&words[1], &state_node(state, id)->host, sizeof(TwinHost));
        sum += mix((uint64_t)state->size.ports + id, words, G_N_ELEMENTS(words));
    }
    return sum;
}
