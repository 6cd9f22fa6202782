/* A switch that hashes as the one below it did gets only flows that made the same choice there, and
 * makes it again for them all. Most of its ways then stand idle. */
#include "inspector/checks/all.h"
#include "inspector/checks/class_ports.h"
#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/fabric/labels.h"

enum { SWITCHES_LISTED = 4 };

/* Several uplinks, or several cables to one switch below. */
static bool has_a_choice(const Survey *survey, NodeId node)
{
    const Topology *topology = survey->topology;
    g_autoptr(GHashTable) below = g_hash_table_new(NULL, NULL);
    FOR_EACH_PORT (port, topology, node)
        if (topology_is_trunk(topology, port) &&
            layout_is_uplink(survey->layout, topology->ports[port].peer) &&
            !g_hash_table_add(below, GUINT_TO_POINTER(topology_neighbour(topology, port) + 1)))
            return true;
    return layout_count_uplinks(survey->layout, node) > 1;
}

/* A spare switch that hangs from one leaf is on nobody's way. */
static bool is_on_a_way(const Layout *layout, NodeId node)
{
    const Topology *topology = layout->topology;
    NodeId first = NO_ID;
    FOR_EACH_PORT (port, topology, node) {
        if (!topology_is_trunk(topology, port) ||
            !layout_is_uplink(layout, topology->ports[port].peer))
            continue;
        if (first != NO_ID && topology_neighbour(topology, port) != first)
            return true;
        first = topology_neighbour(topology, port);
    }
    return layout_count_uplinks(layout, node) > 0;
}

static bool hashes(const Survey *survey, NodeId node)
{
    return snapshot_number(survey->snapshot, FIELD_ADAPTIVE_ROUTING, node) == 0;
}

/* Another chip has another function, whatever its seed. */
static bool hash_alike(const Snapshot *snapshot, NodeId a, NodeId b)
{
    const char *models[] = {snapshot_text(snapshot, FIELD_PSID, a),
                            snapshot_text(snapshot, FIELD_PSID, b)};
    return snapshot_real(snapshot, FIELD_HASH_SEED, a) ==
               snapshot_real(snapshot, FIELD_HASH_SEED, b) &&
           (!models[0] || !models[1] || models[0] == models[1]);
}

/* Adds to `alike` the switch, if it repeats the choice of one below it. */
static void judge_switch(const Survey *survey, NodeId node, GPtrArray *alike, Finding *finding)
{
    const Topology *topology = survey->topology;
    bool unread = !snapshot_known(survey->snapshot, FIELD_HASH_SEED, node);
    FOR_EACH_PORT (port, topology, node) {
        NodeId lower = topology_neighbour(topology, port);
        if (!topology_is_trunk(topology, port) ||
            !layout_is_uplink(survey->layout, topology->ports[port].peer) || !hashes(survey, lower))
            continue;
        unread |= !snapshot_known(survey->snapshot, FIELD_HASH_SEED, lower);
        if (hash_alike(survey->snapshot, node, lower) &&
            layout_count_uplinks(survey->layout, lower) > 1) {
            g_ptr_array_add(alike, (gpointer)topology_node_label(topology, node));
            return;
        }
    }
    if (unread)
        finding_node_gap(finding, survey->layout, node,
                         "its ECMP seed, or one below it, was not read");
}

static bool lacks_upper_switch(const Comparison *comparison)
{
    for (NodeId node = 0; comparison && node < comparison->design->topology->node_count; node++)
        if (comparison->switch_fates[node] == FATE_MISSING &&
            comparison->layout->positions[node].tier > 1)
            return true;
    return false;
}

static void run(const Survey *survey, Finding *finding)
{
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        if (survey->layout->positions[node].tier < 2)
            continue;
        finding->population++;
        if (hashes(survey, node) && is_on_a_way(survey->layout, node) && has_a_choice(survey, node))
            judge_switch(survey, node, alike, finding);
    }
    if (alike->len > 0)
        item_describe(finding_add(finding, "ECMP"),
                      "has the same seed as in the tier below at %s: %s",
                      words_count(alike->len, "switch"), words_list(alike, SWITCHES_LISTED));
    finding_require(finding,
                    finding->population > 0 ? !finding_read_nothing(finding) : survey->whole,
                    "the switches' neighbours, and their ECMP seeds from APPL_DB");
    if (!finding->needs && lacks_upper_switch(survey->comparison))
        finding_needs(finding, COVERAGE_PARTIAL, "the ECMP seeds of the switches that are missing");
}

static const char *recheck_seed(const Recheck *recheck, const Item *item G_GNUC_UNUSED)
{
    return recheck->finding->needs || recheck->finding->gaps->len > 0 ? RECHECK_NOT_READ : NULL;
}

const Check CHECK_POLARISED_HASH = {
    .id = "polarised-hash",
    .applies = ON_ETHERNET,
    .predicate = "hashing that polarises",
    .looks_at = "switch",
    .run = run,
    .recheck = recheck_seed,
    .repair = {.kind = REPAIR_SET_SEEDS},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare the ECMP seeds of the tiers.",
             .always = "grep -rh ecmp_hash_seed evidence | sort | uniq -c"},
};
