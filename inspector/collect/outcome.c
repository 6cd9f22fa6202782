#include "inspector/collect/outcome.h"

#include "inspector/survey/comparison.h"
#include "inspector/survey/lists.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

GPtrArray *outcome_silences(const Snapshot *snapshot)
{
    const Topology *topology = snapshot->topology;
    GPtrArray *sentences = g_ptr_array_new();
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology->ports[port].state == LINK_UP && topology->ports[port].peer == NO_ID)
            sentences_add(sentences, "%s is up, and nothing answered beyond it",
                          topology_port_label(topology, port));
    for (NodeId node = 0; node < topology->node_count; node++) {
        uint64_t lost = snapshot_number(snapshot, FIELD_UNANSWERED, node);
        if (lost > 0)
            sentences_add(sentences, "%s left %s unanswered", topology_node_label(topology, node),
                          words_count(lost, "request"));
    }
    g_ptr_array_sort(sentences, words_compare_indirect);
    return sentences;
}

ReadShare outcome_share(const Snapshot *snapshot, ReadKind kind)
{
    static const struct {
        Field field;
        const char *key;
        const char *name;
    } KINDS[READ_KINDS] = {
        [READ_COUNTERS] = {FIELD_LINK_DOWNED, "counters", "counters"},
        [READ_ERROR_RATIOS] = {FIELD_RAW_BER, "error_ratios", "error ratios"},
        [READ_MODULES] = {FIELD_MODULE_SERIAL, "modules", "modules"},
        [READ_FIRMWARE] = {FIELD_FIRMWARE, "firmware", "firmware"},
    };
    const Topology *topology = snapshot->topology;
    Field field = KINDS[kind].field;
    bool of_nodes = FIELDS[field].scope == SCOPE_NODE;
    ReadShare share = {KINDS[kind].key, KINDS[kind].name, of_nodes ? "device" : "linked port", 0,
                       0};
    for (uint32_t row = 0; row < snapshot_rows(snapshot, field); row++) {
        bool wanted = of_nodes ? topology->nodes[row].kind != NODE_AGGREGATION
                               : topology_is_cabled(topology, row);
        share.wanted += wanted;
        share.read += wanted && snapshot_known(snapshot, field, row);
    }
    return share;
}

static unsigned count_switches(const Topology *topology, const Topology *also_in)
{
    unsigned count = 0;
    for (const Node *node = topology->nodes; node < topology->nodes + topology->node_count; node++)
        count += node->kind == NODE_SWITCH && node->guid &&
                 topology_find_guid(also_in, node->guid) != NO_ID;
    return count;
}

bool outcome_is_other_fabric(const Snapshot *a, const Snapshot *b)
{
    return count_switches(a->topology, a->topology) > 0 &&
           count_switches(b->topology, b->topology) > 0 &&
           count_switches(a->topology, b->topology) == 0;
}

/* Names and wiring repeat from one hall to the next, so an inspection might accept this design. */
static const char *doubt_about(const Comparison *comparison, const Snapshot *snapshot)
{
    if (outcome_is_other_fabric(comparison->design, snapshot))
        return "None of the design's switch GUIDs is in this fabric.";
    if (snapshot_number(snapshot, FIELD_WHOLE_FABRIC, 0) &&
        2 * comparison->present_cables < comparison->planned_cables)
        return words_intern("Only %s of the design's %s are in this fabric.",
                            words_number(comparison->present_cables),
                            words_count(comparison->planned_cables, "cable"));
    return NULL;
}

const char *outcome_design_warning(const Papers *papers, const Snapshot *snapshot)
{
    if (!papers->design)
        return NULL;
    g_autoptr(GPtrArray) problems = g_ptr_array_new();
    g_autoptr(Comparison) comparison = comparison_new(papers, snapshot, problems);
    const char *doubt = doubt_about(comparison, snapshot);
    return doubt ? doubt : comparison_misfit(comparison);
}
