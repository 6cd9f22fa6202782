/* Runs a simulation in a forked child, which gets a SimGrid engine of its own, at clock zero. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 for no child, and negative if it could not start */
    int socket;
    int cause; /* the errno of a start that failed */
} Child;

/* Runs in the child. Only what it writes to shared memory, or reports, outlives it. */
typedef void (*ChildWork)(Child *child, void *context);

/* Runs in the parent, while the child stands still. */
typedef void (*ChildListener)(double value, void *context);

/* The child works beside the caller until its first report. Pass it to child_finish, even if it
 * could not start. */
Child child_start(ChildWork work, void *context);

/* Returns when the child has ended. False, with `error` set, if it could not start or did not end
 * well. */
bool child_finish(Child child, ChildListener listener, void *context, GError **error);

static inline bool child_run(ChildWork work, ChildListener listener, void *context, GError **error)
{
    return child_finish(child_start(work, context), listener, context, error);
}

/* Passes `value` to the listener, and returns when the listener has. */
void child_report(Child *child, double value);

/* fork(), but the child is killed when the caller ends, however that comes about. */
pid_t child_fork(void);
