/* Devices that run an older firmware than another with their PSID. Other boards have other release
 * numbers, so nothing is compared across PSIDs. */
#include "inspector/checks/all.h"
#include "inspector/findings/tools.h"
#include "models/base/words.h"

typedef struct {
    const char *version;
    unsigned runs_it;
    unsigned devices;
} Fleet;

/* The newest version among the nodes with this PSID. However few run it, the others are the ones
 * to change: a downgrade may not even be supported. */
static Fleet fleet_of(const Snapshot *snapshot, const char *psid)
{
    Fleet fleet = {0};
    for (NodeId node = 0; node < snapshot->topology->node_count; node++) {
        const char *version = snapshot_text(snapshot, FIELD_FIRMWARE, node);
        if (!version || snapshot_text(snapshot, FIELD_PSID, node) != psid)
            continue;
        if (!fleet.version || words_compare(version, fleet.version) > 0)
            fleet = (Fleet){version, 0, fleet.devices};
        fleet.runs_it += words_compare(version, fleet.version) == 0;
        fleet.devices++;
    }
    return fleet;
}

static void judge_node(const Survey *survey, NodeId node, GHashTable *fleets, Finding *finding)
{
    const char *version = snapshot_text(survey->snapshot, FIELD_FIRMWARE, node);
    const char *psid = snapshot_text(survey->snapshot, FIELD_PSID, node);
    finding->population++;
    if (!version || !psid) {
        finding_node_gap(finding, survey->layout, node, "no firmware version and PSID were read");
        return;
    }
    if (!g_hash_table_contains(fleets, psid)) {
        Fleet newest = fleet_of(survey->snapshot, psid);
        g_hash_table_insert(fleets, (gpointer)psid, g_memdup2(&newest, sizeof newest));
    }
    const Fleet *fleet = g_hash_table_lookup(fleets, psid);
    if (words_compare(version, fleet->version) < 0)
        item_describe(item_due(finding_add_node(finding, survey->layout, node),
                               (Cell){.text = fleet->version}),
                      "runs %s; %u of the %u with PSID %s run%s the newer %s", version,
                      fleet->runs_it, fleet->devices, psid, fleet->runs_it == 1 ? "s" : "",
                      fleet->version);
}

static void report_outdated(const Survey *survey, NodeKind kind, Finding *finding)
{
    g_autoptr(GHashTable) fleets = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        if (survey->topology->nodes[node].kind == kind)
            judge_node(survey, node, fleets, finding);
    finding_require(
        finding, !finding_read_nothing(finding),
        tool_source(survey->topology, "firmware versions and PSIDs", "ibdiagnet's db_csv"));
}

static void check_switches(const Survey *survey, Finding *finding)
{
    report_outdated(survey, NODE_SWITCH, finding);
}

const Check CHECK_FIRMWARE_DRIFT = {
    .id = "firmware-drift",
    .noun = "switch",
    .predicate = "off the fleet's firmware",
    .run = check_switches,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_UPDATE_FIRMWARE},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare the switches' firmware releases.", .section = "NODES_INFO"},
};

static void check_adapters(const Survey *survey, Finding *finding)
{
    report_outdated(survey, NODE_ADAPTER, finding);
}

const Check CHECK_ADAPTER_FIRMWARE_DRIFT = {
    .id = "adapter-firmware-drift",
    .noun = "adapter",
    .predicate = "off the fleet's firmware",
    .run = check_adapters,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_UPDATE_FIRMWARE},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare the adapters' firmware releases.", .section = "NODES_INFO"},
};
