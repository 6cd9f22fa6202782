#include "models/routing/trunks.h"

#include "models/fabric/graph.h"

/* Switches are numbered apart, since there is a search for each and they are few of the nodes. */
typedef uint32_t SwitchId;

/* All the cables between a switch and one neighbour. */
typedef struct {
    SwitchId neighbour;
    double inward; /* what they carry from the neighbour */
    double outward;
} Bundle;

/* A search outwards from one switch, which goes only as far as it has been asked to. */
typedef struct {
    double *capacity; /* by SwitchId: what each can send it; 0 until it is reached */
    uint32_t *rank;   /* hops, plus 1 */
    SwitchId *order;  /* those reached, the nearest first */
    uint32_t reached;
    uint32_t expanded; /* how many of them have been searched beyond */
} Search;

/* A switch's trunks side by side, since ECMP looks through them at every hop of every queue pair.
 */
typedef struct {
    unsigned count;
    PortId ports[MAX_PORT_NUMBER];
    SwitchId far[MAX_PORT_NUMBER];
    NodeId destination; /* that it was last asked for */
    unsigned way_count;
    PortId ways[MAX_PORT_NUMBER];
} Exits;

struct Trunks {
    const Topology *topology;
    const double *capacities;
    SwitchId *switch_of; /* by NodeId; NO_ID for other nodes */
    NodeId *node_of;
    uint32_t switch_count;
    GArray *bundles;        /* in the order of their switches */
    uint32_t *first_bundle; /* by SwitchId, and one more */
    Search *searches;       /* by destination */
    Exits **exits;          /* by SwitchId; NULL until one is asked for its ways */
};

static Bundle *bundle_at(const Trunks *trunks, uint32_t index)
{
    return &g_array_index(trunks->bundles, Bundle, index);
}

static void bundle_cables(Trunks *trunks)
{
    const Topology *topology = trunks->topology;
    g_autofree uint32_t *slots = g_new0(uint32_t, trunks->switch_count); /* plus 1 */
    for (SwitchId self = 0; self < trunks->switch_count; self++) {
        FOR_EACH_PORT (port, topology, trunks->node_of[self]) {
            if (!topology_is_trunk(topology, port) || trunks->capacities[port] == 0)
                continue;
            SwitchId other = trunks->switch_of[topology_neighbour(topology, port)];
            if (slots[other] <= trunks->first_bundle[self])
                slots[other] = g_array_append_val(trunks->bundles, ((Bundle){other, 0, 0}))->len;
            Bundle *bundle = bundle_at(trunks, slots[other] - 1);
            bundle->inward += trunks->capacities[topology->ports[port].peer];
            bundle->outward += trunks->capacities[port];
        }
        trunks->first_bundle[self + 1] = trunks->bundles->len;
    }
}

Trunks *trunks_new(const Topology *topology, const double *capacities)
{
    Trunks *trunks = g_new(Trunks, 1);
    *trunks = (Trunks){topology, capacities, .switch_of = g_new(SwitchId, topology->node_count),
                       .node_of = g_new(NodeId, topology->node_count),
                       .bundles = g_array_new(FALSE, FALSE, sizeof(Bundle))};
    for (NodeId node = 0; node < topology->node_count; node++) {
        bool is_switch = topology->nodes[node].kind == NODE_SWITCH;
        trunks->switch_of[node] = is_switch ? trunks->switch_count : NO_ID;
        if (is_switch)
            trunks->node_of[trunks->switch_count++] = node;
    }
    trunks->first_bundle = g_new0(uint32_t, trunks->switch_count + 1);
    trunks->searches = g_new0(Search, trunks->switch_count);
    trunks->exits = g_new0(Exits *, trunks->switch_count);
    bundle_cables(trunks);
    return trunks;
}

void trunks_free(Trunks *trunks)
{
    for (SwitchId self = 0; self < trunks->switch_count; self++) {
        g_free(trunks->searches[self].capacity);
        g_free(trunks->searches[self].rank);
        g_free(trunks->searches[self].order);
        g_free(trunks->exits[self]);
    }
    g_free(trunks->exits);
    g_free(trunks->searches);
    g_free(trunks->first_bundle);
    g_array_unref(trunks->bundles);
    g_free(trunks->node_of);
    g_free(trunks->switch_of);
    g_free(trunks);
}

static Search *search_from(Trunks *trunks, SwitchId destination)
{
    Search *search = &trunks->searches[destination];
    if (search->reached > 0)
        return search;
    *search = (Search){.capacity = g_new0(double, trunks->switch_count),
                       .rank = g_new0(uint32_t, trunks->switch_count),
                       .order = g_new(SwitchId, trunks->switch_count),
                       .reached = 1};
    search->capacity[destination] = INFINITY;
    search->rank[destination] = 1;
    search->order[0] = destination;
    return search;
}

/* A switch can pass to each nearer neighbour what their cables carry, or what that one can pass on
 * if less. Returns false if there was nothing left to reach. */
static bool search_one_hop_further(const Trunks *trunks, Search *search)
{
    uint32_t end = search->reached;
    for (; search->expanded < end; search->expanded++) {
        SwitchId near = search->order[search->expanded];
        for (uint32_t i = trunks->first_bundle[near]; i < trunks->first_bundle[near + 1]; i++) {
            const Bundle *bundle = bundle_at(trunks, i);
            if (search->rank[bundle->neighbour] == 0) {
                search->rank[bundle->neighbour] = search->rank[near] + 1;
                search->order[search->reached++] = bundle->neighbour;
            }
            if (search->rank[bundle->neighbour] > search->rank[near])
                search->capacity[bundle->neighbour] += MIN(bundle->inward, search->capacity[near]);
        }
    }
    return search->reached > end;
}

/* The last hop is taken from the source's side, since searching it would visit every leaf. */
static double capacity_so_far(const Trunks *trunks, const Search *search, SwitchId source)
{
    if (search->rank[source])
        return search->capacity[source];
    double capacity = 0;
    for (uint32_t i = trunks->first_bundle[source]; i < trunks->first_bundle[source + 1]; i++) {
        const Bundle *bundle = bundle_at(trunks, i);
        capacity += MIN(bundle->outward, search->capacity[bundle->neighbour]);
    }
    return capacity;
}

double trunks_capacity(Trunks *trunks, NodeId source, NodeId destination)
{
    if (trunks->switch_of[source] == NO_ID || trunks->switch_of[destination] == NO_ID)
        return 0;
    Search *search = search_from(trunks, trunks->switch_of[destination]);
    double capacity = 0;
    do
        capacity = capacity_so_far(trunks, search, trunks->switch_of[source]);
    while (capacity == 0 && search_one_hop_further(trunks, search));
    return capacity;
}

/* The switch that a port leads to, if that is a hop nearer to the search's start; or NO_ID. */
static NodeId nearer_by(const Trunks *trunks, const Search *search, PortId port)
{
    NodeId far = topology_neighbour(trunks->topology, port);
    SwitchId self = trunks->switch_of[trunks->topology->ports[port].node];
    return far != NO_ID && trunks->switch_of[far] != NO_ID && trunks->capacities[port] > 0 &&
                   search->rank[trunks->switch_of[far]] + 1 == search->rank[self]
               ? far
               : NO_ID;
}

/* Adaptive routing sends a switch's bytes on to its nearer neighbours, by what each can take. */
static void spread_from(const Trunks *trunks, SwitchId self, const Search *search, double *at,
                        double *sent)
{
    const Topology *topology = trunks->topology;
    NodeId node = trunks->node_of[self];
    struct {
        PortId port;
        NodeId far;
        double weight;
    } ways[MAX_PORT_NUMBER + 1];
    unsigned count = 0;
    double total = 0;
    FOR_EACH_PORT (port, topology, node) {
        NodeId far = nearer_by(trunks, search, port);
        if (far == NO_ID)
            continue;
        ways[count].port = port;
        ways[count].far = far;
        total += ways[count++].weight =
            MIN(trunks->capacities[port], search->capacity[trunks->switch_of[far]]);
    }
    for (unsigned i = 0; total > 0 && i < count; i++) {
        double bytes = at[node] * ways[i].weight / total;
        sent[ways[i].port] += bytes;
        at[ways[i].far] += bytes;
    }
}

void trunks_spread(Trunks *trunks, NodeId destination, double *at, double *sent)
{
    Search *search = search_from(trunks, trunks->switch_of[destination]);
    for (SwitchId source = 0; source < trunks->switch_count; source++)
        while (at[trunks->node_of[source]] > 0 && search->rank[source] == 0 &&
               search_one_hop_further(trunks, search))
            continue;
    for (uint32_t i = search->reached; i-- > 1;)
        if (at[trunks->node_of[search->order[i]]] > 0)
            spread_from(trunks, search->order[i], search, at, sent);
}

unsigned trunks_hops(Trunks *trunks, NodeId source, NodeId destination)
{
    if (trunks_capacity(trunks, source, destination) == 0)
        return 0;
    const Search *search = &trunks->searches[trunks->switch_of[destination]];
    SwitchId self = trunks->switch_of[source];
    /* One that the search has not reached is next to its farthest. */
    return search->rank[self] ? search->rank[self] - 1
                              : search->rank[search->order[search->reached - 1]];
}

static Exits *exits_of(Trunks *trunks, SwitchId self)
{
    if (trunks->exits[self])
        return trunks->exits[self];
    Exits *exits = trunks->exits[self] = g_new0(Exits, 1);
    exits->destination = NO_ID;
    FOR_EACH_PORT (port, trunks->topology, trunks->node_of[self])
        if (topology_is_trunk(trunks->topology, port) && trunks->capacities[port] > 0) {
            exits->ports[exits->count] = port;
            exits->far[exits->count++] =
                trunks->switch_of[topology_neighbour(trunks->topology, port)];
        }
    return exits;
}

Ways trunks_ways(Trunks *trunks, NodeId source, NodeId destination)
{
    SwitchId self = trunks->switch_of[source];
    if (self == NO_ID || trunks->switch_of[destination] == NO_ID)
        return (Ways){0};
    Exits *exits = exits_of(trunks, self);
    if (exits->destination != destination) {
        Search *search = search_from(trunks, trunks->switch_of[destination]);
        while (search->rank[self] == 0 && search_one_hop_further(trunks, search))
            continue;
        unsigned count = 0;
        for (unsigned i = 0; search->rank[self] > 1 && i < exits->count; i++)
            if (search->rank[exits->far[i]] + 1 == search->rank[self])
                exits->ways[count++] = exits->ports[i];
        exits->way_count = count;
        exits->destination = destination;
    }
    return (Ways){exits->ways, exits->way_count};
}

bool trunks_may_use(Trunks *trunks, NodeId source, NodeId destination, PortId port)
{
    NodeId near = trunks->topology->ports[port].node;
    NodeId far = topology_neighbour(trunks->topology, port);
    unsigned before = trunks_hops(trunks, source, near);
    unsigned after = trunks_hops(trunks, far, destination);
    return (before > 0 || source == near) && (after > 0 || far == destination) &&
           before + 1 + after == trunks_hops(trunks, source, destination);
}

void trunks_hold_back(Trunks *trunks, NodeId destination, bool held_there, const bool *roots,
                      bool *at, bool *waits)
{
    Search *search = search_from(trunks, trunks->switch_of[destination]);
    while (search_one_hop_further(trunks, search))
        continue;
    for (uint32_t i = search->reached; i-- > 1;)
        if (at[trunks->node_of[search->order[i]]])
            FOR_EACH_PORT (port, trunks->topology, trunks->node_of[search->order[i]])
                if (nearer_by(trunks, search, port) != NO_ID)
                    at[nearer_by(trunks, search, port)] = true;
    at[destination] = held_there;
    for (uint32_t i = 1; i < search->reached; i++) {
        NodeId node = trunks->node_of[search->order[i]];
        if (!at[node])
            continue;
        at[node] = false;
        FOR_EACH_PORT (port, trunks->topology, node) {
            NodeId far = nearer_by(trunks, search, port);
            waits[port] |= far != NO_ID && at[far];
            at[node] |= far != NO_ID && (at[far] || roots[port]);
        }
    }
}
