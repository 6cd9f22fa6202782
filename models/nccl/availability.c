#include "models/nccl/availability.h"

#include "models/evidence/subnet.h"
#include "models/evidence/traffic_class.h"
#include "models/fabric/wire.h"
#include "models/routing/network.h"

const char *const OBSTACLE_WORDS[] = {
    [OBSTACLE_NOT_ACTIVE] = "a link that is up and not Active",
    [OBSTACLE_NO_LID] = "an adapter or leaf without a valid LID",
    [OBSTACLE_SERVICE_LEVEL] = "an adapter or leaf that drops SL 0",
    [OBSTACLE_STORM] = "an adapter that has sent a pause storm",
    [OBSTACLE_PARTITION] = "an adapter that is no full member of the job's partition",
    [OBSTACLE_NO_GID] = "an adapter without a RoCE v2 GID at the index that jobs use",
    [OBSTACLE_MTU] = "a leaf port whose MTU is too small for its adapter's packets",
    [OBSTACLE_WRONG_PLANE] = "a cable that leads to the wrong plane",
    [OBSTACLE_ONE_PLANE] = "no adapter with a link to both planes"};

/* One other than the default if most adapters have such a one, or else the one that most have. */
unsigned job_partition(const Snapshot *snapshot, const Layout *layout)
{
    g_autofree unsigned *members = g_new0(unsigned, PKEY_NUMBER + 1);
    unsigned adapters = 0;
    unsigned best = PKEY_NUMBER;
    for (PortId port = 0; port < layout->topology->port_count; port++) {
        const char *keys = snapshot_text(snapshot, FIELD_PKEYS, port);
        if (!keys || layout->positions[layout->topology->ports[port].node].rail == NO_RAIL)
            continue;
        adapters++;
        for (unsigned key = pkeys_next(&keys); key; key = pkeys_next(&keys)) {
            unsigned number = key & PKEY_NUMBER;
            members[number] += (key & PKEY_FULL) != 0;
            if (number != PKEY_NUMBER && (best == PKEY_NUMBER || members[number] > members[best]))
                best = number;
        }
    }
    bool own = 2 * members[best] > adapters || members[best] > members[PKEY_NUMBER];
    return own ? best : PKEY_NUMBER;
}

static bool drops_jobs(const Snapshot *snapshot, PortId port)
{
    return sl_to_vl_drops(
        snapshot_text(snapshot, FIELD_SL_TO_VL, snapshot->topology->ports[port].node));
}

static Obstacle ethernet_obstacle_at(const Snapshot *snapshot, PortId port)
{
    const Port *self = &snapshot->topology->ports[port];
    if (traffic_class_lacks_gid(snapshot, self->node))
        return OBSTACLE_NO_GID;
    if (snapshot_number(snapshot, FIELD_PAUSE_STORMS, port) ||
        snapshot_number(snapshot, FIELD_PAUSE_STORMS, self->peer))
        return OBSTACLE_STORM;
    unsigned sent = roce_mtu_bytes(snapshot_number(snapshot, FIELD_FRAME_BYTES, port));
    return network_drops_packets(snapshot, self->peer, sent) ? OBSTACLE_MTU : OBSTACLE_COUNT;
}

Obstacle job_obstacle_at(const Snapshot *snapshot, PortId port, unsigned number)
{
    if (topology_is_ethernet(snapshot->topology))
        return ethernet_obstacle_at(snapshot, port);
    PortId peer = snapshot->topology->ports[port].peer;
    const char *keys = snapshot_text(snapshot, FIELD_PKEYS, port);
    if (snapshot_link_waits(snapshot, port))
        return OBSTACLE_NOT_ACTIVE;
    if (snapshot_lacks_lid(snapshot, port) || snapshot_lacks_lid(snapshot, peer))
        return OBSTACLE_NO_LID;
    if (drops_jobs(snapshot, port) || drops_jobs(snapshot, peer))
        return OBSTACLE_SERVICE_LEVEL;
    return keys && !pkeys_hold(keys, PKEY_FULL | number) ? OBSTACLE_PARTITION : OBSTACLE_COUNT;
}

/* NCCL joins each port to the same port of the other host's adapter, and planes do not meet. */
static Obstacle plane_obstacle(const Snapshot *snapshot, const Layout *layout, const Host *host)
{
    unsigned up[MAX_RAILS] = {0}; /* by GPU */
    bool whole = false;
    for (unsigned rail = 0; rail < layout->rails; rail++) {
        PortId port = layout_adapter_port(layout, host->adapters[rail]);
        if (port == NO_ID || !snapshot_carries_data(snapshot, port))
            continue;
        unsigned plane = layout->positions[topology_neighbour(snapshot->topology, port)].plane;
        if (plane && plane != layout->positions[host->adapters[rail]].plane)
            return OBSTACLE_WRONG_PLANE;
        whole |= ++up[rail / layout->planes] == layout->planes;
    }
    return whole ? OBSTACLE_COUNT : OBSTACLE_ONE_PLANE;
}

/* If a whole plane is down, all hosts are alike again, and a job runs on the other. */
static bool has_both_planes(const Snapshot *snapshot, const Layout *layout)
{
    for (uint32_t host = 0; layout->planes > 1 && host < layout->host_count; host++)
        if (layout->hosts[host].compute &&
            plane_obstacle(snapshot, layout, &layout->hosts[host]) == OBSTACLE_COUNT)
            return true;
    return false;
}

GArray *job_available_hosts(const Snapshot *snapshot, const Layout *layout, unsigned number,
                            GArray *left_out)
{
    GArray *hosts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    unsigned partition = number ? number : job_partition(snapshot, layout);
    bool both_planes = has_both_planes(snapshot, layout);
    for (uint32_t host = 0; host < layout->host_count; host++) {
        LeftOut absent = {host, OBSTACLE_COUNT};
        bool cabled = false;
        for (unsigned rail = 0; layout->hosts[host].compute && rail < layout->rails; rail++) {
            PortId port = layout_adapter_port(layout, layout->hosts[host].adapters[rail]);
            if (port == NO_ID || !topology_is_cabled(snapshot->topology, port))
                continue;
            Obstacle obstacle = job_obstacle_at(snapshot, port, partition);
            absent.obstacle = MIN(absent.obstacle, obstacle);
            cabled = true;
        }
        if (both_planes && cabled && absent.obstacle == OBSTACLE_COUNT)
            absent.obstacle = plane_obstacle(snapshot, layout, &layout->hosts[host]);
        if (cabled && absent.obstacle == OBSTACLE_COUNT)
            g_array_append_val(hosts, host);
        else if (cabled && left_out)
            g_array_append_val(left_out, absent);
    }
    return hosts;
}

const char *job_start_refusal(const Snapshot *snapshot)
{
    if (topology_is_ethernet(snapshot->topology))
        return NULL;
    if (subnet_lacks_master(snapshot))
        return "no subnet manager runs";
    return !snapshot_has(snapshot, FIELD_SL_TO_VL) &&
                   sl_to_vl_drops(snapshot_text(snapshot, FIELD_CONFIGURED_SL_TO_VL, 0))
               ? "opensm.conf maps SL 0 to VL 15, which drops it"
               : NULL;
}
