#include "twin/sm/daemon.h"

#include "models/base/error.h"
#include "models/flow/child.h"
#include "twin/sm/manager.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

/* It ends with its parent, and not by a Ctrl-C that was meant for the command. */
static G_NORETURN void run_daemon(const Twin *twin)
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

bool sm_daemon_start(Twin *twin, GError **error)
{
    manager_program_tables(twin);
    pid_t child = child_fork();
    if (child == 0)
        run_daemon(twin);
    if (child < 0)
        return error_set(error, "cannot start the twin's subnet manager: %s", g_strerror(errno));
    twin->sm_daemon = twin->state->daemons.sm_daemon = child;
    return true;
}

void sm_daemon_stop(Twin *twin)
{
    if (!twin->sm_daemon)
        return;
    kill(twin->sm_daemon, SIGKILL);
    waitpid(twin->sm_daemon, NULL, 0);
    twin->sm_daemon = twin->state->daemons.sm_daemon = 0;
}
