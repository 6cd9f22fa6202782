/* A refusal ends with the code under which OpenSM logs it, where it has one. */
#include "models/routing/ftree_shape.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"

#define NO_INDEX UINT64_MAX

static const char *label(const Tree *tree, SwitchId id)
{
    return topology_node_label(tree->subnet->topology, tree->subnet->switches[id].node);
}

static bool has_hosts(const Subnet *subnet, SwitchId id)
{
    return subnet->switches[id].managed && subnet->switches[id].host_count > 0;
}

/* With no file, the roots are the switches that lie farthest from any host. */
static uint32_t *ranks_from_hosts(const Subnet *subnet, uint32_t *deepest)
{
    uint32_t *hops = g_new(uint32_t, subnet->count);
    for (SwitchId id = 0; id < subnet->count; id++)
        hops[id] = has_hosts(subnet, id) ? 0 : NO_ID;
    uint32_t farthest = subnet_spread(subnet, hops);
    for (SwitchId id = 0; id < subnet->count; id++)
        hops[id] = hops[id] == farthest ? 0 : NO_ID;
    *deepest = subnet_spread(subnet, hops);
    return hops;
}

/* OpenSM names the first such host that it meets. The likelier fault is in the rarest rank. */
static const char *host_out_of_rank(const Tree *tree)
{
    unsigned with_hosts[FTREE_MAX_RANKS] = {0};
    for (SwitchId id = 0; id < tree->subnet->count; id++)
        if (has_hosts(tree->subnet, id))
            with_hosts[tree->switches[id].rank]++;
    SwitchId odd = NO_ID;
    bool all_leaves = true;
    for (SwitchId id = 0; id < tree->subnet->count; id++) {
        if (!has_hosts(tree->subnet, id))
            continue;
        uint32_t rank = tree->switches[id].rank;
        all_leaves &= rank == tree->leaf_rank;
        if (odd == NO_ID || with_hosts[rank] < with_hosts[tree->switches[odd].rank])
            odd = id;
    }
    return all_leaves ? NULL
                      : words_intern("%s has a host but is not in the leaves' rank (AB26)",
                                     label(tree, odd));
}

static const char *rank_switches(Tree *tree, bool roots_given)
{
    const Subnet *subnet = tree->subnet;
    g_autofree uint32_t *ranks =
        roots_given ? subnet_ranks_from_top(subnet) : ranks_from_hosts(subnet, &tree->leaf_rank);
    unsigned leaves = 0;
    for (SwitchId id = 0; id < subnet->count; id++) {
        tree->switches[id] = (TreeSwitch){.rank = ranks[id], .index = NO_INDEX};
        leaves += has_hosts(subnet, id);
        if (roots_given && has_hosts(subnet, id))
            tree->leaf_rank = MAX(tree->leaf_rank, ranks[id]);
    }
    if (leaves < 2)
        return "fewer than two switches have hosts";
    if (tree->leaf_rank == 0)
        return "no switch is above those that have hosts (AB2B)";
    if (tree->leaf_rank >= FTREE_MAX_RANKS)
        return words_intern("it has %u ranks of switches, and the most is %u", tree->leaf_rank + 1,
                            FTREE_MAX_RANKS);
    return host_out_of_rank(tree);
}

/* Leaves each way's groups in the order of their first ports. */
static void group_ports(Tree *tree, SwitchId id)
{
    const Switch *cabled = &tree->subnet->switches[id];
    TreeSwitch *self = &tree->switches[id];
    Trunk *next = self->trunks = g_new(Trunk, cabled->trunk_count);
    for (Way way = 0; way < WAY_COUNT; way++)
        self->groups[way].at = g_new(PortGroup, cabled->trunk_count);
    bool grouped[MAX_PORT_NUMBER] = {0};
    for (unsigned first = 0; first < cabled->trunk_count; first++) {
        if (grouped[first])
            continue;
        PortGroup group = {.far = cabled->trunks[first].far, .trunks = next};
        for (unsigned i = first; i < cabled->trunk_count; i++)
            if (cabled->trunks[i].far == group.far) {
                grouped[i] = true;
                next[group.size++] = cabled->trunks[i];
            }
        next += group.size;
        uint32_t rank = tree->switches[group.far].rank;
        Way way = rank < self->rank ? WAY_UP : rank > self->rank ? WAY_DOWN : WAY_ACROSS;
        self->groups[way].at[self->groups[way].count++] = group;
    }
}

static uint64_t with_digit(uint64_t index, unsigned place, uint64_t digit)
{
    unsigned shift = 8 * (FTREE_MAX_RANKS - 1 - place);
    return (index & ~(UINT64_C(0xff) << shift)) | digit << shift;
}

/* A neighbour's index differs in its rank and in the digit of the level between the two, which is
 * the lowest that is free. So the leaves of a pod come out next to one another. */
static void index_neighbours(Tree *tree, SwitchId id, Way way, GHashTable *taken, GArray *queue)
{
    const TreeSwitch *self = &tree->switches[id];
    for (unsigned i = 0; i < self->groups[way].count; i++) {
        SwitchId far = self->groups[way].at[i].far;
        TreeSwitch *other = &tree->switches[far];
        if (other->index != NO_INDEX || other->rank > tree->leaf_rank)
            continue;
        uint64_t index = with_digit(self->index, 0, other->rank);
        for (unsigned digit = 0; digit <= UINT8_MAX; digit++) {
            other->index = with_digit(index, MAX(self->rank, other->rank), digit);
            if (!g_hash_table_contains(taken, &other->index))
                break;
        }
        g_hash_table_add(taken, &other->index);
        g_array_append_val(queue, far);
    }
}

static void index_switches(Tree *tree)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(SwitchId));
    SwitchId first = 0;
    while (!has_hosts(tree->subnet, first))
        first++;
    tree->switches[first].index = with_digit(0, 0, tree->leaf_rank);
    g_hash_table_add(taken, &tree->switches[first].index);
    g_array_append_val(queue, first);
    FOR_EACH_VALUE (SwitchId, id, queue) {
        index_neighbours(tree, id, WAY_DOWN, taken, queue);
        index_neighbours(tree, id, WAY_UP, taken, queue);
    }
}

static int compare_groups(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    const PortGroup *left = a;
    const PortGroup *right = b;
    return left->far_index < right->far_index ? -1 : left->far_index > right->far_index;
}

static void sort_groups(const Tree *tree, PortGroups *groups)
{
    for (unsigned i = 0; i < groups->count; i++)
        groups->at[i].far_index = tree->switches[groups->at[i].far].index;
    g_qsort_with_data(groups->at, groups->count, sizeof(PortGroup), compare_groups, NULL);
}

static int compare_leaves(const void *a, const void *b, void *switches)
{
    uint64_t left = ((const TreeSwitch *)switches)[*(const SwitchId *)a].index;
    uint64_t right = ((const TreeSwitch *)switches)[*(const SwitchId *)b].index;
    return left < right ? -1 : left > right;
}

static void list_leaves(Tree *tree)
{
    GArray *leaves = tree->leaves;
    for (SwitchId id = 0; id < tree->subnet->count; id++)
        if (tree->switches[id].rank == tree->leaf_rank)
            g_array_append_val(leaves, id);
    g_array_sort_with_data(leaves, compare_leaves, tree->switches);
    while (!has_hosts(tree->subnet, g_array_index(leaves, SwitchId, leaves->len - 1)))
        g_array_set_size(leaves, leaves->len - 1);
}

static const char *unequal_counts(const Tree *tree, SwitchId id, SwitchId model, Way way)
{
    unsigned count = tree->switches[id].groups[way].count;
    unsigned expected = tree->switches[model].groups[way].count;
    if (count == expected)
        return NULL;
    return words_intern("%s is cabled to %s %s it and %s to %u (%s)", label(tree, id),
                        words_count(count, "switch"), way == WAY_UP ? "above" : "below",
                        label(tree, model), expected, way == WAY_UP ? "AB09" : "AB0A");
}

/* OpenSM compares every group that leads up, but only the first that leads down. */
static const char *unequal_sizes(const Tree *tree, SwitchId id, SwitchId model, Way way)
{
    const PortGroups *groups = &tree->switches[id].groups[way];
    const PortGroup *expected = tree->switches[model].groups[way].at;
    for (unsigned i = 0; i < groups->count && (way == WAY_UP || i == 0); i++)
        if (groups->at[i].size != expected->size)
            return words_intern("%s has %s to %s and %s has %u to %s (%s)", label(tree, id),
                                words_count(groups->at[i].size, "link"),
                                label(tree, groups->at[i].far), label(tree, model), expected->size,
                                label(tree, expected->far), way == WAY_UP ? "AB0B" : "AB0C");
    return NULL;
}

/* Every switch must be cabled like the first of its rank. */
static const char *irregularity(const Tree *tree)
{
    SwitchId models[FTREE_MAX_RANKS];
    memset(models, 0xff, sizeof models);
    const char *refusal = NULL;
    for (SwitchId id = 0; !refusal && id < tree->subnet->count; id++) {
        uint32_t rank = tree->switches[id].rank;
        if (rank == NO_ID)
            continue;
        if (models[rank] == NO_ID) {
            models[rank] = id;
            continue;
        }
        refusal = unequal_counts(tree, id, models[rank], WAY_UP);
        refusal = refusal ? refusal : unequal_counts(tree, id, models[rank], WAY_DOWN);
        refusal = refusal ? refusal : unequal_sizes(tree, id, models[rank], WAY_UP);
        refusal = refusal ? refusal : unequal_sizes(tree, id, models[rank], WAY_DOWN);
    }
    return refusal;
}

Tree *tree_new(const Subnet *subnet, bool roots_given)
{
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){.subnet = subnet,
                   .switches = g_new0(TreeSwitch, subnet->count),
                   .leaves = g_array_new(FALSE, FALSE, sizeof(SwitchId))};
    tree->refusal = rank_switches(tree, roots_given);
    if (tree->refusal)
        return tree;
    for (SwitchId id = 0; id < subnet->count; id++)
        group_ports(tree, id);
    index_switches(tree);
    for (SwitchId id = 0; id < subnet->count; id++)
        for (Way way = 0; way < WAY_COUNT; way++)
            sort_groups(tree, &tree->switches[id].groups[way]);
    list_leaves(tree);
    tree->refusal = roots_given ? NULL : irregularity(tree);
    return tree;
}

void tree_free(Tree *tree)
{
    for (SwitchId id = 0; id < tree->subnet->count; id++) {
        for (Way way = 0; way < WAY_COUNT; way++)
            g_free(tree->switches[id].groups[way].at);
        g_free(tree->switches[id].trunks);
    }
    g_free(tree->switches);
    g_array_unref(tree->leaves);
    g_free(tree);
}
