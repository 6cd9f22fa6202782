#include "scenarios/live/exec.h"

#include "models/base/error.h"
#include "scenarios/live/control.h"
#include "scenarios/live/orphans.h"
#include "scenarios/paths/environment.h"
#include "twin/preload/standin.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS_BASE = 128 };

/* What the command inherits from before the signals were held. */
typedef struct {
    pid_t parent;
    sigset_t mask;
    struct sigaction hang_up; /* GLib resets it, which would undo nohup */
} SignalState;

/* Signals are the command's to act on, and the twin must outlive it. So they are only read, from
 * the descriptor that this returns. */
static int hold_signals(SignalState *inheritance)
{
    const int numbers[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaddset(&held, numbers[i]);
    inheritance->parent = getpid();
    sigaction(SIGHUP, NULL, &inheritance->hang_up);
    sigprocmask(SIG_BLOCK, &held, &inheritance->mask);
    return signalfd(-1, &held, SFD_CLOEXEC);
}

/* Runs in the command's process, which is not to outlive even a twin that is killed. */
static void inherit(gpointer context)
{
    const SignalState *inheritance = context;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != inheritance->parent)
        _exit(1);
    sigaction(SIGHUP, &inheritance->hang_up, NULL);
    sigprocmask(SIG_SETMASK, &inheritance->mask, NULL);
}

/* A key at the terminal has reached the command already. */
static void pass_signal_on(int signals, GPid command)
{
    struct signalfd_siginfo came;
    if (read(signals, &came, sizeof came) == sizeof came &&
        (came.ssi_code != SI_KERNEL || came.ssi_signo == SIGHUP))
        kill(command, (int)came.ssi_signo);
}

/* Keeps the time and answers control requests until the command ends, and returns its status. */
static int attend(GPid command, int signals, int listener, LiveClock *clock)
{
    enum { ENDED, SIGNALLED, ASKED };
    struct pollfd waits[] = {[ENDED] = {.fd = pidfd_open(command, 0), .events = POLLIN},
                             [SIGNALLED] = {.fd = signals, .events = POLLIN},
                             [ASKED] = {.fd = listener, .events = POLLIN}};
    while (waits[ENDED].fd >= 0 &&
           TEMP_FAILURE_RETRY(poll(waits, G_N_ELEMENTS(waits), live_clock_wait_ms(clock))) >= 0 &&
           !waits[ENDED].revents) {
        g_autoptr(GError) error = NULL;
        if (!live_clock_tick(clock, &error))
            g_printerr("ibtwin: the twin's clock has stopped: %s\n", error_words(error));
        if (waits[SIGNALLED].revents)
            pass_signal_on(signals, command);
        else if (waits[ASKED].revents)
            control_answer(listener, clock);
    }
    close(listener);
    if (waits[ENDED].fd >= 0)
        close(waits[ENDED].fd);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(command, &status, 0));
    orphans_end(clock->twin);
    return WIFSIGNALED(status) ? SIGNAL_STATUS_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

bool exec_on_twin(Twin *twin, double speed, char **command, int *status, GError **error)
{
    const char *control = NULL;
    int listener = control_listen(&control, error);
    if (listener < 0)
        return false;
    g_auto(GStrv) environment = environment_for_twin(twin, control, error);
    if (!environment) {
        close(listener);
        return false;
    }
    twin->state->management_fixed = true; /* a shell cannot move to another host */
    g_auto(LiveClock) clock = live_clock_start(twin, speed);
    g_autofree char *log = g_strdup_printf("/proc/%d/fd/%d", getpid(), clock.log_fd);
    environment = g_environ_setenv(environment, SM_LOG_VARIABLE, log, TRUE);
    SignalState inheritance;
    int signals = hold_signals(&inheritance);
    GPid pid = 0;
    bool ran = g_spawn_async(NULL, command, environment,
                             G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_CHILD_INHERITS_STDIN |
                                 G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_DO_NOT_REAP_CHILD,
                             inherit, &inheritance, &pid, error);
    if (ran)
        *status = attend(pid, signals, listener, &clock);
    else
        close(listener);
    close(signals);
    return ran;
}

Moment exec_twin_time(void)
{
    const TwinState *state = standin_twin();
    return state ? state->start + state->now_s : MOMENT_UNKNOWN;
}
