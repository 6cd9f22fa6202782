#include "models/evidence/incidents.h"

#include "models/base/each.h"
#include "models/base/noise.h"
#include "models/base/words.h"
#include "models/evidence/subnet.h"
#include "models/fabric/labels.h"
#include "models/fabric/wire.h"

const char *const INCIDENT_NAMES[] = {"flap-storm", "reboot", "failover", "heat", "outage", NULL};

/* A storm has at least so many drops, in all and for each day. */
static const double STORM_DROPS = 10;

/* What modules and switch chips are rated for. */
static const double MODULE_RATED_C = 70;
static const double CHIP_RATED_C = 100;

/* Two sightings that are less than this apart are one incident. */
enum { SAME_INCIDENT_S = 12 * HOUR_S };

/* Reading a fabric takes minutes, so the time at which a device seems to have started wavers. */
enum { BOOT_SLACK_S = 10 * MINUTE_S };

typedef struct {
    Moment booted, seen;
} Uptime;

struct Incidents {
    GPtrArray *all;
    GHashTable *latest;  /* by kind and place: the last incident there */
    GHashTable *uptimes; /* by GUID, of switches */
    uint64_t master;     /* its GUID; 0 until one is seen */
    Moment last_change;  /* of master, that has been counted */
    Moment first, now;
};

Incidents *incidents_new(void)
{
    Incidents *incidents = g_rc_box_new0(Incidents);
    incidents->all = g_ptr_array_new_with_free_func(g_free);
    incidents->latest = g_hash_table_new(NULL, NULL);
    incidents->uptimes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return incidents;
}

Incidents *incidents_ref(Incidents *incidents)
{
    return g_rc_box_acquire(incidents);
}

static void incidents_clear(gpointer data)
{
    Incidents *incidents = data;
    g_ptr_array_unref(incidents->all);
    g_hash_table_unref(incidents->latest);
    g_hash_table_unref(incidents->uptimes);
}

void incidents_unref(Incidents *incidents)
{
    g_rc_box_release_full(incidents, incidents_clear);
}

static gpointer key_of(IncidentKind kind, uint64_t guid, unsigned port)
{
    return GSIZE_TO_POINTER(noise_key(guid, port * INCIDENT_KINDS + kind));
}

static Incident *begin(Incidents *incidents, Incident incident)
{
    Incident *kept = g_memdup2(&incident, sizeof incident);
    g_ptr_array_add(incidents->all, kept);
    g_hash_table_insert(incidents->latest, key_of(kept->kind, kept->guid, kept->port), kept);
    return kept;
}

/* The incident that this sighting goes on with, or a new one. */
static Incident *sight(Incidents *incidents, Incident seen, Moment before)
{
    Incident *last =
        g_hash_table_lookup(incidents->latest, key_of(seen.kind, seen.guid, seen.port));
    last = last && before - last->to < SAME_INCIDENT_S ? last : begin(incidents, seen);
    last->to = incidents->now;
    return last;
}

static Incident at_node(IncidentKind kind, const Topology *topology, NodeId node, Moment at)
{
    return (Incident){
        kind, topology->nodes[node].guid, 0, topology_node_label(topology, node), at, at, 0, false};
}

static Incident at_port(IncidentKind kind, const Topology *topology, PortId port, Moment at)
{
    return (Incident){kind,
                      topology_owner(topology, port)->guid,
                      topology->ports[port].number,
                      topology_port_label(topology, port),
                      at,
                      at,
                      0,
                      false};
}

/* A link goes by its adapter, or else by its end with the lower GUID. */
static bool names_link(const Topology *topology, PortId port)
{
    const Node *near = topology_owner(topology, port);
    const Node *far = topology_owner(topology, topology->ports[port].peer);
    return near->kind != far->kind ? near->kind == NODE_ADAPTER : near->guid < far->guid;
}

/* A counter that has fallen was cleared, and holds what came after. */
static double drops_since(const Snapshot *before, const Snapshot *now, const PortId *earlier,
                          PortId port)
{
    double count = snapshot_real(now, FIELD_LINK_DOWNED, port);
    double was =
        earlier[port] == NO_ID ? NAN : snapshot_real(before, FIELD_LINK_DOWNED, earlier[port]);
    return count < was ? count : count - was;
}

static void watch_drops(Incidents *incidents, const Snapshot *before, const Snapshot *now,
                        const PortId *earlier)
{
    const Topology *topology = now->topology;
    for (PortId port = 0; port < topology->port_count; port++) {
        double drops = snapshot_number(now, FIELD_LINK_DOWNED, port)
                           ? drops_since(before, now, earlier, port)
                           : 0;
        if (!(drops > 0) || !topology_is_cabled(topology, port))
            continue;
        PortId peer = topology->ports[port].peer;
        double far_drops = drops_since(before, now, earlier, peer);
        bool names = names_link(topology, port);
        if (far_drops > drops || (far_drops == drops && !names))
            continue;
        sight(incidents, at_port(INCIDENT_FLAP_STORM, topology, names ? port : peer, before->taken),
              before->taken)
            ->amount += drops;
    }
}

static void watch_heat(Incidents *incidents, const Snapshot *now, NodeId node, Moment before)
{
    double chip_c = snapshot_real(now, FIELD_CHIP_TEMPERATURE_C, node);
    double module_c = 0;
    FOR_EACH_PORT (port, now->topology, node)
        module_c = fmax(module_c, snapshot_real(now, FIELD_MODULE_TEMPERATURE_C, port));
    if (module_c > MODULE_RATED_C || chip_c > CHIP_RATED_C) {
        Incident *heat =
            sight(incidents, at_node(INCIDENT_HEAT, now->topology, node, now->taken), before);
        heat->amount = fmax(heat->amount, module_c > MODULE_RATED_C ? module_c : chip_c);
    }
}

/* A switch that was seen to be away turns out to have been off. */
static void watch_uptime(Incidents *incidents, const Snapshot *now, NodeId node)
{
    uint64_t guid = now->topology->nodes[node].guid;
    int64_t uptime_s = (int64_t)MIN(snapshot_number(now, FIELD_UPTIME_S, node), UINT32_MAX);
    Uptime seen = {now->taken - uptime_s, now->taken};
    Uptime *was = g_hash_table_lookup(incidents->uptimes, GSIZE_TO_POINTER(guid));
    if (!was) {
        g_hash_table_insert(incidents->uptimes, GSIZE_TO_POINTER(guid),
                            g_memdup2(&seen, sizeof seen));
        return;
    }
    if (seen.booted > was->booted + BOOT_SLACK_S && seen.booted >= was->seen) {
        Incident *away = g_hash_table_lookup(incidents->latest, key_of(INCIDENT_OUTAGE, guid, 0));
        Incident reboot = at_node(INCIDENT_REBOOT, now->topology, node, seen.booted);
        if (away && away->from > was->seen) {
            g_hash_table_remove(incidents->latest, key_of(INCIDENT_OUTAGE, guid, 0));
            reboot.from = MIN(away->from, reboot.to);
            *away = reboot;
        } else {
            begin(incidents, reboot);
        }
    }
    *was = seen;
}

static GHashTable *hosts_in(const Topology *topology)
{
    GHashTable *hosts = g_hash_table_new(NULL, NULL);
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_ADAPTER && topology->nodes[node].name.host)
            g_hash_table_add(hosts, (gpointer)topology->nodes[node].name.host);
    return hosts;
}

static bool is_still_dark(const Topology *topology, const Incident *dark)
{
    NodeId node = topology_find_guid(topology, dark->guid);
    PortId port =
        node == NO_ID || !dark->port ? NO_ID : topology_find_port(topology, node, dark->port);
    return node == NO_ID || (port != NO_ID && topology->ports[port].state == LINK_DOWN);
}

/* A host that is gone altogether was switched off, which is no fault of the fabric. */
static void watch_links(Incidents *incidents, const Snapshot *before, const Snapshot *now,
                        const PortId *earlier)
{
    const Topology *was = before->topology;
    FOR_EACH_POINTER (Incident, dark, incidents->all)
        if (dark->kind == INCIDENT_OUTAGE && dark->to == before->taken &&
            is_still_dark(now->topology, dark))
            dark->to = now->taken;
    g_autoptr(GHashTable) hosts = was == now->topology ? NULL : hosts_in(now->topology);
    for (PortId port = 0; hosts && port < now->topology->port_count; port++) {
        PortId old = earlier[port];
        if (now->topology->ports[port].state != LINK_DOWN || old == NO_ID ||
            !topology_is_cabled(was, old))
            continue;
        NodeId far = topology_neighbour(was, old);
        bool is_gone = topology_find_guid(now->topology, was->nodes[far].guid) == NO_ID;
        PortId named = names_link(was, old) ? old : was->ports[old].peer;
        if (was->nodes[far].kind == NODE_SWITCH && is_gone)
            sight(incidents, at_node(INCIDENT_OUTAGE, was, far, now->taken), before->taken);
        else if (!is_gone || g_hash_table_contains(hosts, was->nodes[far].name.host))
            sight(incidents, at_port(INCIDENT_OUTAGE, was, named, now->taken), before->taken);
    }
}

static void count_change(Incidents *incidents, Moment at)
{
    Incident *last = g_hash_table_lookup(incidents->latest, key_of(INCIDENT_FAILOVER, 0, 0));
    if (!last || last->amount > 1)
        last = begin(incidents, (Incident){INCIDENT_FAILOVER,
                                           .place = words_keep("the subnet manager"), .from = at});
    last->to = incidents->last_change = at;
    last->amount++;
}

/* The log has every change. Without one, only those that last until the next snapshot show. */
static void watch_master(Incidents *incidents, const Snapshot *now)
{
    const char *changes = snapshot_text(now, FIELD_MASTER_CHANGES, 0);
    bool logged = changes != NULL;
    for (Moment at = master_changes_next(&changes); at; at = master_changes_next(&changes))
        if (at > incidents->last_change && at <= now->taken)
            count_change(incidents, at);
    uint64_t master = 0;
    unsigned masters = 0;
    for (NodeId node = 0; node < now->topology->node_count; node++)
        if (snapshot_number(now, FIELD_SM_STATE, node) == SM_MASTER) {
            master = now->topology->nodes[node].system_guid ? now->topology->nodes[node].system_guid
                                                            : now->topology->nodes[node].guid;
            masters++;
        }
    if (masters == 1 && incidents->master && master != incidents->master && !logged)
        count_change(incidents, now->taken);
    incidents->master = masters == 1 ? master : incidents->master;
}

static bool is_recent(const Incidents *incidents, const Incident *incident)
{
    return incidents->now - incident->to <= (Moment)INCIDENT_DAYS * DAY_S;
}

static void forget_old(Incidents *incidents)
{
    for (unsigned i = incidents->all->len; i-- > 0;) {
        Incident *old = incidents->all->pdata[i];
        gpointer key = key_of(old->kind, old->guid, old->port);
        if (is_recent(incidents, old))
            continue;
        if (g_hash_table_lookup(incidents->latest, key) == old)
            g_hash_table_remove(incidents->latest, key);
        g_ptr_array_remove_index_fast(incidents->all, i);
    }
}

void incidents_add(Incidents *incidents, const Snapshot *before, const Snapshot *now,
                   const PortId *earlier)
{
    if (now->taken == MOMENT_UNKNOWN)
        return;
    Moment last = incidents->now;
    incidents->now = now->taken;
    incidents->first = incidents->first ? incidents->first : now->taken;
    if (before && before->taken != MOMENT_UNKNOWN) {
        watch_drops(incidents, before, now, earlier);
        watch_links(incidents, before, now, earlier);
    }
    for (NodeId node = 0; node < now->topology->node_count; node++) {
        watch_heat(incidents, now, node, last);
        if (now->topology->nodes[node].kind == NODE_SWITCH &&
            snapshot_known(now, FIELD_UPTIME_S, node))
            watch_uptime(incidents, now, node);
    }
    watch_master(incidents, now);
    forget_old(incidents);
}

static int compare_incidents(gconstpointer a, gconstpointer b)
{
    const Incident *x = a;
    const Incident *y = b;
    return x->from != y->from   ? (x->from > y->from) - (x->from < y->from)
           : x->kind != y->kind ? (int)x->kind - (int)y->kind
           : x->to != y->to     ? (x->to > y->to) - (x->to < y->to)
                                : words_compare(x->place, y->place);
}

GArray *incidents_list(const Incidents *incidents)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Incident));
    FOR_EACH_POINTER (const Incident, kept, incidents->all) {
        Incident incident = *kept;
        double days = fmax((double)(incident.to - incident.from) / DAY_S, 1);
        bool is_event = incident.kind == INCIDENT_REBOOT || incident.kind == INCIDENT_FAILOVER;
        incident.ongoing = !is_event && incident.to == incidents->now;
        if ((incident.guid || incident.kind == INCIDENT_FAILOVER) &&
            (incident.kind != INCIDENT_FLAP_STORM || incident.amount >= STORM_DROPS * days))
            g_array_append_val(list, incident);
    }
    g_array_sort(list, compare_incidents);
    return list;
}

int64_t incidents_watched_s(const Incidents *incidents)
{
    return incidents->now - incidents->first;
}
