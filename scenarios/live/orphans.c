#include "scenarios/live/orphans.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { PATIENCE_MS = 5000 };

/* The name matters too: a System V segment has the same device, and its id for an inode. */
bool orphans_maps_have(const char *maps, const struct stat *state)
{
    g_autofree char *line = g_strdup_printf(" %02x:%02x %ju +/memfd:", major(state->st_dev),
                                            minor(state->st_dev), (uintmax_t)state->st_ino);
    return g_regex_match_simple(line, maps, G_REGEX_RAW, 0);
}

static bool has_mapped(pid_t pid, const struct stat *state)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
    g_autofree char *maps = NULL;
    return g_file_get_contents(path, &maps, NULL, NULL) && orphans_maps_have(maps, state);
}

static bool signal_and_wait(int process, int number)
{
    return pidfd_send_signal(process, number, NULL, 0) == 0 &&
           poll(&(struct pollfd){.fd = process, .events = POLLIN}, 1, PATIENCE_MS) > 0;
}

void orphans_end(const Twin *twin)
{
    struct stat state;
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    if (!processes || fstat(twin->state_fd, &state) < 0)
        return;
    for (const char *name = NULL; (name = g_dir_read_name(processes));) {
        pid_t pid = (pid_t)strtol(name, NULL, 10);
        /* Opened before the look, so that no later process with this number can be signalled. */
        int process = pid == getpid() || pid == twin->sm_daemon ? -1 : pidfd_open(pid, 0);
        if (process < 0)
            continue;
        if (has_mapped(pid, &state) && !signal_and_wait(process, SIGTERM))
            signal_and_wait(process, SIGKILL);
        close(process);
    }
}
