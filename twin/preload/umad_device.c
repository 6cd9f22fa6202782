/* Stand-ins for what libibumad reads from sysfs. */
#include "twin/preload/umad_device.h"

#include "models/fabric/devices.h"
#include "models/fabric/wire.h"
#include "twin/mad/request.h"
#include "twin/mad/resident.h"
#include "twin/preload/standin.h"

#include <errno.h>
#include <infiniband/mad.h>

static const char *const DEVICES[] = {"mlx5_0", "smi0"};

static unsigned device_count(const TwinState *state)
{
    return planes_are_ports(state, state_port(state, state->management_port)->node) ? 2 : 1;
}

bool umad_device_find(const TwinState *state, const char *ca_name, int portnum, LocalPort *local)
{
    bool alone = device_count(state) == 1;
    bool is_smi = !alone && ca_name && strcmp(ca_name, DEVICES[1]) == 0;
    *local = (LocalPort){alone || is_smi, !is_smi, is_smi && portnum > 0 ? portnum - 1 : 0};
    if (is_smi)
        return portnum >= 0 && portnum <= PLANES;
    return (!ca_name || strcmp(ca_name, DEVICES[0]) == 0) &&
           (portnum == UMAD_ANY_PORT ||
            portnum == state_port(state, state->management_port)->number);
}

static void describe_port(TwinState *state, LocalPort local, umad_port_t *port)
{
    PlanePort plane_port = planes_port_on(state, state->management_port, local.plane);
    const TwinPort self =
        local.has_qp1 ? *state_port(state, plane_port.port) : planes_port(state, plane_port);
    uint8_t info[IB_SMP_DATA_SIZE];
    state_lock(state);
    resident_check(state);
    agent_subnet_read(state, plane_port, IB_ATTR_PORT_INFO, 0, info);
    state_unlock(state);
    *port = (umad_port_t){.portnum = local.has_qp1 ? self.number : (int)local.plane + 1,
                          .base_lid = mad_get_field(info, 0, IB_PORT_LID_F),
                          .lmc = mad_get_field(info, 0, IB_PORT_LMC_F),
                          .sm_lid = mad_get_field(info, 0, IB_PORT_SMLID_F),
                          .state = mad_get_field(info, 0, IB_PORT_STATE_F),
                          .phys_state = mad_get_field(info, 0, IB_PORT_PHYS_STATE_F),
                          .rate = (unsigned)(speed_lane_gbps(self.speed) * self.width),
                          .capmask = htobe32(mad_get_field(info, 0, IB_PORT_CAPMASK_F) |
                                             (local.has_qp0 ? 0 : PORT_CAP_SM_DISABLED)),
                          .gid_prefix = htobe64(mad_get_field64(info, 0, IB_PORT_GID_PREFIX_F)),
                          .port_guid = htobe64(self.guid),
                          .link_layer = "InfiniBand"};
    if (state_is_ethernet(state))
        snprintf(port->link_layer, sizeof port->link_layer, "Ethernet");
    snprintf(port->ca_name, sizeof port->ca_name, "%s", DEVICES[!local.has_qp1]);
}

int umad_get_port(const char *ca_name, int portnum, umad_port_t *port)
{
    TwinState *state = standin_twin();
    if (!state)
        return REAL(umad_get_port)(ca_name, portnum, port);
    LocalPort local;
    if (!umad_device_find(state, ca_name, portnum, &local))
        return -ENODEV;
    describe_port(state, local, port);
    return 0;
}

int umad_release_port(umad_port_t *port)
{
    return standin_twin() ? 0 : REAL(umad_release_port)(port);
}

int umad_get_ca(const char *ca_name, umad_ca_t *ca)
{
    TwinState *state = standin_twin();
    if (!state)
        return REAL(umad_get_ca)(ca_name, ca);
    const TwinPort *self = state_port(state, state->management_port);
    const TwinNode *node = state_node(state, self->node);
    LocalPort local;
    if (!umad_device_find(state, ca_name, UMAD_ANY_PORT, &local))
        return -ENODEV;
    *ca = (umad_ca_t){.node_type = IB_NODE_CA,
                      .numports = local.has_qp1 ? MIN(self->number, UMAD_CA_MAX_PORTS - 1) : PLANES,
                      .hw_ver = "0",
                      .node_guid = htobe64(node->guid),
                      .system_guid = htobe64(node->system_guid)};
    for (int number = local.has_qp1 ? ca->numports : 1; number <= ca->numports;
         number++, local.plane++) {
        ca->ports[number] = malloc(sizeof(umad_port_t));
        if (ca->ports[number])
            describe_port(state, local, ca->ports[number]);
    }
    snprintf(ca->ca_name, sizeof ca->ca_name, "%s", DEVICES[!local.has_qp1]);
    snprintf(ca->ca_type, sizeof ca->ca_type, "MT%u", node->device_id);
    snprintf(ca->fw_ver, sizeof ca->fw_ver, "%u.%u.%04u", (uint16_t)node->firmware[0],
             (uint16_t)node->firmware[1], (uint16_t)node->firmware[2]);
    return 0;
}

int umad_release_ca(umad_ca_t *ca)
{
    if (!standin_twin())
        return REAL(umad_release_ca)(ca);
    for (int number = 0; number <= ca->numports; number++) {
        free(ca->ports[number]);
        ca->ports[number] = NULL;
    }
    return 0;
}

int umad_get_cas_names(char cas[][UMAD_CA_NAME_LEN], int max)
{
    const TwinState *state = standin_twin();
    if (!state)
        return REAL(umad_get_cas_names)(cas, max);
    int count = 0;
    for (; count < max && count < (int)device_count(state); count++)
        snprintf(cas[count], UMAD_CA_NAME_LEN, "%s", DEVICES[count]);
    return count;
}

/* The real library frees this list, so it must come from malloc. */
struct umad_device_node *umad_get_ca_device_list(void)
{
    const TwinState *state = standin_twin();
    if (!state)
        return REAL(umad_get_ca_device_list)();
    struct umad_device_node *list = NULL;
    for (unsigned device = device_count(state); device-- > 0;) {
        struct umad_device_node *node = malloc(sizeof *node);
        if (!node)
            break;
        *node = (struct umad_device_node){.next = list, .ca_name = DEVICES[device]};
        list = node;
    }
    return list;
}

int umad_get_ca_portguids(const char *ca_name, __be64 *portguids, int max)
{
    if (!standin_twin())
        return REAL(umad_get_ca_portguids)(ca_name, portguids, max);
    umad_ca_t ca;
    if (umad_get_ca(ca_name, &ca) < 0)
        return -ENODEV;
    int count = ca.numports + 1;
    for (int number = 0; count <= max && number < count; number++)
        portguids[number] = ca.ports[number] ? ca.ports[number]->port_guid : 0;
    umad_release_ca(&ca);
    return count <= max ? count : -ENOMEM;
}

/* Opening the real file would announce a subnet manager on the real fabric. */
int umad_get_issm_path(const char *ca_name, int portnum, char path[], int max)
{
    if (!standin_twin())
        return REAL(umad_get_issm_path)(ca_name, portnum, path, max);
    snprintf(path, max, "/dev/null");
    return 0;
}
