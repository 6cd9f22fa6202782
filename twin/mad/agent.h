/* Answers management datagrams as the twin's devices would. */
#pragma once

#include "twin/hardware/planes.h"

typedef struct {
    unsigned lid;
    unsigned plane; /* of the management port, on which a directed route starts */
} Destination;

/* Turns the 256-byte request in `mad` into its reply. False, with `mad` unchanged, if it is lost:
 * no such path or LID, or nobody there to answer. */
bool agent_answer(TwinState *state, uint8_t *mad, Destination to);

/* Whether the request carries the key that the device asks for, if it asks for any. */
bool agent_key_fits(const TwinState *state, PlanePort arrival, const uint8_t *mad);

/* Makes libibumad's calls in this process reach `state`; NULL gives them back to the system.
 * False if the program was linked so that those calls would pass the twin by. */
bool agent_attach(TwinState *state);

/* The port by which a packet for this LID arrives. False if none can. */
bool agent_locate(const TwinState *state, unsigned lid, PlanePort *arrival);

/* Whether the request is a subnet manager's to answer, and goes to the management port's node. */
bool agent_is_for_local_manager(const TwinState *state, const uint8_t *mad, Destination to);

/* A request that has reached its node. The handlers below return its MAD status. */
typedef struct {
    TwinState *state;
    NodeId node;
    PlanePort arrival; /* the port by which it came in */
    bool sets;      /* it is a Set, and not a Get */
    unsigned attribute;
    uint32_t modifier;
    uint8_t *mad; /* NULL for agent_subnet_read */
} Request;

unsigned agent_subnet(const Request *request);
unsigned agent_performance(const Request *request);
unsigned agent_vendor_get(const Request *request);

/* What a Get of this subnet management attribute would give, in 64 bytes. */
unsigned agent_subnet_read(TwinState *state, PlanePort arrival, unsigned attribute, uint32_t modifier,
                           uint8_t *data);
