#include "twin/sm/manager.h"

#include "models/routing/compute.h"

#include <string.h>

enum { MASTER_PRIORITY = 15, STANDBY_PRIORITY = 14, USUAL_MANAGERS = 2 };

/* Jobs run in partition 1; the default one is for management. */
enum { JOB_PKEY = 1 };
#define PARTITIONS "0001 ALL_CAS=full\n7fff ALL=full"

static void add_manager(TwinState *state, NodeId node, unsigned priority)
{
    TwinSubnet *subnet = &state->subnet;
    if (subnet->manager_count == MOST_MANAGERS || manager_on(state, node))
        return;
    for (unsigned number = 1; number <= state_node(state, node)->port_count; number++)
        if (links_peer(state, state_find_port(state, node, number)) != NO_ID) {
            subnet->managers[subnet->manager_count++] =
                (TwinManager){.port = state_find_port(state, node, number), .priority = priority};
            return;
        }
}

static void add_usual_manager(TwinState *state, NodeId node)
{
    if (state->subnet.manager_count < USUAL_MANAGERS)
        add_manager(state, node, state->subnet.manager_count ? STANDBY_PRIORITY : MASTER_PRIORITY);
}

/* The highest priority leads, and on a tie the lower GUID. */
static int elect(const TwinState *state)
{
    const TwinManager *managers = state->subnet.managers;
    const TwinManager *best = NULL;
    for (const TwinManager *next = managers; next < managers + state->subnet.manager_count; next++)
        if (manager_is_running(state, next) &&
            (!best || next->priority > best->priority ||
             (next->priority == best->priority &&
              state_owner(state, next->port)->guid < state_owner(state, best->port)->guid)))
            best = next;
    return best ? (int)(best - managers) : -1;
}

/* Where a recording found them; or else on hosts called ufm, or in the topmost switches. */
static void place_managers(const Twin *twin)
{
    TwinState *state = twin->state;
    const Snapshot *built = twin->as_built;
    for (NodeId node = 0; node < state->size.nodes; node++)
        if (snapshot_known(built, FIELD_SM_STATE, node))
            add_manager(state, node,
                        MIN(snapshot_number(built, FIELD_SM_PRIORITY, node), SM_HIGHEST_PRIORITY));
    TwinManager *managers = state->subnet.managers;
    int leader = elect(state);
    if (leader >= 0) { /* the first is the one that is meant to lead */
        TwinManager first = managers[0];
        managers[0] = managers[leader];
        managers[leader] = first;
        return;
    }
    const char *last_host = NULL;
    for (NodeId node = 0; node < state->size.nodes; node++) {
        const char *host = built->topology->nodes[node].name.host;
        if (host && host != last_host && g_ascii_strncasecmp(host, "ufm", 3) == 0)
            add_usual_manager(state, node);
        last_host = host;
    }
    for (unsigned tier = twin->layout->tiers + 1; tier-- > 0;)
        for (NodeId node = 0; node < state->size.nodes; node++)
            if (state_node(state, node)->tier == tier &&
                state_node(state, node)->kind != NODE_AGGREGATION)
                add_usual_manager(state, node);
}

/* The links that are up and the LIDs, with the state's own indices. */
static Snapshot *wiring_now(const Twin *twin)
{
    Snapshot *wiring = snapshot_copy(twin->as_built);
    for (PortId port = 0; port < twin->state->size.ports; port++) {
        snapshot_set_lid(wiring, port, state_port(twin->state, port)->lid);
        PortId peer = links_peer(twin->state, port);
        if (peer == NO_ID)
            topology_disconnect(wiring->topology, port);
        else if (peer != wiring->topology->ports[port].peer)
            topology_connect(wiring->topology, port, peer);
    }
    return wiring;
}

/* An engine that cannot route the fabric gives way to minhop, and only the log says so. */
static Routing usable_engine(const Twin *twin)
{
    const TwinSubnet *subnet = &twin->state->subnet;
    if (subnet->roots_wrong)
        return ROUTING_MINHOP;
    if (subnet->configured != ROUTING_FTREE)
        return subnet->configured;
    g_autoptr(Snapshot) wiring = wiring_now(twin);
    return tables_ftree_refusal(wiring, subnet->roots_given) ? ROUTING_MINHOP : ROUTING_FTREE;
}

void manager_program_tables(const Twin *twin)
{
    TwinState *state = twin->state;
    if (state->subnet.tables_programmed)
        return;
    g_autoptr(Snapshot) wiring = wiring_now(twin);
    g_autoptr(Tables) tables =
        tables_compute(wiring, state->subnet.active, state->subnet.roots_given);
    for (NodeId node = 0; node < state->size.nodes; node++)
        if (tables->ports[node]) {
            TwinSwitch *self = &state_node(state, node)->as_switch;
            memcpy(state_table(state, node), tables->ports[node], tables->lid_count);
            self->table_filled = tables->lid_count;
            self->table_top = MAX(tables->lid_count, state->size.table_lids) - 1;
        }
    state->subnet.tables_programmed = true;
    state->subnet.tables_by_sets = false;
}

static void activate(TwinState *state)
{
    for (PortId port = 0; port < state->size.ports; port++) {
        state_port(state, port)->active = state_port(state, port)->width > 0;
        state_port(state, port)->armed = false;
    }
    for (NodeId node = 0; node < state->size.nodes; node++) {
        state_node(state, node)->as_switch.active = true;
        state_node(state, node)->as_switch.table_top = state->size.table_lids - 1;
        state_node(state, node)->as_switch.ports_changed = false;
    }
}

void manager_sweep_if_due(const Twin *twin)
{
    TwinState *state = twin->state;
    TwinSubnet *subnet = &state->subnet;
    if (subnet->sweep_s == NEVER || subnet->sweep_s > state->now_s)
        return;
    subnet->sweep_s = NEVER;
    subnet->master = elect(state);
    if (subnet->master < 0) /* the tables stay as they are, and no link that bounces comes back */
        return;
    activate(state);
    subnet->sweeps++;
    subnet->active = usable_engine(twin);
    subnet->tables_programmed = false;
    if (subnet->active != ROUTING_ADAPTIVE || state->daemons.sm_daemon)
        manager_program_tables(twin);
}

void manager_install(Twin *twin, const TwinOptions *options)
{
    TwinState *state = twin->state;
    for (PortId port = 0; port < state->size.ports; port++) {
        uint16_t *keys = state_port(state, port)->pkeys;
        if (keys[0]) /* a recording gave them */
            continue;
        keys[0] = PKEY_FULL | PKEY_NUMBER;
        keys[1] = state_owner(state, port)->kind == NODE_SWITCH ? 0 : PKEY_FULL | JOB_PKEY;
    }
    for (NodeId node = 0; node < state->size.nodes; node++)
        state_node(state, node)->as_switch.pkeys[0] = PKEY_FULL | PKEY_NUMBER;
    state->subnet = (TwinSubnet){.configured = options->routing,
                                 .roots_given = options->root_guids,
                                 .own_partitions = !snapshot_has(twin->as_built, FIELD_PKEYS)};
    place_managers(twin);
    manager_sweep_if_due(twin);
}

void manager_remove(const Twin *twin)
{
    TwinState *state = twin->state;
    state->subnet = (TwinSubnet){.master = -1, .sweep_s = NEVER, .tables_programmed = true};
    state->planar = false; /* Debian's OpenSM knows nothing of planes */
    for (unsigned lid = 0; lid <= MAX_UNICAST_LID; lid++)
        state->node_of_lid[lid] = NO_ID;
    for (NodeId node = 0; node < state->size.nodes; node++) {
        state_node(state, node)->lid = 0;
        state_node(state, node)->as_switch =
            (TwinSwitch){.ports_changed = true, .pkeys = {PKEY_FULL | PKEY_NUMBER}};
    }
    for (PortId id = 0; id < state->size.ports; id++) {
        TwinPort *port = state_port(state, id);
        port->lid = 0;
        port->active = false;
        memset(port->pkeys, 0, sizeof port->pkeys);
        port->pkeys[0] = PKEY_FULL | PKEY_NUMBER;
    }
}

void manager_files(const TwinState *state, Snapshot *snapshot)
{
    const TwinSubnet *subnet = &state->subnet;
    snapshot_set_text(snapshot, FIELD_ROUTING_ENGINES, 0, ROUTING_NAMES[subnet->configured]);
    snapshot_set_text(snapshot, FIELD_ACTIVE_ROUTING, 0, ROUTING_NAMES[subnet->active]);
    if (subnet->own_partitions)
        snapshot_set_text(snapshot, FIELD_PARTITIONS, 0, PARTITIONS);
}

void manager_note_static_routing(Snapshot *snapshot)
{
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        if (snapshot->topology->nodes[node].kind == NODE_SWITCH)
            snapshot_set_number(snapshot, FIELD_ADAPTIVE_ROUTING, node, 0);
}
