#include "twin/faults/repair.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/fabric/lookup.h"
#include "twin/faults/fault.h"
#include "twin/faults/schedule.h"
#include "twin/hardware/links.h"
#include "twin/hardware/queue.h"
#include "twin/sm/manager.h"

typedef enum { AT_NOTHING, AT_DEVICE, AT_LINK, AT_MODULE, AT_TWO_PORTS } ActTarget;

typedef struct {
    const char *name;
    ActTarget target;
    unsigned repairs;                                                    /* of RepairedBy */
    bool (*move)(TwinState *state, const PortId *ports, GError **error); /* for cables; or NULL */
} ActKind;

static bool swap_cables(TwinState *state, const PortId *ports, GError **error)
{
    if (state_port(state, ports[0])->cable == NO_ID || state_port(state, ports[1])->cable == NO_ID)
        return error_set(error, "one of those ports has no cable: use move-cable");
    links_swap(state, ports[0], ports[1]);
    return true;
}

static bool move_cable(TwinState *state, const PortId *ports, GError **error)
{
    if (state_port(state, ports[0])->cable == NO_ID || state_port(state, ports[1])->cable != NO_ID)
        return error_set(error, "the first port must have a cable, and the second none");
    if (state_port(state, ports[1])->module == NO_ID)
        return error_set(error, "the second port's cage has no module");
    links_swap(state, ports[0], ports[1]);
    return true;
}

static bool remove_cable(TwinState *state, const PortId *ports, GError **error)
{
    if (state_port(state, ports[0])->cable == NO_ID)
        return error_set(error, "that port has no cable");
    links_unplug(state, ports[0]);
    return true;
}

/* clang-format off */
#define ALL_ACTS(ROW) \
    ROW("swap-cables", AT_TWO_PORTS, 0, swap_cables) \
    ROW("move-cable", AT_TWO_PORTS, 0, move_cable) \
    ROW("remove-cable", AT_LINK, 0, remove_cable) \
    ROW("clean-link", AT_LINK, BY_CLEANING, NULL) \
    ROW("mend-link", AT_LINK, BY_RESEATING, NULL) \
    ROW("replace-module", AT_MODULE, BY_NEW_MODULE | BY_OWN_NEW_MODULE, NULL) \
    ROW("configure-port", AT_LINK, BY_PORT_SETTINGS, NULL) \
    ROW("restore-switch", AT_DEVICE, BY_RESTORING_SWITCH, NULL) \
    ROW("replace-power-supply", AT_DEVICE, BY_NEW_POWER_SUPPLY, NULL) \
    ROW("replace-fan", AT_DEVICE, BY_NEW_FAN, NULL) \
    ROW("restore-airflow", AT_DEVICE, BY_AIRFLOW, NULL) \
    ROW("update-firmware", AT_DEVICE, BY_FIRMWARE, NULL) \
    ROW("configure-device", AT_DEVICE, BY_DEVICE_SETTINGS, NULL) \
    ROW("reset-adapter", AT_DEVICE, BY_RESETTING_ADAPTER, NULL) \
    ROW("configure-fabric", AT_NOTHING, BY_MANAGER_SETTINGS, NULL) \
    ROW("start-manager", AT_NOTHING, BY_STARTING_MANAGER, NULL) \
    ROW("configure-manager", AT_NOTHING, BY_MANAGER_SETTINGS, NULL)
/* clang-format on */

#define AS_ACT(...) {__VA_ARGS__},
#define AS_NAME(name, ...) name,

static const ActKind ACTS[] = {ALL_ACTS(AS_ACT)};
const char *const REPAIR_ACTS[] = {ALL_ACTS(AS_NAME) NULL};

static bool find_targets(const Twin *twin, const ActKind *act, const char *const *targets,
                         uint32_t *ids, GError **error)
{
    static const struct {
        unsigned count;
        const char *words;
    } TAKES[] = {[AT_NOTHING] = {0, "no port or device"},
                 [AT_DEVICE] = {1, "one device"},
                 [AT_LINK] = {1, "one port"},
                 [AT_MODULE] = {1, "one port"},
                 [AT_TWO_PORTS] = {2, "two ports"}};
    if (g_strv_length((char **)targets) != TAKES[act->target].count)
        return error_set(error, "%s takes %s; put a name with a space in quotes", act->name,
                         TAKES[act->target].words);
    const Topology *topology = twin->as_built->topology;
    for (unsigned i = 0; targets[i]; i++) {
        if (!(act->target == AT_DEVICE ? topology_lookup_node : topology_lookup_port)(
                topology, targets[i], &ids[i], error))
            return false;
        PortId peer = act->target == AT_DEVICE ? NO_ID : topology->ports[ids[i]].peer;
        if (peer != NO_ID && !topology_is_cabled(topology, ids[i]))
            return error_set(error, "'%s' is inside a switch", targets[i]);
    }
    return ids[0] != ids[1] || ids[0] == NO_ID ||
           error_set(error, "those are one and the same port");
}

static bool touches(const TwinState *state, const ActKind *act, PortId visited, PortId port)
{
    uint32_t module = state_port(state, visited)->module;
    return port != NO_ID && (port == visited || (act->target == AT_MODULE && module != NO_ID &&
                                                 state_port(state, port)->module == module));
}

static bool is_repaired(const TwinState *state, const ActKind *act, uint32_t target,
                        const Planted *planted)
{
    unsigned ways = planted->kind->repaired_by & act->repairs;
    uint32_t hit = planted->strike.targets[0];
    if (planted->at_s > state->now_s || planted_is_over(planted, state->now_s) || !ways)
        return false;
    if (act->target == AT_NOTHING || act->target == AT_DEVICE)
        return act->target == AT_NOTHING || hit == target;
    return touches(state, act, target, hit) ||
           (ways != BY_OWN_NEW_MODULE &&
            touches(state, act, target, state_port(state, hit)->cable));
}

/* What the scenario has yet to do to this fault is called off. */
static void close_entry(TwinState *state, Planted *planted)
{
    planted->repair_s = state->now_s;
    for (uint32_t i = planted->first_event; i < planted->first_event + planted->event_count; i++) {
        queue_cancel(state, timer_of_event(i));
        if (state_event(state, i)->at_s > state->now_s)
            state_event(state, i)->at_s = INT32_MAX;
    }
}

static bool is_cabled_as_built(const Twin *twin, const Planted *planted)
{
    bool as_built = planted_is_active(planted, twin->state->now_s) && planted->kind->recables;
    for (unsigned i = 0; as_built && i < planted->port_count; i++)
        as_built = state_port(twin->state, planted->ports[i])->cable ==
                   twin->as_built->topology->ports[planted->ports[i]].peer;
    return as_built;
}

void twin_repair_fault(Twin *twin, Planted *planted)
{
    TwinEvent event = planted->strike;
    event.repairs = true;
    if (planted_is_active(planted, twin->state->now_s))
        fault_apply(twin->state, &event);
    close_entry(twin->state, planted);
}

static void repair_faults(Twin *twin, const ActKind *act, uint32_t target)
{
    FOR_EACH (Planted, planted, twin->ledger)
        if (is_repaired(twin->state, act, target, planted))
            twin_repair_fault(twin, planted);
        else if (act->move && is_cabled_as_built(twin, planted))
            close_entry(twin->state, planted);
}

static bool carry_out(Twin *twin, const ActKind *act, const uint32_t *ids, GError **error)
{
    state_lock(twin->state);
    bool done = !act->move || act->move(twin->state, ids, error);
    if (done) {
        repair_faults(twin, act, ids[0]);
        links_train(twin->state);
        manager_notice(twin->state);
    }
    state_unlock(twin->state);
    return done;
}

bool twin_repair(Twin *twin, const char *name, const char *const *targets, GError **error)
{
    int index = words_index(name, REPAIR_ACTS);
    if (index < 0)
        return error_set(error, "'%s' is no act on a fabric: %s", name,
                         words_suggest(name, REPAIR_ACTS));
    uint32_t ids[2] = {NO_ID, NO_ID};
    return find_targets(twin, &ACTS[index], targets, ids, error) &&
           carry_out(twin, &ACTS[index], ids, error);
}

void twin_repair_at(Twin *twin, const char *name, NodeId node, PortId port)
{
    const ActKind *act = &ACTS[words_index(name, REPAIR_ACTS)];
    uint32_t ids[2] = {act->target == AT_DEVICE ? node : port, NO_ID};
    if (ids[0] != NO_ID)
        carry_out(twin, act, ids, NULL);
}

static bool plug_cable(TwinState *state, const PortId *ports, GError **error G_GNUC_UNUSED)
{
    if (state_port(state, ports[0])->cable != ports[1])
        links_plug(state, ports[0], ports[1]);
    return true;
}

void twin_lay_cable(Twin *twin, PortId near, PortId far)
{
    const PortId ends[] = {near, far};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        papers_fit_spare(twin, ends[i]);
    carry_out(twin, &(ActKind){.target = AT_TWO_PORTS, .move = plug_cable}, ends, NULL);
}
