#include "models/evidence/congestion.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"

const char *const ROOT_KEYS[] = {"full", "starved", "loop"};

/* A root that waits less than this is sending nearly all the time. */
static const double STARVED_SHARE = 0.1;

typedef struct {
    const Layout *layout;
    const PortTime *times;
    double least_share;
    PortId *causes; /* by PortId: what each waits for; itself for a root; NO_ID if not known yet */
    bool *in_loop;
} Search;

static double busy_s(const Search *search, PortId port)
{
    return search->times[port].sent_s + search->times[port].waited_s;
}

/* Of the far switch's uplinks, or of its other ports: the one that waited most if it waited about
 * as long, or else the busiest, if that was busy for about as long as this one had data. */
static PortId cause_among(const Search *search, PortId port, bool uplinks)
{
    const Topology *topology = search->layout->topology;
    const PortTime *own = &search->times[port];
    PortId waiting = NO_ID;
    PortId busiest = NO_ID;
    FOR_EACH_PORT (next, topology, topology_neighbour(topology, port)) {
        if (next == topology->ports[port].peer || topology->ports[next].peer == NO_ID ||
            layout_is_uplink(search->layout, next) != uplinks)
            continue;
        double least_s = waiting == NO_ID ? own->waited_s / 2 : search->times[waiting].waited_s;
        waiting = search->times[next].waited_s > least_s ? next : waiting;
        least_s =
            busiest == NO_ID ? 0.9 * own->waited_s + 0.5 * own->sent_s : busy_s(search, busiest);
        busiest = busy_s(search, next) > least_s ? next : busiest;
    }
    return waiting != NO_ID ? waiting : busiest;
}

/* What comes down a tree seldom goes up again. */
static PortId cause_of(const Search *search, PortId port)
{
    const Topology *topology = search->layout->topology;
    NodeId far = topology_neighbour(topology, port);
    if (far == NO_ID || topology->nodes[far].kind != NODE_SWITCH ||
        port_time_waiting_share(search->times[port]) < search->least_share)
        return port;
    PortId down = cause_among(search, port, false);
    if (down != NO_ID && layout_is_uplink(search->layout, topology->ports[port].peer))
        return down;
    PortId up = cause_among(search, port, true);
    if (up == NO_ID || down == NO_ID)
        return MIN(up, down) == NO_ID ? port : MIN(up, down);
    bool by_waits = MAX(search->times[up].waited_s, search->times[down].waited_s) >
                    search->times[port].waited_s / 2;
    bool up_is_worse = by_waits ? search->times[up].waited_s > search->times[down].waited_s
                                : busy_s(search, up) > busy_s(search, down);
    return up_is_worse ? up : down;
}

/* Follows the causes from a port. A ring is cut at the port where the walk meets itself. */
static PortId root_of(Search *search, PortId port)
{
    g_autoptr(GArray) walk = g_array_new(FALSE, FALSE, sizeof(PortId));
    PortId at = port;
    for (; search->causes[at] == NO_ID; at = search->causes[at]) {
        search->causes[at] = cause_of(search, at);
        g_array_append_val(walk, at);
    }
    FOR_EACH_VALUE (PortId, walked, walk)
        if (walked == at && search->causes[at] != at) {
            search->in_loop[at] = true;
            search->causes[at] = at;
        }
    while (search->causes[at] != at)
        at = search->causes[at];
    return at;
}

static void tree_clear(gpointer tree)
{
    g_array_unref(((CongestionTree *)tree)->victims);
}

static int compare_trees(gconstpointer a, gconstpointer b)
{
    double x = ((const CongestionTree *)a)->waited_s;
    double y = ((const CongestionTree *)b)->waited_s;
    return (x < y) - (x > y);
}

static CongestionTree tree_at(const Search *search, PortId root)
{
    bool starved = port_time_waiting_share(search->times[root]) >= STARVED_SHARE;
    return (CongestionTree){root,
                            search->in_loop[root] ? ROOT_LOOP
                            : starved             ? ROOT_STARVED
                                                  : ROOT_FULL,
                            g_array_new(FALSE, FALSE, sizeof(PortId)), 0};
}

GArray *congestion_trees(const Layout *layout, const PortTime *times, double least_share)
{
    uint32_t count = layout->topology->port_count;
    g_autofree PortId *causes = g_new(PortId, count + 1);
    g_autofree bool *in_loop = g_new0(bool, count + 1);
    g_autofree unsigned *places = g_new0(unsigned, count + 1); /* of each root's tree, plus 1 */
    Search search = {layout, times, least_share, memset(causes, 0xff, count * sizeof *causes),
                     in_loop};
    GArray *trees = g_array_new(FALSE, FALSE, sizeof(CongestionTree));
    g_array_set_clear_func(trees, tree_clear);
    for (PortId port = 0; port < count; port++) {
        double share = port_time_waiting_share(times[port]);
        if (share == 0 || share < least_share)
            continue;
        PortId root = root_of(&search, port);
        if (root == port && share < STARVED_SHARE)
            continue;
        if (places[root] == 0) {
            CongestionTree added = tree_at(&search, root);
            places[root] = g_array_append_val(trees, added)->len;
        }
        CongestionTree *tree = &g_array_index(trees, CongestionTree, places[root] - 1);
        tree->waited_s += times[port].waited_s;
        if (port != root)
            g_array_append_val(tree->victims, port);
    }
    g_array_sort(trees, compare_trees);
    return trees;
}

const char *congestion_words(const Topology *topology, const CongestionTree *tree)
{
    NodeId far = topology_neighbour(topology, tree->root);
    bool to_host = far != NO_ID && topology->nodes[far].kind != NODE_SWITCH;
    const char *cause =
        tree->kind == ROOT_FULL   ? "is full"
        : tree->kind == ROOT_LOOP ? "is in a ring of ports that wait for each other"
        : to_host ? "waits for credits: the adapter drains slowly, or the cable is too long"
                  : "waits for credits, and no port beyond it shows why";
    return words_intern(
        "%s, towards %s, %s%s", topology_port_label(topology, tree->root),
        far == NO_ID ? "a device that was not read" : topology_node_label(topology, far), cause,
        tree->victims->len == 0
            ? ""
            : words_intern(". It holds up %s", words_count(tree->victims->len, "other port")));
}
