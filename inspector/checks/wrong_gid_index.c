/* A job is given one GID index for all its hosts. */
#include "inspector/checks/all.h"
#include "inspector/checks/class_ports.h"
#include "inspector/survey/listed_adapters.h"
#include "models/base/tally.h"

/* An adapter whose link is down may be a spare, so it counts only if its host's jobs name an index.
 */
static bool is_judged(const Survey *survey, NodeId node)
{
    if (is_listed_adapter(survey->topology, node))
        return snapshot_known(survey->snapshot, FIELD_GID_INDEX, node) &&
               snapshot_known(survey->snapshot, FIELD_CONFIGURED_GID_INDEX, node);
    PortId port = survey->topology->nodes[node].kind == NODE_ADAPTER
                      ? topology_next_port(survey->topology, node, 0)
                      : NO_ID;
    return port != NO_ID && class_crosses(survey, port);
}

static void run(const Survey *survey, Finding *finding)
{
    const Snapshot *snapshot = survey->snapshot;
    g_autoptr(Tally) tally = tally_new();
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        finding->population += is_judged(survey, node);
        if (is_judged(survey, node) && snapshot_known(snapshot, FIELD_GID_INDEX, node))
            tally_add(tally, snapshot_number(snapshot, FIELD_GID_INDEX, node));
    }
    Winner usual = tally_close(tally);
    if (!finding_require(finding, usual.cast > 0, "the hosts' GID tables, from show_gids"))
        return;
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        if (!is_judged(survey, node))
            continue;
        bool told = snapshot_known(snapshot, FIELD_CONFIGURED_GID_INDEX, node);
        unsigned own = snapshot_number(snapshot, FIELD_GID_INDEX, node);
        unsigned due =
            told ? snapshot_number(snapshot, FIELD_CONFIGURED_GID_INDEX, node) : usual.value;
        if (!snapshot_known(snapshot, FIELD_GID_INDEX, node)) {
            finding_node_gap(finding, survey->layout, node,
                             class_gap_reason(survey, node, "no IPv4 RoCE v2 GID was read"));
        } else if (own != due && (told || winner_has_majority(usual))) {
            Item *item = item_due(finding_add_node(finding, survey->layout, node), (Cell){due});
            item->inferred = !told;
            item_describe(item, "has its RoCE v2 GID at index %u, and %s %u", own,
                          told ? "NCCL_IB_GID_INDEX is" : "most adapters at", due);
        }
    }
}

static const char *recheck_gid(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item, FIELD_GID_INDEX);
}

const Check CHECK_WRONG_GID_INDEX = {
    .id = "wrong-gid-index",
    .applies = ON_ETHERNET,
    .noun = "adapter",
    .predicate = "with the wrong GID index",
    .run = run,
    .recheck = recheck_gid,
    .repair = {.kind = REPAIR_SET_GID},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Compare the index of each adapter's IPv4 RoCE v2 GID, by show_gids.",
             .always = "grep -rh ':ffff:.*v2' evidence | cut -f 3 | sort | uniq -c"},
};
