#include "scenarios/commissioning/tested.h"

#include "models/base/noise.h"

TwinPort *tested_port(const TwinUnderTest *tested, PortId port)
{
    PortId own = port == NO_ID ? NO_ID : match_port(tested->match, port);
    return own == NO_ID ? NULL : state_port(tested->twin->state, own);
}

TwinHost tested_host(const TwinUnderTest *tested, PortId port)
{
    const TwinPort *own = tested_port(tested, port);
    return own ? state_node(tested->twin->state, own->node)->host : (TwinHost){0};
}

double tested_draw(const TwinUnderTest *tested, const char *purpose, uint64_t key)
{
    return noise_unit(noise_key(noise_key_text(tested->twin->state->seed, purpose), key));
}
