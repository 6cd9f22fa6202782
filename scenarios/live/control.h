/* How a command inside `exec` asks the process that owns the twin to move it on, break it or repair
 * it. On failure a function returns false or -1, and sets `error`. */
#pragma once

#include "scenarios/live/clock.h"
#include "scenarios/paths/environment.h"

#include <jansson.h>

/* A local socket that only this user can use, and whose interned name goes in CONTROL_VARIABLE.
 * -1 on an error. */
int control_listen(const char **name, GError **error);

/* Answers one request that is waiting. */
void control_answer(int listener, LiveClock *clock);

/* Each returns a new object with the twin's time afterwards, as `now`, and its `jobs`. A repair
 * takes its act's usual hours. `fault` is one entry of a scenario's faults, in YAML, and adds
 * `places`. */
json_t *control_advance(int64_t duration_s, GError **error);
json_t *control_repair(char *const *words, GError **error);
json_t *control_inject(const char *fault, GError **error);
