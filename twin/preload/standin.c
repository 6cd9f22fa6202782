#include "twin/preload/standin.h"

#include "twin/mad/agent.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The preload library is there only for a twin, so it never falls back to hardware. */
#ifndef IS_PRELOADED
#define IS_PRELOADED false
#endif

static TwinState *attached;
static TwinState *inherited;

static void inherit_twin(void)
{
    const char *path = getenv(TWIN_STATE_VARIABLE);
    errno = ENOENT;
    inherited = path ? state_attach(path) : NULL;
    if ((path || IS_PRELOADED) && !inherited) {
        fprintf(stderr, "ibtwin: the twin that this command was started in is gone: %s\n",
                strerror(errno));
        _exit(2);
    }
}

TwinState *standin_twin(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (attached)
        return attached;
    pthread_once(&once, inherit_twin);
    return inherited;
}

AnyFunction standin_real(const char *name)
{
    AnyFunction function = NULL;
    void *symbol = dlsym(RTLD_NEXT, name);
    memcpy(&function, &symbol, sizeof function); /* ISO C has no cast for this */
    return function;
}

bool agent_attach(TwinState *state)
{
    /* What libibmad will call must be the stand-in, and not the next library's function. */
    attached = state;
    return dlsym(RTLD_DEFAULT, "umad_open_port") != dlsym(RTLD_NEXT, "umad_open_port");
}
