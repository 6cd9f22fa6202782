#include "models/nccl/availability.h"

#include "models/evidence/subnet.h"
#include "models/fabric/wire.h"

const char *const OBSTACLE_WORDS[] = {
    [OBSTACLE_NOT_ACTIVE] = "a link that is up and not Active",
    [OBSTACLE_NO_LID] = "an adapter or leaf without a valid LID",
    [OBSTACLE_SERVICE_LEVEL] = "an adapter or leaf that drops SL 0",
    [OBSTACLE_PARTITION] = "an adapter that is no full member of the job's partition"};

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

Obstacle job_obstacle_at(const Snapshot *snapshot, PortId port, unsigned number)
{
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

GArray *job_available_hosts(const Snapshot *snapshot, const Layout *layout, unsigned number,
                            GArray *left_out)
{
    GArray *hosts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    unsigned partition = number ? number : job_partition(snapshot, layout);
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
        if (cabled && absent.obstacle == OBSTACLE_COUNT)
            g_array_append_val(hosts, host);
        else if (cabled && left_out)
            g_array_append_val(left_out, absent);
    }
    return hosts;
}

const char *job_start_refusal(const Snapshot *snapshot)
{
    if (subnet_lacks_master(snapshot))
        return "no subnet manager runs";
    return !snapshot_has(snapshot, FIELD_SL_TO_VL) &&
                   sl_to_vl_drops(snapshot_text(snapshot, FIELD_CONFIGURED_SL_TO_VL, 0))
               ? "opensm.conf maps SL 0 to VL 15, which drops it"
               : NULL;
}
