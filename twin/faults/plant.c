/* From an order to events in the twin's queue and entries in its ledger. */
#include "twin/faults/fault.h"

#include "models/base/error.h"
#include "models/base/noise.h"
#include "models/base/words.h"
#include "twin/faults/schedule.h"
#include "twin/faults/select.h"
#include "twin/hardware/queue.h"
#include "twin/mad/managers.h"

typedef struct {
    Twin *twin;
    const FaultOrder *order;
    uint64_t key;
    bool *hit_ports; /* by any fault so far, with the far ends of their cables */
    bool *hit_nodes;
    bool *hit_hosts;
} Planting;

FaultOrder fault_order(const FaultKind *kind)
{
    FaultOrder order = {
        .kind = kind, .count = 1, .rail = NO_RAIL, .repair_s = NEVER, .until_s = NEVER};
    for (unsigned i = 0; i < EVENT_ARGUMENTS && kind->parameters[i].name; i++) {
        order.arguments[i] = kind->parameters[i].fallback;
        if (kind->parameters[i].type == PARAMETER_PAIR && i + 1 < EVENT_ARGUMENTS)
            order.arguments[i + 1] = order.arguments[i] + 1;
    }
    return order;
}

/* The stream belongs to what the order selects, not to its place in the list. */
static uint64_t order_key(const Twin *twin, const FaultOrder *order)
{
    uint64_t key = noise_key_text(twin->state->seed, order->kind->name);
    key = noise_key(noise_key(noise_key(key, order->tier), order->unit), order->rail);
    return noise_key_text(key + order->rack + ((uint64_t)order->row << 32), order->on_switch);
}

static void note_port(Planted *planted, PortId port)
{
    if (port != NO_ID && planted->port_count < MOST_PLANTED_PORTS)
        planted->ports[planted->port_count++] = port;
}

static void note_module(const Twin *twin, PortId port, Planted *planted)
{
    const TwinPort *self = state_port(twin->state, port);
    FOR_EACH_PORT (other, twin->as_built->topology, self->node)
        if (state_port(twin->state, other)->module == self->module)
            note_port(planted, other);
    uint32_t host = twin->layout->positions[self->node].host; /* a DGX's serves two adapters */
    for (unsigned rail = 0; host != NO_ID && rail < twin->layout->rails; rail++) {
        NodeId adapter = twin->layout->hosts[host].adapters[rail];
        PortId other = adapter == self->node ? NO_ID : layout_adapter_port(twin->layout, adapter);
        if (other != NO_ID && state_port(twin->state, other)->module == self->module)
            note_port(planted, other);
    }
}

/* A port whose cable moves to an empty one is left with nothing to show. */
static void note_links(const Port *ports, const uint32_t *targets, Planted *planted)
{
    for (size_t i = 0; i < 2 && targets[i] != NO_ID; i++) {
        PortId other = targets[1 - i];
        if (other == NO_ID || ports[other].peer != NO_ID || ports[targets[i]].peer == NO_ID)
            note_port(planted, targets[i]);
        note_port(planted, ports[targets[i]].peer);
    }
}

static void note_module_links(const Twin *twin, PortId port, Planted *planted)
{
    Planted module = {0};
    note_module(twin, port, &module);
    for (unsigned i = 0; i < module.port_count; i++)
        if (topology_is_cabled(twin->as_built->topology, module.ports[i]))
            note_links(twin->as_built->topology->ports, (uint32_t[]){module.ports[i], NO_ID},
                       planted);
}

static Planted ledger_entry(const Planting *planting, const TwinEvent *event)
{
    const FaultOrder *order = planting->order;
    Target target = order->kind->target;
    Planted planted = {order->kind,
                       order->at_s,
                       order->repair_s,
                       .nodes = {NO_ID, NO_ID},
                       .strike = *event,
                       .until_s = order->until_s,
                       .every_s = order->every_s};
    if (select_hits_devices(target))
        memcpy(planted.nodes, event->targets, sizeof planted.nodes);
    else if (target == TARGET_RECEIVER)
        note_port(&planted, event->targets[0]);
    else if (target == TARGET_OPTIC)
        note_module(planting->twin, event->targets[0], &planted);
    else if (target == TARGET_MODULE)
        note_module_links(planting->twin, event->targets[0], &planted);
    else
        note_links(planting->twin->as_built->topology->ports, event->targets, &planted);
    return planted;
}

static void mark_hit(Planting *planting, const Planted *planted)
{
    const Twin *twin = planting->twin;
    Planted reach = *planted;
    if (planted->kind->target == TARGET_RECEIVER)
        note_module(twin, planted->ports[0], &reach);
    for (unsigned i = 0; i < reach.port_count; i++) {
        PortId peer = twin->as_built->topology->ports[reach.ports[i]].peer;
        uint32_t host = select_host_of(twin, reach.ports[i]);
        planting->hit_ports[reach.ports[i]] = true;
        if (peer != NO_ID)
            planting->hit_ports[peer] = true;
        if (host != NO_ID)
            planting->hit_hosts[host] = true;
    }
    for (size_t i = 0; i < 2 && planted->nodes[i] != NO_ID; i++)
        planting->hit_nodes[planted->nodes[i]] = true;
}

static bool is_untouched(const Planting *planting, const Planted *planted)
{
    for (unsigned i = 0; i < planted->port_count; i++)
        if (planting->hit_ports[planted->ports[i]])
            return false;
    for (size_t i = 0; i < 2 && planted->nodes[i] != NO_ID; i++)
        if (planting->hit_nodes[planted->nodes[i]] ||
            (planted->kind->silences && manager_on(planting->twin->state, planted->nodes[i])))
            return false;
    return true;
}

static uint16_t kind_index(const FaultKind *kind)
{
    uint16_t index = 0;
    while (fault_kind_at(index) != kind)
        index++;
    return index;
}

enum { MOST_EVENTS_A_STRIKE = 3 };

/* Events of the same second keep the order in which they were planted. */
static void queue_event(TwinState *state, TwinEvent event)
{
    *state_event(state, state->event_count) = event;
    queue_set(state, timer_of_event(state->event_count++), event.at_s);
}

/* A repair ends the series. It has something to undo only if the fault is there at that moment. */
static void queue_events(TwinState *state, Planted *planted)
{
    TwinEvent event = planted->strike;
    planted->first_event = state->event_count;
    event.every_s = planted->every_s;
    event.last_s = planted->repair_s;
    queue_event(state, event);
    event.repairs = event.by_itself = true;
    event.at_s = planted->until_s;
    if (planted->until_s != NEVER &&
        (planted->repair_s == NEVER || planted->until_s < planted->repair_s))
        queue_event(state, event);
    event.by_itself = false;
    event.every_s = 0;
    event.at_s = planted->repair_s;
    if (planted->repair_s != NEVER && planted_is_active(planted, planted->repair_s - 1))
        queue_event(state, event);
    planted->event_count = state->event_count - planted->first_event;
}

static void commit(Planting *planting, TwinEvent event, bool continues)
{
    Planted planted = ledger_entry(planting, &event);
    planted.continues = continues;
    queue_events(planting->twin->state, &planted);
    g_array_append_val(planting->twin->ledger, planted);
    mark_hit(planting, &planted);
    for (size_t i = 0; planted.kind->plugs && i < 2; i++)
        papers_fit_spare(planting->twin, event.targets[i]);
}

/* False if the target cannot be hit, or must be untouched and is not. */
static bool strike(Planting *planting, uint32_t target, uint32_t partner, bool only_untouched)
{
    const FaultOrder *order = planting->order;
    const TwinState *state = planting->twin->state;
    TwinEvent events[MAX_RAILS];
    unsigned count = 0;
    for (unsigned part = 0; part < MAX(order->kind->parts, 1); part++) {
        TwinEvent *event = &events[count];
        *event = (TwinEvent){.at_s = order->at_s,
                             .kind = kind_index(order->kind),
                             .part = part,
                             .targets = {target, partner},
                             .key = noise_key(planting->key, target)};
        memcpy(event->arguments, order->arguments, sizeof event->arguments);
        memcpy(event->texts, order->texts, sizeof event->texts);
        if (order->kind->aim && !order->kind->aim(planting->twin, event))
            continue;
        Planted planted = ledger_entry(planting, event);
        if (only_untouched && !is_untouched(planting, &planted))
            return false;
        count++;
    }
    if (state->event_count + MOST_EVENTS_A_STRIKE * count > state->size.events)
        return false;
    for (unsigned i = 0; i < count; i++)
        commit(planting, events[i], i > 0);
    return count > 0;
}

static void group_free(gpointer links)
{
    if (links)
        g_array_unref(links);
}

/* By host: an array of its candidate links, in their order; or NULL. */
static GPtrArray *group_by_host(const Twin *twin, const GArray *candidates)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    g_ptr_array_set_size(groups, (int)twin->layout->host_count);
    FOR_EACH_VALUE (PortId, port, candidates) {
        uint32_t host = select_host_of(twin, port);
        if (host == NO_ID)
            continue;
        if (!groups->pdata[host])
            groups->pdata[host] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        g_array_append_val(groups->pdata[host], port);
    }
    return groups;
}

/* Strikes up to `most` of the targets that no fault has touched, and says how many. */
static unsigned strike_first(Planting *planting, const GArray *targets, unsigned most)
{
    unsigned struck = 0;
    for (unsigned i = 0; i < targets->len && struck < most; i++)
        struck += strike(planting, g_array_index(targets, uint32_t, i), NO_ID, true);
    return struck;
}

/* The same for the order's count, but `per_host` at a time on hosts that no fault has touched. */
static unsigned strike_host_links(Planting *planting, const GArray *candidates)
{
    const FaultOrder *order = planting->order;
    g_autoptr(GPtrArray) groups = group_by_host(planting->twin, candidates);
    unsigned struck = 0;
    for (unsigned i = 0; i < candidates->len && struck < order->count; i++) {
        uint32_t host = select_host_of(planting->twin, g_array_index(candidates, uint32_t, i));
        if (host != NO_ID && !planting->hit_hosts[host])
            struck += strike_first(planting, groups->pdata[host],
                                   MIN(order->per_host, order->count - struck));
    }
    return struck;
}

/* A link is among the candidates by either end, and is struck once. */
static unsigned strike_all(Planting *planting, const GArray *targets)
{
    if (!select_hits_devices(planting->order->kind->target) &&
        planting->order->kind->target != TARGET_HOST)
        return strike_first(planting, targets, targets->len);
    unsigned struck = 0;
    FOR_EACH_VALUE (uint32_t, target, targets)
        struck += strike(planting, target, NO_ID, false);
    return struck;
}

static bool plant_selected(Planting *planting, GError **error)
{
    const FaultOrder *order = planting->order;
    g_autoptr(GArray) candidates = select_candidates(planting->twin, order, planting->key, error);
    if (!candidates)
        return false;
    if (order->all)
        return strike_all(planting, candidates) > 0 ||
               error_set(error, "the selector leaves no target for %s: %s", order->kind->name,
                         select_floor_words(planting->twin));
    unsigned struck = order->per_host ? strike_host_links(planting, candidates)
                                      : strike_first(planting, candidates, order->count);
    return struck == order->count ||
           error_set(error,
                     "the count is %u, but the selector leaves only %s for %s in this "
                     "fabric (%s of %s)",
                     order->count, words_count(struck, "target"), order->kind->name,
                     words_count(planting->twin->layout->units, "unit"),
                     words_count(planting->twin->layout->rails, "rail"));
}

static bool plant_named(Planting *planting, GError **error)
{
    const FaultOrder *order = planting->order;
    g_autoptr(GArray) targets = select_named(planting->twin, order, error);
    unsigned step = order->kind->paired ? 2 : 1;
    for (unsigned i = 0; targets && i < targets->len; i += step) {
        bool has_partner = step == 2 && i + 1 < targets->len;
        uint32_t target = g_array_index(targets, uint32_t, i);
        uint32_t partner = has_partner ? g_array_index(targets, uint32_t, i + 1) : NO_ID;
        if (target == partner || !strike(planting, target, partner, false))
            return error_set(error, "%s cannot happen to '%s' in this fabric", order->kind->name,
                             (const char *)order->names->pdata[i]);
    }
    return targets != NULL;
}

static Planting planting_start(Twin *twin)
{
    Planting planting = {.twin = twin,
                         .hit_ports = g_new0(bool, twin->state->size.ports),
                         .hit_nodes = g_new0(bool, twin->state->size.nodes),
                         .hit_hosts = g_new0(bool, twin->layout->host_count)};
    FOR_EACH (Planted, planted, twin->ledger)
        mark_hit(&planting, planted);
    return planting;
}

static void planting_set_order(Planting *planting, const FaultOrder *order)
{
    planting->order = order;
    planting->key = order_key(planting->twin, order);
}

static void planting_finish(Planting *planting)
{
    g_free(planting->hit_ports);
    g_free(planting->hit_nodes);
    g_free(planting->hit_hosts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planting, planting_finish)

void twin_plant_each(Twin *twin, const GArray *orders)
{
    g_auto(Planting) planting = planting_start(twin);
    FOR_EACH (const AimedOrder, aimed, orders) {
        planting_set_order(&planting, &aimed->order);
        strike(&planting, aimed->target, NO_ID, true);
    }
}

static bool plant(Twin *twin, const FaultOrder *order, GError **error)
{
    if (!applies_to(order->kind->applies, twin->state->protocol))
        return error_set(error, "%s happens only on %s", order->kind->name,
                         applies_name(order->kind->applies));
    g_auto(Planting) planting = planting_start(twin);
    planting_set_order(&planting, order);
    if (order->kind->target == TARGET_SITE)
        return strike(&planting, NO_ID, NO_ID, false) ||
               error_set(error, "%s cannot happen in this fabric", order->kind->name);
    return order->names ? plant_named(&planting, error) : plant_selected(&planting, error);
}

bool twin_plant(Twin *twin, const FaultOrder *order, GError **error)
{
    TwinState *state = twin->state;
    unsigned entries = twin->ledger->len;
    uint32_t events = state->event_count;
    if (plant(twin, order, error))
        return true;
    g_array_set_size(twin->ledger, entries);
    while (state->event_count > events)
        queue_cancel(state, timer_of_event(--state->event_count));
    return false;
}
