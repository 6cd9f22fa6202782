#include "inspector/checks/all.h"
#include "inspector/checks/needs.h"
#include "models/base/tally.h"
#include "models/base/words.h"
#include "models/evidence/subnet.h"

#define DROPS "maps SL 0 to VL 15, which drops the traffic that jobs send by default"

/* What opensm.conf gives switches; or else the map that most devices of the kind have. */
static const char *expected_map(const Survey *survey, NodeKind kind)
{
    const char *configured = snapshot_text(survey->snapshot, FIELD_CONFIGURED_SL_TO_VL, 0);
    g_autoptr(Tally) tally = tally_new();
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        if (survey->topology->nodes[node].kind == kind &&
            snapshot_known(survey->snapshot, FIELD_SL_TO_VL, node))
            tally_add(tally,
                      GPOINTER_TO_SIZE(snapshot_text(survey->snapshot, FIELD_SL_TO_VL, node)));
    Winner usual = tally_close(tally);
    /* A device with fewer lanes than the file names folds the map, so the fleet's word comes first.
     */
    return winner_has_majority(usual) ? GSIZE_TO_POINTER(usual.value)
           : kind == NODE_SWITCH      ? configured
                                      : NULL;
}

static void judge_kind(const Survey *survey, NodeKind kind, Finding *finding)
{
    const char *expected = expected_map(survey, kind);
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        if (survey->topology->nodes[node].kind != kind)
            continue;
        const char *map = snapshot_text(survey->snapshot, FIELD_SL_TO_VL, node);
        finding->population++;
        if (!map) {
            finding_node_gap(finding, survey->layout, node, "no SL-to-VL map was read");
        } else if (sl_to_vl_drops(map) || (expected && map != expected)) {
            Item *item = finding_add_node(finding, survey->layout, node);
            item->due.text = expected;
            item->detail = sl_to_vl_drops(map)
                               ? DROPS
                               : words_intern("has %s, where its peers have %s", map, expected);
        }
    }
}

static void run(const Survey *survey, Finding *finding)
{
    if (snapshot_has(survey->snapshot, FIELD_SL_TO_VL)) {
        judge_kind(survey, NODE_SWITCH, finding);
        judge_kind(survey, NODE_ADAPTER, finding);
        return;
    }
    const char *configured = snapshot_text(survey->snapshot, FIELD_CONFIGURED_SL_TO_VL, 0);
    if (configured || snapshot_has(survey->snapshot, FIELD_ROUTING_ENGINES))
        finding_note(finding, "Judged from opensm.conf; only --live reads the devices' own maps.");
    else
        finding_needs(finding, COVERAGE_NONE, NEEDS_OPENSM);
    if (sl_to_vl_drops(configured))
        finding_add(finding, "opensm.conf")->detail = DROPS;
}

static const char *recheck_read_again(const Recheck *recheck, const Item *item)
{
    return recheck_reading(recheck, item, FIELD_SL_TO_VL);
}

const Check CHECK_SL_TO_VL = {
    .id = "sl-to-vl",
    .applies = ON_INFINIBAND,
    .noun = "device",
    .predicate = "with a bad SL-to-VL map",
    .run = run,
    .recheck = recheck_read_again,
    .repair = {.kind = REPAIR_SET_SL_TO_VL},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Read the SL-to-VL maps, with smpquery sl2vl.",
             .always = "smpquery -G sl2vl {guid} 1 | head -n 3"},
};
