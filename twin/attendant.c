#include "twin/attendant.h"

#include "models/base/error.h"
#include "models/flow/child.h"
#include "twin/manager.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

/* It ends with its parent, and not by a key that was meant for the command. */
static G_NORETURN void attend(const Twin *twin)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    for (;;) {
        sem_wait(&twin->state->daemons.sweep_wanted);
        state_lock(twin->state);
        manager_sweep_if_due(twin);
        state_unlock(twin->state);
    }
}

bool attendant_start(Twin *twin, GError **error)
{
    manager_program_tables(twin);
    pid_t child = child_fork();
    if (child == 0)
        attend(twin);
    if (child < 0)
        return error_set(error, "cannot start the twin's subnet manager: %s", g_strerror(errno));
    twin->attendant = twin->state->daemons.attendant = child;
    return true;
}

void attendant_stop(Twin *twin)
{
    if (!twin->attendant)
        return;
    kill(twin->attendant, SIGKILL);
    waitpid(twin->attendant, NULL, 0);
    twin->attendant = twin->state->daemons.attendant = 0;
}
