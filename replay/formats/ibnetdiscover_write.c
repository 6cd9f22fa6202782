#include "models/base/words.h"
#include "replay/formats/writers.h"

#include <inttypes.h>

const char *writer_plain(const char *text)
{
    g_autofree char *plain = g_strdup(text);
    for (char *at = plain; *at; at++)
        if (*at == '"' || g_ascii_iscntrl(*at))
            *at = ' ';
    return words_keep(plain);
}

static char letter(const Node *node)
{
    return node->kind == NODE_SWITCH ? 'S' : node->kind == NODE_ROUTER ? 'R' : 'H';
}

static void write_port(const Topology *topology, PortId port, GString *out)
{
    const Port *end = &topology->ports[port];
    const Node *owner = &topology->nodes[end->node];
    g_string_append_printf(out, "[%u]", end->number);
    if (owner->kind != NODE_SWITCH)
        g_string_append_printf(out, "(%" PRIx64 ") ", end->guid ? end->guid : owner->guid);
}

/* " lid 7". Nothing for one that is not known, since a 0 would say that there is none. */
static void write_lid(const Snapshot *snapshot, PortId port, const char *after, GString *out)
{
    if (port != NO_ID && (snapshot_lid(snapshot, port) || snapshot_lacks_lid(snapshot, port)))
        g_string_append_printf(out, " lid %u%s", snapshot_lid(snapshot, port), after);
}

static void write_link(const Snapshot *snapshot, PortId port, GString *out)
{
    const Topology *topology = snapshot->topology;
    PortId peer = topology->ports[port].peer;
    const Node *far = topology_owner(topology, peer);
    write_port(topology, port, out);
    g_string_append_printf(out, "\t\"%c-%016" PRIx64 "\"", letter(far), far->guid);
    write_port(topology, peer, out);
    g_string_append(out, "\t\t#");
    if (topology_owner(topology, port)->kind != NODE_SWITCH)
        write_lid(snapshot, port, " lmc 0", out);
    g_string_append_printf(out, " \"%s\"", writer_plain(far->description));
    write_lid(snapshot, peer, "", out);
    unsigned width = snapshot_link_number(snapshot, FIELD_WIDTH, port);
    Speed speed = snapshot_link_number(snapshot, FIELD_SPEED, port);
    if (width)
        g_string_append_printf(out, " %ux%s", width, speed ? speed_name(speed) : "???");
    g_string_append_c(out, '\n');
}

static void write_block(const Snapshot *snapshot, NodeId id, GString *out)
{
    const Topology *topology = snapshot->topology;
    const Node *node = &topology->nodes[id];
    g_string_append_printf(out, "\nvendid=0x%x\ndevid=0x%x\nsysimgguid=0x%" PRIx64 "\n",
                           node->vendor_id, node->device_id, node->system_guid);
    if (node->kind == NODE_SWITCH)
        g_string_append_printf(out, "switchguid=0x%" PRIx64 "(%" PRIx64 ")\nSwitch", node->guid,
                               node->guid);
    else
        g_string_append_printf(out,
                               node->kind == NODE_ROUTER ? "rtguid=0x%" PRIx64 "\nRt"
                                                         : "caguid=0x%" PRIx64 "\nCa",
                               node->guid);
    g_string_append_printf(out, "\t%u \"%c-%016" PRIx64 "\"\t\t# \"%s\"", MAX(node->port_count, 1),
                           letter(node), node->guid, writer_plain(node->description));
    if (node->kind == NODE_SWITCH) {
        g_string_append(out, " enhanced port 0");
        write_lid(snapshot, topology_next_port(topology, id, 0), " lmc 0", out);
    }
    g_string_append_c(out, '\n');
    FOR_EACH_PORT (port, topology, id) {
        NodeId far = topology_neighbour(topology, port);
        if (far != NO_ID && topology->nodes[far].guid)
            write_link(snapshot, port, out);
    }
}

/* The format cannot say "unread", but a switch that is named and not listed reads back as such. */
static bool was_read_whole(const Snapshot *snapshot, NodeId node)
{
    const Topology *topology = snapshot->topology;
    for (unsigned number = 1; number <= topology->nodes[node].port_count; number++) {
        PortId port = topology_find_port(topology, node, number);
        if (port == NO_ID ||
            (topology->ports[port].peer == NO_ID && topology->ports[port].state != LINK_DOWN))
            return false;
    }
    return true;
}

void write_ibnetdiscover(const Snapshot *snapshot, GString *out)
{
    const Topology *topology = snapshot->topology;
    if (snapshot->taken != MOMENT_UNKNOWN)
        g_string_append_printf(out, "#\n# Topology file: generated on %s\n#\n",
                               moment_format(snapshot->taken, "%a %b %_d %H:%M:%S %Y"));
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].guid && topology->nodes[node].kind == NODE_SWITCH &&
            was_read_whole(snapshot, node))
            write_block(snapshot, node, out);
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].guid && topology->nodes[node].kind != NODE_SWITCH)
            write_block(snapshot, node, out);
}
