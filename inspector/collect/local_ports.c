#include "inspector/collect/local_ports.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/wire.h"

static bool refuse_port(const char *ca, int number, GError **error)
{
    char names[UMAD_MAX_DEVICES][UMAD_CA_NAME_LEN];
    int count = umad_get_cas_names(names, UMAD_MAX_DEVICES);
    g_autoptr(GPtrArray) adapters = g_ptr_array_new();
    for (int i = 0; i < count; i++)
        g_ptr_array_add(adapters, names[i]);
    return error_set(error, "there is no %s%s; this host has %s",
                     number ? words_intern("port %d on ", number) : "",
                     ca       ? words_intern("adapter '%s'", ca)
                     : number ? "any adapter"
                              : "InfiniBand adapter",
                     count > 0 ? words_list(adapters, UMAD_MAX_DEVICES) : "no adapters");
}

static bool has_qp0(const umad_port_t *port)
{
    return !(be32toh(port->capmask) & PORT_CAP_SM_DISABLED);
}

static bool is_ethernet(const umad_port_t *port)
{
    return g_str_equal(port->link_layer, "Ethernet");
}

static PortName name_of(const umad_port_t *port)
{
    PortName name = {.number = port->portnum};
    g_strlcpy(name.ca, port->ca_name, sizeof name.ca);
    return name;
}

/* The port furthest on its way to Active among those with or without QP0, and with this GUID unless
 * that is 0. Returns its GUID, or 0 with `chosen` unchanged. */
static __be64 find_port(__be64 guid, bool with_qp0, PortName *chosen)
{
    __be64 best = 0;
    unsigned best_state = 0;
    struct umad_device_node *devices = umad_get_ca_device_list();
    for (const struct umad_device_node *device = devices; device; device = device->next) {
        umad_ca_t ca;
        if (umad_get_ca(device->ca_name, &ca) < 0)
            continue;
        for (int number = 0; number <= ca.numports; number++) {
            const umad_port_t *port = ca.ports[number];
            if (!port || is_ethernet(port) || has_qp0(port) != with_qp0 ||
                (guid && port->port_guid != guid) || port->state <= best_state)
                continue;
            *chosen = name_of(port);
            best = port->port_guid;
            best_state = port->state;
        }
        umad_release_ca(&ca);
    }
    umad_free_ca_device_list(devices);
    return best;
}

bool local_ports_find(const char *ca, int number, LocalPorts *chosen, GError **error)
{
    umad_port_t port;
    if (umad_get_port(ca, number, &port) < 0)
        return refuse_port(ca, number, error);
    umad_release_port(&port); /* which frees only its partition keys */
    if (is_ethernet(&port))
        return error_set(error, "%s port %d runs Ethernet, not InfiniBand", port.ca_name,
                         port.portnum);
    chosen->subnet = name_of(&port);
    __be64 guid = port.port_guid;
    if (!has_qp0(&port)) {
        guid = find_port(guid, true, &chosen->subnet);
        guid = guid || ca ? guid : find_port(0, true, &chosen->subnet);
        if (!guid)
            return error_set(error,
                             "%s port %d may not send subnet management packets, as on a virtual "
                             "function; use a physical adapter",
                             port.ca_name, port.portnum);
    }
    chosen->general = chosen->subnet;
    if (guid)
        find_port(guid, false, &chosen->general);
    chosen->guid = be64toh(guid);
    return true;
}
