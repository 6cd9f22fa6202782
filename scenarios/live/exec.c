#include "scenarios/live/exec.h"

#include "models/base/error.h"
#include "scenarios/live/control.h"
#include "scenarios/live/orphans.h"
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

#define PRELOAD_FROM_BIN "../lib/ibtwin/libibtwin-umad.so"

enum { SIGNAL_STATUS_BASE = 128 };

/* The loader only warns of a library that it cannot preload, and the command would then talk to
 * real hardware. So whatever could stop it is refused here. */
static char *find_preload(GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *path = g_canonicalize_filename(PRELOAD_FROM_BIN, folder);
    if (access(path, R_OK) < 0)
        error_at(error, path, 0, "the preload library cannot be read: %s", g_strerror(errno));
    else if (strpbrk(path, " :"))
        error_at(error, path, 0, "LD_PRELOAD cannot name a path with a space or a colon in it");
    else
        return g_steal_pointer(&path);
    return NULL;
}

/* Debian keeps the InfiniBand tools where an ordinary user's PATH does not look. Only this very
 * ibtwin is sure to understand the twin, but its folder may be /usr/bin, which must not come before
 * the user's own without need. */
static char *search_path(const char *preload)
{
    const char *given = g_getenv("PATH") ? g_getenv("PATH") : "/usr/bin";
    g_autofree char *own = g_canonicalize_filename("../../../bin", preload);
    g_autofree char *found = g_find_program_in_path("ibtwin");
    g_autofree char *found_program = found ? realpath(found, NULL) : NULL;
    g_autofree char *program = realpath("/proc/self/exe", NULL);
    return g_strcmp0(found_program, program) == 0 ? g_strjoin(":", given, "/usr/sbin", own, NULL)
                                                  : g_strjoin(":", own, given, "/usr/sbin", NULL);
}

static GStrv environment_for(const Twin *twin, const char *preload, const char *control)
{
    g_autofree char *state = g_strdup_printf("/proc/%d/fd/%d", getpid(), twin->state_fd);
    g_autofree char *path = search_path(preload);
    GStrv environment = g_environ_setenv(g_get_environ(), TWIN_STATE_VARIABLE, state, TRUE);
    environment = g_environ_setenv(environment, CONTROL_VARIABLE, control, TRUE);
    environment = g_environ_setenv(environment, "LD_PRELOAD", preload, TRUE);
    /* OpenSM on a twin must not write over what the machine's own has saved. */
    g_autofree char *opensm_files = g_canonicalize_filename("opensm-files", NULL);
    environment = g_environ_setenv(environment, "OSM_CACHE_DIR", opensm_files, FALSE);
    environment = g_environ_setenv(environment, "OSM_TMP_DIR", opensm_files, FALSE);
    return g_environ_setenv(environment, "PATH", path, TRUE);
}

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
    g_autofree char *preload = find_preload(error);
    int listener = preload ? control_listen(&control, error) : -1;
    if (listener < 0)
        return false;
    twin->state->management_fixed = true; /* a shell cannot move to another host */
    g_auto(LiveClock) clock = live_clock_start(twin, speed);
    g_autofree char *log = g_strdup_printf("/proc/%d/fd/%d", getpid(), clock.log_fd);
    g_auto(GStrv) environment =
        g_environ_setenv(environment_for(twin, preload, control), SM_LOG_VARIABLE, log, TRUE);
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

GStrv exec_environment(const Twin *twin, GError **error)
{
    g_autofree char *preload = find_preload(error);
    return preload ? environment_for(twin, preload, "") : NULL;
}

Moment exec_twin_time(void)
{
    const TwinState *state = standin_twin();
    return state ? state->start + state->now_s : MOMENT_UNKNOWN;
}
