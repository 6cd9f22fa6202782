/* A request that has reached its node, and the management classes that answer it. */
#pragma once

#include "twin/hardware/planes.h"

/* Whether the request carries the key that the device asks for, if it asks for any. */
bool agent_key_fits(const TwinState *state, PlanePort arrival, const uint8_t *mad);

/* A request that has reached its node. The handlers below return its MAD status. */
typedef struct {
    TwinState *state;
    NodeId node;
    PlanePort arrival; /* the port by which it came in */
    bool sets;         /* it is a Set, and not a Get */
    unsigned attribute;
    uint32_t modifier;
    uint8_t *mad; /* NULL for agent_subnet_read */
} Request;

unsigned agent_subnet(const Request *request);
unsigned agent_performance(const Request *request);
unsigned agent_vendor_get(const Request *request);

/* What a Get of this subnet management attribute would give, in 64 bytes. */
unsigned agent_subnet_read(TwinState *state, PlanePort arrival, unsigned attribute,
                           uint32_t modifier, uint8_t *data);
