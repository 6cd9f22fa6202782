#include "scenarios/paths/hosts.h"

#include "models/base/words.h"
#include "scenarios/oracle/truth.h"
#include "twin/hardware/sensors.h"
#include "twin/untidy/names.h"

#include <inttypes.h>

enum { VIRTUAL_FUNCTIONS = 2, VIRTUAL_DEVICE_ID = 0x101e, FIRST_VIRTUAL_NUMBER = 20 };

static void write_port(const TwinPort *port, bool trained, GString *out)
{
    static const char *const STATES[] = {[PORT_STATE_DOWN] = "Down",
                                         [PORT_STATE_INIT] = "Initializing",
                                         [PORT_STATE_ARMED] = "Armed",
                                         [PORT_STATE_ACTIVE] = "Active"};
    unsigned width = links_width_now(port);
    g_string_append_printf(
        out,
        "\tPort %u:\n\t\tState: %s\n\t\tPhysical state: %s\n\t\tRate: %.0f\n\t\tBase lid: %u\n"
        "\t\tLMC: 0\n\t\tSM lid: %d\n\t\tCapability mask: 0xa751e848\n"
        "\t\tPort GUID: 0x%016" PRIx64 "\n\t\tLink layer: InfiniBand\n",
        port->number, STATES[links_logical_state(port)],
        trained          ? "LinkUp"
        : port->disabled ? "Disabled"
                         : "Polling",
        width ? width * speed_lane_gbps(port->speed) : 10, width && port->lid ? port->lid : 0xffff,
        links_active_now(port), port->guid);
}

static void write_heading(const char *name, const TwinNode *node, GString *out)
{
    g_string_append_printf(out,
                           "CA '%s'\n\tCA type: MT%u\n\tNumber of ports: %u\n"
                           "\tFirmware version: %u.%u.%04u\n\tHardware version: 0\n"
                           "\tNode GUID: 0x%016" PRIx64 "\n\tSystem image GUID: 0x%016" PRIx64 "\n",
                           name, node->device_id, node->port_count, node->firmware[0],
                           node->firmware[1], node->firmware[2], node->guid, node->system_guid);
}

/* Until a guest takes it, a virtual function has no GUID, and is down on a link that is up. */
static void write_virtual_functions(const TwinState *state, NodeId adapter, GString *out)
{
    TwinNode function = *state_node(state, adapter);
    function.guid = 0;
    function.device_id = VIRTUAL_DEVICE_ID;
    function.port_count = 1;
    for (unsigned i = 0; i < VIRTUAL_FUNCTIONS; i++) {
        write_heading(words_intern("mlx5_%u", FIRST_VIRTUAL_NUMBER + i), &function, out);
        write_port(&(TwinPort){.number = 1}, state_port_at(state, adapter, 1)->width > 0, out);
    }
}

static void write_listing(const Twin *twin, const Host *host, GString *out)
{
    const TwinState *state = twin->state;
    NodeId last = NO_ID;
    for (unsigned rail = 0; rail < twin->layout->rails; rail++) {
        NodeId adapter = host->adapters[rail];
        if (adapter == NO_ID || state_node(state, adapter)->off)
            continue;
        write_heading(untidy_driver_name(twin, adapter), state_node(state, adapter), out);
        for (unsigned number = 1; number <= state_node(state, adapter)->port_count; number++) {
            const TwinPort *port = state_port_at(state, adapter, number);
            write_port(port, links_width_now(port) > 0, out);
        }
        last = adapter;
    }
    if (last != NO_ID && untidy_has(twin->untidy, UNTIDY_VIRTUAL_ADAPTERS))
        write_virtual_functions(state, last, out);
}

void hosts_write_ibstat(const Twin *twin, GString *out)
{
    const Layout *layout = twin->layout;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        g_autoptr(GString) listing = g_string_new(NULL);
        if (host->compute)
            write_listing(twin, host, listing);
        g_auto(GStrv) lines = g_strsplit(listing->str, "\n", -1);
        for (char **line = lines; *line && **line; line++)
            g_string_append_printf(out, "%s: %s\n", host->name, *line);
    }
}

void hosts_write_mlxlink(const Twin *twin, GString *out)
{
    const TwinState *state = twin->state;
    for (PortId id = 0; id < state->size.ports; id++) {
        const TwinPort *port = state_port(state, id);
        if (state_owner(state, id)->kind != NODE_ADAPTER || !links_active_now(port) ||
            !truth_answers_well(state, id))
            continue;
        Diagnosis diagnosis = sensors_diagnosis(state, id, port);
        g_string_append_printf(
            out,
            "$ mlxlink -d lid-%u  # port %u\n\nOperational Info\n----------------\n"
            "%-32s: Active\n%-32s: LinkUp\n%-32s: IB-%s\n%-32s: %ux\n\n"
            "Troubleshooting Info\n--------------------\n%-32s: %u\n%-32s: %s\n%-32s: %s\n\n",
            port->lid, port->number, "State", "Physical state", "Speed", speed_name(port->speed),
            "Width", port->width, "Status Opcode", diagnosis.opcode, "Group Opcode",
            diagnosis.opcode ? "PHY FW" : "N/A", "Recommendation", diagnosis.message);
    }
}

void hosts_write_death(const Twin *twin, NodeId adapter, GString *out)
{
    const char *host = twin->layout->hosts[twin->layout->positions[adapter].host].name;
    g_string_append_printf(
        out,
        "%s:4108:4190 [0] transport/net_ib.cc:2244 NCCL WARN NET/IB: Got completion from peer "
        "192.0.2.1<40001> with status=12 opcode=129 len=1048576 vendor err 129 (Send) hca %s\n"
        "%s: Test NCCL failure common.cu:307 'remote process exited or there was a network "
        "error'\n",
        host, untidy_driver_name(twin, adapter), host);
}
