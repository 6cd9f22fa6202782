#include "models/routing/compute.h"

#include "models/base/words.h"
#include "models/routing/engines.h"
#include "models/routing/ftree_shape.h"

const char *tables_ftree_refusal(const Snapshot *fabric, bool roots_given)
{
    if (snapshot_number(fabric, FIELD_CONFIGURED_LMC, 0) > 0)
        return words_keep("LMC is above 0");
    g_autoptr(Subnet) subnet = subnet_new(fabric);
    g_autoptr(Tree) tree = tree_new(subnet, roots_given);
    return words_keep(tree->refusal);
}

/* Port 0 is the switch itself. */
static void route_last_hops(const Switch *self, uint8_t *table)
{
    table[self->lid] = 0;
    for (unsigned i = 0; i < self->endpoint_count; i++)
        table[self->endpoints[i].lid] = self->endpoints[i].port;
    table[0] = NO_ROUTE;
}

Tables *tables_compute(const Snapshot *fabric, Routing routing, bool roots_given)
{
    g_autoptr(Subnet) subnet = subnet_new(fabric);
    Tables *tables = tables_new(fabric->topology, subnet->lid_count);
    if (routing == ROUTING_ADAPTIVE)
        updn_route(subnet, tables);
    else if (routing == ROUTING_MINHOP || !ftree_route(subnet, roots_given, tables))
        minhop_route(subnet, true, tables);
    minhop_route(subnet, false, tables);
    for (SwitchId id = 0; id < subnet->count; id++)
        route_last_hops(&subnet->switches[id], subnet_table(subnet, tables, id));
    return tables;
}
