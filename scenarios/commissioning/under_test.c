#include "scenarios/commissioning/under_test.h"

#include "models/base/noise.h"

TwinPort *under_test_port(const TwinUnderTest *under_test, PortId port)
{
    PortId own = port == NO_ID ? NO_ID : match_port(under_test->match, port);
    return own == NO_ID ? NULL : state_port(under_test->twin->state, own);
}

TwinHost under_test_host(const TwinUnderTest *under_test, PortId port)
{
    const TwinPort *own = under_test_port(under_test, port);
    return own ? state_node(under_test->twin->state, own->node)->host : (TwinHost){0};
}

double under_test_noise(const TwinUnderTest *under_test, const char *purpose, uint64_t key)
{
    return noise_unit(noise_key(noise_key_text(under_test->twin->state->seed, purpose), key));
}
