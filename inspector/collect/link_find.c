/* From what a person calls a port to the ends of its cable. */
#include "inspector/collect/link.h"

#include "inspector/survey/comparison.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "models/evidence/planes/planes.h"
#include "models/fabric/labels.h"
#include "models/fabric/lookup.h"

/* "7 34", "lid 7 port 34", "lid-0x7 17/2", or an adapter's LID alone. */
#define LID_PATTERN                                                                                \
    "^(?:lid[ -]?)?(0x[[:xdigit:]]{1,4}|\\d{1,9})(?:(?:\\s+port\\s*|:|\\s+)(\\S+))?$"

static bool find_by_lid(const Snapshot *snapshot, const char *lid_text, const char *number,
                        PortId *port, GError **error)
{
    const Topology *topology = snapshot->topology;
    uint64_t lid = g_ascii_strtoull(lid_text, NULL, strpbrk(lid_text, "xX") ? 16 : 10);
    for (*port = 0; *port < topology->port_count; ++*port)
        if (lid > 0 && snapshot_lid(snapshot, *port) == lid)
            break;
    if (*port == topology->port_count)
        return error_set(error, "no device of the fabric has LID %s", lid_text);
    NodeId node = topology->ports[*port].node;
    if (!*number)
        return topology->nodes[node].kind != NODE_SWITCH ||
               error_set(error, "LID %s is a switch: add a port, as in '%s 1'", lid_text, lid_text);
    *port = topology_find_port(topology, node, port_number_parse(number));
    return *port != NO_ID ||
           error_set(error, "%s has no port %s", topology_node_label(topology, node), number);
}

static PortId find_by_port_guid(const Topology *topology, const char *name)
{
    guint64 guid = 0;
    if (g_str_has_prefix(name, "0x") &&
        g_ascii_string_to_unsigned(name + 2, 16, 1, G_MAXUINT64, &guid, NULL))
        for (PortId port = 0; port < topology->port_count; port++)
            if (topology->ports[port].guid == guid)
                return port;
    return NO_ID;
}

static bool find_port(const Snapshot *snapshot, const char *name, PortId *port, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple(LID_PATTERN, name, G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) > 2)
        return find_by_lid(snapshot, parts[1], parts[2], port, error);
    *port = find_by_port_guid(snapshot->topology, name);
    return *port != NO_ID || topology_lookup_port(snapshot->topology, name, port, error);
}

/* A design knows switches and cables, where the snapshot may have chips and planes. */
typedef struct {
    const Topology *seen;
    Snapshot *folded;
    Comparison *comparison;
} DesignMap;

static PortId same_port(const Topology *from, PortId port, const Topology *to)
{
    if (port == NO_ID || from == to)
        return port;
    uint64_t chassis = topology_owner(from, port)->system_guid;
    bool planar = device_has_planes(topology_owner(from, port));
    NodeId node = topology_find_guid(to, topology_owner(from, port)->guid);
    for (NodeId other = 0; planar && node == NO_ID && other < to->node_count; other++)
        if (device_has_planes(&to->nodes[other]) && to->nodes[other].system_guid == chassis)
            node = other;
    return node == NO_ID ? NO_ID : topology_find_port(to, node, from->ports[port].number);
}

static PortId built_as(const DesignMap *design_map, PortId planned)
{
    PortId folded = planned == NO_ID ? NO_ID : match_port(design_map->comparison->match, planned);
    return same_port(design_map->folded->topology, folded, design_map->seen);
}

/* An adapter behind a dark link is not in the fabric, and only its switch's port can be read. */
static bool find_planned(const DesignMap *design_map, const char *name, PortId *port)
{
    const Topology *design = design_map->comparison->design->topology;
    PortId planned = NO_ID;
    if (!topology_lookup_port(design, name, &planned, NULL))
        return false;
    *port = built_as(design_map, planned);
    *port = *port != NO_ID ? *port : built_as(design_map, design->ports[planned].peer);
    return *port != NO_ID;
}

static PortId planned_far_end(const DesignMap *design_map, PortId port, LinkReading *reading)
{
    const Topology *design = design_map->comparison->design->topology;
    PortId folded = same_port(design_map->seen, port, design_map->folded->topology);
    PortId planned =
        folded == NO_ID ? NO_ID : match_port_back(design_map->comparison->match, folded);
    PortId peer = planned == NO_ID ? NO_ID : design->ports[planned].peer;
    PortId far = built_as(design_map, peer);
    if (peer != NO_ID && far == NO_ID)
        reading->planned = topology_port_label(design, peer);
    reading->far_from_design = far != NO_ID;
    return far;
}

/* The same port on each chip of its switch, in the order of the chips' names. */
static unsigned find_planes(const Topology *topology, PortId port, PortId planes[PLANES])
{
    const Node *owner = topology_owner(topology, port);
    planes[0] = port;
    if (!device_has_planes(owner) || !owner->system_guid ||
        topology->ports[port].number > PLANAR_RADIX)
        return 1;
    unsigned count = 0;
    for (NodeId node = 0; node < topology->node_count && count < PLANES; node++) {
        const Node *chip = &topology->nodes[node];
        PortId beside = topology_find_port(topology, node, topology->ports[port].number);
        if (!device_has_planes(chip) || chip->system_guid != owner->system_guid || beside == NO_ID)
            continue;
        unsigned at = count++;
        for (; at > 0 && words_compare(topology_owner(topology, planes[at - 1])->description,
                                       chip->description) > 0;
             at--)
            planes[at] = planes[at - 1];
        planes[at] = beside;
    }
    return count;
}

/* Only a chip shows the planes that are down, so they are counted from that end. */
static void set_ends(LinkReading *reading, PortId near, PortId far)
{
    const Topology *topology = reading->snapshot->topology;
    bool from_far = far != NO_ID && !device_has_planes(topology_owner(topology, near)) &&
                    device_has_planes(topology_owner(topology, far));
    PortId other = from_far ? near : far;
    PortId planes[PLANES];
    PortId facing[PLANES];
    reading->plane_count = find_planes(topology, from_far ? far : near, planes);
    bool paired = other != NO_ID && find_planes(topology, other, facing) == reading->plane_count;
    for (unsigned plane = 0; plane < reading->plane_count; plane++) {
        PortId peer = topology->ports[planes[plane]].peer;
        reading->ends[plane][from_far ? FAR_END : NEAR_END].port = planes[plane];
        reading->ends[plane][from_far ? NEAR_END : FAR_END].port =
            peer == NO_ID && paired ? facing[plane] : peer;
    }
}

/* Where any plane of the port leads, or NO_ID. */
static PortId live_far_end(const Topology *topology, PortId port)
{
    PortId planes[PLANES];
    for (unsigned plane = 0, count = find_planes(topology, port, planes); plane < count; plane++)
        if (topology->ports[planes[plane]].peer != NO_ID)
            return topology->ports[planes[plane]].peer;
    return NO_ID;
}

static bool find_ends(LinkReading *reading, const char *name, const DesignMap *design_map,
                      GError **error)
{
    const Topology *topology = reading->snapshot->topology;
    g_autoptr(GError) cause = NULL;
    PortId near = NO_ID;
    if (!find_port(reading->snapshot, name, &near, &cause) &&
        !(design_map && find_planned(design_map, name, &near))) {
        bool unseen = !design_map && g_str_has_prefix(cause->message, "no device is called");
        return error_set(error, "%s%s", cause->message,
                         unseen ? " (An adapter whose link is down cannot be seen: name its "
                                  "switch's port, or give --design.)"
                                : "");
    }
    PortId far = live_far_end(topology, near);
    if (design_map && far == NO_ID && topology->ports[near].state == LINK_DOWN)
        far = planned_far_end(design_map, near, reading);
    set_ends(reading, near, far);
    return true;
}

bool link_find_ends(LinkReading *reading, const char *name, const Papers *papers, GError **error)
{
    if (!papers || !papers->design)
        return find_ends(reading, name, NULL, error);
    g_autoptr(GPtrArray) problems = g_ptr_array_new();
    g_autoptr(Snapshot) folded = planes_fold(reading->snapshot);
    g_autoptr(Comparison) comparison = comparison_new(papers, folded, problems);
    const DesignMap design_map = {reading->snapshot->topology, folded, comparison};
    const char *misfit = comparison_misfit(comparison);
    return misfit ? error_set(error, "%s", misfit) : find_ends(reading, name, &design_map, error);
}
