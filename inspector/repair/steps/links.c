/* Links that are up and unwell. One visit to a module repairs all the links that it serves. */
#include "inspector/repair/steps/builder.h"

#include "inspector/checks/due_rates.h"
#include "inspector/checks/high_ber.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

/* REPAIR_NONE for a finding that no visit to a link closes. The three others are in rising order.
 */
static RepairKind link_repair(const Finding *finding)
{
    RepairKind kind = finding->rule->check->repair.kind;
    return kind <= REPAIR_REPLACE_MODULE ? kind : REPAIR_NONE;
}

/* The same at both ends of a link. */
static gpointer link_key(const StepBuilder *builder, PortId port)
{
    return GUINT_TO_POINTER(MIN(port, builder->survey->topology->ports[port].peer));
}

/* Maps each link to an array of the FindingItems that are about its health. */
static GHashTable *index_link_items(const StepBuilder *builder)
{
    GHashTable *link_items = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    FOR_EACH_POINTER (const Finding, finding, builder->inspection->findings) {
        for (unsigned i = 0; link_repair(finding) && i < finding->items->len; i++) {
            FindingItem reported = {finding, finding_item(finding, i)};
            for (unsigned p = 0; p < reported.item->place_count; p++) {
                gpointer link = link_key(builder, reported.item->places[p].id);
                if (!g_hash_table_contains(link_items, link))
                    g_hash_table_insert(link_items, link,
                                        g_array_new(FALSE, FALSE, sizeof reported));
                g_array_append_val(g_hash_table_lookup(link_items, link), reported);
            }
        }
    }
    return link_items;
}

typedef struct {
    GArray *links; /* of PortId */
    GArray *items; /* with repeats */
    RepairKind repair;
    bool fading_only; /* so far nothing but the light is wrong */
} Visit;

/* Takes a link's items out of the index, and with them any other link that they are about. */
static void take_link(const StepBuilder *builder, Visit *visit, PortId port)
{
    gpointer stolen = NULL;
    if (port == NO_ID ||
        !g_hash_table_steal_extended(builder->link_items, link_key(builder, port), NULL, &stolen))
        return;
    g_autoptr(GArray) items = stolen;
    g_array_append_val(visit->links, port);
    FOR_EACH_VALUE (FindingItem, reported, items) {
        g_array_append_val(visit->items, reported);
        visit->repair = MAX(visit->repair, link_repair(reported.finding));
        visit->fading_only &= finding_has_trait(reported.finding, TRAIT_NO_SYMPTOM_YET);
    }
}

static void take_module(const StepBuilder *builder, Visit *visit, PortId port)
{
    take_link(builder, visit, port);
    take_link(builder, visit, survey_module_mate(builder->survey, port));
    FOR_EACH_VALUE (FindingItem, taken, visit->items)
        for (unsigned p = 0; p < taken.item->place_count; p++)
            take_link(builder, visit, taken.item->places[p].id);
}

static bool mate_has_items(const StepBuilder *builder, PortId port)
{
    PortId mate = port == NO_ID ? NO_ID : survey_module_mate(builder->survey, port);
    return mate != NO_ID && g_hash_table_contains(builder->link_items, link_key(builder, mate));
}

/* The item's own suspect, unless only the far module has two links in trouble. */
static PortId port_to_visit(const StepBuilder *builder, FindingItem reported)
{
    PortId near = reported.item->places[0].id;
    PortId far = builder->survey->topology->ports[near].peer;
    bool certain =
        finding_has_trait(reported.finding, TRAIT_NAMES_THE_END) || mate_has_items(builder, near);
    return !certain && mate_has_items(builder, far) ? far : near;
}

/* False if the link has that already. */
static bool raise_to_due(const StepBuilder *builder, Step *step, Field field, PortId port)
{
    const PortId ends[] = {port, builder->survey->topology->ports[port].peer};
    uint64_t due = ends[1] == NO_ID ? 0 : rates_due(builder->survey, field, port);
    bool raised = false;
    for (size_t i = 0; due && i < 2; i++) {
        uint64_t own = snapshot_link_number(builder->survey->snapshot, field, ends[i]);
        if (own > 0 && own < due) {
            step_set_number(step, field, ends[i], due);
            raised = true;
        }
    }
    return raised;
}

/* A link that trains to another speed agrees on that speed's FEC. */
static void retrain(const StepBuilder *builder, Step *step, PortId port)
{
    raise_to_due(builder, step, FIELD_WIDTH, port);
    bool faster = raise_to_due(builder, step, FIELD_SPEED, port);
    builder_renew_link(builder, step, port, READ_LIGHT | READ_ERRORS | (faster ? READ_FEC : 0));
}

static void name_ends(const StepBuilder *builder, Step *step, PortId port)
{
    PortId peer = builder->survey->topology->ports[port].peer;
    builder_locate(builder, step, port);
    step->from = step->place.label;
    step->to = peer == NO_ID ? NULL : topology_port_label(builder->survey->topology, peer);
}

/* Whether the link's other module is at fault as well as the one in `port`. */
static bool far_module_fails(const StepBuilder *builder, const Visit *visit, PortId port)
{
    PortId far = builder->survey->topology->ports[port].peer;
    bool named = false;
    FOR_EACH (const FindingItem, reported, visit->items)
        named |= finding_has_trait(reported->finding, TRAIT_NAMES_THE_END) &&
                 reported->item->places[0].id == far;
    if (far == NO_ID || named || !high_ber_fails_at(builder->survey, far))
        return named;
    /* Both links of one module that are badly received point to its transmitters. */
    PortId mate = survey_module_mate(builder->survey, port);
    return high_ber_fails_at(builder->survey, port) || mate == NO_ID ||
           !high_ber_fails_at(builder->survey, builder->survey->topology->ports[mate].peer);
}

/* A new array of the ports to work at. */
static GArray *ports_to_visit(const StepBuilder *builder, const Visit *visit)
{
    GArray *ports = g_array_copy(visit->links);
    FOR_EACH_VALUE (PortId, port, visit->links)
        if (visit->repair == REPAIR_REPLACE_MODULE && far_module_fails(builder, visit, port))
            g_array_append_val(ports, builder->survey->topology->ports[port].peer);
    return ports;
}

static void describe(const StepBuilder *builder, Step *step, const Visit *visit,
                     const GArray *visited)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    FOR_EACH_VALUE (PortId, port, visited)
        g_ptr_array_add(labels, (gpointer)topology_port_label(builder->survey->topology, port));
    const char *ports = words_list(labels, labels->len);
    const char *soak =
        words_intern("Clear the counters; after an hour under load, %s",
                     tool_shows(builder->survey->topology, SHOWS_ERROR_RATIOS,
                                "the full rate, no drops and error ratios within limits"));
    if (visit->repair == REPAIR_REPLACE_MODULE)
        step_describe(step, soak, "Replace the module%s in %s",
                      labels->len > MIN(visit->links->len, 2) ? "s" : "", ports);
    else if (visit->repair == REPAIR_RESEAT_LINK)
        step_describe(step, soak, "Reseat or replace the cable at %s", ports);
    else
        step_describe(step,
                      tool_shows(builder->survey->topology, SHOWS_OPTICS,
                                 "the receive power back with its peers', and steady"),
                      "Clean both ends of the fibre at %s", ports);
}

void repair_link(StepBuilder *builder, FindingItem reported)
{
    static const char *const ACTS[] = {[REPAIR_CLEAN_LINK] = "clean-link",
                                       [REPAIR_RESEAT_LINK] = "mend-link",
                                       [REPAIR_REPLACE_MODULE] = "replace-module"};
    if (!builder->link_items)
        builder->link_items = index_link_items(builder);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(PortId));
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(FindingItem));
    Visit visit = {links, items, link_repair(reported.finding), .fading_only = true};
    PortId port = port_to_visit(builder, reported);
    take_module(builder, &visit, port);
    if (visit.repair == REPAIR_RESEAT_LINK && links->len > 1) /* two cables seldom fail together */
        visit.repair = REPAIR_REPLACE_MODULE;
    g_autoptr(GArray) visited = ports_to_visit(builder, &visit);
    Step *step = builder_step(builder, reported, ACTS[visit.repair],
                              (links->len + 1) / 2 + visited->len - links->len);
    FOR_EACH (const FindingItem, item, items)
        builder_close(builder, step, *item);
    step->moves_data = !visit.fading_only;
    FOR_EACH_VALUE (PortId, end, visited)
        step_add_task(step, topology_port_label(builder->survey->topology, end), NULL);
    FOR_EACH_VALUE (PortId, link, links) {
        if (visit.fading_only)
            builder_renew_link(builder, step, link, READ_LIGHT);
        else
            retrain(builder, step, link);
    }
    name_ends(builder, step, port);
    describe(builder, step, &visit, visited);
}

void repair_fec(StepBuilder *builder, FindingItem reported)
{
    const Place *ends = reported.item->places;
    Step *step = builder_step(builder, reported, "configure-port", 1);
    for (size_t i = 0; i < 2; i++)
        step_set_number(step, FIELD_FEC, ends[i].id, reported.item->due.number);
    builder_renew_link(builder, step, ends[0].id, READ_ERRORS);
    name_ends(builder, step, ends[0].id);
    step_describe(step, "mlxlink shows the same FEC as on the links like it",
                  "Set FEC to automatic on %s and %s", step->from, step->to);
}

void repair_mtu(StepBuilder *builder, FindingItem reported)
{
    Step *step = builder_step(builder, reported, "configure-port", 1);
    raise_to_due(builder, step, FIELD_MTU_BYTES, step->place.id);
    name_ends(builder, step, step->place.id);
    step_describe(step,
                  words_intern("smpquery portinfo shows an MTU of %.0f", reported.item->limit),
                  "Lift the MTU limit on %s and %s", step->from, step->to);
}
