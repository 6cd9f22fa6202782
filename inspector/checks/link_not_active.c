/* A link that has trained carries nothing until a subnet manager makes it Active. And an adapter
 * whose link is down is on no walk of the fabric, so only its host's own listing shows it. */
#include "inspector/checks/all.h"
#include "inspector/checks/hints.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"
#include "models/evidence/subnet.h"
#include "models/fabric/labels.h"
#include "models/fabric/wire.h"

/* A GPU node has four adapters or more, and at most eight for jobs. */
enum { FEWEST_RAILS = 4, MOST_RAILS = 8, PORTS_LISTED = 4 };

static uint64_t state_at(const Survey *survey, PortId port)
{
    return port == NO_ID ? 0 : snapshot_number(survey->snapshot, FIELD_LOGICAL_STATE, port);
}

static void judge_link(const Survey *survey, PortId port, Finding *finding)
{
    PortId peer = survey->topology->ports[port].peer;
    if (!snapshot_link_waits(survey->snapshot, port))
        return;
    bool adapter_is_far = peer != NO_ID &&
                          topology_owner(survey->topology, port)->kind == NODE_SWITCH &&
                          topology_owner(survey->topology, peer)->kind != NODE_SWITCH;
    bool initializing =
        state_at(survey, port) == PORT_STATE_INIT || state_at(survey, peer) == PORT_STATE_INIT;
    item_describe(finding_add_link(finding, survey->layout, adapter_is_far ? peer : port),
                  "is up and stuck in %s, so it carries no data",
                  initializing ? "Initialize" : "Armed");
}

/* Hosts are often built with ports that nobody means to cable. */
static bool may_be_spare(const Survey *survey, NodeId adapter)
{
    uint64_t up = snapshot_number(survey->snapshot, FIELD_HOST_ADAPTERS_UP, adapter);
    unsigned rails = survey->whole && survey->layout->rails ? survey->layout->rails : MOST_RAILS;
    return up >= rails || (up > 0 && snapshot_number(survey->snapshot, FIELD_HOST_ADAPTERS,
                                                     adapter) < FEWEST_RAILS);
}

static const char *listed_name(const Survey *survey, NodeId adapter)
{
    const char *label = topology_node_label(survey->topology, adapter);
    const char *driver = snapshot_text(survey->snapshot, FIELD_DRIVER_NAME, adapter);
    return driver && !survey->topology->nodes[adapter].name.full
               ? words_intern("%s (%s)", driver, label)
               : label;
}

static void judge_listings(const Survey *survey, Finding *finding)
{
    g_autoptr(GPtrArray) spares = g_ptr_array_new();
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        if (!snapshot_known(survey->snapshot, FIELD_HOST_ADAPTERS, node) ||
            !topology_is_unplugged(survey->topology, node))
            continue;
        if (may_be_spare(survey, node)) {
            g_ptr_array_add(spares, (gpointer)listed_name(survey, node));
            continue;
        }
        finding->population++;
        Item *item = finding_add_port(finding, survey->layout,
                                      topology_next_port(survey->topology, node, 0));
        item->subject = listed_name(survey, node);
        item_describe(item, "is down by its host's own listing, in which %s of %s have a link",
                      words_number(snapshot_number(survey->snapshot, FIELD_HOST_ADAPTERS_UP, node)),
                      words_count(snapshot_number(survey->snapshot, FIELD_HOST_ADAPTERS, node),
                                  "InfiniBand adapter"));
    }
    sentences_add_names(finding->notes,
                        "Down, and taken for spare ports of hosts that have enough:", spares,
                        PORTS_LISTED);
}

static void run(const Survey *survey, Finding *finding)
{
    bool unmanaged = subnet_lacks_master(survey->snapshot); /* which is a finding of its own */
    FOR_EACH_VALUE (PortId, port, survey->links) {
        finding->population++;
        if (!state_at(survey, port) && !state_at(survey, survey->topology->ports[port].peer))
            finding_gap(finding, survey->layout, port, "no port state was read");
        else if (!unmanaged)
            judge_link(survey, port, finding);
    }
    if (finding->items->len > 0 && finding->items->len == finding->population)
        finding_note(finding, "No link is Active, so probably no subnet manager runs.");
    judge_listings(survey, finding);
    finding_require(finding, !finding_read_nothing(finding),
                    "port states, from iblinkinfo, ibdiagnet or ibstat");
}

static const char *recheck_active(const Recheck *recheck, const Item *item)
{
    const char *doubt = recheck_alive(recheck, item);
    PortId port = recheck_port(recheck, item, 0);
    return doubt || (port != NO_ID &&
                     snapshot_link_number(recheck->survey->snapshot, FIELD_LOGICAL_STATE, port) ==
                         PORT_STATE_ACTIVE)
               ? doubt
               : RECHECK_NOT_READ;
}

const Check CHECK_LINK_NOT_ACTIVE = {
    .id = "link-not-active",
    .applies = ON_INFINIBAND,
    .noun = "link",
    .predicate = "not active",
    .explained_by = {&CHECK_DARK, &CHECK_DUPLICATE_GUID},
    .run = run,
    .recheck = recheck_active,
    .repair = {REPAIR_ACTIVATE_PORT,
               .why_not = "nothing shows where a port that is down should lead"},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "A link that is up is not always Active. iblinkinfo shows both states.",
             .visit = SHOW_LINK,
             .section = "PORTS"},
    .shape = SHAPE_CROSS,
};
