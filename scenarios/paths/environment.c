#include "scenarios/paths/environment.h"

#include "models/base/error.h"
#include "models/base/installed.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* The loader only warns of a library that it cannot preload, and the command would then talk to
 * real hardware. So whatever could stop it is refused here. */
static char *find_preload(GError **error)
{
    g_autofree char *path = installed_library("libibtwin-umad.so", error);
    if (!path)
        return NULL;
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

GStrv environment_for_twin(const Twin *twin, const char *control, GError **error)
{
    g_autofree char *preload = find_preload(error);
    if (!preload)
        return NULL;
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
