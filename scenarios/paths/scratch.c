#include "scenarios/paths/scratch.h"

#include "models/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
    return remove(path);
}

/* It leaves the process group, so that killing the group spares it, and then tells its parent. */
static G_NORETURN void clean_up_after(const char *path, int lifeline)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    setsid();
    char byte = 0;
    if (write(lifeline, &byte, 1) == 1)
        (void)!read(lifeline, &byte, 1);
    _exit(nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0);
}

static bool start_cleaner(Scratch *scratch)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return false;
    scratch->cleaner = fork();
    if (scratch->cleaner == 0) {
        close(ends[0]);
        clean_up_after(scratch->path, ends[1]);
    }
    close(ends[1]);
    scratch->lifeline = ends[0];
    return scratch->cleaner > 0 && TEMP_FAILURE_RETRY(read(scratch->lifeline, &(char){0}, 1)) == 1;
}

/* The cleaner process comes first, so that the folder is never without one. */
Scratch *scratch_new(const char *parent, GError **error)
{
    g_autofree char *unique = g_uuid_string_random();
    g_autoptr(Scratch) scratch = g_new(Scratch, 1);
    *scratch = (Scratch){g_strdup_printf("%s/.ibtwin-%s", parent, unique), -1, -1};
    if (start_cleaner(scratch) && mkdir(scratch->path, 0700) == 0)
        return g_steal_pointer(&scratch);
    error_at(error, parent, 0, "cannot make a temporary folder: %s", g_strerror(errno));
    return NULL;
}

void scratch_free(Scratch *scratch)
{
    if (scratch->lifeline >= 0)
        close(scratch->lifeline);
    if (scratch->cleaner > 0)
        TEMP_FAILURE_RETRY(waitpid(scratch->cleaner, NULL, 0));
    g_free(scratch->path);
    g_free(scratch);
}

void scratch_lend(gpointer scratch)
{
    fcntl(((const Scratch *)scratch)->lifeline, F_SETFD, 0);
}
