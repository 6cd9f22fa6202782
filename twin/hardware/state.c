#include "twin/hardware/state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t reserve(size_t *bytes, size_t count, size_t size)
{
    size_t at = (*bytes + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    *bytes = at + count * size;
    return at;
}

static TwinState *map_block(int fd, size_t bytes)
{
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return block == MAP_FAILED ? NULL : block;
}

static void init_lock(pthread_mutex_t *lock)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

TwinState *state_create(TwinSize size, int *fd)
{
    size_t bytes = sizeof(TwinState);
    TwinOffsets at;
    at.nodes = reserve(&bytes, size.nodes, sizeof(TwinNode));
    at.ports = reserve(&bytes, size.ports, sizeof(TwinPort));
    at.ethernet = reserve(&bytes, size.ports, sizeof(TwinEthernet));
    at.port_table = reserve(&bytes, size.ports, sizeof(PortId));
    at.modules = reserve(&bytes, size.modules, sizeof(TwinModule));
    at.events = reserve(&bytes, size.events, sizeof(TwinEvent));
    size_t timers = (size_t)size.events + TIMER_KINDS + size.ports;
    at.heap = reserve(&bytes, timers, sizeof(uint64_t));
    at.heap_places = reserve(&bytes, timers, sizeof(uint32_t));
    at.jobs = reserve(&bytes, size.jobs, sizeof(TwinJobClock));
    at.flows = reserve(&bytes, size.flows, sizeof(TwinFlow));
    at.tables = reserve(&bytes, size.tables, TABLE_SIZE);

    *fd = memfd_create("ibtwin", MFD_CLOEXEC);
    TwinState *state = *fd >= 0 && ftruncate(*fd, (off_t)bytes) == 0 ? map_block(*fd, bytes) : NULL;
    if (!state)
        return NULL;
    snprintf(state->version, sizeof state->version, "%s", IBTWIN_VERSION);
    state->bytes = bytes;
    state->size = size;
    state->at = at;
    init_lock(&state->lock);
    sem_init(&state->daemons.sweep_wanted, true, 0);
    return state;
}

TwinState *state_attach(const char *path)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    off_t bytes = lseek(fd, 0, SEEK_END);
    TwinState *state = bytes >= (off_t)sizeof(TwinState) ? map_block(fd, bytes) : NULL;
    close(fd);
    if (state && state->bytes == (size_t)bytes && strcmp(state->version, IBTWIN_VERSION) == 0)
        return state;
    if (state)
        munmap(state, bytes);
    errno = EPROTO;
    return NULL;
}

void state_unmap(TwinState *state)
{
    munmap(state, state->bytes);
}

void state_lock(TwinState *state)
{
    if (pthread_mutex_lock(&state->lock) == EOWNERDEAD)
        pthread_mutex_consistent(&state->lock);
}

void state_unlock(TwinState *state)
{
    pthread_mutex_unlock(&state->lock);
}
