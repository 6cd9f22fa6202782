#include "scenarios/outcomes/technician.h"

#include "inspector/checks/all.h"
#include "inspector/findings/check.h"
#include "models/base/words.h"
#include "scenarios/oracle/truth.h"
#include "twin/faults/repair.h"
#include "twin/hardware/identity.h"
#include "twin/sm/manager.h"
#include "twin/twin.h"

/* A cable takes its faults with it, and the twin's stay in their ports. So links are seen to before
 * any moves, and settings last, when all that they depend on is in place. */
typedef enum {
    STAGE_PARTS,
    STAGE_MOVES,
    STAGE_DARK_LINKS,
    STAGE_SETTINGS,
    STAGE_SCHEDULE,
    STAGES
} Stage;

enum { SWEEP_WAIT_S = 300 };

typedef struct {
    const char *act; /* interned, like the next three */
    const char *rule;
    const char *version;
    const char *subject;
    RepairKind kind;
    Spot at, to;
} Work;

static void read_step(Locator *locator, const Step *step, GArray *work)
{
    FindingItem first = g_array_index(step->closes, FindingItem, 0);
    const Check *check = first.finding->rule->check;
    const Place *place = step->place.label ? &step->place : first.item->places;
    Work one = {words_keep(step->act),
                words_keep(check->id),
                step->to,
                first.item->subject,
                check->repair.kind,
                .at = place->label ? locator_place(locator, place) : NO_SPOT,
                .to = NO_SPOT};
    bool by_tasks = step->tasks->len > 0 && one.kind != REPAIR_RESTORE_SWITCH;
    if (!by_tasks || one.kind == REPAIR_RECONNECT_CABLE)
        g_array_append_val(work, one);
    for (unsigned i = 0; by_tasks && i < step->tasks->len; i++) {
        const Task *task = &g_array_index(step->tasks, Task, i);
        one.at = locator_label(locator, task->at);
        one.to = task->to ? locator_label(locator, task->to) : NO_SPOT;
        g_array_append_val(work, one);
    }
}

GArray *technician_read(Locator *locator, const GPtrArray *steps)
{
    GArray *work = g_array_new(FALSE, FALSE, sizeof(Work));
    FOR_EACH_POINTER (const Step, step, steps)
        read_step(locator, step, work);
    return work;
}

static Stage stage_of(const Work *work)
{
    switch (work->kind) {
    case REPAIR_MOVE_CABLE:
    case REPAIR_REMOVE_CABLE:
        return STAGE_MOVES;
    case REPAIR_RECONNECT_CABLE:
    case REPAIR_ADD_UPLINKS:
        return STAGE_DARK_LINKS;
    case REPAIR_ACCOUNT_FOR_ASSET:
        return STAGE_SCHEDULE;
    default:
        return g_str_has_suffix(work->act, "-manager") || g_str_has_suffix(work->act, "-fabric")
                   ? STAGE_SETTINGS
                   : STAGE_PARTS;
    }
}

/* The step is done when the link is up, and takes in a new optic at either end if need be. */
static void bring_link_up(Twin *twin, PortId port)
{
    if (port == NO_ID)
        return;
    twin_repair_at(twin, "mend-link", NO_ID, port);
    const PortId ends[] = {port, state_port(twin->state, port)->cable};
    for (size_t i = 0; i < G_N_ELEMENTS(ends) && !state_port(twin->state, port)->width; i++)
        twin_repair_at(twin, "replace-module", NO_ID, ends[i]);
}

static void restore_uplinks(Twin *twin, NodeId node)
{
    if (node != NO_ID)
        FOR_EACH_PORT (port, twin->as_built->topology, node)
            if (layout_is_uplink(twin->layout, port) && !state_port(twin->state, port)->width)
                bring_link_up(twin, port);
}

/* A leaf that is known only by its absence is found by following its hosts' cables. */
static void restore_switch(Twin *twin, NodeId named)
{
    for (NodeId node = 0; node < twin->state->size.nodes; node++) {
        const TwinNode *self = state_node(twin->state, node);
        if (named == NO_ID ? self->tier != 1 || self->reachable : node != named)
            continue;
        twin_repair_at(twin, "restore-switch", node, NO_ID);
        /* Its step is done when all its links are up. */
        FOR_EACH_PORT (port, twin->as_built->topology, node)
            if (state_port(twin->state, port)->cable != NO_ID &&
                !state_port(twin->state, port)->width)
                bring_link_up(twin, port);
    }
}

static const char *flash(Twin *twin, const Work *work)
{
    if (work->at.node == NO_ID)
        return NULL;
    TwinNode *node = state_node(twin->state, work->at.node);
    const char *was =
        words_intern("%u.%u.%04u", node->firmware[0], node->firmware[1], node->firmware[2]);
    twin_repair_at(twin, work->act, work->at.node, NO_ID);
    identity_firmware(node, work->version);
    return words_compare(work->version, was) < 0
               ? words_intern("it takes %s back from firmware %s to %s", spot_label(twin, work->at),
                              was, work->version)
               : NULL;
}

static bool is_found_by(const FaultKind *kind, const Check *check)
{
    return g_strcmp0(kind->found_as, check->id) == 0;
}

static bool is_about(const Twin *twin, const Work *work, const Planted *planted)
{
    const FaultKind *kind = planted->kind;
    bool sweeps = work->kind == REPAIR_ACTIVATE_PORT || work->kind == REPAIR_ASSIGN_LID;
    bool starts = g_str_equal(work->act, "start-manager"); /* the standby at the lower priority */
    bool waits = is_found_by(kind, &CHECK_LINK_NOT_ACTIVE) || is_found_by(kind, &CHECK_NO_LID);
    if (work->kind == REPAIR_SCHEDULE_OPTIC && kind->target == TARGET_OPTIC)
        return work->at.port != NO_ID && state_port(twin->state, work->at.port)->module ==
                                             state_port(twin->state, planted->ports[0])->module;
    return g_strcmp0(kind->found_as, work->rule) == 0 || (sweeps && waits) ||
           (work->kind == REPAIR_ADD_DOCUMENT && kind->needs == (SEEN_TAKEOVER | SEEN_DATE)) ||
           (work->kind == REPAIR_SET_ROUTING && is_found_by(kind, &CHECK_ROUTING_FALLBACK)) ||
           (starts && is_found_by(kind, &CHECK_MANAGER_PRIORITY)) ||
           ((starts || (sweeps && !manager_was_found(twin->state))) &&
            kind->repaired_by & BY_STARTING_MANAGER);
}

/* Paperwork and settings are put right as a whole. */
static void work_at_a_desk(Twin *twin, const Work *work)
{
    FOR_EACH (Planted, planted, twin->ledger)
        if (planted_is_active(planted, twin->state->now_s) && is_about(twin, work, planted))
            twin_repair_fault(twin, planted);
    twin->state->subnet.roots_given |=
        work->kind == REPAIR_RESTORE_ROUTING || work->kind == REPAIR_SET_ROUTING;
    links_train(twin->state);
    if (g_str_equal(work->act, "start-manager"))
        manager_start_more(twin);
    manager_notice(twin->state);
}

/* What the other steps have not brought back is struck. An item of a lot may be any of them. */
static void strike_from_schedule(Twin *twin, const char *subject)
{
    twin_see_wiring(twin);
    for (unsigned i = 0; i < twin->schedule->len; i++) {
        const Asset *asset = &g_array_index(twin->schedule, Asset, i);
        bool meant = asset->serial == subject ||
                     (twin->unseen & SEEN_LISTED_OPTICS && asset->kind == ASSET_OPTIC &&
                      g_str_has_prefix(subject, asset->part));
        if (meant && truth_is_out_of_sight(twin->state, asset->serial)) {
            g_array_remove_index(twin->schedule, i);
            return;
        }
    }
}

static const char *do_work(Twin *twin, const Work *work)
{
    bool lays = work->at.port != NO_ID && work->to.port != NO_ID && work->at.port != work->to.port;
    if (lays)
        twin_lay_cable(twin, work->at.port, work->to.port);
    if (work->kind == REPAIR_ACCOUNT_FOR_ASSET)
        strike_from_schedule(twin, work->subject);
    if (work->kind == REPAIR_UPDATE_FIRMWARE)
        return flash(twin, work);
    if (work->kind == REPAIR_RESTORE_SWITCH)
        restore_switch(twin, work->at.node);
    else if (work->kind == REPAIR_ADD_UPLINKS)
        restore_uplinks(twin, work->at.node);
    else if (work->kind == REPAIR_RECONNECT_CABLE && (lays || g_str_equal(work->act, "mend-link")))
        bring_link_up(twin, work->at.port);
    else if (stage_of(work) == STAGE_SETTINGS || words_index(work->act, REPAIR_ACTS) < 0)
        work_at_a_desk(twin, work);
    else if (work->kind != REPAIR_MOVE_CABLE)
        twin_repair_at(twin, work->act, work->at.node, work->at.port);
    return NULL;
}

/* Parallel cables are alike, so a cable is in place if it leads to the device that it should. */
static bool is_in_place(const Twin *twin, PortId port)
{
    PortId far = links_peer(twin->state, port);
    return far != NO_ID &&
           state_port(twin->state, far)->node == topology_neighbour(twin->as_built->topology, port);
}

const char *technician_work(Twin *twin, const GArray *work)
{
    const TwinState *state = twin->state;
    g_autofree bool *was_in_place = g_new(bool, state->size.ports);
    for (PortId port = 0; port < state->size.ports; port++)
        was_in_place[port] =
            is_in_place(twin, port) && is_in_place(twin, state_port(state, port)->cable) &&
            !truth_is_withdrawn(state, twin->as_built->topology->ports[port].peer) &&
            !truth_is_withdrawn(
                state, twin->as_built->topology->ports[state_port(state, port)->cable].peer);
    const char *harm = NULL;
    for (Stage stage = 0; stage < STAGES; stage++) {
        if (stage == STAGE_SCHEDULE)
            twin_advance(twin, SWEEP_WAIT_S, NULL, NULL);
        FOR_EACH (const Work, one, work) {
            const char *done = stage_of(one) == stage ? do_work(twin, one) : NULL;
            harm = harm ? harm : done;
        }
    }
    for (PortId port = 0; !harm && port < state->size.ports; port++) {
        PortId cable = state_port(state, port)->cable;
        if (was_in_place[port] &&
            (cable == NO_ID ||
             state_port(state, cable)->node != topology_neighbour(twin->as_built->topology, port)))
            harm = words_intern("it pulls the sound cable in %s",
                                spot_label(twin, spot_of(twin, NO_ID, port)));
    }
    return harm;
}
