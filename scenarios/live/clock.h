/* A twin's clock that runs with the wall's, and the log that its managers write meanwhile. */
#pragma once

#include "twin/twin.h"

/* Names the file that holds the subnet manager's log, inside `exec`. */
#define SM_LOG_VARIABLE "IBTWIN_SM_LOG"

typedef struct {
    Twin *twin;
    double speed;      /* the twin's seconds for each of the wall's; 0 stands still */
    int64_t ticked_us; /* by the wall's monotonic clock */
    double owed_s;     /* less than a second, which the twin has yet to be moved by */
    int log_fd;        /* a memory file; -1 if there is none */
    uint64_t logged;
} LiveClock;

/* End it with live_clock_clear. */
LiveClock live_clock_start(Twin *twin, double speed);
void live_clock_clear(LiveClock *clock);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LiveClock, live_clock_clear)

/* Moves the twin on by the time that has passed, and writes what has been logged. A twin that
 * cannot keep up runs as fast as it can. False, with `error` set, on failure, which stops the
 * clock. */
bool live_clock_tick(LiveClock *clock, GError **error);

/* How long to wait at most before the next tick. */
int live_clock_wait_ms(const LiveClock *clock);

/* How much longer the twin may run. */
int64_t live_clock_life_s(const Twin *twin);
