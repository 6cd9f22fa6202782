#include "scenarios/rehearsal/prepare.h"

#include "models/base/tally.h"
#include "models/base/words.h"

/* A plan's contradictions stop any other command at the first. Here all of them are wanted. */
static bool read_files(Visit *visit, const SourcePaths *files, GError **error)
{
    g_autoptr(GPtrArray) conflicts = g_ptr_array_new();
    SourcePaths lenient = *files;
    lenient.conflicts = conflicts;
    visit->given = evidence_new();
    if (!sources_read(&lenient, visit->given, error))
        return false;
    FOR_EACH_POINTER (const char, conflict, conflicts)
        visit_contradict(visit, "port-used-twice", "%s", conflict);
    FOR_EACH (const SourceFile, file, visit->given->files) {
        if (file->broken)
            visit_contradict(visit, "broken-file", "%s: %s", file->path, file->skipped);
        else if (file->skipped)
            words_add_once(visit->notes,
                           words_intern("%s was skipped: %s.", file->path, file->skipped));
    }
    g_ptr_array_extend(visit->notes, visit->given->notes, NULL, NULL);
    visit->title = source_title(visit->given, files->paths ? files->paths[0] : files->designs[0]);
    return true;
}

static bool read_source(Visit *visit, const SourceRequest *request, GError **error)
{
    char **paths = request->files.paths;
    if (paths ? !source_is_scenario(paths[0]) : request->files.designs != NULL)
        return read_files(visit, &request->files, error);
    g_autoptr(Source) source = source_open(request, error);
    if (!source)
        return false;
    visit->title = source->title;
    visit->given = source->evidence;
    source->evidence = evidence_new();
    return true;
}

/* For a plan that states no rate: the servers', or else NDR, unless its switches are too large. */
static Speed likely_speed(const Snapshot *fabric, const Papers *papers)
{
    const Topology *topology = fabric->topology;
    g_autoptr(Tally) stated = tally_new();
    for (PortId port = 0; port < topology->port_count; port++)
        if (snapshot_number(fabric, FIELD_SPEED, port))
            tally_add(stated, snapshot_number(fabric, FIELD_SPEED, port));
    if (stated->len > 0)
        return tally_close(stated).value;
    const Platform *platform = papers->platform.name   ? &papers->platform
                               : papers->site.platform ? platform_find(papers->site.platform)
                                                       : NULL;
    if (platform)
        return platform->speed;
    if (topology_is_ethernet(topology))
        return SPEED_NDR;
    unsigned large = 0;
    for (NodeId node = 0; node < topology->node_count; node++)
        large +=
            topology->nodes[node].port_count > device_for_speed(NODE_SWITCH, SPEED_NDR)->radix + 1;
    return 2 * large > topology_census(topology).switches ? SPEED_XDR : SPEED_NDR;
}

static void assume_rates(Visit *visit, Snapshot *fabric)
{
    Speed likely = likely_speed(fabric, &visit->given->papers);
    unsigned assumed = 0;
    for (PortId port = 0; port < fabric->topology->port_count; port++) {
        if (!topology_starts_cable(fabric->topology, port))
            continue;
        Speed speed = snapshot_link_number(fabric, FIELD_SPEED, port);
        unsigned width = snapshot_link_number(fabric, FIELD_WIDTH, port);
        assumed += !speed;
        snapshot_set_rate(fabric, port, width ? width : LANES, speed ? speed : likely);
    }
    if (assumed > 0)
        words_add_once(
            visit->notes,
            words_intern("Taken to be %s, having no stated rate: %s. --platform can say otherwise.",
                         visit_rate_words(visit, likely, 0), words_count(assumed, "cable")));
}

/* Only the wiring is kept, so that no reading of a scenario's faults comes into the plan. */
static void inspect_expected(Visit *visit, const VisitRequest *request)
{
    const Evidence *given = visit->given;
    const Snapshot *basis = visit_basis(visit);
    if (!basis || topology_census(basis->topology).links == 0)
        return;
    g_autoptr(Snapshot) fabric = snapshot_copy_onto(basis, basis->topology, FIELD_IS_WIRING);
    snapshot_set_number(fabric, FIELD_WHOLE_FABRIC, 0, 1);
    for (NodeId node = 0; node < basis->topology->node_count; node++)
        if (snapshot_known(basis, FIELD_RACK, node))
            snapshot_set_text(fabric, FIELD_RACK, node, snapshot_text(basis, FIELD_RACK, node));
    assume_rates(visit, fabric);
    fabric->taken = request->date   ? request->date
                    : given->latest ? given->latest->taken
                                    : MOMENT_UNKNOWN;
    visit->expected = evidence_new();
    visit->expected->papers.site = site_copy(&given->papers.site);
    visit->expected->papers.platform = given->papers.platform;
    evidence_add(visit->expected, fabric);
    visit->inspection = inspect(visit->expected, request->rules);
}

static void note_foreseen(Visit *visit)
{
    const GPtrArray *findings = visit->inspection->findings;
    FOR_EACH_POINTER (const Finding, finding, findings) {
        for (unsigned i = 0;
             finding->rule->layer == LAYER_TAKEOVER && !finding->title && i < finding->items->len;
             i++) {
            const Item *item = finding_item(finding, i);
            Remark remark = {finding->rule->check->id,
                             words_intern("%s: %s", item->subject, item->detail)};
            g_array_append_val(visit->foreseen, remark);
        }
    }
    const Site *site = &visit->given->papers.site;
    if (visit->expected->latest->taken == MOMENT_UNKNOWN &&
        (site->takeover.declared || site->licence.expires))
        words_add_once(visit->notes,
                       "The papers' ages were not judged, for want of the visit's date (--date).");
}

static void missing_clear(gpointer paper)
{
    g_clear_pointer(&((MissingPaper *)paper)->best.unchecked, g_ptr_array_unref);
}

static void need_clear(gpointer need)
{
    g_ptr_array_unref(((AccessNeed *)need)->commands);
}

static GArray *list_of(size_t size, GDestroyNotify clear)
{
    GArray *list = g_array_new(FALSE, FALSE, size);
    g_array_set_clear_func(list, clear);
    return list;
}

Visit *visit_schedule(const VisitRequest *request, GError **error)
{
    g_autoptr(Visit) visit = g_new(Visit, 1);
    *visit = (Visit){.contradictions = list_of(sizeof(Remark), NULL),
                     .foreseen = list_of(sizeof(Remark), NULL),
                     .missing = list_of(sizeof(MissingPaper), missing_clear),
                     .access = list_of(sizeof(AccessNeed), need_clear),
                     .soaks = list_of(sizeof(Soak), NULL),
                     .window = {request->window_s, NAN, NAN, list_of(sizeof(WindowRun), NULL),
                                "The benchmarks were not timed: that takes a design or a dump."},
                     .notes = g_ptr_array_new()};
    if (!read_source(visit, &request->source, error) ||
        !visit_weigh_papers(visit, request->rules, error))
        return NULL;
    inspect_expected(visit, request);
    if (visit->inspection) {
        note_foreseen(visit);
        visit_check_design(visit);
        if (!visit_is_ethernet(visit))
            visit_count_queries(visit);
        visit_find_soaks(visit, request->bers);
        visit_fill_window(visit);
    }
    visit_check_schedule(visit);
    visit_list_access(visit, &request->source.files);
    return g_steal_pointer(&visit);
}
