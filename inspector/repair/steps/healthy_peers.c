/* What is repaired takes the readings of its nearest healthy likeness in the same fabric. */
#include "inspector/repair/steps/builder.h"
#include "models/base/words.h"

static bool is_same_model(const Node *node, const Node *like)
{
    return node->kind == like->kind && (!like->device_id || node->device_id == like->device_id);
}

static NodeId find_healthy_node(const StepBuilder *builder, const Node *like)
{
    const Topology *topology = builder->survey->topology;
    NodeId healthy = NO_ID;
    for (NodeId node = 0; node < topology->node_count; node++) {
        if (builder->faulty_nodes[node] || !is_same_model(&topology->nodes[node], like))
            continue;
        if (topology->nodes[node].name.device == like->name.device)
            return node;
        healthy = MIN(healthy, node);
    }
    return healthy;
}

NodeId builder_healthy_node(const StepBuilder *builder, const Node *like)
{
    const char *key = words_intern("node %u:%u %s", like->kind, like->device_id,
                                   like->name.device ? like->name.device : "");
    gpointer healthy = NULL;
    if (!g_hash_table_lookup_extended(builder->models, key, NULL, &healthy)) {
        healthy = GUINT_TO_POINTER(find_healthy_node(builder, like));
        g_hash_table_insert(builder->models, (gpointer)key, healthy);
    }
    return GPOINTER_TO_UINT(healthy);
}

/* In rising order of weight. */
enum { SAME_DEVICE = 1, SAME_MEDIUM = 2, SAME_MODELS = 4, SAME_KINDS = 8 };

/* The search for the link that is most like one between two devices. */
typedef struct {
    const Node *ends[2];
    uint64_t medium; /* 0 for any */
    PortId best;
    unsigned likeness;
} PeerSearch;

static void consider(const StepBuilder *builder, PeerSearch *search, PortId port)
{
    const Snapshot *snapshot = builder->survey->snapshot;
    const Topology *topology = snapshot->topology;
    if (port == NO_ID || builder->faulty_ports[port] || !snapshot_carries_data(snapshot, port) ||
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
static PortId best_of_its_sort(const StepBuilder *builder, const PeerSearch *wanted)
{
    const Node ends[] = {*wanted->ends[0], *wanted->ends[1]};
    const char *key = words_intern("link %u:%u %u:%u %u", ends[0].kind, ends[0].device_id,
                                   ends[1].kind, ends[1].device_id, (unsigned)wanted->medium);
    gpointer healthy = NULL;
    if (!g_hash_table_lookup_extended(builder->models, key, NULL, &healthy)) {
        PeerSearch search = {{&ends[0], &ends[1]}, wanted->medium, .best = NO_ID};
        for (PortId port = 0; port < builder->survey->topology->port_count &&
                              search.likeness < SAME_KINDS + SAME_MODELS + SAME_MEDIUM;
             port++)
            consider(builder, &search, port);
        healthy = GUINT_TO_POINTER(search.best);
        g_hash_table_insert(builder->models, (gpointer)key, healthy);
    }
    return GPOINTER_TO_UINT(healthy);
}

PortId builder_healthy_link(const StepBuilder *builder, End near, End far)
{
    const Topology *topology = builder->survey->topology;
    PortId own = builder_port(builder, near);
    PeerSearch search = {{builder_node(builder, near.node), builder_node(builder, far.node)},
                         .best = NO_ID};
    if (own != NO_ID && topology_is_cabled(topology, own))
        search.medium = snapshot_link_number(builder->survey->snapshot, FIELD_MEDIUM, own);
    consider(builder, &search, best_of_its_sort(builder, &search));
    if (near.node < topology->node_count)
        FOR_EACH_PORT (port, topology, near.node)
            consider(builder, &search, port);
    if (far.node < topology->node_count)
        FOR_EACH_PORT (port, topology, far.node)
            consider(builder, &search, topology->ports[port].peer);
    return search.best;
}

void builder_renew_link(const StepBuilder *builder, Step *step, PortId port, unsigned groups)
{
    const Port *ports = builder->survey->topology->ports;
    PortId peer = ports[port].peer;
    PortId like = builder_healthy_link(builder, builder_end(builder, port),
                                       builder_end(builder, peer == NO_ID ? port : peer));
    step_add_edit(step, (Edit){EDIT_RENEW, .renew = {port, like, groups}});
    PortId like_peer = like == NO_ID ? NO_ID : ports[like].peer;
    if (peer != NO_ID)
        step_add_edit(step, (Edit){EDIT_RENEW, .renew = {peer, like_peer, groups}});
}
