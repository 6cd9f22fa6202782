/* Which switches are chips of one chassis. Sources say so in different ways: by a system image
 * GUID, by a model in the description, or, in a plan, only by names that end in /U1 to /U4. */
#include "models/evidence/planes/fold.h"

typedef struct {
    NodeId id;
    const Node *node;
    unsigned plane;
    bool known_model; /* it is a Q3400, whatever else is or is not there */
    bool narrow;      /* it has a link that is known to be 1x */
} Candidate;

/* names.c leaves "/U1" out of a name. PLANES for any other kind of suffix. */
static unsigned plane_in_name(const Node *node)
{
    const char *chip = node->name.device;
    if (!chip)
        return 0;
    bool numbered = g_ascii_toupper(chip[0]) == 'U' && chip[1] >= '1' && chip[1] < '1' + PLANES;
    return numbered && !chip[2] ? (unsigned)(chip[1] - '1') : PLANES;
}

/* A Q3200 has the same chip, twice and with fewer ports, as two switches with 4x links. */
static bool is_candidate(const Snapshot *snapshot, Candidate *candidate)
{
    const Node *node = candidate->node;
    const char *model = node->name.model;
    candidate->known_model = model ? g_str_has_prefix(model, "Q34") : device_has_planes(node);
    candidate->plane = plane_in_name(node);
    if (node->kind == NODE_ROUTER || (node->kind != NODE_SWITCH && !model) ||
        candidate->plane == PLANES || (!candidate->known_model && (model || node->device_id)) ||
        (!node->system_guid && !node->name.host))
        return false;
    unsigned narrow = 0;
    unsigned wide = 0;
    FOR_EACH_PORT (port, snapshot->topology, candidate->id) {
        uint64_t width = topology_is_cabled(snapshot->topology, port)
                             ? snapshot_link_number(snapshot, FIELD_WIDTH, port)
                             : 0;
        narrow += width == 1;
        wide += width > 1;
    }
    candidate->narrow = narrow > 0;
    return narrow >= wide;
}

static int compare_chassis(const Node *a, const Node *b)
{
    if (a->system_guid != b->system_guid)
        return a->system_guid < b->system_guid ? -1 : 1;
    return a->system_guid ? 0 : g_ascii_strcasecmp(a->name.host, b->name.host);
}

static int compare_candidates(gconstpointer a, gconstpointer b)
{
    const Candidate *x = a;
    const Candidate *y = b;
    int chassis = compare_chassis(x->node, y->node);
    if (chassis || x->plane != y->plane)
        return chassis ? chassis : (int)x->plane - (int)y->plane;
    return (x->node->guid > y->node->guid) - (x->node->guid < y->node->guid);
}

/* Two chassis that share a name, and have no system GUID to tell them apart, stay as they are. */
static void adopt_chassis(Fold *fold, const Candidate *first, unsigned count)
{
    bool repeated = false;
    for (unsigned i = 1; i < count; i++)
        repeated |= first[i].plane == first[i - 1].plane;
    bool certain = first->known_model ? count > 1 || first->narrow || first->plane > 0
                                      : count == PLANES && !repeated;
    if (!certain || count > PLANES || (repeated && !first->node->system_guid))
        return;
    fold->planes_guessed |= repeated;
    for (unsigned i = 0; i < count; i++) {
        Chip *chip = &fold->chips[first[i].id];
        *chip = (Chip){first->id, repeated ? i : first[i].plane};
        fold->planes_seen |= 1U << chip->plane;
    }
}

bool planes_find_chips(Fold *fold)
{
    const Topology *topology = fold->from->topology;
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (NodeId node = 0; node < topology->node_count; node++) {
        Candidate candidate = {.id = node, .node = &topology->nodes[node]};
        fold->chips[node].lead = NO_ID;
        if (is_candidate(fold->from, &candidate))
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);
    const Candidate *all = (const void *)candidates->data;
    for (unsigned first = 0, end = 0; first < candidates->len; first = end) {
        while (end < candidates->len && compare_chassis(all[first].node, all[end].node) == 0)
            end++;
        adopt_chassis(fold, all + first, end - first);
    }
    return fold->planes_seen != 0;
}
