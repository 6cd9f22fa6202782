/* From a design to hardware. */
#include "twin/twin.h"

#include "models/base/error.h"
#include "models/fabric/devices.h"
#include "models/fabric/layout/infer.h"
#include "twin/assembly/ethernet.h"
#include "twin/assembly/papers.h"
#include "twin/assembly/racks.h"
#include "twin/assembly/recorded.h"
#include "twin/faults/fault.h"
#include "twin/hardware/identity.h"
#include "twin/hardware/links.h"
#include "twin/hardware/optics.h"
#include "twin/sm/daemon.h"
#include "twin/sm/manager.h"
#include "twin/traffic/jobs.h"
#include "twin/untidy/build.h"
#include "twin/untidy/names.h"
#include "twin/untidy/readings.h"

#include <errno.h>
#include <unistd.h>

static void build_port(TwinState *state, const Snapshot *as_built, PortId port, Speed node_speed)
{
    const Port *planned = &as_built->topology->ports[port];
    bool linked = planned->peer != NO_ID;
    TwinPort *self = state_port(state, port);
    *self = (TwinPort){
        .node = planned->node,
        .number = planned->number,
        .guid = planned->guid,
        .lid = snapshot_lid(as_built, port),
        .cable = planned->peer,
        .routed_to = NO_ID,
        .best_width = linked ? snapshot_number(as_built, FIELD_WIDTH, port) : USUAL_WIDTH,
        .best_speed = linked ? snapshot_number(as_built, FIELD_SPEED, port) : node_speed};
    self->best_fec = links_usual_fec(state, self->best_speed);
    self->mtu_bytes = FULL_MTU_BYTES;
    state_port_table(state, self->node)[self->number - 1] = port;
    if (self->lid)
        state->node_of_lid[self->lid] = self->node;
}

static void build_node(TwinState *state, const Snapshot *as_built, NodeId node, uint32_t port_table)
{
    const Node *planned = &as_built->topology->nodes[node];
    TwinNode *self = state_node(state, node);
    *self = (TwinNode){.kind = planned->kind,
                       .guid = planned->guid,
                       .factory_guid = planned->guid,
                       .sl_to_vl = USUAL_SL_TO_VL,
                       .system_guid = planned->system_guid,
                       .vendor_id = planned->vendor_id,
                       .device_id = planned->device_id,
                       .lid = snapshot_number(as_built, FIELD_SWITCH_LID, node),
                       .port_table = port_table,
                       .port_count = planned->port_count};
    g_strlcpy(self->description, planned->description, sizeof self->description);

    Speed speed = identity_node_speed(as_built, node, SPEED_SDR);
    const DeviceModel *model = device_by_id(planned->device_id);
    model = model ? model : device_for(state->protocol, planned->kind, speed);
    g_strlcpy(self->psid, model->psid, sizeof self->psid);
    g_strlcpy(self->part, model->model, sizeof self->part);
    identity_serial(self->serial, sizeof self->serial, state->seed, 'X', node);
    identity_firmware(self, model->firmware);
    FOR_EACH_PORT (port, as_built->topology, node)
        build_port(state, as_built, port, speed);
}

/* Planes take a fabric of Q3400s alone, and four times the LIDs and the adapters' port numbers. */
static bool shows_planes(const Twin *twin)
{
    const Topology *topology = twin->as_built->topology;
    for (const Node *node = topology->nodes; node < topology->nodes + topology->node_count; node++)
        if (node->kind == NODE_SWITCH
                ? !device_has_planes(node) || node->port_count > MAX_PORT_NUMBER - PLANES
                : node->port_count > MAX_PORT_NUMBER / PLANES)
            return false;
    return twin->state->size.tables > 0 && PLANES * twin->state->size.table_lids <= MAX_UNICAST_LID;
}

static bool mark_as_simulated(TwinNode *node)
{
    bool fits = strlen(node->description) + strlen(SIMULATED_MARK) < sizeof node->description;
    if (fits)
        g_strlcat(node->description, SIMULATED_MARK, sizeof node->description);
    return fits;
}

/* Nobody looks for an aggregation node by its whole name. A fabric without any has the mark on its
 * switches, so that no fault can take every mark out of a dump. */
static void mark_descriptions(TwinState *state)
{
    static const NodeKind KINDS_TO_MARK[] = {NODE_AGGREGATION, NODE_SWITCH, NODE_ADAPTER};
    bool marked = false;
    for (size_t i = 0; !marked && i < G_N_ELEMENTS(KINDS_TO_MARK); i++)
        for (NodeId node = 0; node < state->size.nodes; node++)
            if (state_node(state, node)->kind == KINDS_TO_MARK[i])
                marked |= mark_as_simulated(state_node(state, node));
}

static void build_hardware(const Twin *twin, const TwinOptions *options)
{
    TwinState *state = twin->state;
    for (unsigned lid = 0; lid <= MAX_UNICAST_LID; lid++)
        state->node_of_lid[lid] = NO_ID;
    uint32_t port_table = 0;
    uint32_t tables = 0;
    for (NodeId node = 0; node < state->size.nodes; node++) {
        TwinNode *self = state_node(state, node);
        build_node(state, twin->as_built, node, port_table);
        port_table += self->port_count;
        self->tier = MIN(twin->layout->positions[node].tier, UINT8_MAX);
        self->table = self->kind == NODE_SWITCH ? tables++ : 0;
    }
    mark_descriptions(state);
    racks_assign(twin, options->rack_hosts);
    state->ptp = USUAL_PTP;
    state->queues = USUAL_QUEUES;
    state->planar = shows_planes(twin);
    optics_fit(state, twin->as_built, twin->layout, options->rail_mates);
    recorded_adopt(state, twin->as_built);
    if (state_is_ethernet(state))
        ethernet_configure(twin, options);
    links_train(state);
}

/* Room for a module in every port, and a fault and its repair on each, twice over. Pages that are
 * never used cost nothing. */
static TwinSize size_of(const Snapshot *as_built)
{
    const Topology *topology = as_built->topology;
    TwinSize size = {.nodes = topology->node_count,
                     .ports = topology->port_count,
                     .modules = topology->port_count,
                     .events = 6 * topology->port_count + 1024,
                     .jobs = topology->node_count + MOST_SHARING_JOBS,
                     .flows = MOST_SHARING_JOBS * topology->port_count,
                     .tables = topology_census(topology).switches};
    for (PortId port = 0; port < topology->port_count; port++)
        size.table_lids = MAX(size.table_lids, snapshot_lid(as_built, port) + 1);
    return size;
}

static void lay_out(Twin *twin)
{
    g_autoptr(GArray) roles = twin->untidy & UNTIDY_BUILDS ? untidy_host_roles() : NULL;
    twin->layout = layout_infer(twin->as_built, roles);
    if (!roles)
        return;
    twin->plain = topology_copy(twin->as_built->topology);
    untidy_rename(twin);
}

Twin *twin_build(const Snapshot *design, const TwinOptions *options, GError **error)
{
    g_autoptr(Twin) twin = g_new0(Twin, 1);
    twin->state_fd = -1;
    twin->nvlink_racks = options->nvlink_racks;
    twin->as_built = identity_complete(design, options->seed, error);
    if (!twin->as_built)
        return NULL;
    twin->state = state_create(size_of(twin->as_built), &twin->state_fd);
    if (!twin->state) {
        error_set(error, "cannot make room for the twin: %s", g_strerror(errno));
        return NULL;
    }
    twin->state->protocol = design->topology->protocol;
    twin->state->seed = options->seed;
    twin->state->start = twin->as_built->taken = options->start;
    twin->state->load = (float)options->load;
    twin->untidy = options->untidy;
    lay_out(twin);
    build_hardware(twin, options);
    untidy_readings(twin);
    manager_install(twin, options);
    twin->ledger = g_array_new(FALSE, FALSE, sizeof(Planted));
    twin->unsteady = g_array_new(FALSE, FALSE, sizeof(PortId));
    twin->members = g_array_new(FALSE, FALSE, sizeof(PartitionMember));
    twin->assumptions = g_ptr_array_new();
    papers_draw_up(twin);

    return g_steal_pointer(&twin);
}

void twin_free(Twin *twin)
{
    sm_daemon_stop(twin);
    g_clear_pointer(&twin->jobs, jobs_free);
    g_clear_pointer(&twin->unsteady, g_array_unref);
    g_clear_pointer(&twin->members, g_array_unref);
    g_clear_pointer(&twin->state, state_unmap);
    if (twin->state_fd >= 0)
        close(twin->state_fd);
    g_clear_pointer(&twin->as_built, snapshot_unref);
    g_clear_pointer(&twin->layout, layout_free);
    g_clear_pointer(&twin->plain, topology_unref);
    g_clear_pointer(&twin->schedule, g_array_unref);
    g_clear_pointer(&twin->ledger, g_array_unref);
    g_clear_pointer(&twin->seen, topology_unref);
    g_clear_pointer(&twin->assumptions, g_ptr_array_unref);
    g_free(twin->seen_ports);
    g_free(twin);
}
