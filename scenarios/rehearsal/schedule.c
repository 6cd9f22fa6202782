/* Where the collateral schedule disagrees with itself or with the design. */
#include "models/fabric/name_index.h"
#include "scenarios/rehearsal/visit.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"

enum { NAMES_LISTED = 4 };

typedef struct {
    Visit *visit;
    const Snapshot *design; /* NULL if there is none */
    NameIndex *nodes;
    GHashTable *serials;          /* to the first Asset that has it */
    GHashTable *places;           /* a switch, or a cage, to the first Asset that is there */
    unsigned counts[ASSET_KINDS]; /* of different serials, and of the items of lots */
} Review;

static NodeId node_of(const Review *review, const Asset *asset)
{
    return name_index_find(review->nodes, asset->device);
}

static const char *where(const Asset *asset)
{
    if (!asset->device)
        return "no stated place";
    return asset->port ? words_intern("%s port %u", asset->device, asset->port) : asset->device;
}

/* Cage 0 stands for the switch itself. */
static const char *place_key(const Review *review, NodeId node, unsigned port)
{
    Node modelled = review->design->topology->nodes[node];
    if (modelled.kind == NODE_SWITCH)
        modelled.device_id = visit_switch_model(review->design, node)->device_id;
    return words_intern("%u:%u", node, port ? device_cage(&modelled, port) : 0);
}

static bool are_neighbours(const Topology *topology, NodeId a, NodeId b)
{
    FOR_EACH_PORT (port, topology, a)
        if (topology_neighbour(topology, port) == b)
            return true;
    return false;
}

/* A twin-port module serves two ports, even of two adapters, and a copper cable has two ends. */
static bool may_be_one_part(const Review *review, const Asset *a, const Asset *b)
{
    if ((a->kind != ASSET_OPTIC && a->kind != ASSET_UNKNOWN) || where(a) == where(b))
        return false;
    NodeId first = node_of(review, a);
    NodeId second = node_of(review, b);
    if (!review->design || first == NO_ID || second == NO_ID)
        return true;
    const Topology *topology = review->design->topology;
    if (topology->nodes[first].kind == NODE_SWITCH && first == second)
        return !a->port || !b->port ||
               place_key(review, first, a->port) == place_key(review, first, b->port);
    return topology->nodes[first].name.host == topology->nodes[second].name.host ||
           are_neighbours(topology, first, second) ||
           (topology->nodes[first].kind != NODE_SWITCH &&
            topology->nodes[second].kind != NODE_SWITCH);
}

static void check_serial(Review *review, const Asset *asset)
{
    const Asset *first = g_hash_table_lookup(review->serials, asset->serial);
    if (!asset->serial) {
        review->counts[asset->kind] += asset->quantity;
    } else if (!first) {
        g_hash_table_insert(review->serials, (gpointer)asset->serial, (gpointer)asset);
        review->counts[asset->kind]++;
    } else if (!may_be_one_part(review, first, asset)) {
        visit_contradict(review->visit, "serial-listed-twice",
                         "%s is on the schedule twice: at %s and at %s", asset->serial,
                         where(first), where(asset));
    }
}

static void check_place(const Review *review, const Asset *asset, NodeId node)
{
    const Node *device = &review->design->topology->nodes[node];
    if (device->kind != NODE_SWITCH || (asset->kind != ASSET_SWITCH && !asset->port))
        return;
    if (asset->port > MAX(device->port_count, visit_switch_model(review->design, node)->radix)) {
        visit_contradict(review->visit, "schedule-misfit",
                         "%s is scheduled at %s, which that switch lacks", asset->serial,
                         where(asset));
        return;
    }
    const char *place = place_key(review, node, asset->kind == ASSET_SWITCH ? 0 : asset->port);
    const Asset *first = g_hash_table_lookup(review->places, place);
    if (!first)
        g_hash_table_insert(review->places, (gpointer)place, (gpointer)asset);
    else if (first->serial != asset->serial)
        visit_contradict(review->visit, "schedule-misfit", "%s and %s are both scheduled at %s",
                         first->serial, asset->serial, where(asset));
}

static void check_places(const Review *review, const GArray *schedule)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    FOR_EACH (const Asset, asset, schedule) {
        if (node_of(review, asset) != NO_ID)
            check_place(review, asset, node_of(review, asset));
        else if (asset->device && !name_index_knows(review->nodes, asset->device) &&
                 g_hash_table_add(seen, (gpointer)asset->device))
            g_ptr_array_add(unknown, (gpointer)asset->device);
    }
    if (unknown->len > 0)
        visit_contradict(review->visit, "schedule-misfit",
                         "the schedule names %s that the design lacks: %s",
                         words_count(unknown->len, "device"), words_list(unknown, NAMES_LISTED));
}

/* Lists the places with nothing scheduled, if the schedule gives places at all. Otherwise it can
 * only count, and one part may fill `places_per_part` of them. */
static void report_unscheduled(const Review *review, AssetKind kind, const GPtrArray *unscheduled,
                               unsigned places, unsigned places_per_part)
{
    const char *noun = kind == ASSET_SWITCH ? "switch" : "cabled switch cage";
    unsigned listed = review->counts[kind] + review->counts[ASSET_UNKNOWN];
    if (unscheduled->len > 0 && 2 * unscheduled->len < places)
        visit_contradict(review->visit, "schedule-misfit", "nothing is scheduled for %s: %s",
                         words_count(unscheduled->len, noun),
                         words_list(unscheduled, NAMES_LISTED));
    else if (listed * places_per_part < places ||
             (kind == ASSET_SWITCH && review->counts[kind] > places))
        visit_contradict(review->visit, "schedule-misfit",
                         "the design has %s, and the schedule lists %s", words_count(places, noun),
                         words_count(review->counts[kind], ASSET_NAMES[kind]));
}

static void check_coverage(const Review *review)
{
    const Topology *topology = review->design->topology;
    g_autoptr(GPtrArray) switches = g_ptr_array_new();
    g_autoptr(GPtrArray) cages = g_ptr_array_new();
    g_autoptr(GHashTable) cabled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) chassis = g_hash_table_new(NULL, NULL);
    for (NodeId node = 0; node < topology->node_count; node++) {
        const NodeName *name = &topology->nodes[node].name;
        if (topology->nodes[node].kind != NODE_SWITCH)
            continue;
        if (g_hash_table_add(chassis, name->device ? (gpointer)name->host
                                                   : (gpointer)&topology->nodes[node]) &&
            !name->device && !g_hash_table_contains(review->places, place_key(review, node, 0)))
            g_ptr_array_add(switches, (gpointer)topology_node_label(topology, node));
        FOR_EACH_PORT (port, topology, node) {
            const char *place = place_key(review, node, topology->ports[port].number);
            if (!name->device && topology_is_cabled(topology, port) &&
                g_hash_table_add(cabled, (gpointer)place) &&
                !g_hash_table_contains(review->places, place))
                g_ptr_array_add(cages, (gpointer)topology_port_label(topology, port));
        }
    }
    report_unscheduled(review, ASSET_SWITCH, switches, g_hash_table_size(chassis), 1);
    report_unscheduled(review, ASSET_OPTIC, cages, g_hash_table_size(cabled), 2);
}

/* A host or a chassis is known too, though it stands for no one node. */
static NameIndex *index_names(const Topology *topology)
{
    NameIndex *nodes = name_index_of_labels(topology);
    for (NodeId node = 0; topology && node < topology->node_count; node++) {
        const char *host = topology->nodes[node].name.host;
        if (host && !name_index_knows(nodes, host))
            name_index_add(nodes, name_parse(host, false), NO_ID);
    }
    return nodes;
}

void visit_check_schedule(Visit *visit)
{
    const GArray *schedule = visit->given->papers.schedule;
    g_autoptr(GHashTable) serials = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    bool designed = visit->given->papers.design && visit->expected;
    g_autoptr(NameIndex) nodes =
        index_names(designed && schedule ? visit->expected->latest->topology : NULL);
    Review review = {visit, designed ? visit->expected->latest : NULL, nodes, serials, places, {0}};
    for (unsigned i = 0; i < length_of(schedule); i++)
        check_serial(&review, &g_array_index(schedule, Asset, i));
    if (designed && schedule) {
        check_places(&review, schedule);
        check_coverage(&review);
    }
}
