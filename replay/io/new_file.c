/* O_TMPFILE where the file system has it. NFS and FAT do not: there the file is unlinked as soon as
 * it is made, and copied when it is published. */
#include "replay/io/new_file.h"

#include "models/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, COPY_BYTES = 1 << 30 };

/* Not realpath, since the file that a link leads to may not exist yet. */
static char *follow_links(const char *path)
{
    char *target = g_strdup(path);
    for (unsigned links = 0; links < MOST_LINKS; links++) {
        g_autofree char *next = g_file_read_link(target, NULL);
        if (!next)
            break;
        g_autofree char *folder = g_path_get_dirname(target);
        g_free(target);
        target = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
    }
    return target;
}

/* Hidden, so that a folder's reader passes over it. */
static char *spare_name(const NewFile *file)
{
    g_autofree char *folder = g_path_get_dirname(file->target);
    return g_strdup_printf("%s/.ibtwin-%d-%08x", folder, getpid(), g_random_int());
}

/* For as long as a spare name exists. Returns the mask to restore. */
static sigset_t hold_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static int create(const char *name, mode_t mode)
{
    return open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

static int create_unlinked(const NewFile *file)
{
    g_autofree char *spare = spare_name(file);
    sigset_t before = hold_signals();
    int descriptor = create(spare, 0666);
    if (descriptor >= 0)
        unlink(spare);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

/* Neither can be had on every file system, and neither is worth losing the file for. */
static void lock_and_permit(int descriptor, const char *target)
{
    struct stat earlier;
    flock(descriptor, LOCK_EX | LOCK_NB);
    if (stat(target, &earlier) == 0)
        fchmod(descriptor, earlier.st_mode & 0777);
}

bool new_file_open(NewFile *file, const char *path)
{
    file->target = follow_links(path);
    if (access(file->target, F_OK) < 0 && errno != ENOENT)
        return false;
    g_autofree char *folder = g_path_get_dirname(file->target);
    file->descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (file->descriptor < 0)
        file->descriptor = create_unlinked(file);
    if (file->descriptor >= 0)
        lock_and_permit(file->descriptor, file->target);
    return file->descriptor >= 0;
}

static bool copy_to(NewFile *file, const char *name)
{
    int copy = create(name, 0666);
    if (copy < 0)
        return false;
    lock_and_permit(copy, file->target);
    off_t done = 0;
    ssize_t count = 1;
    while (count > 0)
        count = sendfile(copy, file->descriptor, &done, COPY_BYTES);
    close(file->descriptor);
    file->descriptor = copy;
    return count == 0 && fsync(copy) == 0;
}

static bool give_name(NewFile *file, const char *name)
{
    g_autofree char *own = g_strdup_printf("/proc/self/fd/%d", file->descriptor);
    return linkat(AT_FDCWD, own, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0 || copy_to(file, name);
}

/* A link never replaces. Where there are none, as on FAT, looking first has to do. */
static bool move(const char *from, const char *to, bool replace)
{
    if (!replace && link(from, to) == 0)
        return true;
    if (replace || access(to, F_OK) < 0)
        return rename(from, to) == 0;
    errno = EEXIST;
    return false;
}

static void sync_folder_of(const char *path)
{
    g_autofree char *name = g_path_get_dirname(path);
    int folder = open(name, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder); /* not every file system can */
        close(folder);
    }
}

bool new_file_publish(NewFile *file, bool replace)
{
    if (fsync(file->descriptor) < 0)
        return false;
    g_autofree char *spare = spare_name(file);
    sigset_t before = hold_signals();
    bool published = give_name(file, spare) && move(spare, file->target, replace);
    int cause = errno;
    unlink(spare);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (published)
        sync_folder_of(file->target);
    errno = cause;
    return published;
}

void new_file_clear(NewFile *file)
{
    int cause = errno;
    if (file->descriptor >= 0)
        close(file->descriptor);
    g_free(file->target);
    *file = NEW_FILE_INIT;
    errno = cause;
}

bool write_all(int descriptor, const GString *contents)
{
    for (size_t done = 0; done < contents->len;) {
        ssize_t count =
            TEMP_FAILURE_RETRY(write(descriptor, contents->str + done, contents->len - done));
        if (count < 0)
            return false;
        done += count;
    }
    return true;
}

bool fail_to_write(GError **error, const char *path)
{
    return error_at(error, path, 0, "cannot write the file: %s", g_strerror(errno));
}
