#include "scenarios/rehearsal/prepare.h"

#include "models/base/tally.h"
#include "models/base/words.h"

/* A plan's contradictions stop any other command at the first. Here all of them are wanted. */
static bool read_files(Visit *day, const SourcePaths *files, GError **error)
{
    g_autoptr(GPtrArray) conflicts = g_ptr_array_new();
    SourcePaths lenient = *files;
    lenient.conflicts = conflicts;
    day->given = evidence_new();
    if (!sources_read(&lenient, day->given, error))
        return false;
    FOR_EACH_POINTER (const char, conflict, conflicts)
        visit_contradict(day, "port-used-twice", "%s", conflict);
    FOR_EACH (const SourceFile, file, day->given->files) {
        if (file->broken)
            visit_contradict(day, "broken-file", "%s: %s", file->path, file->skipped);
        else if (file->skipped)
            words_add_once(day->notes,
                           words_intern("%s was skipped: %s.", file->path, file->skipped));
    }
    g_ptr_array_extend(day->notes, day->given->notes, NULL, NULL);
    g_autofree char *whole =
        g_canonicalize_filename(files->paths ? files->paths[0] : files->designs[0], NULL);
    g_autofree char *name = g_path_get_basename(whole);
    day->title = day->given->papers.site.name ? day->given->papers.site.name : words_keep(name);
    return true;
}

static bool read_source(Visit *day, const SourceRequest *request, GError **error)
{
    char **paths = request->files.paths;
    if (paths ? !source_is_scenario(paths[0]) : request->files.designs != NULL)
        return read_files(day, &request->files, error);
    g_autoptr(Source) source = source_open(request, error);
    if (!source)
        return false;
    day->title = source->title;
    day->given = source->evidence;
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
    unsigned large = 0;
    for (NodeId node = 0; node < topology->node_count; node++)
        large +=
            topology->nodes[node].port_count > device_for_speed(NODE_SWITCH, SPEED_NDR)->radix + 1;
    return 2 * large > topology_census(topology).switches ? SPEED_XDR : SPEED_NDR;
}

static void assume_rates(Visit *day, Snapshot *fabric)
{
    Speed likely = likely_speed(fabric, &day->given->papers);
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
            day->notes,
            words_intern("Taken to be %s, having no stated rate: %s. --platform can say otherwise.",
                         speed_name(likely), words_count(assumed, "cable")));
}

/* Only the wiring is kept, so that no reading of a scenario's faults comes into the plan. */
static void inspect_expected(Visit *day, const VisitRequest *request)
{
    const Evidence *given = day->given;
    const Snapshot *basis = given->papers.design ? given->papers.design : given->latest;
    if (!basis || topology_census(basis->topology).links == 0)
        return;
    g_autoptr(Snapshot) fabric = snapshot_copy_onto(basis, basis->topology, FIELD_IS_WIRING);
    snapshot_set_number(fabric, FIELD_WHOLE_FABRIC, 0, 1);
    assume_rates(day, fabric);
    fabric->taken = request->date   ? request->date
                    : given->latest ? given->latest->taken
                                    : MOMENT_UNKNOWN;
    day->expected = evidence_new();
    day->expected->papers.site = site_copy(&given->papers.site);
    day->expected->papers.platform = given->papers.platform;
    evidence_add(day->expected, fabric);
    day->inspection = inspect(day->expected, request->rules);
}

static void note_foreseen(Visit *day)
{
    const GPtrArray *findings = day->inspection->findings;
    FOR_EACH_POINTER (const Finding, finding, findings) {
        for (unsigned i = 0;
             finding->rule->layer == LAYER_TAKEOVER && !finding->title && i < finding->items->len;
             i++) {
            const Item *item = finding_item(finding, i);
            Remark remark = {finding->rule->check->id,
                             words_intern("%s: %s", item->subject, item->detail)};
            g_array_append_val(day->foreseen, remark);
        }
    }
    const Site *site = &day->given->papers.site;
    if (day->expected->latest->taken == MOMENT_UNKNOWN &&
        (site->takeover.declared || site->licence.expires))
        words_add_once(day->notes,
                       "The papers' ages were not judged, for want of the visit's date (--date).");
}

static void missing_clear(gpointer paper)
{
    g_clear_pointer(&((MissingPaper *)paper)->ceiling.unchecked, g_ptr_array_unref);
}

static void permit_clear(gpointer permit)
{
    g_ptr_array_unref(((AccessNeed *)permit)->commands);
}

static GArray *list_of(size_t size, GDestroyNotify clear)
{
    GArray *list = g_array_new(FALSE, FALSE, size);
    g_array_set_clear_func(list, clear);
    return list;
}

Visit *visit_plan(const VisitRequest *request, GError **error)
{
    g_autoptr(Visit) day = g_new(Visit, 1);
    *day = (Visit){.contradictions = list_of(sizeof(Remark), NULL),
                   .foreseen = list_of(sizeof(Remark), NULL),
                   .missing = list_of(sizeof(MissingPaper), missing_clear),
                   .access = list_of(sizeof(AccessNeed), permit_clear),
                   .soaks = list_of(sizeof(Soak), NULL),
                   .window = {request->window_s, NAN, NAN, list_of(sizeof(WindowRun), NULL),
                              "The benchmarks were not timed: that takes a design or a dump."},
                   .notes = g_ptr_array_new()};
    if (!read_source(day, &request->source, error) ||
        !visit_weigh_papers(day, request->rules, error))
        return NULL;
    inspect_expected(day, request);
    if (day->inspection) {
        note_foreseen(day);
        visit_check_design(day);
        visit_count_queries(day);
        visit_find_soaks(day, request->bers);
        visit_fill_window(day);
    }
    visit_check_schedule(day);
    visit_list_access(day, &request->source.files);
    return g_steal_pointer(&day);
}
