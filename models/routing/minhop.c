/* minhop and updn. Each switch gives a LID to the port, among those on a shortest allowed path,
 * that has the fewest LIDs so far; the lowest port wins a tie. */
#include "models/routing/engines.h"

typedef struct {
    const Subnet *subnet;
    Tables *tables;
    uint32_t (*loads)[MAX_PORT_NUMBER + 1]; /* by switch and port: endpoints routed through it */
    uint32_t *hops;                         /* by switch, to the present target */

    /* For updn only. Of two switches, the one with the lower `depth` is up from the other. */
    const uint32_t *ranks;
    SwitchId *top_down;
    uint32_t *depth;
    bool *descends; /* whether the switch reaches the target by going down alone */
} Router;

/* The ports of one switch that lead to the target, and how far a sweep over them has come. */
typedef struct {
    uint8_t ports[MAX_PORT_NUMBER];
    unsigned count;
    unsigned next;
    uint32_t least_load;
} Choices;

/* A switch that can descend must: packets that came down to it use the same table entry. */
static void measure_up_down(Router *router, SwitchId target)
{
    const Subnet *subnet = router->subnet;
    uint32_t *hops = router->hops;
    for (uint32_t depth = router->depth[target] + 1; depth-- > 0;) {
        SwitchId id = router->top_down[depth];
        const Switch *self = &subnet->switches[id];
        for (unsigned i = 0; hops[id] != NO_ID && i < self->trunk_count; i++) {
            SwitchId far = self->trunks[i].far;
            if (router->depth[far] < depth)
                hops[far] = MIN(hops[far], hops[id] + 1);
        }
    }
    for (uint32_t depth = 0; depth < subnet->count; depth++) {
        SwitchId id = router->top_down[depth];
        const Switch *self = &subnet->switches[id];
        router->descends[id] = hops[id] != NO_ID;
        for (unsigned i = 0; !router->descends[id] && i < self->trunk_count; i++) {
            SwitchId far = self->trunks[i].far;
            if (router->depth[far] < depth && hops[far] != NO_ID)
                hops[id] = MIN(hops[id], hops[far] + 1);
        }
    }
}

static void measure(Router *router, SwitchId target)
{
    for (SwitchId id = 0; id < router->subnet->count; id++)
        router->hops[id] = id == target ? 0 : NO_ID;
    if (router->depth)
        measure_up_down(router, target);
    else
        subnet_spread(router->subnet, router->hops);
}

static bool may_step(const Router *router, SwitchId from, SwitchId to)
{
    if (!router->depth)
        return true;
    bool down = router->depth[to] > router->depth[from];
    return router->descends[from] ? down && router->descends[to] : !down;
}

/* False if the switch is the target or cannot reach it. */
static bool find_choices(const Router *router, SwitchId id, Choices *choices)
{
    const Switch *self = &router->subnet->switches[id];
    uint32_t hops = router->hops[id];
    if (hops == 0 || hops == NO_ID)
        return false;
    unsigned count = 0;
    uint32_t least_load = UINT32_MAX;
    for (unsigned i = 0; i < self->trunk_count; i++) {
        Trunk trunk = self->trunks[i];
        if (router->hops[trunk.far] == hops - 1 && may_step(router, id, trunk.far)) {
            choices->ports[count++] = trunk.port;
            least_load = MIN(least_load, router->loads[id][trunk.port]);
        }
    }
    choices->count = count;
    choices->next = 0;
    choices->least_load = least_load;
    return count > 0;
}

/* Loads only rise, so each search goes on from where the last one stopped. */
static uint8_t least_loaded(Choices *choices, const uint32_t *loads)
{
    while (loads[choices->ports[choices->next]] > choices->least_load)
        if (++choices->next == choices->count) {
            choices->next = 0;
            choices->least_load++;
        }
    return choices->ports[choices->next];
}

static void route_endpoints(Router *router, SwitchId target)
{
    const Switch *home = &router->subnet->switches[target];
    measure(router, target);
    for (SwitchId id = 0; id < router->subnet->count; id++) {
        Choices choices;
        if (!find_choices(router, id, &choices))
            continue;
        uint8_t *table = subnet_table(router->subnet, router->tables, id);
        for (unsigned i = 0; i < home->endpoint_count; i++) {
            if (!home->endpoints[i].lid)
                continue;
            uint8_t port = least_loaded(&choices, router->loads[id]);
            table[home->endpoints[i].lid] = port;
            router->loads[id][port]++;
        }
    }
}

/* A switch's own LID carries only management packets, so it adds no load. */
static void route_switch(Router *router, SwitchId target)
{
    unsigned lid = router->subnet->switches[target].lid;
    measure(router, target);
    for (SwitchId id = 0; id < router->subnet->count; id++) {
        Choices choices;
        if (find_choices(router, id, &choices))
            subnet_table(router->subnet, router->tables, id)[lid] =
                least_loaded(&choices, router->loads[id]);
    }
}

/* OpenSM's order: the endpoints of the switches that have most, then the switches themselves. */
static void route_part(Router *router, bool managed)
{
    const Subnet *subnet = router->subnet;
    router->loads = g_malloc0_n(subnet->count, sizeof *router->loads);
    router->hops = g_new(uint32_t, subnet->count);
    for (unsigned endpoints = MAX_PORT_NUMBER; endpoints > 0; endpoints--)
        for (SwitchId id = 0; id < subnet->count; id++)
            if (subnet->switches[id].managed == managed &&
                subnet->switches[id].endpoint_count == endpoints)
                route_endpoints(router, id);
    for (SwitchId id = 0; id < subnet->count; id++)
        if (subnet->switches[id].managed == managed && subnet->switches[id].lid)
            route_switch(router, id);
    g_free(router->loads);
    g_free(router->hops);
}

void minhop_route(const Subnet *subnet, bool managed, Tables *tables)
{
    route_part(&(Router){.subnet = subnet, .tables = tables}, managed);
}

/* Within a rank the lower GUID is up. */
static int compare_ranks(const void *a, const void *b, void *context)
{
    const Router *router = context;
    SwitchId left = *(const SwitchId *)a;
    SwitchId right = *(const SwitchId *)b;
    if (router->ranks[left] != router->ranks[right])
        return router->ranks[left] < router->ranks[right] ? -1 : 1;
    const Switch *switches = router->subnet->switches;
    return switches[left].guid < switches[right].guid ? -1
                                                      : switches[left].guid > switches[right].guid;
}

void updn_route(const Subnet *subnet, Tables *tables)
{
    g_autofree uint32_t *ranks = subnet_ranks_from_top(subnet);
    g_autofree SwitchId *top_down = g_new(SwitchId, subnet->count);
    g_autofree uint32_t *depth = g_new(uint32_t, subnet->count);
    g_autofree bool *descends = g_new(bool, subnet->count);
    for (SwitchId id = 0; id < subnet->count; id++)
        top_down[id] = id;
    Router router = {
        subnet, tables, .ranks = ranks, .top_down = top_down, .depth = depth, .descends = descends};
    g_qsort_with_data(top_down, subnet->count, sizeof *top_down, compare_ranks, &router);
    for (uint32_t i = 0; i < subnet->count; i++)
        depth[top_down[i]] = i;
    route_part(&router, true);
}
