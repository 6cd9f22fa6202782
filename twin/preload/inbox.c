#include "twin/preload/inbox.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

typedef struct Datagram {
    TAILQ_ENTRY(Datagram) link;
    int port;
    int size;
    alignas(ib_user_mad_t) uint8_t umad[];
} Datagram;

typedef struct OpenPort {
    SLIST_ENTRY(OpenPort) link;
    int port;
    LocalPort local;
} OpenPort;

static SLIST_HEAD(, OpenPort) open_ports = SLIST_HEAD_INITIALIZER(open_ports);
static TAILQ_HEAD(, Datagram) datagrams = TAILQ_HEAD_INITIALIZER(datagrams);
static pthread_mutex_t inbox_lock = PTHREAD_MUTEX_INITIALIZER;

/* Most tools have their reply before they ask for it, and are spared the system calls. */
static atomic_bool anyone_waits;

int inbox_open(LocalPort local)
{
    OpenPort *opened = malloc(sizeof *opened);
    int port = opened ? eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK) : -1;
    if (port < 0) {
        free(opened);
        return -errno;
    }
    *opened = (OpenPort){.port = port, .local = local};
    pthread_mutex_lock(&inbox_lock);
    SLIST_INSERT_HEAD(&open_ports, opened, link);
    pthread_mutex_unlock(&inbox_lock);
    return port;
}

static OpenPort *find_open(int port)
{
    OpenPort *opened = SLIST_FIRST(&open_ports);
    while (opened && opened->port != port)
        opened = SLIST_NEXT(opened, link);
    return opened;
}

LocalPort inbox_local_port(int port)
{
    pthread_mutex_lock(&inbox_lock);
    const OpenPort *opened = find_open(port);
    LocalPort local = opened ? opened->local : (LocalPort){0};
    pthread_mutex_unlock(&inbox_lock);
    return local;
}

static Datagram *oldest(int port)
{
    Datagram *datagram = TAILQ_FIRST(&datagrams);
    while (datagram && datagram->port != port)
        datagram = TAILQ_NEXT(datagram, link);
    return datagram;
}

int inbox_close(int port)
{
    pthread_mutex_lock(&inbox_lock);
    OpenPort *opened = find_open(port);
    if (opened)
        SLIST_REMOVE(&open_ports, opened, OpenPort, link);
    free(opened);
    for (Datagram *datagram = TAILQ_FIRST(&datagrams), *next = NULL; datagram; datagram = next) {
        next = TAILQ_NEXT(datagram, link);
        if (datagram->port != port)
            continue;
        TAILQ_REMOVE(&datagrams, datagram, link);
        free(datagram);
    }
    pthread_mutex_unlock(&inbox_lock);
    return close(port);
}

void inbox_wake(int port)
{
    if (anyone_waits)
        eventfd_write(port, 1);
}

int inbox_put(int port, const ib_user_mad_t *header, const uint8_t *mad, size_t size)
{
    Datagram *datagram = malloc(sizeof *datagram + umad_size() + size);
    if (!datagram)
        return -ENOMEM;
    *datagram = (Datagram){.port = port, .size = (int)size};
    ib_user_mad_t *copy = memcpy(datagram->umad, header, umad_size());
    copy->length = umad_size() + size;
    memcpy(umad_get_mad(copy), mad, size);
    pthread_mutex_lock(&inbox_lock);
    TAILQ_INSERT_TAIL(&datagrams, datagram, link);
    pthread_mutex_unlock(&inbox_lock);
    inbox_wake(port);
    return 0;
}

/* One that is too long for the buffer stays, and `length` says how much room it needs. */
int inbox_take(int port, void *umad, int *length)
{
    pthread_mutex_lock(&inbox_lock);
    Datagram *datagram = oldest(port);
    bool fits = datagram && datagram->size <= *length;
    if (datagram)
        *length = datagram->size;
    if (fits)
        TAILQ_REMOVE(&datagrams, datagram, link);
    pthread_mutex_unlock(&inbox_lock);
    if (!fits)
        return datagram ? -ENOSPC : -EAGAIN;
    const ib_user_mad_t *header = memcpy(umad, datagram->umad, umad_size() + datagram->size);
    free(datagram);
    return (int)header->agent_id;
}

bool inbox_has(int port)
{
    pthread_mutex_lock(&inbox_lock);
    bool has = oldest(port) != NULL;
    pthread_mutex_unlock(&inbox_lock);
    return has;
}

bool inbox_wait(int port, int other, int timeout_ms)
{
    anyone_waits = true;
    eventfd_read(port, &(eventfd_t){0});
    struct pollfd both[] = {{.fd = port, .events = POLLIN}, {.fd = other, .events = POLLIN}};
    return inbox_has(port) || poll(both, 2, timeout_ms) != 0;
}
