/* A switch whose loss parts GPU nodes that are not cabled to it. A cable whose loss does the same
 * ends at such a switch, and is named under it. */
#include "inspector/checks/all.h"
#include "inspector/checks/needs.h"
#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/fabric/labels.h"

enum { CABLES_LISTED = 3 };

/* The hosts' links on each switch, by NodeId. Where GPU nodes can be told, only theirs, and those
 * of adapters without a name on their leaves. */
static unsigned *count_host_links(const Layout *layout, unsigned *total)
{
    const Topology *topology = layout->topology;
    unsigned *links = g_new0(unsigned, topology->node_count + 1);
    for (PortId port = 0; port < topology->port_count; port++) {
        NodeId adapter = topology->ports[port].node;
        if (topology->nodes[adapter].kind == NODE_ADAPTER && topology_is_cabled(topology, port) &&
            (layout->units == 0 || layout->positions[adapter].unit > 0 ||
             (!topology->nodes[adapter].name.full &&
              layout->positions[topology_neighbour(topology, port)].unit > 0))) {
            links[topology_neighbour(topology, port)]++;
            (*total)++;
        }
    }
    return links;
}

/* A design may leave hosts out, and then the fabric says where the hosts are. */
static unsigned *place_hosts(const Survey *survey, unsigned *total)
{
    unsigned *links = count_host_links(survey->layout, total);
    if (!survey->fabric)
        return links;
    g_autofree unsigned *seen = count_host_links(survey->fabric->layout, &(unsigned){0});
    for (NodeId node = 0; node < survey->topology->node_count; node++) {
        NodeId actual = survey->fabric->comparison->match->forward[node];
        unsigned more = actual == NO_ID ? 0 : seen[actual] - MIN(seen[actual], links[node]);
        links[node] += more;
        *total += more;
    }
    return links;
}

typedef struct {
    unsigned parts;     /* that have hosts */
    unsigned stranded;  /* host links outside the largest */
    GPtrArray *bridges; /* the ports whose one cable is all that leads to a part */
} Split;

/* Two planes are meant to be apart, and a stray cable between them holds nothing together. */
static bool is_trunk_of_a_plane(const Layout *layout, PortId port)
{
    if (!topology_is_trunk(layout->topology, port))
        return false;
    unsigned near = layout->positions[layout->topology->ports[port].node].plane;
    unsigned far = layout->positions[topology_neighbour(layout->topology, port)].plane;
    return !near || !far || near == far;
}

static Split split_without(const Layout *layout, NodeId lost, const unsigned *host_links)
{
    const Topology *topology = layout->topology;
    g_auto(Edges) trunks;
    edges_init(&trunks, topology->node_count);
    for (PortId port = 0; port < topology->port_count; port++)
        if (is_trunk_of_a_plane(layout, port) && port < topology->ports[port].peer &&
            topology->ports[port].node != lost && topology_neighbour(topology, port) != lost)
            edges_add(&trunks, topology->ports[port].node, topology_neighbour(topology, port));
    g_autofree uint32_t *part_of = edges_components(&trunks);
    g_autofree unsigned *hosts = g_new0(unsigned, topology->node_count);
    g_autofree unsigned *cables = g_new0(unsigned, topology->node_count);
    for (NodeId node = 0; node < topology->node_count; node++)
        hosts[part_of[node]] += host_links[node];
    Split split = {.bridges = g_ptr_array_new()};
    unsigned largest = 0;
    FOR_EACH_PORT (port, topology, lost) {
        uint32_t part =
            is_trunk_of_a_plane(layout, port) ? part_of[topology_neighbour(topology, port)] : NO_ID;
        if (part != NO_ID && hosts[part] > 0 && cables[part]++ == 0) {
            split.parts++;
            split.stranded += hosts[part];
            largest = MAX(largest, hosts[part]);
        }
    }
    split.stranded -= largest;
    FOR_EACH_PORT (port, topology, lost)
        if (is_trunk_of_a_plane(layout, port) &&
            cables[part_of[topology_neighbour(topology, port)]] == 1)
            g_ptr_array_add(split.bridges, (gpointer)words_number(topology->ports[port].number));
    return split;
}

/* A design knows only the ports that it uses. */
static unsigned radix_of(const Survey *survey, NodeId node)
{
    NodeId actual = survey->fabric ? survey->fabric->comparison->match->forward[node] : NO_ID;
    return MAX(survey->topology->nodes[node].port_count,
               actual == NO_ID ? 0 : survey->fabric->topology->nodes[actual].port_count);
}

static void judge_switches(const Survey *survey, Finding *finding)
{
    unsigned total = 0;
    g_autofree unsigned *host_links = place_hosts(survey, &total);
    g_auto(Edges) trunks;
    edges_init(&trunks, survey->topology->node_count);
    edges_add_trunks(&trunks, survey->topology);
    g_autoptr(GArray) cuts = edges_cut_vertices(&trunks);
    FOR_EACH_VALUE (NodeId, node, cuts) {
        Split split = split_without(survey->layout, node, host_links);
        g_autoptr(GPtrArray) bridges = split.bridges;
        if (split.parts < 2)
            continue;
        /* Even a fabric that never blocks needs no second spine at this size. */
        if (total <=
            radix_of(survey, node) * (survey->fabric ? survey->fabric : survey)->layout->planes) {
            finding_note(finding,
                         "The loss of %s would split the fabric, which is small enough for "
                         "one switch to carry.",
                         topology_node_label(survey->topology, node));
            continue;
        }
        Item *item = finding_add_node(finding, survey->layout, node);
        item->value = split.stranded;
        item_describe(
            item, "its loss splits the fabric into %u parts, and cuts %s off from the largest%s",
            split.parts,
            words_count(split.stranded, survey->layout->units ? "compute link" : "host link"),
            bridges->len
                ? words_intern(". The loss of one cable splits it too, at port%s %s",
                               bridges->len > 1 ? "s" : "", words_list(bridges, CABLES_LISTED))
                : "");
    }
}

/* With a design, a split that only the fabric allows comes of links that other checks report. */
static void run(const Survey *survey, Finding *finding)
{
    finding->population = survey->census.switches;
    if (finding_require(finding, survey->whole, NEEDS_WHOLE_TOPOLOGY(survey)) &&
        survey->layout->tiers > 1)
        judge_switches(survey_trunks_are_planned(survey) ? survey->design : survey, finding);
}

const Check CHECK_SINGLE_POINT_OF_FAILURE = {
    .id = "single-point-of-failure",
    .noun = "switch",
    .predicate = "whose loss splits the fabric",
    .run = run,
    .recheck = recheck_alive,
    .repair = {.why_not = "it takes another switch, and no repair"},
    .gate = FAILS_TOPOLOGY_GATE,
    .hint = {.look = "See how many different switches each leaf's uplinks go to.",
             .visit = "iblinkinfo -l | grep ^{guid} | grep Active",
             .files = "sed -n '/^START_LINKS$/,/^END_/p' evidence/fabric.db_csv | grep {guid}"},
};
