#include "scenarios/oracle/truth.h"

#include "models/base/each.h"
#include "models/nccl/availability.h"
#include "twin/mad/managers.h"

bool truth_is_in_a_job(const Twin *twin, PortId port)
{
    static const bool NO_FIELDS[FIELD_COUNT];
    uint32_t host = twin->layout->positions[state_port(twin->state, port)->node].host;
    if (host == NO_ID || !state_port(twin->state, port)->active || !manager_was_found(twin->state))
        return false;
    g_autoptr(Topology) topology = topology_copy(twin->as_built->topology);
    g_autoptr(Snapshot) fabric = snapshot_copy_onto(twin->as_built, topology, NO_FIELDS);
    twin_read_for_jobs(twin, fabric);
    g_autoptr(GArray) hosts = job_available_hosts(fabric, twin->layout, 0, NULL);
    FOR_EACH_VALUE (uint32_t, available, hosts)
        if (available == host)
            return hosts->len > 1;
    return false;
}

bool truth_is_out_of_sight(const TwinState *state, const char *serial)
{
    for (PortId port = 0; port < state->size.ports; port++) {
        const TwinModule *module = state_port(state, port)->module == NO_ID
                                       ? NULL
                                       : state_module(state, state_port(state, port));
        bool unread = !truth_answers_well(state, port) || truth_is_idle(state, port);
        if ((unread && (!serial || g_str_equal(serial, state_owner(state, port)->serial))) ||
            (module && (unread || module->dead) &&
             (!serial || g_str_equal(serial, module->serial))))
            return true;
    }
    return false;
}
