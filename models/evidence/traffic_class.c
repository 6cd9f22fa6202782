#include "models/evidence/traffic_class.h"

#include "models/base/tally.h"
#include "models/base/words.h"

#include <string.h>

const char *dscp_map_text(const uint8_t priorities[DSCP_VALUES])
{
    char text[DSCP_VALUES + 1] = {0};
    for (unsigned dscp = 0; dscp < DSCP_VALUES; dscp++)
        text[dscp] = (char)('0' + priorities[dscp] % ETHERNET_PRIORITIES);
    return words_keep(text);
}

int traffic_class_priority(const Snapshot *snapshot, PortId port, unsigned dscp)
{
    if (snapshot_real(snapshot, FIELD_TRUSTS_DSCP, port) == 0)
        return 0;
    const char *map = snapshot_text(snapshot, FIELD_DSCP_MAP, port);
    if (!map || strnlen(map, DSCP_VALUES) <= dscp) /* a trace can hold any text */
        return PRIORITY_UNKNOWN;
    int priority = map[dscp] - '0';
    return priority >= 0 && priority < ETHERNET_PRIORITIES ? priority : PRIORITY_UNKNOWN;
}

unsigned traffic_class_dscp(const Snapshot *snapshot, NodeId adapter, unsigned otherwise)
{
    return snapshot_known(snapshot, FIELD_TRAFFIC_CLASS, adapter)
               ? dscp_of_traffic_class(snapshot_number(snapshot, FIELD_TRAFFIC_CLASS, adapter))
               : otherwise;
}

static bool most_switch_ports_pause(const Snapshot *snapshot, unsigned dscp)
{
    const Topology *topology = snapshot->topology;
    unsigned counts[2] = {0};
    for (PortId port = 0; port < topology->port_count; port++) {
        int priority = traffic_class_priority(snapshot, port, dscp);
        if (priority != PRIORITY_UNKNOWN && topology_owner(topology, port)->kind == NODE_SWITCH &&
            snapshot_known(snapshot, FIELD_PFC_PRIORITIES, port))
            counts[snapshot_number(snapshot, FIELD_PFC_PRIORITIES, port) >> priority & 1]++;
    }
    return counts[1] > counts[0];
}

unsigned traffic_class_usual_dscp(const Snapshot *snapshot, bool *stated)
{
    bool any = snapshot_has(snapshot, FIELD_TRAFFIC_CLASS);
    if (stated)
        *stated = any;
    if (any) {
        g_autoptr(Tally) tally = tally_new();
        for (NodeId node = 0; node < snapshot->topology->node_count; node++)
            if (snapshot_known(snapshot, FIELD_TRAFFIC_CLASS, node))
                tally_add(tally, traffic_class_dscp(snapshot, node, 0));
        return tally_close(tally).value;
    }
    if (most_switch_ports_pause(snapshot, USUAL_DSCP))
        return USUAL_DSCP;
    for (unsigned dscp = 0; dscp < DSCP_VALUES; dscp++)
        if (most_switch_ports_pause(snapshot, dscp))
            return dscp;
    return USUAL_DSCP;
}

static uint64_t setting(const Snapshot *snapshot, Field field, PortId port, uint64_t usual,
                        uint64_t most)
{
    return snapshot_known(snapshot, field, port) ? MIN(snapshot_number(snapshot, field, port), most)
                                                 : usual;
}

LosslessPort traffic_class_port(const Snapshot *snapshot, PortId port)
{
    const LosslessPort usual = USUAL_LOSSLESS_PORT;
    double alpha = snapshot_real(snapshot, FIELD_PAUSE_ALPHA, port);
    return (LosslessPort){
        setting(snapshot, FIELD_FRAME_BYTES, port, usual.frame_bytes, UINT16_MAX),
        setting(snapshot, FIELD_PFC_PRIORITIES, port, usual.pfc_priorities, UINT8_MAX),
        setting(snapshot, FIELD_ECN_PRIORITIES, port, usual.ecn_priorities, UINT8_MAX),
        setting(snapshot, FIELD_ECN_MAX_PERCENT, port, usual.ecn_max_percent, 100),
        setting(snapshot, FIELD_WATCHDOG_MS, port, usual.watchdog_ms, UINT16_MAX),
        setting(snapshot, FIELD_ECN_MIN_BYTES, port, usual.ecn_min_bytes, UINT32_MAX),
        setting(snapshot, FIELD_ECN_MAX_BYTES, port, usual.ecn_max_bytes, UINT32_MAX),
        setting(snapshot, FIELD_HEADROOM_BYTES, port, usual.headroom_bytes, UINT32_MAX),
        alpha > 0 ? (float)alpha : usual.pause_alpha};
}

bool traffic_class_lacks_gid(const Snapshot *snapshot, NodeId adapter)
{
    return fabs(snapshot_real(snapshot, FIELD_GID_INDEX, adapter) -
                snapshot_real(snapshot, FIELD_CONFIGURED_GID_INDEX, adapter)) > 0;
}
