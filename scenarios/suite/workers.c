#include "scenarios/suite/workers.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/flow/child.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t pid;      /* 0 unless it is running */
    int file;       /* in memory; the job writes its result there, or its error as a string */
    json_t *result; /* the same, once the job has ended */
} Worker;

G_NORETURN static void work(const Workers *workers, unsigned index, int file)
{
    /* Slurm and Ctrl-C signal every process. A job that died first would count as a crash. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    alarm(workers->timeout_s);
    g_autoptr(GError) error = NULL;
    json_t *result = workers->work(index, workers->context, &error);
    if (!result)
        result = json_string(g_utf8_make_valid(error_words(error), -1));
    const char *text = json_dumps(result, JSON_COMPACT | JSON_ENCODE_ANY);
    _exit(!text || write(file, text, strlen(text)) != (ssize_t)strlen(text));
}

static bool start(const Workers *workers, Worker *worker, unsigned index, GError **error)
{
    worker->file = memfd_create("result", MFD_CLOEXEC);
    pid_t pid = worker->file < 0 ? -1 : child_fork();
    if (pid == 0)
        work(workers, index, worker->file);
    worker->pid = MAX(pid, 0);
    return pid > 0 || error_set(error, "cannot start a process: %s", g_strerror(errno));
}

static json_t *read_result(const Workers *workers, int file, int status)
{
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return json_sprintf("timed out after %u s", workers->timeout_s);
    if (WIFSIGNALED(status))
        return json_sprintf("crashed: %s", g_strsignal(WTERMSIG(status)));
    g_autoptr(GMappedFile) text = status ? NULL : g_mapped_file_new_from_fd(file, FALSE, NULL);
    json_t *result = text ? json_loadb(g_mapped_file_get_contents(text),
                                       g_mapped_file_get_length(text), JSON_DECODE_ANY, NULL)
                          : NULL;
    return result ? result : json_sprintf("crashed with status %d", WEXITSTATUS(status));
}

/* Waits for any of `all[first..end)`. */
static void reap_one(const Workers *workers, Worker *all, unsigned first, unsigned end)
{
    for (;;) {
        int status = 0;
        pid_t pid = TEMP_FAILURE_RETRY(wait(&status));
        g_assert(pid > 0);
        for (Worker *worker = all + first; worker < all + end; worker++)
            if (worker->pid == pid) {
                worker->result = read_result(workers, worker->file, status);
                worker->pid = 0;
                close(worker->file);
                return;
            }
    }
}

static bool hand_over(const Workers *workers, Worker *worker, unsigned index)
{
    const char *failure = words_keep(json_string_value(worker->result));
    bool go_on = workers->done(index, failure ? NULL : worker->result, failure, workers->context);
    json_decref(g_steal_pointer(&worker->result));
    return go_on;
}

static void stop(Worker *worker)
{
    if (worker->pid) {
        kill(worker->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(worker->pid, NULL, 0));
        close(worker->file);
    }
    json_decref(worker->result);
}

bool workers_run(const Workers *workers, GError **error)
{
    g_autofree Worker *all = g_new0(Worker, workers->count + 1);
    unsigned idle = workers->at_once ? workers->at_once : g_get_num_processors();
    unsigned started = 0;
    unsigned handed = 0;
    bool well = true;
    for (bool go_on = true; well && go_on && handed < workers->count;) {
        if (all[handed].result) {
            go_on = hand_over(workers, &all[handed], handed);
            handed++;
        } else if (idle > 0 && started < workers->count) {
            well = start(workers, &all[started], started, error);
            started++;
            idle--;
        } else {
            reap_one(workers, all, handed, started);
            idle++;
        }
    }
    while (handed < started)
        stop(&all[handed++]);
    return well;
}
