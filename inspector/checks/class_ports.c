#include "inspector/checks/class_ports.h"

#include "models/base/tally.h"

/* A storage or login host may well use another class, or none. */
static bool is_of_another_host(const Survey *survey, PortId port)
{
    uint32_t host =
        port == NO_ID ? NO_ID : survey->layout->positions[survey->topology->ports[port].node].host;
    return host != NO_ID && survey->layout->hosts[host].other_role;
}

bool class_crosses(const Survey *survey, PortId port)
{
    return survey_port_is_in_use(survey, port) && !is_of_another_host(survey, port) &&
           !is_of_another_host(survey, survey->topology->ports[port].peer);
}

ClassPorts class_ports(const Survey *survey)
{
    const Snapshot *snapshot = survey->snapshot;
    ClassPorts class = {.ports = g_array_new(FALSE, FALSE, sizeof(PortId))};
    class.dscp = traffic_class_usual_dscp(snapshot, &class.dscp_stated);
    g_autoptr(Tally) all = tally_new();
    g_autoptr(Tally) lossless = tally_new();
    for (PortId port = 0; port < survey->topology->port_count; port++) {
        if (!class_crosses(survey, port))
            continue;
        g_array_append_val(class.ports, port);
        int priority = traffic_class_priority(snapshot, port, class.dscp);
        if (priority == PRIORITY_UNKNOWN)
            continue;
        tally_add(all, priority);
        if (snapshot_number(snapshot, FIELD_PFC_PRIORITIES, port) >> priority & 1)
            tally_add(lossless, priority);
    }
    Winner usual = tally_close(lossless->len > 0 ? lossless : all);
    class.priority = usual.votes > 0 ? (int)usual.value : PRIORITY_UNKNOWN;
    return class;
}

void class_ports_clear(ClassPorts *class)
{
    g_array_unref(class->ports);
}

const char *class_gap_reason(const Survey *survey, NodeId node, const char *otherwise)
{
    return snapshot_number(survey->snapshot, FIELD_COLLECTED, node)
               ? otherwise
               : "its device was not collected";
}
