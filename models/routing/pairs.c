/* Greedy: in each round, every receiver takes the free sender whose route adds the most. */
#include "models/routing/pairs.h"

#include "models/base/noise.h"
#include "models/fabric/graph.h"

enum { CROSSINGS = 2, MOST_CANDIDATES = 96, MOST_ROUNDS = 64 };

typedef struct {
    const Snapshot *fabric;
    const Tables *tables;
    uint8_t *crossings; /* by the port that sends on a link */
    uint8_t *last_round;
    GHashTable *taken; /* the pairs so far */
} Planning;

static gpointer pair_key(PortId from, PortId to)
{
    return GSIZE_TO_POINTER((gsize)from << 32 | to);
}

/* A link that nothing has crossed counts for more than a second crossing. 0 if the round has one of
 * the links in use. */
static unsigned gain_of(const Planning *planning, const Path *path, unsigned round)
{
    unsigned gain = 0;
    for (unsigned i = 0; i < path->length; i++) {
        if (planning->last_round[path->senders[i]] == round)
            return 0;
        gain += CROSSINGS - planning->crossings[path->senders[i]];
    }
    return gain;
}

/* Draws among `free_senders`, and takes the chosen one out. NO_ID if none adds anything. */
static PortId take_sender(Planning *planning, GArray *free_senders, PortId to, unsigned round)
{
    Path best = {.length = 0};
    unsigned best_gain = 0;
    unsigned best_index = 0;
    for (unsigned draw = 0; draw < MIN(free_senders->len, MOST_CANDIDATES); draw++) {
        unsigned index = free_senders->len <= MOST_CANDIDATES
                             ? draw
                             : noise_key(noise_key(to, round), draw) % free_senders->len;
        PortId from = g_array_index(free_senders, PortId, index);
        Path path;
        if (from == to || !tables_trace(planning->tables, planning->fabric, from, to, &path) ||
            gain_of(planning, &path, round) <= best_gain ||
            g_hash_table_contains(planning->taken, pair_key(from, to)))
            continue;
        best_gain = gain_of(planning, &path, round);
        best_index = index;
        best = path;
    }
    if (best_gain == 0)
        return NO_ID;
    for (unsigned i = 0; i < best.length; i++) {
        planning->last_round[best.senders[i]] = round;
        planning->crossings[best.senders[i]] += planning->crossings[best.senders[i]] < CROSSINGS;
    }
    g_array_remove_index_fast(free_senders, best_index);
    g_hash_table_add(planning->taken, pair_key(best.senders[0], to));
    return best.senders[0];
}

static int compare_leaves(gconstpointer a, gconstpointer b, gpointer topology)
{
    NodeId x = topology_neighbour(topology, *(const PortId *)a);
    NodeId y = topology_neighbour(topology, *(const PortId *)b);
    return (x > y) - (x < y);
}

/* Each sends to the one so many places on, around a ring. */
static void add_ring(GArray *pairs, const PortId *ends, unsigned count, unsigned step,
                     unsigned round)
{
    for (unsigned i = 0; step < count && step > 0 && i < count; i++)
        g_array_append_val(pairs, ((Pair){ends[i], ends[(i + step) % count], round}));
}

static int compare_rounds(gconstpointer a, gconstpointer b)
{
    return (int)((const Pair *)a)->round - (int)((const Pair *)b)->round;
}

/* Round 1 joins the leaves of each plane, since it is the one that latency is taken in. */
static GArray *plan_by_leaves(const Topology *topology, GArray *ends)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    g_auto(Edges) trunks;
    edges_init(&trunks, topology->node_count);
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology_is_trunk(topology, port))
            edges_add(&trunks, topology->ports[port].node, topology_neighbour(topology, port));
    g_autofree uint32_t *planes = edges_components(&trunks);
    g_autoptr(GHashTable) firsts =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_array_sort_with_data(ends, compare_leaves, (gpointer)topology);
    const PortId *all = (const void *)ends->data;
    for (unsigned first = 0, end = 0; first < ends->len; first = end) {
        NodeId leaf = topology_neighbour(topology, all[first]);
        while (end < ends->len && topology_neighbour(topology, all[end]) == leaf)
            end++;
        add_ring(pairs, all + first, end - first, 1, 2);
        add_ring(pairs, all + first, end - first, 2, 3);
        gpointer plane = GUINT_TO_POINTER(planes[leaf]);
        if (!g_hash_table_contains(firsts, plane))
            g_hash_table_insert(firsts, plane, g_array_new(FALSE, FALSE, sizeof(PortId)));
        g_array_append_val(g_hash_table_lookup(firsts, plane), all[first]);
    }
    for (uint32_t plane = 0; plane < topology->node_count; plane++) {
        const GArray *ring = g_hash_table_lookup(firsts, GUINT_TO_POINTER(plane));
        if (ring)
            add_ring(pairs, (const void *)ring->data, ring->len, 1, 1);
    }
    g_array_sort(pairs, compare_rounds);
    return pairs;
}

GArray *pairs_plan(const Snapshot *fabric, const Layout *layout, const Tables *tables)
{
    const Topology *topology = fabric->topology;
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(PortId));
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology_is_cabled(topology, port) &&
            layout->positions[topology->ports[port].node].host != NO_ID)
            g_array_append_val(ends, port);
    if (!tables)
        return plan_by_leaves(topology, ends);
    g_autofree uint8_t *marks = g_new0(uint8_t, 2 * (size_t)topology->port_count + 1);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    Planning planning = {fabric, tables, marks, marks + topology->port_count, taken};
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (unsigned round = 1, before = G_MAXUINT; pairs->len != before && round <= MOST_ROUNDS;
         round++) {
        before = pairs->len;
        g_autoptr(GArray) free_senders = g_array_copy(ends);
        FOR_EACH_VALUE (PortId, to, ends) {
            Pair pair = {take_sender(&planning, free_senders, to, round), to, round};
            if (pair.from != NO_ID)
                g_array_append_val(pairs, pair);
        }
    }
    return pairs;
}
