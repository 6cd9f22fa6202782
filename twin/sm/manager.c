#include "twin/sm/manager.h"

#include "models/base/count.h"
#include "models/base/each.h"
#include "models/routing/compute.h"
#include "twin/hardware/queue.h"
#include "twin/sm/log.h"

#include <inttypes.h>
#include <string.h>

enum { MASTER_PRIORITY = 15, STANDBY_PRIORITY = 14, USUAL_MANAGERS = 2 };

/* Assumed: how long the master waits for a lost link before it routes around it. */
enum { HOLD_DOWN_S = 10 };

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

/* The links that the master last routed over, and the LIDs, with the state's own indices. */
static Snapshot *routed_wiring(const Twin *twin)
{
    Snapshot *wiring = snapshot_copy(twin->as_built);
    for (PortId port = 0; port < twin->state->size.ports; port++) {
        snapshot_set_lid(wiring, port, state_port(twin->state, port)->lid);
        PortId peer = state_port(twin->state, port)->routed_to;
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
    g_autoptr(Snapshot) wiring = routed_wiring(twin);
    return tables_ftree_refusal(wiring, subnet->roots_given) ? ROUTING_MINHOP : ROUTING_FTREE;
}

static void load_tables(TwinState *state, const Tables *tables)
{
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

void manager_program_tables(const Twin *twin)
{
    TwinState *state = twin->state;
    if (state->subnet.tables_programmed)
        return;
    g_autoptr(Snapshot) wiring = routed_wiring(twin);
    g_autoptr(Tables) tables =
        tables_compute(wiring, state->subnet.active, state->subnet.roots_given);
    load_tables(state, tables);
}

Tables *manager_tables(const Twin *twin)
{
    const TwinState *state = twin->state;
    manager_program_tables(twin);
    unsigned lid_count = 0;
    for (NodeId node = 0; node < state->size.nodes; node++)
        lid_count = MAX(lid_count, state_node(state, node)->as_switch.table_filled);
    Tables *tables = tables_new(twin->as_built->topology, lid_count);
    for (NodeId node = 0; node < state->size.nodes; node++)
        if (tables->ports[node])
            memcpy(tables->ports[node], state_table(state, node),
                   state_node(state, node)->as_switch.table_filled);
    return tables;
}

bool manager_routes_are_whole(const TwinState *state)
{
    for (PortId id = 0; id < state->size.ports; id++) {
        const TwinPort *port = state_port(state, id);
        if (port->routed_to != (links_active_now(port) ? port->cable : NO_ID))
            return false;
    }
    return true;
}

static unsigned routing_settings(const TwinSubnet *subnet)
{
    return subnet->configured << 2 | subnet->roots_given << 1 | subnet->roots_wrong;
}

static void route(const Twin *twin)
{
    TwinState *state = twin->state;
    TwinSubnet *subnet = &state->subnet;
    for (PortId port = 0; port < state->size.ports; port++)
        state_port(state, port)->routed_to =
            links_is_stuck(state, state_port(state, port)) ? NO_ID : links_peer(state, port);
    subnet->routings++;
    subnet->routed_as = routing_settings(subnet);
    subnet->active = usable_engine(twin);
    subnet->tables_programmed = state_is_ethernet(state); /* it has none */
    if (state->daemons.sm_daemon)
        manager_program_tables(twin);
    manager_log(state, LOG_ROUTED, subnet->active);
    queue_cancel(state, timer_of(state, TIMER_REROUTE));
    if (subnet->active != ROUTING_ADAPTIVE)
        queue_set(state, timer_of(state, TIMER_JOBS), state->now_s);
}

void manager_reroute(const Twin *twin)
{
    queue_cancel(twin->state, timer_of(twin->state, TIMER_REROUTE));
    if (!manager_brings_links_up(twin->state))
        return;
    route(twin);
    manager_log(twin->state, LOG_SUBNET_UP, 0);
}

void manager_route_by(const Twin *twin, Routing engine, const Tables *tables)
{
    twin->state->subnet.configured = engine;
    twin->state->subnet.roots_given = true;
    twin->state->subnet.roots_wrong = false;
    route(twin);
    if (tables)
        load_tables(twin->state, tables);
}

typedef struct {
    bool activated;
    bool gained, lost; /* links, since the tables were computed */
} SweepResult;

/* A link that trained after the sweep began must wait for the next. */
static SweepResult activate(TwinState *state, int64_t began_s)
{
    SweepResult found = {0};
    for (PortId id = 0; id < state->size.ports; id++) {
        TwinPort *port = state_port(state, id);
        if (port->width && links_is_stuck(state, port)) {
            found.lost |= port->routed_to != NO_ID;
            continue;
        }
        bool late = port->width && !port->active && port->up_s > began_s;
        if (late)
            queue_hasten(state, timer_of(state, TIMER_SWEEP), port->up_s + SWEEP_S);
        found.activated |= port->width && !port->active && !late;
        port->active = port->width && !late;
        port->armed = false;
        found.gained |= port->active && port->routed_to != port->cable;
        found.lost |= !port->width && port->routed_to != NO_ID;
    }
    for (NodeId node = 0; node < state->size.nodes; node++) {
        state_node(state, node)->as_switch.active = true;
        state_node(state, node)->as_switch.table_top = state->size.table_lids - 1;
        state_node(state, node)->as_switch.ports_changed = false;
    }
    return found;
}

/* True if another manager leads now. */
static bool hold_election(TwinState *state)
{
    TwinSubnet *subnet = &state->subnet;
    int before = subnet->master;
    subnet->master = elect(state);
    subnet->failing_over = false;
    if (subnet->master < 0 || subnet->master == before)
        return false;
    manager_log(state, LOG_MASTER, 0);
    if (state->now_s > 0)
        state->log.takeovers_s[state->log.takeover_count++ % KEPT_TAKEOVERS] =
            (int32_t)state->now_s;
    return true;
}

void manager_sweep_if_due(const Twin *twin)
{
    TwinState *state = twin->state;
    TwinSubnet *subnet = &state->subnet;
    if (queue_due_s(state, timer_of(state, TIMER_SWEEP)) > state->now_s)
        return;
    queue_cancel(state, timer_of(state, TIMER_SWEEP));
    bool at_once = subnet->at_once;
    subnet->at_once = false;
    bool new_master = hold_election(state);
    /* Without a master the tables stay as they are, and no link that bounces comes back. */
    if (!manager_brings_links_up(state)) {
        links_move_tools_to_active_port(state);
        return;
    }
    SweepResult found = activate(state, at_once ? state->now_s : state->now_s - SWEEP_S);
    if (at_once || new_master || found.gained || subnet->routed_as != routing_settings(subnet))
        route(twin);
    else if (found.lost)
        queue_hasten(state, timer_of(state, TIMER_REROUTE), state->now_s - SWEEP_S + HOLD_DOWN_S);
    else
        queue_cancel(state, timer_of(state, TIMER_REROUTE));
    manager_log(state, LOG_SUBNET_UP, 0);
    if (found.activated || new_master)
        queue_set(state, timer_of(state, TIMER_JOBS), state->now_s);
    if (found.activated && state->flooded) {
        state->retrained = true;
        queue_set(state, timer_of(state, TIMER_LANES), state->now_s);
    }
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
    state->subnet =
        (TwinSubnet){.master = -1,
                     .configured = state_is_ethernet(state) ? ROUTING_ADAPTIVE : options->routing,
                     .roots_given = options->root_guids,
                     .own_partitions = !snapshot_has(twin->as_built, FIELD_PKEYS)};
    if (!state_is_ethernet(state))
        place_managers(twin);
    manager_notice(state);
    manager_sweep_if_due(twin);
}

void manager_start_more(const Twin *twin)
{
    TwinState *state = twin->state;
    unsigned running = 0;
    unsigned lowest = MASTER_PRIORITY;
    for (unsigned i = 0; i < state->subnet.manager_count; i++) {
        TwinManager *manager = &state->subnet.managers[i];
        /* The twin has one master, so of a split subnet it follows the collector's part. */
        manager->stopped |= !state_owner(state, manager->port)->reachable;
        running += manager_is_running(state, manager);
        lowest = MIN(lowest, manager->priority);
    }
    for (NodeId node = 0; node < state->size.nodes && running < USUAL_MANAGERS; node++) {
        unsigned before = state->subnet.manager_count;
        if (state_node(state, node)->kind == NODE_SWITCH && state_node(state, node)->reachable)
            add_manager(state, node, lowest - MIN(lowest, running + 1));
        running += state->subnet.manager_count - before;
    }
    manager_notice(state);
}

void manager_remove(const Twin *twin)
{
    TwinState *state = twin->state;
    state->subnet = (TwinSubnet){.master = -1, .tables_programmed = true};
    state->log = (TwinLog){0};
    queue_set(state, timer_of(state, TIMER_JOBS), state->now_s);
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

bool manager_add_member(Twin *twin, PortId id, unsigned partition)
{
    TwinPort *port = state_port(twin->state, id);
    unsigned slot = 0;
    while (slot < TWIN_PKEYS && port->pkeys[slot] && (port->pkeys[slot] & PKEY_NUMBER) != partition)
        slot++;
    if (slot == TWIN_PKEYS || port->pkeys[slot])
        return slot < TWIN_PKEYS;
    port->pkeys[slot] = PKEY_FULL | partition;
    g_array_append_val(twin->members, ((PartitionMember){partition, port->guid}));
    return true;
}

static int compare_partitions(gconstpointer a, gconstpointer b)
{
    return (int)((const PartitionMember *)a)->partition -
           (int)((const PartitionMember *)b)->partition;
}

static void write_partitions(const Twin *twin, Snapshot *snapshot)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%04x ALL_CAS=full", JOB_PKEY);
    if (twin->members)
        g_array_sort(twin->members, compare_partitions);
    unsigned last = JOB_PKEY;
    FOR_EACH (const PartitionMember, member, or_empty(twin->members)) {
        if (member->partition != last)
            g_string_append_printf(text, "\n%04x", last = member->partition);
        g_string_append_printf(text, " %016" PRIx64 "=full", member->guid);
    }
    g_string_append_printf(text, "\n%04x ALL=full", PKEY_NUMBER);
    snapshot_set_text(snapshot, FIELD_PARTITIONS, 0, text->str);
}

void manager_files(const Twin *twin, Snapshot *snapshot)
{
    const TwinState *state = twin->state;
    if (state_is_ethernet(state))
        return;
    manager_log_takeovers(state, snapshot);
    const TwinSubnet *subnet = &state->subnet;
    snapshot_set_text(snapshot, FIELD_ROUTING_ENGINES, 0, ROUTING_NAMES[subnet->configured]);
    snapshot_set_text(snapshot, FIELD_ACTIVE_ROUTING, 0, ROUTING_NAMES[subnet->active]);
    if (subnet->own_partitions)
        write_partitions(twin, snapshot);
}

void manager_note_static_routing(Snapshot *snapshot)
{
    for (NodeId node = 0; node < snapshot->topology->node_count; node++)
        if (snapshot->topology->nodes[node].kind == NODE_SWITCH)
            snapshot_set_number(snapshot, FIELD_ADAPTIVE_ROUTING, node, 0);
}
