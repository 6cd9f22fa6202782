#include "inspector/checks/all.h"
#include "inspector/checks/needs.h"
#include "inspector/findings/margins.h"
#include "models/base/words.h"

enum { MAX_UNANSWERED };

static bool is_lossy(const Survey *survey, const Rule *rule, NodeId node)
{
    return node != NO_ID &&
           snapshot_real(survey->snapshot, FIELD_UNANSWERED, node) > rule->limits[MAX_UNANSWERED];
}

/* The planned device at the far end of a port of the fabric, or NO_ID. */
static NodeId planned_beyond(const Survey *survey, PortId port)
{
    PortId planned = survey->comparison ? match_port_back(survey->comparison->match, port) : NO_ID;
    return planned == NO_ID ? NO_ID : topology_neighbour(survey->comparison->match->from, planned);
}

/* A link that is up has something at its far end. `silent` counts such links by planned device. */
static void judge_loose_end(const Survey *survey, PortId port, unsigned *silent, Finding *finding)
{
    NodeId planned = planned_beyond(survey, port);
    NodeId actual = planned == NO_ID ? NO_ID : survey->comparison->match->forward[planned];
    /* A device that answers well elsewhere is not what this cable leads to. */
    if (planned == NO_ID ||
        (actual != NO_ID && snapshot_real(survey->snapshot, FIELD_UNANSWERED, actual) == 0))
        finding_add_port(finding, survey->layout, port)->detail =
            "is up, and the device at its far end could not be read";
    else if (!is_lossy(survey, finding->rule, actual))
        silent[planned]++;
}

/* Its name may be among the answers that were lost, and then the design's will do. */
static Item *add_lossy(const Survey *survey, NodeId node, Finding *finding)
{
    const Comparison *comparison = survey->comparison;
    NodeId planned = comparison ? comparison->match->backward[node] : NO_ID;
    return planned != NO_ID && !*survey->topology->nodes[node].description
               ? finding_add_node(finding, comparison->layout, planned)
               : finding_add_node(finding, survey->layout, node);
}

static void judge_node(const Survey *survey, NodeId node, Finding *finding)
{
    Margin lost = {"unanswered requests", snapshot_real(survey->snapshot, FIELD_UNANSWERED, node),
                   finding->rule->limits[MAX_UNANSWERED], is_lossy(survey, finding->rule, node)};
    margins_at_node(finding, survey->layout, node, lost);
    if (!lost.beyond)
        return;
    Item *item = add_lossy(survey, node, finding);
    item->value = lost.value;
    item->limit = lost.limit;
    item_describe(item, "could not be read reliably: %.0f requests went unanswered", item->value);
}

static void run(const Survey *survey, Finding *finding)
{
    const Topology *topology = survey->topology;
    finding->population = survey->census.switches + survey->census.adapters;
    /* In a file, a link with one end may only be where the file was cut. */
    if (!finding_require(finding, survey->whole || snapshot_has(survey->snapshot, FIELD_UNANSWERED),
                         NEEDS_WHOLE_TOPOLOGY(survey)))
        return;
    uint32_t planned_nodes = survey->comparison ? survey->comparison->match->from->node_count : 0;
    g_autofree unsigned *silent = g_new0(unsigned, planned_nodes + 1);
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology->ports[port].state == LINK_UP && topology->ports[port].peer == NO_ID &&
            !is_lossy(survey, finding->rule, topology->ports[port].node))
            judge_loose_end(survey, port, silent, finding);
    for (NodeId node = 0; node < planned_nodes; node++)
        if (silent[node] > 0)
            item_describe(finding_add_node(finding, survey->comparison->layout, node),
                          "could not be read: it did not answer on %s that %s up",
                          words_count(silent[node], "link"), silent[node] == 1 ? "is" : "are");
    for (NodeId node = 0; node < topology->node_count; node++)
        judge_node(survey, node, finding);
}

static const char *recheck_answered(const Recheck *recheck, const Item *item)
{
    const char *doubt = recheck_alive(recheck, item);
    bool counted = snapshot_has(recheck->survey->snapshot, FIELD_UNANSWERED);
    return doubt || isnan(item->value) || counted ? doubt : RECHECK_NOT_READ;
}

const Check CHECK_UNREADABLE = {
    .id = "unreadable",
    .applies = ON_INFINIBAND,
    .noun = "device",
    .predicate = "that could not be read",
    .limits = {{"max_unanswered", .least = 0, .most = UNBOUNDED}},
    .run = run,
    .recheck = recheck_answered,
    .repair = {.why_not = "what the devices will show once they answer is not known"},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "Read what the tools print on standard error. A port that is up has something "
                     "at its far end.",
             .visit = "for try in $(seq 200); do smpquery -G nodedesc {guid} 2>&1 >/dev/null; done "
                      "| head -n 1",
             .section = "NODES"},
    .shape = SHAPE_FRAME,
    .traits = TRAIT_HIDES_READINGS,
};
