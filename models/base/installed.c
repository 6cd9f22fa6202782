#include "models/base/installed.h"

char *installed_library(const char *name, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    g_autofree char *relative = g_build_filename("../../lib/ibtwin", name, NULL);
    return program ? g_canonicalize_filename(relative, program) : NULL;
}
