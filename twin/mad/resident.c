#include "twin/mad/resident.h"

#include "models/fabric/wire.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { MOST_WAITING = 64, SOCKET_TIMEOUT_MS = 1000, MS_PER_S = 1000 };
enum { TRANSACTION_TAG = 8, TAG_SIZE = 4 }; /* the kernel's half of TransactionID (13.4.2) */
enum { NOTICE_URGENT = 1, TRAP_LINK_STATE = 128 };

/* Who waits for the response with each tag. A request that is never answered gives way in time. */
static struct {
    uint32_t tag; /* 0 for a free place */
    int fd;
} requesters[MOST_WAITING];
static uint32_t last_tag;
static pthread_mutex_t requesters_lock = PTHREAD_MUTEX_INITIALIZER;

/* An abstract name, which leaves no file behind. */
static struct sockaddr_un address_of(pid_t resident)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "ibtwin-manager-%d", resident);
    return address;
}

static struct ucred peer_of(int fd)
{
    struct ucred peer = {.uid = (uid_t)-1};
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

static void limit_waits(int fd, int timeout_ms)
{
    struct timeval limit = {timeout_ms / MS_PER_S, (suseconds_t)(timeout_ms % MS_PER_S) * MS_PER_S};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

void resident_check(TwinState *state)
{
    pid_t resident = state->daemons.resident;
    if (resident && kill(resident, 0) < 0 && errno == ESRCH)
        state->daemons.resident = 0;
}

int resident_start(TwinState *state)
{
    struct sockaddr_un address = address_of(getpid());
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return -errno;
    int failure = bind(listener, (struct sockaddr *)&address, sizeof address) < 0 ||
                          listen(listener, MOST_WAITING) < 0
                      ? errno
                      : 0;
    state_lock(state);
    resident_check(state);
    if (!failure && state->daemons.resident)
        failure = EBUSY;
    if (!failure)
        state->daemons.resident = getpid();
    state_unlock(state);
    if (failure)
        close(listener);
    return failure ? -failure : listener;
}

void resident_stop(TwinState *state, int listener)
{
    state_lock(state);
    state->daemons.resident = 0;
    state_unlock(state);
    close(listener);
}

bool resident_accept(int listener, Delivery *delivery)
{
    int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (fd < 0)
        return false;
    limit_waits(fd, SOCKET_TIMEOUT_MS);
    if (peer_of(fd).uid != geteuid() ||
        recv(fd, delivery, sizeof *delivery, MSG_WAITALL) != sizeof *delivery) {
        close(fd);
        return false;
    }
    pthread_mutex_lock(&requesters_lock);
    uint32_t tag = ++last_tag;
    int stale = requesters[tag % MOST_WAITING].tag ? requesters[tag % MOST_WAITING].fd : -1;
    requesters[tag % MOST_WAITING].tag = tag;
    requesters[tag % MOST_WAITING].fd = fd;
    pthread_mutex_unlock(&requesters_lock);
    if (stale >= 0)
        close(stale);
    wire_put(delivery->mad, TRANSACTION_TAG, TAG_SIZE, tag);
    return true;
}

void resident_respond(const uint8_t *mad, size_t size)
{
    uint32_t tag = wire_get(mad, TRANSACTION_TAG, TAG_SIZE);
    pthread_mutex_lock(&requesters_lock);
    int fd =
        tag && requesters[tag % MOST_WAITING].tag == tag ? requesters[tag % MOST_WAITING].fd : -1;
    if (fd >= 0)
        requesters[tag % MOST_WAITING].tag = 0;
    pthread_mutex_unlock(&requesters_lock);
    if (fd < 0)
        return;
    if (send(fd, &size, sizeof size, MSG_NOSIGNAL) == sizeof size)
        send(fd, mad, size, MSG_NOSIGNAL);
    close(fd);
}

/* The connection on which the response will come, or -1. With no time-out it never waits. */
static int deliver(const TwinState *state, const Delivery *delivery, int timeout_ms)
{
    pid_t resident = state->daemons.resident;
    struct sockaddr_un address = address_of(resident);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | (timeout_ms ? 0 : SOCK_NONBLOCK), 0);
    if (fd < 0)
        return -1;
    limit_waits(fd, timeout_ms);
    if (connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        peer_of(fd).pid == resident &&
        send(fd, delivery, sizeof *delivery, MSG_NOSIGNAL) == sizeof *delivery)
        return fd;
    close(fd);
    return -1;
}

Message resident_ask(const TwinState *state, const uint8_t *mad, int timeout_ms)
{
    Delivery delivery = {.source_lid = state_port(state, state->management_port)->lid};
    memcpy(delivery.mad, mad, IB_MAD_SIZE);
    int fd = deliver(state, &delivery, MAX(timeout_ms, SOCKET_TIMEOUT_MS));
    if (fd < 0)
        return (Message){0};
    Message reply = {0};
    if (recv(fd, &reply.size, sizeof reply.size, MSG_WAITALL) == sizeof reply.size &&
        reply.size >= TRANSACTION_TAG + TAG_SIZE)
        reply.bytes = malloc(reply.size);
    if (reply.bytes && recv(fd, reply.bytes, reply.size, MSG_WAITALL) == (ssize_t)reply.size) {
        memcpy(reply.bytes + TRANSACTION_TAG, mad + TRANSACTION_TAG, TAG_SIZE);
    } else {
        free(reply.bytes);
        reply = (Message){0};
    }
    close(fd);
    return reply;
}

static Delivery link_trap(unsigned lid)
{
    Delivery trap = {.source_lid = lid};
    uint8_t *notice = trap.mad + IB_SMP_DATA_OFFS;
    mad_set_field(trap.mad, 0, IB_MAD_BASEVER_F, 1);
    mad_set_field(trap.mad, 0, IB_MAD_MGMTCLASS_F, IB_SMI_CLASS);
    mad_set_field(trap.mad, 0, IB_MAD_CLASSVER_F, 1);
    mad_set_field(trap.mad, 0, IB_MAD_METHOD_F, IB_MAD_METHOD_TRAP);
    mad_set_field(trap.mad, 0, IB_MAD_ATTRID_F, NOTICE);
    mad_set_field(notice, 0, IB_NOTICE_IS_GENERIC_F, 1);
    mad_set_field(notice, 0, IB_NOTICE_TYPE_F, NOTICE_URGENT);
    mad_set_field(notice, 0, IB_NOTICE_PRODUCER_F, IB_NODE_SWITCH);
    mad_set_field(notice, 0, IB_NOTICE_TRAP_NUMBER_F, TRAP_LINK_STATE);
    mad_set_field(notice, 0, IB_NOTICE_ISSUER_LID_F, lid);
    mad_set_field(notice, 0, IB_NOTICE_DATA_LID_F, lid);
    return trap;
}

/* One trap is enough, since the manager answers it with a sweep of the whole subnet. */
void resident_send_trap(const TwinState *state)
{
    for (NodeId id = 0; state->daemons.resident && id < state->size.nodes; id++) {
        const TwinNode *node = state_node(state, id);
        if (node->kind != NODE_SWITCH || !node->as_switch.ports_changed || !node->reachable ||
            !node->lid)
            continue;
        Delivery trap = link_trap(node->lid);
        int fd = deliver(state, &trap, 0);
        if (fd >= 0)
            close(fd);
        return;
    }
}
