#include "twin/assembly/papers.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/fabric/wire.h"
#include "twin/faults/fault.h"
#include "twin/faults/schedule.h"
#include "twin/faults/takeover.h"
#include "twin/hardware/identity.h"

enum { REFRESH_INTERVAL_S = 60 * DAY_S };

/* The document whose refreshes the event stops or resumes; DOCUMENT_COUNT for any other event. */
static Document document_frozen_by(const TwinEvent *event)
{
    const FaultKind *kind = fault_kind_at(event->kind);
    return kind == &FAULT_STALE_RUNBOOK    ? DOCUMENT_RUNBOOKS
           : kind == &FAULT_STALE_TAKEOVER ? (Document)event->arguments[1]
                                           : DOCUMENT_COUNT;
}

static void schedule_node(const Twin *twin, NodeId node)
{
    const TwinState *state = twin->state;
    const Topology *topology = twin->as_built->topology;
    const char *device = topology_node_label(topology, node);
    const TwinNode *self = state_node(state, node);
    if (self->kind == NODE_SWITCH) {
        Asset asset = {ASSET_SWITCH, words_keep(self->serial), words_keep(self->part),
                       .device = device};
        g_array_append_val(twin->schedule, asset);
    }
    FOR_EACH_PORT (port, topology, node)
        if (state_port(state, port)->module != NO_ID && state_port(state, port)->module_lane == 0)
            papers_schedule_optic(twin, port);
}

void papers_draw_up(Twin *twin)
{
    TwinState *state = twin->state;
    twin->schedule = g_array_new(FALSE, FALSE, sizeof(Asset));
    for (NodeId node = 0; node < state->size.nodes; node++)
        schedule_node(twin, node);
    state->licence = (Licence){.declared = true,

                               .holder = "the borrower",
                               .assignable = ANSWER_YES,
                               .expires = LICENCE_PERPETUAL,
                               .nodes = layout_count_machines(twin->layout),
                               .support_assignable = ANSWER_YES};
    g_strlcpy(state->licence.product, state_is_ethernet(state) ? "NetQ" : "UFM Enterprise",
              sizeof state->licence.product);
    state->takeover = (Takeover){.declared = true, .escrowed = ANSWER_YES};

    const TwinSubnet *subnet = &state->subnet;
    twin->intended_routing = state->ecmp ? "ecmp"
                             : subnet->configured == ROUTING_ADAPTIVE
                                 ? "adaptive"
                                 : ROUTING_NAMES[subnet->configured];
    if (subnet->master >= 0)
        twin->intended_master =
            topology_node_label(twin->as_built->topology,
                                state_port(state, subnet->managers[subnet->master].port)->node);
}

static Snapshot *design_now(const Twin *twin)
{
    Snapshot *design = NULL;
    for (PortId port = 0; port < twin->state->size.ports; port++)
        if (state_port(twin->state, port)->withdrawn) {
            design = design ? design : snapshot_copy(twin->as_built);
            topology_disconnect(design->topology, port);
        }
    return design ? design : snapshot_ref(twin->as_built);
}

static GArray *schedule_now(const Twin *twin)
{
    GArray *schedule = g_array_copy(twin->schedule);
    for (unsigned i = 0; i < twin->state->phantom_optics; i++) {
        char serial[TEXT_SIZE + 1];
        identity_serial(serial, sizeof serial, twin->state->seed, 'P', i);
        g_array_append_val(schedule, ((Asset){.kind = ASSET_OPTIC, .serial = words_keep(serial)}));
    }
    return schedule;
}

/* A document that no fault has frozen or withheld is refreshed on time. */
static Takeover takeover_now(const TwinState *state)
{
    Takeover takeover = state->takeover;
    Moment refreshed = state->start + state->now_s / REFRESH_INTERVAL_S * REFRESH_INTERVAL_S;
    for (Document document = 0; document < DOCUMENT_COUNT; document++)
        if (state->withheld_documents >> document & 1)
            takeover.updated[document] = MOMENT_UNKNOWN;
        else if (takeover.updated[document] == MOMENT_UNKNOWN)
            takeover.updated[document] = refreshed;
    return takeover;
}

void twin_papers(const Twin *twin, Papers *papers)
{
    papers->design = design_now(twin);
    papers->schedule = schedule_now(twin);
    papers->site.licence = twin->state->licence;
    papers->site.takeover = takeover_now(twin->state);
    Claims *claims = &papers->site.claims;
    claims->routing = claims->routing ? claims->routing : twin->intended_routing;
    claims->master = claims->master ? claims->master : twin->intended_master;
}

/* A fault that freezes a document says how old it is then, so no version of it is from between. */
static bool was_frozen(const TwinState *state, Document document, int64_t at_s)
{
    bool frozen = false;
    for (uint32_t i = 0; i < state->event_count; i++) {
        const TwinEvent *event = state_event(state, i);
        if (event->at_s > state->now_s || document_frozen_by(event) != document)
            continue;
        if (event->repairs)
            frozen &= event->at_s > at_s;
        else
            frozen |= event->at_s - (int64_t)event->arguments[0] < at_s;
    }
    return frozen;
}

static void add_earlier(GArray *refreshes, const Takeover *now, Document document, Moment date)
{
    if (document < DOCUMENT_COUNT && date / DAY_S < now->updated[document] / DAY_S)
        g_array_append_val(refreshes, ((Refresh){document, date / DAY_S * DAY_S}));
}

GArray *twin_takeover_refreshes(const Twin *twin)
{
    const TwinState *state = twin->state;
    Takeover now = takeover_now(state);
    GArray *refreshes = g_array_new(FALSE, FALSE, sizeof(Refresh));
    for (int64_t at_s = 0; at_s <= state->now_s; at_s += REFRESH_INTERVAL_S)
        for (Document document = 0; document < DOCUMENT_COUNT; document++)
            if (!was_frozen(state, document, at_s))
                add_earlier(refreshes, &now, document, state->start + at_s);
    for (uint32_t i = 0; i < state->event_count; i++) {
        const TwinEvent *event = state_event(state, i);
        Document document = event->at_s > state->now_s ? DOCUMENT_COUNT : document_frozen_by(event);
        int64_t age_s =
            document == DOCUMENT_COUNT || event->repairs ? 0 : (int64_t)event->arguments[0];
        add_earlier(refreshes, &now, document, state->start + event->at_s - age_s);
    }
    return refreshes;
}
