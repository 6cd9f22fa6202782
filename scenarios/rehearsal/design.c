/* Where a design disagrees with itself, with the hardware, or with what is claimed of it. */
#include "scenarios/rehearsal/visit.h"

#include "inspector/checks/catalogue.h"
#include "models/base/words.h"
#include "models/fabric/graph.h"
#include "models/fabric/labels.h"
#include "models/fabric/lookup.h"

enum { NAMES_LISTED = 4 };

const DeviceModel *visit_switch_model(const Snapshot *fabric, NodeId node)
{
    const DeviceModel *stated = device_by_id(fabric->topology->nodes[node].device_id);
    uint64_t fastest = SPEED_UNKNOWN;
    FOR_EACH_PORT (port, fabric->topology, node)
        if (topology_is_cabled(fabric->topology, port))
            fastest = MAX(fastest, snapshot_link_number(fabric, FIELD_SPEED, port));
    return stated ? stated : device_for(fabric->topology->protocol, NODE_SWITCH, fastest);
}

/* A dump's ports are the ones that the switch itself listed, so only a plan can be wrong here. */
static void check_ports(Visit *visit, const Snapshot *fabric, NodeId node)
{
    const Topology *topology = fabric->topology;
    if (topology->nodes[node].kind != NODE_SWITCH || topology->nodes[node].device_id ||
        topology_is_ethernet(topology)) /* whose switches have no usual number of ports */
        return;
    const DeviceModel *model = visit_switch_model(fabric, node);
    bool split = false;
    FOR_EACH_PORT (port, topology, node)
        split |= snapshot_link_number(fabric, FIELD_WIDTH, port) == LANES / 2;
    FOR_EACH_PORT (port, topology, node)
        if (topology_is_cabled(topology, port) &&
            topology->ports[port].number > (split ? 2 : 1) * model->radix)
            visit_contradict(visit, "no-such-port",
                             "%s is planned for %s, and the usual %s switch (%s) has %u ports%s",
                             topology_port_label(topology, port),
                             topology_port_label(topology, topology->ports[port].peer),
                             speed_name(model->speed), model->model, (split ? 2 : 1) * model->radix,
                             split ? " when split" : "");
}

/* Plans leave out the links inside a director. True if there is one. */
static bool join_chassis(Edges *edges, const Topology *topology)
{
    g_autoptr(GHashTable) first_chips = g_hash_table_new(NULL, NULL); /* plus 1 */
    for (NodeId node = 0; node < topology->node_count; node++) {
        const Node *chip = &topology->nodes[node];
        if (chip->kind != NODE_SWITCH || !chip->name.device || chip->device_id)
            continue;
        if (!g_hash_table_contains(first_chips, chip->name.host))
            g_hash_table_insert(first_chips, (gpointer)chip->name.host, GUINT_TO_POINTER(node + 1));
        edges_add(edges, node,
                  GPOINTER_TO_UINT(g_hash_table_lookup(first_chips, chip->name.host)) - 1);
    }
    return g_hash_table_size(first_chips) > 0;
}

/* True if the design is all of one fabric, so that its shape can be measured. */
static bool check_pieces(Visit *visit, const Topology *topology)
{
    g_auto(Edges) edges;
    edges_init(&edges, topology->node_count);
    edges_add_trunks(&edges, topology);
    bool has_director = join_chassis(&edges, topology);
    g_autofree uint32_t *pieces = edges_components(&edges);
    g_autofree unsigned *sizes = g_new0(unsigned, topology->node_count);
    uint32_t largest = 0;
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH && ++sizes[pieces[node]] > sizes[largest])
            largest = pieces[node];
    g_autoptr(GPtrArray) apart = g_ptr_array_new();
    for (NodeId node = 0; node < topology->node_count; node++)
        if (topology->nodes[node].kind == NODE_SWITCH && pieces[node] != largest)
            g_ptr_array_add(apart, (gpointer)topology_node_label(topology, node));
    if (apart->len > 0)
        visit_contradict(visit, "in-pieces", "no cables lead from the rest of the design to %s",
                         words_list(apart, NAMES_LISTED));
    return apart->len == 0 && !has_director;
}

/* The design is inspected as if it had been built, with nothing to compare it with. */
static void check_pattern(Visit *visit)
{
    for (const Check *const *check = CHECKS; *check; check++) {
        const Finding *finding = (*check)->traits & TRAIT_JUDGES_DESIGN
                                     ? inspection_finding(visit->inspection, *check)
                                     : NULL;
        for (unsigned i = 0; finding && i < finding->items->len; i++) {
            g_autoptr(GString) detail = g_string_new(finding_item(finding, i)->detail);
            g_string_replace(detail, "not seen;", "has no cable;", 1);
            visit_contradict(visit, (*check)->id, "%s: %s", finding_item(finding, i)->subject,
                             detail->str);
        }
    }
}

static bool has_device_or_host(const Topology *topology, const char *name)
{
    NodeId node = NO_ID;
    for (NodeId other = 0; other < topology->node_count; other++)
        if (names_fit(topology->nodes[other].name.host, name))
            return true;
    return topology_lookup_node(topology, name, &node, NULL);
}

static void check_claims(Visit *visit, const Survey *survey)
{
    g_autoptr(GPtrArray) no_damage = g_ptr_array_new();
    g_autoptr(GArray) claims = claims_verify(survey, no_damage);
    FOR_EACH (const Claim, claim, claims) {
        if (claim->status == CLAIM_NOT_MET)
            visit_contradict(visit, CHECK_CLAIM_NOT_MET.id,
                             "%s: the claim is %s, and the design gives %s%s%s", claim->name,
                             claim->claimed, claim->found, claim->remark ? "; " : "",
                             claim->remark ? claim->remark : "");
        else if (claim->status == CLAIM_NOT_VERIFIED)
            words_add_once(
                visit->notes,
                words_intern("The design cannot show whether the claim '%s' holds.", claim->name));
    }
}

static void check_master(Visit *visit, const Survey *survey)
{
    const char *master = survey->evidence->papers.site.claims.master;
    if (master && !visit_is_ethernet(visit) && !has_device_or_host(survey->topology, master))
        visit_contradict(visit, CHECK_CLAIM_NOT_MET.id,
                         "the subnet manager is said to run on %s, which the design does not have",
                         master);
}

void visit_check_design(Visit *visit)
{
    const Survey *survey = visit_survey(visit);
    if (!visit->given->papers.design)
        return;
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        check_ports(visit, survey->snapshot, node);
    bool whole = check_pieces(visit, survey->topology);
    check_pattern(visit);
    check_master(visit, survey);
    if (whole)
        check_claims(visit, survey);
    else
        words_add_once(visit->notes, "No claim of shape was checked: the design is in pieces, or "
                                     "leaves out the links inside a director.");
}
