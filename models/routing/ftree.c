/* ftree routes one destination at a time, walking against the traffic. From its leaf a main path
 * climbs to one root, taking each switch's uplinks in turn, and everything below that path is
 * pointed at it. So neighbouring hosts come down on different cables. The other ways up are
 * walked afterwards, for the switches that the main path did not serve. */
#include "models/routing/engines.h"
#include "models/routing/ftree_shape.h"

enum { UNREACHED = UINT8_MAX };

/* How far the present destination has got in one rank. */
typedef struct {
    unsigned waiting; /* switches that have no route */
    unsigned most_hops;
} Progress;

typedef struct {
    uint8_t *table;
    unsigned main_paths; /* that have climbed from it */
    bool unsorted;       /* its downward groups are no longer in order of load */
} Turns;

typedef struct {
    Tree *tree;
    Turns *turns;                            /* by SwitchId */
    uint8_t *hops;                           /* by SwitchId, to the destination */
    unsigned lid;                            /* 0 for a destination that only takes a turn */
    Progress ranks[FTREE_MAX_RANKS + 1];     /* the last is for anything deeper */
    Progress untouched[FTREE_MAX_RANKS + 1]; /* the same before a walk */
} Walk;

static unsigned rank_slot(uint32_t rank)
{
    return MIN(rank, FTREE_MAX_RANKS);
}

/* Gives the far switch a route back over the group, unless it has one that is as short. */
static bool offer(Walk *walk, const PortGroup *group, unsigned hops)
{
    SwitchId far = group->far;
    if (hops >= walk->hops[far] || hops >= MAX_PATH_SWITCHES)
        return false;
    Progress *progress = &walk->ranks[rank_slot(walk->tree->switches[far].rank)];
    progress->waiting -= walk->hops[far] == UNREACHED;
    progress->most_hops = MAX(progress->most_hops, hops);
    walk->hops[far] = hops;
    if (walk->lid)
        walk->turns[far].table[walk->lid] = group->trunks[group->routes % group->size].far_port;
    return true;
}

static bool goes_before(const PortGroup *a, const PortGroup *b)
{
    return a->routes != b->routes ? a->routes < b->routes : a->far_index < b->far_index;
}

/* By insertion, since one destination moves them little. */
static void sort_by_load(PortGroups *groups)
{
    for (unsigned i = 1; i < groups->count; i++) {
        PortGroup group = groups->at[i];
        unsigned place = i;
        for (; place > 0 && goes_before(&group, &groups->at[place - 1]); place--)
            groups->at[place] = groups->at[place - 1];
        groups->at[place] = group;
    }
}

static bool descend(Walk *walk, SwitchId id);

/* A group's turn passes only if some host's traffic will come through it. */
static bool descend_groups(Walk *walk, SwitchId id, Way way)
{
    const PortGroups *groups = &walk->tree->switches[id].groups[way];
    unsigned hops = walk->hops[id] + 1;
    bool serves_hosts = false;
    for (unsigned i = 0; i < groups->count; i++) {
        PortGroup *group = &groups->at[i];
        if (offer(walk, group, hops) && descend(walk, group->far)) {
            group->routes++;
            serves_hosts = true;
        }
    }
    return serves_hosts;
}

/* Points everything below the switch at it. Returns whether that gave any host a route. */
static bool descend(Walk *walk, SwitchId id)
{
    TreeSwitch *self = &walk->tree->switches[id];
    Turns *turns = &walk->turns[id];
    bool serves_hosts = walk->tree->subnet->switches[id].host_count > 0;
    Progress below = walk->ranks[rank_slot(self->rank + 1)];
    /* The main path mostly serves the whole rank below, which makes the other ways up cheap. */
    if (below.waiting > 0 || below.most_hops > walk->hops[id] + 1U) {
        /* The order matters only where two of the switches below can lead to the same leaf. */
        if (turns->unsorted && self->rank + 1 < walk->tree->leaf_rank)
            sort_by_load(&self->groups[WAY_DOWN]);
        turns->unsorted = descend_groups(walk, id, WAY_DOWN);
        serves_hosts |= turns->unsorted;
    }
    if (self->groups[WAY_ACROSS].count > 0 && walk->lid)
        serves_hosts |= descend_groups(walk, id, WAY_ACROSS);
    return serves_hosts;
}

static void climb(Walk *walk, SwitchId id, bool on_main_path)
{
    descend(walk, id);
    const PortGroups *up = &walk->tree->switches[id].groups[WAY_UP];
    unsigned hops = walk->hops[id] + 1;
    unsigned turn = walk->turns[id].main_paths;
    walk->turns[id].main_paths += on_main_path;
    for (unsigned i = 0; i < up->count; i++) {
        PortGroup *group = &up->at[(turn + i) % up->count];
        bool is_main = on_main_path && i == 0;
        bool taken = offer(walk, group, hops);
        group->routes += is_main;
        if (taken || is_main)
            climb(walk, group->far, is_main);
    }
}

static void route_to(Walk *walk, SwitchId home, unsigned lid, bool with_main_path)
{
    walk->lid = lid;
    memset(walk->hops, UNREACHED, walk->tree->subnet->count);
    memcpy(walk->ranks, walk->untouched, sizeof walk->ranks);
    walk->hops[home] = 0;
    walk->ranks[rank_slot(walk->tree->switches[home].rank)].waiting--;
    climb(walk, home, with_main_path);
}

/* Every leaf takes as many turns as the fullest, so that a missing host moves no other leaf's. */
static void route_to_hosts(Walk *walk)
{
    const Subnet *subnet = walk->tree->subnet;
    const GArray *leaves = walk->tree->leaves;
    unsigned fullest = 0;
    FOR_EACH_VALUE (SwitchId, id, leaves)
        fullest = MAX(fullest, subnet->switches[id].host_count);
    FOR_EACH_VALUE (SwitchId, id, leaves) {
        const Switch *leaf = &subnet->switches[id];
        for (unsigned j = 0; j < leaf->endpoint_count; j++)
            if (leaf->endpoints[j].is_host)
                route_to(walk, id, leaf->endpoints[j].lid, true);
        for (unsigned j = leaf->host_count; j < fullest; j++)
            route_to(walk, id, 0, true);
    }
}

/* These come last, so they cannot disturb the hosts' routes. */
static void route_to_the_rest(Walk *walk)
{
    const Subnet *subnet = walk->tree->subnet;
    for (SwitchId id = 0; id < subnet->count; id++) {
        const Switch *self = &subnet->switches[id];
        for (unsigned i = 0; self->managed && i < self->endpoint_count; i++)
            if (!self->endpoints[i].is_host)
                route_to(walk, id, self->endpoints[i].lid, true);
    }
    for (SwitchId id = 0; id < subnet->count; id++)
        if (subnet->switches[id].managed)
            route_to(walk, id, subnet->switches[id].lid, false);
}

bool ftree_route(const Subnet *subnet, bool roots_given, Tables *tables)
{
    g_autoptr(Tree) tree = tree_new(subnet, roots_given);
    if (tree->refusal)
        return false;
    g_autofree Turns *turns = g_new0(Turns, subnet->count);
    g_autofree uint8_t *hops = g_new(uint8_t, subnet->count);
    Walk walk = {.tree = tree, .turns = turns, .hops = hops};
    for (SwitchId id = 0; id < subnet->count; id++) {
        turns[id].table = subnet_table(subnet, tables, id);
        walk.untouched[rank_slot(tree->switches[id].rank)].waiting += subnet->switches[id].managed;
    }
    route_to_hosts(&walk);
    route_to_the_rest(&walk);
    return true;
}
