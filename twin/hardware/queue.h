/* The twin's one event queue. It is data in the state, so a tool in another process can add to it.
 * Whatever can happen has a timer, which is set for one second or not at all. Setting or cancelling
 * one takes time that is logarithmic in the number that are set. */
#pragma once

#include "twin/hardware/state.h"

typedef uint32_t Timer;

static inline Timer timer_of_event(uint32_t event)
{
    return event;
}

static inline Timer timer_of(const TwinState *state, TimerKind kind)
{
    return state->size.events + kind;
}

static inline Timer timer_of_link(const TwinState *state, PortId port)
{
    return state->size.events + TIMER_KINDS + port;
}

/* Sets or moves a timer. A time in the past counts as now. */
void queue_set(TwinState *state, Timer timer, int64_t at_s);

/* The same, unless it is set for sooner. */
void queue_hasten(TwinState *state, Timer timer, int64_t at_s);
void queue_cancel(TwinState *state, Timer timer);

/* INT64_MAX if it is not set. */
int64_t queue_due_s(const TwinState *state, Timer timer);

/* Moves the clock to the first timer that is due by `until_s`, and gives that. It stays set, until
 * its handler moves or cancels it. False if there is none. */
bool queue_next(TwinState *state, int64_t until_s, Timer *timer);
