/* Stand-ins for libibumad's sending and receiving. The twin answers at once; replies wait in an
 * inbox. The layout calls (umad_size, umad_get_mad) stay the real library's. */
#include "twin/mad/administration.h"
#include "twin/mad/agent.h"
#include "twin/mad/managers.h"
#include "twin/mad/request.h"
#include "twin/mad/resident.h"
#include "twin/preload/inbox.h"
#include "twin/preload/standin.h"

#include <errno.h>
#include <stdatomic.h>

enum { CLASSES = 256, MAD_HEADER_SIZE = 24 };

/* The port on which this process is the resident manager, and where its requests come in. */
static atomic_int managing_port = -1;
static atomic_int listener = -1;

/* libibumad's calls report an error both ways. */
static int with_errno(int result)
{
    if (result < 0)
        errno = -result;
    return result;
}

/* OpenSM wants small ids, and another for each class. */
static int agent_of(unsigned class)
{
    static atomic_int ids[CLASSES]; /* plus 1 */
    static atomic_int count;
    if (!ids[class % CLASSES])
        ids[class % CLASSES] = ++count;
    return ids[class % CLASSES] - 1;
}

int umad_init(void)
{
    return standin_twin() ? 0 : REAL(umad_init)();
}

int umad_done(void)
{
    return standin_twin() ? 0 : REAL(umad_done)();
}

int umad_open_port(const char *ca_name, int portnum)
{
    const TwinState *state = standin_twin();
    if (!state)
        return REAL(umad_open_port)(ca_name, portnum);
    LocalPort local;
    return with_errno(umad_device_find(state, ca_name, portnum, &local) && !state_is_ethernet(state)
                          ? inbox_open(local)
                          : -ENODEV);
}

int umad_close_port(int portid)
{
    TwinState *state = standin_twin();
    if (!state)
        return REAL(umad_close_port)(portid);
    if (portid == managing_port) {
        managing_port = -1;
        resident_stop(state, atomic_exchange(&listener, -1));
    }
    return inbox_close(portid);
}

/* The kernel refuses an agent on a queue pair that the device lacks (ib_register_mad_agent). */
static bool has_queue_pair(int portid, unsigned class)
{
    LocalPort local = inbox_local_port(portid);
    return class_is_subnet_management(class) ? local.has_qp0 : local.has_qp1;
}

/* Only a subnet manager offers to answer directed-route requests. */
int umad_register(int portid, int mgmt_class, int mgmt_version, uint8_t rmpp_version,
                  long method_mask[16 / sizeof(long)])
{
    TwinState *state = standin_twin();
    if (!state)
        return REAL(umad_register)(portid, mgmt_class, mgmt_version, rmpp_version, method_mask);
    if (!has_queue_pair(portid, mgmt_class))
        return with_errno(-EPERM);
    if (mgmt_class == IB_SMI_DIRECT_CLASS && method_mask && method_mask[0]) {
        int started = resident_start(state);
        if (started < 0)
            return with_errno(started);
        listener = started;
        managing_port = portid;
        inbox_wake(portid);
    }
    return agent_of(mgmt_class);
}

int umad_register_oui(int portid, int mgmt_class, uint8_t rmpp_version, uint8_t oui[3],
                      long method_mask[16 / sizeof(long)])
{
    if (!standin_twin())
        return REAL(umad_register_oui)(portid, mgmt_class, rmpp_version, oui, method_mask);
    return has_queue_pair(portid, mgmt_class) ? agent_of(mgmt_class) : with_errno(-EPERM);
}

int umad_register2(int port_fd, struct umad_reg_attr *attr, uint32_t *agent_id)
{
    if (!standin_twin())
        return REAL(umad_register2)(port_fd, attr, agent_id);
    if (!has_queue_pair(port_fd, attr->mgmt_class))
        return EPROTONOSUPPORT;
    *agent_id = agent_of(attr->mgmt_class);
    return 0;
}

int umad_unregister(int portid, int agentid)
{
    return standin_twin() ? 0 : REAL(umad_unregister)(portid, agentid);
}

/* The reply takes the place of the request in `mad`, unless it comes back in `apart`. */
static bool exchange(TwinState *state, uint8_t *mad, Destination to, int timeout_ms, Message *apart)
{
    bool sets = mad_get_field(mad, 0, IB_MAD_METHOD_F) == IB_MAD_METHOD_SET;
    bool administers = mad_get_field(mad, 0, IB_MAD_MGMTCLASS_F) == IB_SA_CLASS;
    state_lock(state);
    bool forwards = state->daemons.resident && agent_is_for_local_manager(state, mad, to);
    bool answered = !forwards && !administers && agent_answer(state, mad, to);
    if (!forwards && administers)
        *apart = administration_answer(state, mad, to.lid);
    state_unlock(state);
    if (forwards)
        *apart = resident_ask(state, mad, timeout_ms);
    if (sets)
        manager_await_sweep(state);
    return answered || apart->bytes;
}

int umad_send(int portid, int agentid, void *umad, int length, int timeout_ms, int retries)
{
    TwinState *state = standin_twin();
    if (!state)
        return REAL(umad_send)(portid, agentid, umad, length, timeout_ms, retries);
    if (length < MAD_HEADER_SIZE)
        return with_errno(-EINVAL);
    uint8_t mad[IB_MAD_SIZE] = {0};
    memcpy(mad, umad_get_mad(umad), MIN(length, IB_MAD_SIZE));
    if (mad_get_field(mad, 0, IB_MAD_RESPONSE_F) ||
        mad_get_field(mad, 0, IB_MAD_METHOD_F) == IB_MAD_METHOD_TRAP_REPRESS) {
        resident_respond(umad_get_mad(umad), length);
        return 0;
    }

    ib_user_mad_t header = {0};
    memcpy(&header, umad, umad_size());
    Destination to = {be16toh(header.addr.lid), inbox_local_port(portid).plane};
    Message apart = {0};
    bool answered = false;
    for (int attempt = 0; attempt <= retries && !answered; attempt++)
        answered = exchange(state, mad, to, timeout_ms, &apart);
    /* The kernel hands a lost request back with this status. Silence would hang libibnetdisc. */
    header.status = answered ? 0 : ETIMEDOUT;
    header.agent_id = agentid;
    int status = apart.bytes ? inbox_put(portid, &header, apart.bytes, apart.size)
                             : inbox_put(portid, &header, mad, sizeof mad);
    free(apart.bytes);
    return with_errno(status);
}

static void take_delivery(int portid)
{
    Delivery delivery;
    if (portid != managing_port || !resident_accept(listener, &delivery))
        return;
    unsigned class = mad_get_field(delivery.mad, 0, IB_MAD_MGMTCLASS_F);
    ib_user_mad_t header = {
        .agent_id = agent_of(class),
        .addr = {.qpn = htobe32(class == IB_SA_CLASS), .lid = htobe16(delivery.source_lid)}};
    inbox_put(portid, &header, delivery.mad, sizeof delivery.mad);
}

int umad_poll(int portid, int timeout_ms)
{
    if (!standin_twin())
        return REAL(umad_poll)(portid, timeout_ms);
    while (!inbox_has(portid)) {
        if (!inbox_wait(portid, portid == managing_port ? listener : -1, timeout_ms))
            return with_errno(-ETIMEDOUT);
        take_delivery(portid);
    }
    return 0;
}

int umad_recv(int portid, void *umad, int *length, int timeout_ms)
{
    if (!standin_twin())
        return REAL(umad_recv)(portid, umad, length, timeout_ms);
    int result = inbox_take(portid, umad, length);
    while (result == -EAGAIN && umad_poll(portid, timeout_ms) == 0)
        result = inbox_take(portid, umad, length);
    return with_errno(result == -EAGAIN ? -ETIMEDOUT : result);
}
