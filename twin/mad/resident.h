/* A real subnet manager that runs on the management port. Requests for it, and the switches' traps,
 * reach its process by a local socket that takes only the same user's connections. */
#pragma once

#include "twin/hardware/state.h"
#include "twin/mad/message.h"

#include <infiniband/mad.h>

/* A request as the manager gets it. */
typedef struct {
    uint16_t source_lid;
    uint8_t mad[IB_MAD_SIZE];
} Delivery;

/* Makes this process the resident. Returns a descriptor that is readable when a request waits, or
 * a negative errno: EBUSY if there is a resident already. */
int resident_start(TwinState *state);
void resident_stop(TwinState *state, int listener);

/* Forgets a resident that was killed. */
void resident_check(TwinState *state);

/* Takes a waiting request. False if none came after all. */
bool resident_accept(int listener, Delivery *delivery);

/* Sends a response back to whoever asked, if they still wait. */
void resident_respond(const uint8_t *mad, size_t size);

/* Asks from another process, which must not hold the lock. The caller frees `bytes`, which is NULL
 * if no reply came. */
Message resident_ask(const TwinState *state, const uint8_t *mad, int timeout_ms);

/* Tells the resident, if there is one, that a switch's port has gone up or down. Never waits. */
void resident_send_trap(const TwinState *state);
