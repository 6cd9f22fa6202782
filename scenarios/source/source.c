#include "scenarios/source/source.h"

#include "inspector/collect/collect.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "scenarios/live/exec.h"
#include "scenarios/scenario/read.h"
#include "scenarios/source/drill.h"
#include "twin/preload/standin.h"
#include "twin/sm/daemon.h"
#include "twin/sm/manager.h"

bool source_is_scenario(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return !strpbrk(path, "./"); /* a library name, or a slip in typing one */
    g_autoptr(TextFile) opening = text_file_peek(path);
    return opening && scenario_recognise(opening);
}

static Evidence *evidence_for(const SourceRequest *request)
{
    Evidence *evidence = evidence_new();
    evidence->tap = request->tap;
    evidence->tap_context = request->tap_context;
    return evidence;
}

static Scenario *load_scenario(const SourceRequest *request, GError **error)
{
    char **paths = request->files.paths;
    if (paths && !paths[1] && !request->live)
        return scenario_load(paths[0], error);
    error_set(error,
              "name one scenario, and no other source: a file, or one that 'ibtwin list' shows");
    return NULL;
}

static Twin *build_twin(Scenario *scenario, const SourceRequest *request, GError **error)
{
    if (scenario && request->seed != SEED_AS_WRITTEN)
        scenario->seed = request->seed;
    return scenario ? scenario_build(scenario, error) : NULL;
}

static bool read_recording(Source *source, const SourceRequest *request, GError **error)
{
    const Scenario *scenario = source->scenario;
    g_autoptr(GError) cause = NULL;
    source->evidence->until = request->until;
    if (sources_read(&scenario->recording, source->evidence, &cause) && !source->evidence->latest)
        error_set(&cause, "the recording holds no snapshot of a fabric%s",
                  request->until ? " that early" : "");
    return !cause || error_at(error, scenario->path, scenario->fabric_line, "%s", cause->message);
}

/* Takes the scenario over. */
static bool play(Source *source, Scenario *scenario, const SourceRequest *request, GError **error)
{
    source->scenario = scenario;
    if (scenario && scenario->recording.paths)
        return read_recording(source, request, error);
    if (scenario && request->papers_only)
        scenario->withheld.kinds[WITHHELD_HISTORY] = true;
    source->twin = build_twin(scenario, request, error);
    if (source->twin && request->until)
        scenario->duration_s = request->until->elapsed_s;
    if (source->twin && request->twin_only)
        return twin_advance(source->twin, scenario->duration_s, NULL, error);
    return source->twin && scenario_play(scenario, source->twin, source->evidence, error);
}

static bool collect(Evidence *evidence, const Access *access, GError **error)
{
    Moment twin_time = exec_twin_time();
    evidence->simulated |= twin_time != MOMENT_UNKNOWN;
    bool tables = standin_twin() && manager_routes_statically(standin_twin());
    g_autoptr(Snapshot) snapshot = collect_fabric(
        &(Collection){.now = twin_time ? twin_time : g_get_real_time() / G_USEC_PER_SEC,
                      .tables = tables,
                      .access = access},
        error);
    if (snapshot && tables)
        manager_note_static_routing(snapshot);
    if (snapshot)
        evidence_add(evidence, snapshot);
    return snapshot != NULL;
}

const char *source_title(const Evidence *evidence, const char *path)
{
    if (evidence->papers.site.name)
        return evidence->papers.site.name;
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *name = g_path_get_basename(whole);
    return words_keep(name);
}

Source *source_open_scenario(const SourceRequest *request, GError **error)
{
    g_autoptr(Source) source = g_new0(Source, 1);
    source->evidence = evidence_for(request);
    SourcePaths papers = request->files;
    papers.paths = NULL;
    if (!play(source, load_scenario(request, error), request, error) ||
        !sources_read(&papers, source->evidence, error))
        return NULL;
    source->title = source_title(source->evidence, source->scenario->name);
    return g_steal_pointer(&source);
}

static Source *open_files(const SourceRequest *request, bool live, GError **error)
{
    const SourcePaths *files = &request->files;
    const char *name = files->paths ? files->paths[0]
                       : live       ? "the attached fabric"
                                    : files->designs[0];
    g_autoptr(Source) source = g_new0(Source, 1);
    source->evidence = evidence_for(request);
    if (!sources_read(files, source->evidence, error) ||
        (live && !collect(source->evidence, request->access, error)))
        return NULL;
    if (!source->evidence->latest &&
        source->evidence->papers.design) { /* a plan alone makes a twin */
        if (!request->papers_only && !sources_are_papers(source->evidence, error))
            return NULL;
        Scenario *scenario = scenario_of_recording(name, source->evidence, error);
        source->evidence = evidence_for(request);
        if (!play(source, scenario, request, error))
            return NULL;
    }
    source->title = source_title(source->evidence, name);
    return g_steal_pointer(&source);
}

bool source_reads_attached_fabric(const SourceRequest *request)
{
    return request->live || (!request->files.paths && exec_twin_time() != MOMENT_UNKNOWN);
}

Source *source_open(const SourceRequest *request, GError **error)
{
    char **paths = request->files.paths;
    bool live = source_reads_attached_fabric(request);
    if (!paths && !live && !request->files.designs) {
        error_set(error, "name a SOURCE: a scenario, a trace, or files recorded from a fabric");
        return NULL;
    }
    return paths && source_is_scenario(paths[0]) ? source_open_scenario(request, error)
                                                 : open_files(request, live, error);
}

static Scenario *scenario_of_files(const SourcePaths *files, GError **error)
{
    g_autoptr(Evidence) recorded = evidence_new();
    if (!sources_read(files, recorded, error) ||
        (!recorded->latest && recorded->papers.design && !sources_are_papers(recorded, error)))
        return NULL;
    return scenario_of_recording(files->paths[0], g_steal_pointer(&recorded), error);
}

static Scenario *scenario_of_drill(const SourceRequest *request, GError **error)
{
    const char *folder = request->files.paths[0];
    g_autoptr(Drill) drill = drill_load(folder, error);
    g_autoptr(Scenario) scenario = drill ? drill_scenario(drill, error) : NULL;
    if (scenario && scenario->drill.files_only)
        error_at(error, folder, 0,
                 "this drill gives no access to the fabric, only the files in evidence/");
    else if (scenario && (request->seed != SEED_AS_WRITTEN || request->files.paths[1]))
        error_at(error, folder, 0, "a drill takes no other seed or source");
    else
        return g_steal_pointer(&scenario);
    return NULL;
}

static Scenario *scenario_for_twin(const SourceRequest *request, GError **error)
{
    char **paths = request->files.paths;
    if (paths && drill_is_folder(paths[0]))
        return scenario_of_drill(request, error);
    if (paths && !source_is_scenario(paths[0]))
        return scenario_of_files(&request->files, error);
    g_autoptr(Scenario) scenario = load_scenario(request, error);
    return scenario && scenario->recording.paths ? scenario_of_files(&scenario->recording, error)
                                                 : g_steal_pointer(&scenario);
}

Twin *source_open_twin(const SourceRequest *request, GError **error)
{
    g_autoptr(Scenario) scenario = scenario_for_twin(request, error);
    g_autoptr(Twin) twin = build_twin(scenario, request, error);
    if (!twin || !twin_advance(twin, scenario->duration_s, NULL, error))
        return NULL;
    return sm_daemon_start(twin, error) ? g_steal_pointer(&twin) : NULL;
}

void source_free(Source *source)
{
    evidence_free(source->evidence);
    g_clear_pointer(&source->scenario, scenario_free);
    g_clear_pointer(&source->twin, twin_free);
    g_free(source);
}
