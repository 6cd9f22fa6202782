#include "replay/formats/failed_requests.h"

#include "replay/io/scan.h"
#include "replay/io/terminal.h"

#include <infiniband/mad.h>

typedef struct {
    uint64_t attribute;
    uint64_t modifier;
    bool busy;
    NodeId node;     /* that was asked; NO_ID if the output does not have it */
    PortId last_hop; /* by which the request went to it; NO_ID if that cannot be followed */
} FailedRequest;

static bool scan_request(Cursor cursor, const Topology *topology, NodeId origin,
                         FailedRequest *request)
{
    uint64_t number = 0;
    *request = (FailedRequest){.node = origin, .last_hop = NO_ID};
    request->busy = g_str_has_suffix(cursor, "bad status 0x1");
    if (!scan_past(&cursor, "DR path") || !scan_past(&cursor, "dlid") || !scan_past(&cursor, ";") ||
        !scan_unsigned(&cursor, 10, &number))
        return false;
    while (scan_literal(&cursor, ",") && scan_unsigned(&cursor, 10, &number)) {
        request->last_hop = request->node == NO_ID || number > MAX_PORT_NUMBER
                                ? NO_ID
                                : topology_find_port(topology, request->node, number);
        request->node =
            request->last_hop == NO_ID ? NO_ID : topology_neighbour(topology, request->last_hop);
    }
    return scan_literal(&cursor, "Attr") && scan_unsigned(&cursor, 16, &request->attribute) &&
           scan_literal(&cursor, ":") && scan_unsigned(&cursor, 10, &request->modifier);
}

/* `itself` is whether the port's state is in doubt too. */
static bool doubt_port(Snapshot *snapshot, PortId port, bool itself)
{
    Port *end = &snapshot->topology->ports[port];
    snapshot_forget(snapshot, FIELD_INVALID_LID, port);
    snapshot_forget(snapshot, FIELD_SPEED, port);
    if (!itself)
        return false;
    snapshot_forget(snapshot, FIELD_WIDTH, port);
    if (end->state == LINK_DOWN)
        end->state = LINK_UNREAD;
    return end->state == LINK_UNREAD;
}

static bool apply_followed(const FailedRequest *request, Snapshot *snapshot)
{
    Topology *topology = snapshot->topology;
    if (request->node == NO_ID) { /* nothing is sent through a port that is down */
        topology->ports[request->last_hop].state = request->busy ? LINK_UNREAD : LINK_UP;
        return true;
    }
    bool unread = false;
    bool is_switch = topology->nodes[request->node].kind == NODE_SWITCH;
    FOR_EACH_PORT (port, topology, request->node) {
        /* Without a switch's port 0, which holds its LID, the walk asks for none of the others. */
        bool itself = topology->ports[port].number == request->modifier || request->modifier == 0;
        if (request->attribute == IB_ATTR_PORT_INFO && (itself || !is_switch))
            unread |= doubt_port(snapshot, port, itself);
    }
    return unread;
}

/* Without the route, a zero for a LID marks each device whose own port may have gone unread. */
static void apply_anywhere(Snapshot *snapshot)
{
    const Topology *topology = snapshot->topology;
    for (NodeId node = 0; node < topology->node_count; node++) {
        PortId first = topology_next_port(topology, node, 0);
        bool doubted = first != NO_ID && !snapshot_lid(snapshot, first);
        FOR_EACH_PORT (port, topology, node)
            if (doubted || snapshot_lacks_lid(snapshot, port))
                doubt_port(snapshot, port, false);
    }
}

bool failed_requests_apply(const TextFile *file, NodeId origin, Snapshot *snapshot)
{
    bool unread = false;
    bool lost = false;
    for (unsigned i = 0; i < file->line_count; i++) {
        FailedRequest request;
        if (!output_line_is_warning(file->lines[i]) ||
            !scan_request(file->lines[i], snapshot->topology, origin, &request))
            continue;
        if (request.node != NO_ID || request.last_hop != NO_ID)
            unread |= apply_followed(&request, snapshot);
        else
            lost |= request.attribute != IB_ATTR_NODE_DESC;
    }
    if (lost)
        apply_anywhere(snapshot);
    return unread || lost;
}
