#include "inspector/survey/survey.h"

#include "models/base/tally.h"
#include "models/base/words.h"
#include "models/fabric/devices.h"
#include "models/fabric/graph.h"
#include "models/fabric/layout/infer.h"
#include "models/link/optics.h"

static unsigned usual_mtu_bytes(const Snapshot *snapshot)
{
    g_autoptr(Tally) tally = tally_new();
    for (PortId port = 0; port < snapshot->topology->port_count; port++)
        if (topology_is_cabled(snapshot->topology, port) &&
            snapshot_known(snapshot, FIELD_MTU_BYTES, port))
            tally_add(tally, snapshot_number(snapshot, FIELD_MTU_BYTES, port));
    Winner usual = tally_close(tally);
    return usual.cast > 0 && 4 * usual.votes >= 3 * usual.cast ? usual.value : 0;
}

static Survey *survey_snapshot(const Evidence *evidence, const Rules *rules,
                               const Snapshot *snapshot, Layout *layout)
{
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){.evidence = evidence,
                       .rules = rules,
                       .snapshot = snapshot,
                       .topology = snapshot->topology,
                       .census = topology_census(snapshot->topology),
                       .cables = g_array_new(FALSE, FALSE, sizeof(PortId)),
                       .links = g_array_new(FALSE, FALSE, sizeof(PortId)),
                       .whole = snapshot_number(snapshot, FIELD_WHOLE_FABRIC, 0),
                       .layout = layout,
                       .usual_mtu_bytes = usual_mtu_bytes(snapshot),
                       .bisection = {NAN, NULL},
                       .pin_problems = g_ptr_array_new()};
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        survey->census.adapters -= survey->topology->nodes[node].kind == NODE_ADAPTER &&
                                   topology_is_unplugged(survey->topology, node);
    for (PortId port = 0; port < survey->topology->port_count; port++) {
        if (topology_starts_cable(survey->topology, port))
            g_array_append_val(survey->cables, port);
        if (survey_stands_for_link(survey, port))
            g_array_append_val(survey->links, port);
    }
    survey->oversubscription = oversubscription_measure(snapshot, survey->layout);
    return survey;
}

static void survey_trays(Survey *survey)
{
    g_auto(Racks) racks = survey_racks(survey);
    trays_place_hosts(racks.trays);
    FOR_EACH (const RackDefect, defect, racks.defects) {
        const char *words = words_intern("%s %s", defect->subject, defect->detail);
        if (defect->cuts_domain && !survey->cut_domain)
            survey->cut_domain = words;
        if (defect->stops_jobs && !survey->rack_refusal)
            survey->rack_refusal = words;
    }
}

Survey *survey_new(const Evidence *evidence, const Rules *rules)
{
    const Papers *papers = &evidence->papers;
    Survey *survey = survey_snapshot(evidence, rules, evidence->latest,
                                     layout_infer(evidence->latest, papers->site.hosts));
    if (survey->whole)
        survey->bisection = bisection_measure(survey->snapshot, survey->layout, 0);
    if (papers->design && !snapshot_is_cut_off(survey->snapshot)) {
        survey->comparison = comparison_new(papers, survey->snapshot, survey->pin_problems);
        survey->misfit = comparison_misfit(survey->comparison);
    }
    if (survey->misfit)
        g_clear_pointer(&survey->comparison, comparison_free);
    if (survey->comparison) {
        layout_adopt_racks(survey->layout, survey->comparison->layout);
        survey->design =
            survey_snapshot(evidence, rules, papers->design, survey->comparison->layout);
        survey->design->fabric = survey;
        /* What the design lacks counts only if the fabric was read whole. */
        survey->design->whole = survey->whole;
    }
    if (racks_were_read(evidence->probes))
        survey_trays(survey);
    return survey;
}

bool evidence_has_racks(const Evidence *evidence)
{
    const Platform *given = papers_platform(&evidence->papers);
    return given ? platform_has_racks(given) : racks_were_read(evidence->probes);
}

Racks survey_racks(const Survey *survey)
{
    return racks_judge(survey->evidence->probes, survey->layout,
                       survey->comparison && survey->whole ? survey->comparison->layout : NULL,
                       evidence_has_racks(survey->evidence));
}

void survey_free(Survey *survey)
{
    if (!survey->fabric)
        layout_free(survey->layout);
    g_clear_pointer(&survey->comparison, comparison_free);
    g_clear_pointer(&survey->design, survey_free);
    g_array_unref(survey->cables);
    g_array_unref(survey->links);
    g_ptr_array_unref(survey->pin_problems);
    g_free(survey);
}

bool survey_is_planned(const Survey *survey, PortId port)
{
    return survey->comparison && topology_is_cabled(survey->topology, port) &&
           survey->comparison->standings[port] != CABLE_NOT_COVERED;
}

bool survey_node_is_planned(const Survey *survey, NodeId node)
{
    FOR_EACH_PORT (port, survey->topology, node)
        if (survey_is_planned(survey, port))
            return true;
    return false;
}

PortId survey_planned_port(const Survey *survey, PortId port)
{
    const Match *match = survey->comparison ? survey->comparison->match : NULL;
    PortId planned = match ? match_port_back(match, port) : NO_ID;
    return planned != NO_ID && topology_is_cabled(match->from, planned) ? planned : NO_ID;
}

bool survey_trunks_are_planned(const Survey *survey)
{
    unsigned trunks = 0;
    unsigned planned = 0;
    for (PortId port = 0; survey->comparison && port < survey->topology->port_count; port++)
        if (topology_is_trunk(survey->topology, port)) {
            trunks++;
            planned += survey_is_planned(survey, port);
        }
    return trunks > 0 && 10 * planned >= 9 * trunks;
}

bool survey_stands_for_link(const Survey *survey, PortId port)
{
    const Port *end = &survey->topology->ports[port];
    if (end->peer != NO_ID)
        return topology_starts_cable(survey->topology, port);
    return end->state != LINK_DOWN &&
           topology_owner(survey->topology, port)->kind != NODE_AGGREGATION;
}

bool survey_port_is_in_use(const Survey *survey, PortId port)
{
    return topology_is_cabled(survey->topology, port) || survey_stands_for_link(survey, port);
}

const Node *survey_silent_neighbour(const Survey *survey, PortId port)
{
    const Port *end = &survey->topology->ports[port];
    if (!survey->comparison || end->state != LINK_UP || end->peer != NO_ID)
        return NULL;
    const Match *match = survey->comparison->match;
    PortId planned = match_port_back(match, port);
    return planned != NO_ID && topology_is_cabled(match->from, planned)
               ? &match->from->nodes[topology_neighbour(match->from, planned)]
               : NULL;
}

PortId survey_module_mate(const Survey *survey, PortId port)
{
    const Topology *topology = survey->topology;
    const Port *end = &topology->ports[port];
    const Node *owner = &topology->nodes[end->node];
    FOR_EACH_PORT (mate, topology, end->node)
        if (mate != port && topology_is_cabled(topology, mate) &&
            device_cage(owner, topology->ports[mate].number) == device_cage(owner, end->number))
            return mate;
    const Layout *layout = survey->layout;
    const char *serial = snapshot_text(survey->snapshot, FIELD_MODULE_SERIAL, port);
    uint32_t host = layout->positions[end->node].host;
    for (unsigned rail = 0; serial && host != NO_ID && rail < layout->rails; rail++) {
        PortId mate = layout_adapter_port(layout, layout->hosts[host].adapters[rail]);
        if (mate != NO_ID && mate != port &&
            snapshot_text(survey->snapshot, FIELD_MODULE_SERIAL, mate) == serial)
            return mate;
    }
    return NO_ID;
}

const char *serial_in_upper_case(const char *serial)
{
    g_autofree char *upper = serial ? g_ascii_strup(serial, -1) : NULL;
    return words_keep(upper);
}

const char *survey_serial(const Survey *survey, Field field, size_t row)
{
    const char *serial = snapshot_text(survey->snapshot, field, row);
    return serial && strpbrk(serial, G_CSET_a_2_z) ? serial_in_upper_case(serial) : serial;
}

GHashTable *survey_serials(const Survey *survey)
{
    static const Field SERIALS[] = {FIELD_MODULE_SERIAL, FIELD_DEVICE_SERIAL};
    GHashTable *serials = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SERIALS); i++)
        for (size_t row = 0, rows = snapshot_rows(survey->snapshot, SERIALS[i]); row < rows; row++)
            if (snapshot_known(survey->snapshot, SERIALS[i], row))
                g_hash_table_add(serials, (gpointer)survey_serial(survey, SERIALS[i], row));
    return serials;
}

bool survey_disbelieves_light(const Survey *survey, Field field, PortId port, unsigned lane)
{
    return snapshot_known(survey->snapshot, field, lane_row(port, lane)) &&
           snapshot_real(survey->snapshot, field, lane_row(port, lane)) <= DARK_DBM &&
           survey->topology->ports[port].state != LINK_DOWN &&
           snapshot_link_number(survey->snapshot, FIELD_WIDTH, port) >= LANES;
}
