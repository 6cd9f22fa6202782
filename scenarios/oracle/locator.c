#include "scenarios/oracle/locator.h"

#include "models/base/words.h"
#include "models/fabric/ids.h"
#include "models/fabric/labels.h"
#include "twin/untidy/names.h"
#include "twin/untidy/papers.h"

struct Locator {
    const Twin *twin;
    const Survey *survey;
    GHashTable *by_name; /* both give nodes of the twin */
    GHashTable *by_guid;
    GHashTable *by_label; /* spot keys; NULL until it is needed */
};

Spot spot_of(const Twin *twin, NodeId node, PortId port)
{
    if (port == NO_ID && node != NO_ID && state_node(twin->state, node)->kind == NODE_ADAPTER)
        port = layout_adapter_port(twin->layout, node);
    return (Spot){port == NO_ID ? node : state_port(twin->state, port)->node, port};
}

const char *spot_label(const Twin *twin, Spot spot)
{
    const Topology *topology = twin->as_built->topology;
    return spot.port != NO_ID   ? topology_port_label(topology, spot.port)
           : spot.node != NO_ID ? topology_node_label(topology, spot.node)
                                : words_keep("the site");
}

/* A GUID that two devices bear stands for the one that was made with it. */
Locator *locator_new(const Twin *twin, const Inspection *inspection)
{
    Locator *locator = g_new(Locator, 1);
    *locator = (Locator){twin, inspection->survey, g_hash_table_new(NULL, NULL),
                         g_hash_table_new(NULL, NULL), NULL};
    const Topology *topology = twin->as_built->topology;
    for (NodeId node = 0; node < topology->node_count; node++) {
        ids_enter_unique(locator->by_name, topology->nodes[node].name.full, node);
        ids_enter_unique(locator->by_name, untidy_planned_name(twin, node), node);
        ids_enter_unique(locator->by_guid, GSIZE_TO_POINTER(topology->nodes[node].guid), node);
    }
    for (NodeId node = 0; node < topology->node_count; node++) {
        const Position *position = &twin->layout->positions[node];
        const char *name = position->tier > 0 || position->rail == NO_RAIL
                               ? NULL
                               : words_intern("%s %s", twin->layout->hosts[position->host].name,
                                              untidy_driver_name(twin, node));
        if (name && ids_lookup(locator->by_name, name) != node) /* as NCCL has it */
            ids_enter_unique(locator->by_name, name, node);
        if (name) /* as a report has one that it has not seen */
            ids_enter_unique(locator->by_name,
                             words_intern("%s rail %d", twin->layout->hosts[position->host].name,
                                          position->rail),
                             node);
    }
    for (const Port *port = topology->ports; port < topology->ports + topology->port_count; port++)
        if (!g_hash_table_contains(locator->by_guid, GSIZE_TO_POINTER(port->guid)))
            ids_enter_unique(locator->by_guid, GSIZE_TO_POINTER(port->guid), port->node);
    return locator;
}

void locator_free(Locator *locator)
{
    g_hash_table_unref(locator->by_name);
    g_hash_table_unref(locator->by_guid);
    g_clear_pointer(&locator->by_label, g_hash_table_unref);
    g_free(locator);
}

/* Two nameless devices with one GUID differ only in their addresses, and some tools give no more.
 */
static NodeId find_copy(const Locator *locator, const Topology *topology, NodeId node)
{
    const TwinState *state = locator->twin->state;
    PortId port = topology_next_port(topology, node, 0);
    unsigned lid = topology == locator->survey->topology && port != NO_ID
                       ? snapshot_lid(locator->survey->snapshot, port)
                       : 0;
    NodeId owner = lid ? state->node_of_lid[lid] : NO_ID;
    uint64_t guid = topology->nodes[node].guid;
    return owner != NO_ID && (state_node(state, owner)->guid == guid ||
                              (!guid && !topology->ports[port].guid))
               ? owner
               : NO_ID;
}

static NodeId find_node(const Locator *locator, const Topology *topology, NodeId node)
{
    const Node *wanted = &topology->nodes[node];
    NodeId found = wanted->name.full ? ids_lookup(locator->by_name, wanted->name.full) : NO_ID;
    found = found != NO_ID ? found : find_copy(locator, topology, node);
    uint64_t guid = wanted->guid;
    FOR_EACH_PORT (port, topology, node)
        guid = guid ? guid : topology->ports[port].guid;
    return found != NO_ID ? found : ids_lookup(locator->by_guid, GSIZE_TO_POINTER(guid));
}

static Spot find_spot(const Locator *locator, const Topology *topology, NodeId node, PortId port)
{
    const Twin *twin = locator->twin;
    NodeId own = find_node(locator, topology, node);
    if (own == NO_ID)
        return NO_SPOT;
    bool whole = port == NO_ID || (topology->nodes[node].kind != NODE_SWITCH &&
                                   topology->nodes[node].port_count == 1);
    return spot_of(twin, own,
                   whole ? NO_ID : state_find_port(twin->state, own, topology->ports[port].number));
}

/* An adapter that was inferred from its peers has only a name. */
Spot locator_place(Locator *locator, const Place *place)
{
    return place->layout
               ? find_spot(locator, place->layout->topology, place->node, place->id)
               : spot_of(locator->twin, ids_lookup(locator->by_name, place->label), NO_ID);
}

Spot locator_gap(Locator *locator, const Gap *gap)
{
    return gap->name ? NO_SPOT : find_spot(locator, gap->layout->topology, gap->node, gap->port);
}

static void index_labels(const Locator *locator, const Topology *topology)
{
    for (NodeId node = 0; node < topology->node_count; node++) {
        g_hash_table_insert(locator->by_label, (gpointer)topology_node_label(topology, node),
                            spot_key(find_spot(locator, topology, node, NO_ID)));
        FOR_EACH_PORT (port, topology, node) {
            gpointer key = spot_key(find_spot(locator, topology, node, port));
            g_hash_table_insert(locator->by_label, (gpointer)topology_port_label(topology, port),
                                key);
            /* A step for a port that a sheet lacks has no panel label for it. */
            g_hash_table_insert(locator->by_label,
                                (gpointer)words_intern("%s port %u",
                                                       topology_node_label(topology, node),
                                                       topology->ports[port].number),
                                key);
        }
    }
}

Spot locator_label(Locator *locator, const char *label)
{
    const Survey *survey = locator->survey;
    if (!locator->by_label) {
        locator->by_label = g_hash_table_new(NULL, NULL);
        if (survey->comparison)
            index_labels(locator, survey->comparison->match->from);
        index_labels(locator, survey->topology);
    }
    gpointer key = NULL;
    if (g_hash_table_lookup_extended(locator->by_label, label, NULL, &key))
        return (Spot){GPOINTER_TO_SIZE(key) >> 32, (PortId)GPOINTER_TO_SIZE(key)};
    return spot_of(locator->twin, ids_lookup(locator->by_name, label), NO_ID);
}
