/* What is mended takes the readings of its nearest healthy likeness in the same fabric. */
#include "inspector/plan/remedy.h"
#include "models/base/words.h"

static void mark_link(Works *works, PortId port)
{
    PortId peer = works->survey->topology->ports[port].peer;
    works->faulty_ports[port] = works->faulty_ports[peer == NO_ID ? port : peer] = true;
}

static void mark_item(Works *works, const Rule *rule, const Item *item)
{
    if (rule->layer != LAYER_HEALTH && rule->layer != LAYER_CONFIGURATION)
        return;
    for (const Place *place = item->places; place < item->places + item->place_count; place++) {
        if (place->layout != works->survey->layout)
            continue;
        if (place->id != NO_ID) {
            mark_link(works, place->id);
            continue;
        }
        works->faulty_nodes[place->node] = true;
        FOR_EACH_PORT (port, works->survey->topology, place->node)
            if (rule->layer == LAYER_HEALTH)
                mark_link(works, port);
    }
}

/* An item that was waived is no healthier for it. */
void works_find_faults(Works *works)
{
    works->faulty_ports = g_new0(bool, works->survey->topology->port_count);
    works->faulty_nodes = g_new0(bool, works->survey->topology->node_count);
    const GPtrArray *findings = works->inspection->findings;
    for (unsigned f = 0; f < findings->len; f++) {
        const Finding *finding = findings->pdata[f];
        for (unsigned i = 0; i < finding->items->len; i++)
            mark_item(works, finding->rule, finding_item(finding, i));
    }
    const GArray *rulings = works->inspection->judgement.rulings;
    for (unsigned r = 0; r < rulings->len; r++) {
        const GArray *items = g_array_index(rulings, Ruling, r).items;
        for (unsigned i = 0; i < items->len; i++)
            mark_item(works, g_array_index(items, SetAside, i).rule,
                      &g_array_index(items, SetAside, i).item);
    }
}

const Node *works_node(const Works *works, NodeId node)
{
    const Topology *topology = works->survey->topology;
    return node < topology->node_count
               ? &topology->nodes[node]
               : &g_array_index(works->newcomers, Newcomer, node - topology->node_count).node;
}

static bool is_same_model(const Node *node, const Node *like)
{
    return node->kind == like->kind && (!like->device_id || node->device_id == like->device_id);
}

static NodeId find_healthy_node(const Works *works, const Node *like)
{
    const Topology *topology = works->survey->topology;
    NodeId found = NO_ID;
    for (NodeId node = 0; node < topology->node_count; node++) {
        if (works->faulty_nodes[node] || !is_same_model(&topology->nodes[node], like))
            continue;
        if (topology->nodes[node].name.device == like->name.device)
            return node;
        found = MIN(found, node);
    }
    return found;
}

NodeId works_healthy_node(const Works *works, const Node *like)
{
    const char *key = words_intern("node %u:%u %s", like->kind, like->device_id,
                                   like->name.device ? like->name.device : "");
    gpointer found = NULL;
    if (!g_hash_table_lookup_extended(works->models, key, NULL, &found)) {
        found = GUINT_TO_POINTER(find_healthy_node(works, like));
        g_hash_table_insert(works->models, (gpointer)key, found);
    }
    return GPOINTER_TO_UINT(found);
}

/* In rising order of weight. */
enum { SAME_DEVICE = 1, SAME_MEDIUM = 2, SAME_MODELS = 4, SAME_KINDS = 8 };

/* The search for the link that is most like one between two devices. */
typedef struct {
    const Node *ends[2];
    uint64_t medium; /* 0 for any */
    PortId best;
    unsigned likeness;
} Likening;

static void consider(const Works *works, Likening *search, PortId port)
{
    const Snapshot *snapshot = works->survey->snapshot;
    const Topology *topology = snapshot->topology;
    if (port == NO_ID || works->faulty_ports[port] || !snapshot_carries_data(snapshot, port) ||
        !topology_is_cabled(topology, port) ||
        snapshot_link_number(snapshot, FIELD_STRAY_PLANES, port))
        return;
    const Node *const *ours = search->ends;
    const Node *theirs[] = {topology_owner(topology, port),
                            topology_owner(topology, topology->ports[port].peer)};
    bool kinds = ours[0]->kind == theirs[0]->kind && ours[1]->kind == theirs[1]->kind;
    bool models = is_same_model(theirs[0], ours[0]) && is_same_model(theirs[1], ours[1]);
    bool media =
        !search->medium || search->medium == snapshot_link_number(snapshot, FIELD_MEDIUM, port);
    bool device = ours[0] == theirs[0] || ours[1] == theirs[1];
    unsigned likeness =
        kinds * SAME_KINDS + models * SAME_MODELS + media * SAME_MEDIUM + device * SAME_DEVICE;
    if (likeness > search->likeness ||
        (likeness == search->likeness && likeness > 0 && port < search->best)) {
        search->best = port;
        search->likeness = likeness;
    }
}

/* The whole fabric is searched once for each sort of link. Copies of the ends match no device. */
static PortId best_of_its_sort(const Works *works, const Likening *wanted)
{
    const Node ends[] = {*wanted->ends[0], *wanted->ends[1]};
    const char *key = words_intern("link %u:%u %u:%u %u", ends[0].kind, ends[0].device_id,
                                   ends[1].kind, ends[1].device_id, (unsigned)wanted->medium);
    gpointer found = NULL;
    if (!g_hash_table_lookup_extended(works->models, key, NULL, &found)) {
        Likening search = {{&ends[0], &ends[1]}, wanted->medium, .best = NO_ID};
        for (PortId port = 0; port < works->survey->topology->port_count &&
                              search.likeness < SAME_KINDS + SAME_MODELS + SAME_MEDIUM;
             port++)
            consider(works, &search, port);
        found = GUINT_TO_POINTER(search.best);
        g_hash_table_insert(works->models, (gpointer)key, found);
    }
    return GPOINTER_TO_UINT(found);
}

PortId works_healthy_link(const Works *works, End near, End far)
{
    const Topology *topology = works->survey->topology;
    PortId own = works_port(works, near);
    Likening search = {{works_node(works, near.node), works_node(works, far.node)}, .best = NO_ID};
    if (own != NO_ID && topology_is_cabled(topology, own))
        search.medium = snapshot_link_number(works->survey->snapshot, FIELD_MEDIUM, own);
    consider(works, &search, best_of_its_sort(works, &search));
    if (near.node < topology->node_count)
        FOR_EACH_PORT (port, topology, near.node)
            consider(works, &search, port);
    if (far.node < topology->node_count)
        FOR_EACH_PORT (port, topology, far.node)
            consider(works, &search, topology->ports[port].peer);
    return search.best;
}

void works_renew_link(const Works *works, Step *step, PortId port, unsigned groups)
{
    const Port *ports = works->survey->topology->ports;
    PortId peer = ports[port].peer;
    PortId like = works_healthy_link(works, works_end(works, port),
                                     works_end(works, peer == NO_ID ? port : peer));
    const Edit edits[] = {
        {EDIT_RENEW, .renew = {port, like, groups}},
        {EDIT_RENEW, .renew = {peer, like == NO_ID ? NO_ID : ports[like].peer, groups}}};
    g_array_append_vals(step->remedy->edits, edits, peer == NO_ID ? 1 : 2);
}
