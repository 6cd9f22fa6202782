/* How a command inside `exec` asks the process that owns the twin to move it on, or repair it. On
 * failure a function returns false or -1, and sets `error`. */
#pragma once

#include "twin/twin.h"

#define CONTROL_VARIABLE "IBTWIN_CONTROL"

/* A local socket that only this user can use, and whose interned name goes in CONTROL_VARIABLE.
 * -1 on an error. */
int control_listen(const char **name, GError **error);

/* Answers one request that is waiting. */
void control_answer(int listener, Twin *twin);

/* Each sets `now` to the twin's time afterwards. A repair takes its act's usual hours. */
bool control_advance(int64_t duration_s, Moment *now, GError **error);
bool control_repair(char *const *words, Moment *now, GError **error);
