#include "scenarios/live/clock.h"

#include "models/base/limits.h"
#include "twin/sm/log.h"

#include <sys/mman.h>
#include <unistd.h>

enum { TICK_MS = 20, LOG_MS = 200 };

/* No tick makes up for more of the wall's time than this. */
static const double LONGEST_TICK_S = 1;

static void write_log(LiveClock *clock)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    state_lock(clock->twin->state);
    clock->logged = manager_log_write(clock->twin->state, clock->logged, lines);
    state_unlock(clock->twin->state);
    /* It is rotated, so that a storm does not fill the memory. */
    enum { MOST_BYTES = 64 << 20 };
    if (lines->len > 0 && lseek(clock->log_fd, 0, SEEK_END) > MOST_BYTES &&
        ftruncate(clock->log_fd, 0) == 0)
        lseek(clock->log_fd, 0, SEEK_SET);
    if (lines->len > 0 && write(clock->log_fd, lines->str, lines->len) < 0)
        clock->logged = 0;
}

LiveClock live_clock_start(Twin *twin, double speed)
{
    LiveClock clock = {twin, speed, g_get_monotonic_time(),
                       .log_fd = memfd_create("opensm.log", MFD_CLOEXEC)};
    write_log(&clock);
    return clock;
}

void live_clock_clear(LiveClock *clock)
{
    if (clock->twin && clock->log_fd >= 0)
        close(clock->log_fd);
}

int64_t live_clock_life_s(const Twin *twin)
{
    return MAX((int64_t)LONGEST_LIFE_DAYS * DAY_S - twin->state->now_s, 0);
}

bool live_clock_tick(LiveClock *clock, GError **error)
{
    int64_t now_us = g_get_monotonic_time();
    clock->owed_s +=
        clock->speed * fmin((double)(now_us - clock->ticked_us) / G_USEC_PER_SEC, LONGEST_TICK_S);
    clock->ticked_us = now_us;
    int64_t whole_s = (int64_t)clock->owed_s;
    clock->owed_s -= (double)whole_s;
    bool well =
        whole_s == 0 ||
        twin_advance(clock->twin, MIN(whole_s, live_clock_life_s(clock->twin)), NULL, error);
    clock->speed = well ? clock->speed : 0;
    write_log(clock);
    return well;
}

int live_clock_wait_ms(const LiveClock *clock)
{
    return clock->speed > 0 ? TICK_MS : LOG_MS;
}
