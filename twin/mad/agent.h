/* Answers management datagrams as the twin's devices would. */
#pragma once

#include "twin/hardware/state.h"

typedef struct {
    unsigned lid;
    unsigned plane; /* of the management port, on which a directed route starts */
} Destination;

/* Turns the 256-byte request in `mad` into its reply. False, with `mad` unchanged, if it is lost:
 * no such path or LID, or nobody there to answer. */
bool agent_answer(TwinState *state, uint8_t *mad, Destination to);

/* Makes libibumad's calls in this process reach `state`; NULL gives them back to the system.
 * False if the program was linked so that those calls would pass the twin by. */
bool agent_attach(TwinState *state);

/* Whether the request is a subnet manager's to answer, and goes to the management port's node. */
bool agent_is_for_local_manager(const TwinState *state, const uint8_t *mad, Destination to);
