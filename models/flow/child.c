#include "models/flow/child.h"

#include "models/base/error.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

void child_report(Child *child, double value)
{
    char go_on = 0;
    if (send(child->socket, &value, sizeof value, MSG_NOSIGNAL) < 0 ||
        TEMP_FAILURE_RETRY(recv(child->socket, &go_on, 1, 0)) <= 0)
        _exit(1); /* the parent is gone */
}

pid_t child_fork(void)
{
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != parent))
        _exit(1);
    return pid;
}

Child child_start(ChildWork work, void *context)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) < 0)
        return (Child){.pid = -1, .cause = errno};
    pid_t pid = child_fork();
    if (pid == 0) {
        close(sockets[0]);
        work(&(Child){.socket = sockets[1]}, context);
        _exit(0);
    }
    Child child = {pid, sockets[0], errno};
    close(sockets[1]);
    if (pid < 0)
        close(sockets[0]);
    return child;
}

bool child_finish(Child child, ChildListener listener, void *context, GError **error)
{
    if (child.pid == 0)
        return true;
    if (child.pid < 0)
        return error_set(error, "cannot run the simulation: %s", g_strerror(child.cause));
    double value = 0;
    while (TEMP_FAILURE_RETRY(recv(child.socket, &value, sizeof value, 0)) > 0) {
        listener(value, context);
        send(child.socket, "", 1, MSG_NOSIGNAL);
    }
    close(child.socket);
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child.pid, &status, 0)) < 0)
        return error_set(error, "cannot run the simulation: %s", g_strerror(errno));
    if (g_spawn_check_wait_status(status, error))
        return true;
    g_prefix_error(error, "the simulation failed: ");
    return false;
}
