#include "replay/io/staging.h"

#include "models/base/each.h"
#include "replay/io/file.h"
#include "replay/io/new_file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

struct Staging {
    const char *folder;
    char *hidden;     /* NULL until the first file, which has the name "0" in it */
    GPtrArray *paths; /* that they are to have */
};

Staging *staging_new(const char *folder)
{
    Staging *staging = g_new(Staging, 1);
    *staging = (Staging){folder, NULL, g_ptr_array_new_with_free_func(g_free)};
    return staging;
}

static char *staged_path(const Staging *staging, unsigned index)
{
    return g_strdup_printf("%s/%u", staging->hidden, index);
}

void staging_free(Staging *staging)
{
    for (unsigned i = 0; i < staging->paths->len; i++) {
        g_autofree char *staged = staged_path(staging, i);
        g_unlink(staged);
    }
    if (staging->hidden)
        g_rmdir(staging->hidden);
    g_free(staging->hidden);
    g_ptr_array_unref(staging->paths);
    g_free(staging);
}

bool staging_add(Staging *staging, const char *path, const GString *contents, GError **error)
{
    if (!staging->hidden) {
        g_autofree char *pattern = g_build_filename(staging->folder, ".ibtwin-XXXXXX", NULL);
        if (!g_mkdtemp(pattern))
            return fail_to_write(error, path);
        staging->hidden = g_steal_pointer(&pattern);
    }
    g_autofree char *staged = staged_path(staging, staging->paths->len);
    g_ptr_array_add(staging->paths, g_strdup(path));
    int descriptor = open(staged, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool written =
        (descriptor >= 0 && write_all(descriptor, contents)) || fail_to_write(error, path);
    if (descriptor >= 0 && close(descriptor) < 0 && written)
        return fail_to_write(error, path);
    return written;
}

bool staging_publish(Staging *staging, GError **error)
{
    FOR_EACH_POINTER (const char, path, staging->paths) {
        g_autofree char *folder = g_path_get_dirname(path);
        if (!folder_make(folder, error))
            return false;
    }
    FOR_EACH_POINTER (const char, path, staging->paths) {
        g_autofree char *staged = staged_path(staging, path_index);
        if (g_rename(staged, path) < 0)
            return fail_to_write(error, path);
    }
    return true;
}
