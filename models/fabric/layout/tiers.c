/* A switch's tier is its distance from the leaves. The work lies in telling which are leaves: a
 * spine may have a stray host, and a leaf may have none. */
#include "models/base/tally.h"
#include "models/fabric/graph.h"
#include "models/fabric/layout/layout.h"
#include "models/fabric/layout/stages.h"

enum { MOST_STRAYS = 2, FEWEST_RAIL_LEAVES = 4, FEWEST_POD_LEAVES = 9 };

typedef struct {
    const Topology *topology;
    GArray **neighbours; /* by NodeId: the distinct switches that a switch is cabled to */
    unsigned *hosts;
    bool *is_leaf;
} Switches;

static void survey_switches(Switches *switches)
{
    const Topology *topology = switches->topology;
    g_autofree NodeId *listed_for = g_new0(NodeId, topology->node_count);
    for (NodeId node = 0; node < topology->node_count; node++) {
        if (topology->nodes[node].kind != NODE_SWITCH)
            continue;
        switches->neighbours[node] = g_array_new(FALSE, FALSE, sizeof(NodeId));
        FOR_EACH_PORT (port, topology, node) {
            NodeId other = topology_neighbour(topology, port);
            if (other != NO_ID && topology->nodes[other].kind == NODE_ADAPTER)
                switches->hosts[node]++;
            if (topology_is_trunk(topology, port) && listed_for[other] != node + 1) {
                listed_for[other] = node + 1;
                g_array_append_val(switches->neighbours[node], other);
            }
        }
    }
}

static unsigned neighbours_with_hosts(const Switches *switches, NodeId node)
{
    unsigned count = 0;
    FOR_EACH_VALUE (NodeId, other, switches->neighbours[node])
        count += switches->hosts[other] > 0;
    return count;
}

static bool is_under_a_spine(const Switches *switches, NodeId node)
{
    FOR_EACH_VALUE (NodeId, other, switches->neighbours[node])
        if (!switches->hosts[other] && neighbours_with_hosts(switches, other) > FEWEST_RAIL_LEAVES)
            return true;
    return false;
}

/* Leaves do not neighbour one another, so a switch that is the hub of several is none. A stray
 * cable or two make no hub of one that has a spine above it. */
static bool is_spine_with_hosts(const Switches *switches, NodeId node)
{
    unsigned mine = neighbours_with_hosts(switches, node);
    unsigned theirs = 0;
    FOR_EACH_VALUE (NodeId, other, switches->neighbours[node])
        if (switches->hosts[other])
            theirs += neighbours_with_hosts(switches, other);
    return 4 * mine > switches->neighbours[node]->len && mine * mine > theirs &&
           (mine > MOST_STRAYS || !is_under_a_spine(switches, node));
}

/* Whether known leaves have three quarters of this switch's neighbours too. A core never passes:
 * its spines lie in different pods, which crossed cables may join for a leaf or two. */
static bool is_cabled_like_a_leaf(const Switches *switches, NodeId node)
{
    g_autofree unsigned *shared = g_new0(unsigned, switches->topology->node_count);
    unsigned near = 0;
    unsigned alike = 0;
    unsigned enough = (3 * switches->neighbours[node]->len + 3) / 4;
    FOR_EACH_VALUE (NodeId, spine, switches->neighbours[node])
        FOR_EACH_VALUE (NodeId, other, switches->neighbours[spine])
            if (switches->is_leaf[other] && other != node) {
                near += shared[other] == 0;
                alike += ++shared[other] == enough;
            }
    return alike > (near < FEWEST_POD_LEAVES ? 0 : MOST_STRAYS);
}

/* A leaf with a host or two has the other rails' leaves beside it. A core with a stray has not. */
static bool is_core_with_hosts(const Switches *switches, NodeId node, unsigned leaves)
{
    return leaves > FEWEST_RAIL_LEAVES && switches->hosts[node] <= MOST_STRAYS &&
           switches->neighbours[node]->len > FEWEST_RAIL_LEAVES &&
           !is_cabled_like_a_leaf(switches, node);
}

/* An empty leaf lies two or more hops from the others, where a core would. */
static bool is_empty_leaf(const Switches *switches, NodeId node, uint32_t distance)
{
    if (distance < 2 || distance == NO_ID)
        return false;
    bool dead_end = switches->neighbours[node]->len == 1;
    return dead_end || (distance == 2 && is_cabled_like_a_leaf(switches, node));
}

static uint32_t *distances_from_leaves(const Switches *switches)
{
    uint32_t count = switches->topology->node_count;
    g_auto(Edges) trunks;
    edges_init(&trunks, count);
    edges_add_trunks(&trunks, switches->topology);
    unsigned leaf_count = 0;
    for (NodeId node = 0; node < count; node++) {
        switches->is_leaf[node] = switches->hosts[node] && !is_spine_with_hosts(switches, node);
        leaf_count += switches->is_leaf[node];
    }
    for (NodeId node = 0; node < count; node++)
        if (switches->is_leaf[node] && is_core_with_hosts(switches, node, leaf_count))
            switches->is_leaf[node] = false;

    g_autofree uint32_t *first_guess = edges_distances(&trunks, switches->is_leaf);
    g_autofree bool *leaves = g_new0(bool, count);
    for (NodeId node = 0; node < count; node++)
        if (switches->neighbours[node])
            leaves[node] =
                switches->is_leaf[node] || is_empty_leaf(switches, node, first_guess[node]);
    return edges_distances(&trunks, leaves);
}

/* 'L' for a chip of a director's leaf blade, 'S' for one of a spine blade, and otherwise 0. */
static char blade_of(const Node *node)
{
    const char *chip = node->name.device;
    return chip && (*chip == 'L' || *chip == 'S') && g_ascii_isdigit(chip[1]) ? *chip : '\0';
}

/* Hosts on one blade of a director bring its spine blades as near to a leaf as its other blades
 * are, or nearer. A spine blade is above all the leaf blades, whatever they serve. */
static void raise_spine_blades(const Switches *switches, Position *positions)
{
    const Topology *topology = switches->topology;
    for (NodeId node = 0; node < topology->node_count; node++) {
        if (!switches->neighbours[node] || blade_of(&topology->nodes[node]) != 'S')
            continue;
        FOR_EACH_VALUE (NodeId, blade, switches->neighbours[node])
            if (blade_of(&topology->nodes[blade]) == 'L')
                positions[node].tier = MAX(positions[node].tier, MIN(positions[blade].tier, 2) + 1);
    }
}

/* Without such names, the same shows as a switch with most of its neighbours in its own tier, each
 * of which has more below it than it has. */
static void raise_hubs(const Switches *switches, Position *positions)
{
    uint32_t count = switches->topology->node_count;
    g_autofree unsigned *below = g_new0(unsigned, count);
    g_autofree bool *raised = g_new0(bool, count);
    for (NodeId node = 0; node < count; node++)
        if (switches->neighbours[node])
            FOR_EACH_VALUE (NodeId, other, switches->neighbours[node])
                below[node] += positions[other].tier < positions[node].tier;
    for (NodeId node = 0; node < count; node++) {
        if (positions[node].tier <= 1)
            continue;
        unsigned level = 0;
        FOR_EACH_VALUE (NodeId, other, switches->neighbours[node])
            level += positions[other].tier == positions[node].tier && below[other] > below[node];
        raised[node] =
            level > 1 + (below[node] == 1) && 2 * level > switches->neighbours[node]->len;
    }
    for (NodeId node = 0; node < count; node++)
        positions[node].tier += raised[node];
}

void layout_find_tiers(Layout *layout)
{
    uint32_t count = layout->topology->node_count;
    g_autofree GArray **neighbours = g_new0(GArray *, count);
    g_autofree unsigned *hosts = g_new0(unsigned, count);
    g_autofree bool *is_leaf = g_new0(bool, count);
    Switches switches = {layout->topology, neighbours, hosts, is_leaf};
    survey_switches(&switches);

    g_autofree uint32_t *distances = distances_from_leaves(&switches);
    for (NodeId node = 0; node < count; node++)
        if (neighbours[node])
            layout->positions[node].tier = distances[node] == NO_ID ? 1 : distances[node] + 1;
    raise_spine_blades(&switches, layout->positions);
    raise_hubs(&switches, layout->positions);
    for (NodeId node = 0; node < count; node++) {
        layout->tiers = MAX(layout->tiers, layout->positions[node].tier);
        g_clear_pointer(&neighbours[node], g_array_unref);
    }
}
