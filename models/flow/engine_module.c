#include "models/flow/engine_module.h"

#include "models/base/error.h"
#include "models/base/installed.h"

#include <dlfcn.h>

EngineShare engine_module_open(GError **error)
{
    static EngineShare share;
    g_autofree char *path = share ? NULL : installed_library("libibtwin-simgrid.so", error);
    void *module = path ? dlopen(path, RTLD_LAZY) : NULL;
    if (module)
        *(void **)&share = dlsym(module, "engine_share");
    if (path && !share)
        error_set(error, "cannot load SimGrid: %s", dlerror());
    return share;
}
