#include "scenarios/scenario/read.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/evidence/subnet.h"
#include "replay/site/site.h"
#include "scenarios/scenario/jobs.h"
#include "scenarios/scenario/twin_runs.h"

enum { USUAL_DAYS = 30, MOST_WEAR = 100 };

static const double USUAL_LOAD = 0.6;

/* "h100-ndr:256", which may stand for a design's file. */
static bool is_preset_design(const char *text)
{
    g_autofree char *name = g_strndup(text, strcspn(text, ":"));
    return strchr(text, ':') && preset_find(name, NULL);
}

/* Paths in a scenario count from the scenario's own folder. */
static GStrv read_paths(Yaml list, const Scenario *scenario)
{
    g_autoptr(GArray) entries = yaml_list(list);
    g_autofree char *folder = g_path_get_dirname(scenario->path);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    FOR_EACH_VALUE (Yaml, yaml, entries) {
        const char *path = yaml_text(yaml, "");
        bool as_given =
            g_path_is_absolute(path) || g_str_equal(folder, ".") || is_preset_design(path);
        g_strv_builder_add(paths, as_given ? path : words_intern("%s/%s", folder, path));
    }
    return entries->len > 0 ? g_strv_builder_end(paths) : NULL;
}

static char *read_path(Yaml value, const Scenario *scenario)
{
    g_auto(GStrv) paths = yaml_text(value, NULL) ? read_paths(value, scenario) : NULL;
    return paths ? g_strdup(paths[0]) : NULL;
}

static bool adopt_recording(Scenario *scenario, Evidence *recorded, GError **error)
{
    scenario->recorded = recorded;
    scenario->site = site_copy(&recorded->papers.site);
    if (recorded->latest && recorded->latest->taken != MOMENT_UNKNOWN)
        scenario->start = recorded->latest->taken;
    const char *engine =
        recorded->latest
            ? routing_first_engine(snapshot_text(recorded->latest, FIELD_ROUTING_ENGINES, 0))
            : NULL;
    if (engine && !routing_is_adaptive(engine))
        scenario->routing = g_str_equal(engine, "ftree") ? ROUTING_FTREE : ROUTING_MINHOP;
    return recorded->latest || recorded->papers.design ||
           error_set(error, "a twin needs a recording of a fabric or a cabling plan, and these "
                            "files hold neither");
}

static void read_recorded_fabric(Yaml mapping, Scenario *scenario)
{
    YAML_ALLOW(mapping, "from", "design", "columns");
    g_auto(GStrv) from = read_paths(yaml_get(mapping, "from"), scenario);
    g_auto(GStrv) designs = read_paths(yaml_get(mapping, "design"), scenario);
    g_autofree char *columns = read_path(yaml_get(mapping, "columns"), scenario);
    Evidence *recorded = evidence_new();
    GError *cause = NULL;
    sources_read(&(SourcePaths){.paths = from, .designs = designs, .columns = columns}, recorded,
                 &cause);
    adopt_recording(scenario, recorded, &cause);
    yaml_fail_with(yaml_get(mapping, "from"), &cause);
}

static void read_pasted(Yaml outputs, SourcePaths *recording)
{
    g_autoptr(GArray) list = yaml_list(outputs);
    recording->pasted = g_new0(char *, list->len + 1);
    recording->paths = g_new0(char *, list->len + 1);
    for (unsigned i = 0; i < list->len; i++) {
        recording->pasted[i] = g_strdup(yaml_text(yaml_at(list, i), ""));
        recording->paths[i] = g_strdup_printf("pasted output %u", i + 1);
    }
    if (list->len == 0)
        yaml_fail(outputs, "'pasted' holds no text");
}

static void read_recording(Yaml mapping, Scenario *scenario)
{
    YAML_ALLOW(mapping, "recording", "pasted", "design", "schedule", "site", "mapping", "columns");
    scenario->recording =
        (SourcePaths){.paths = read_paths(yaml_get(mapping, "recording"), scenario),
                      .designs = read_paths(yaml_get(mapping, "design"), scenario),
                      .schedule = read_path(yaml_get(mapping, "schedule"), scenario),
                      .site = read_path(yaml_get(mapping, "site"), scenario),
                      .mapping = read_path(yaml_get(mapping, "mapping"), scenario),
                      .columns = read_path(yaml_get(mapping, "columns"), scenario)};
    Yaml pasted = yaml_get(mapping, "pasted");
    if (yaml_present(pasted) && scenario->recording.paths)
        yaml_fail(mapping, "give 'recording' or 'pasted', and not both");
    else if (yaml_present(pasted))
        read_pasted(pasted, &scenario->recording);
    else if (!scenario->recording.paths)
        yaml_fail(mapping, "'recording' names no file");
}

static void refuse_twin_keys(Yaml root)
{
    static const char *const ALLOWED[] = {"format", "description", "fabric", "expect", NULL};
    g_autoptr(GArray) entries = yaml_entries(root);
    FOR_EACH_VALUE (Yaml, yaml, entries)
        if (!g_strv_contains(ALLOWED, yaml.key))
            yaml_fail(
                yaml,
                "a recording is inspected as it is, and takes no '%s'; 'from' makes a twin of it",
                yaml.key);
}

static void read_fabric(Yaml mapping, Scenario *scenario)
{
    scenario->fabric_line = mapping.line;
    if (yaml_present(yaml_get(mapping, "from")))
        read_recorded_fabric(mapping, scenario);
    else if (yaml_present(yaml_get(mapping, "recording")) ||
             yaml_present(yaml_get(mapping, "pasted")))
        read_recording(mapping, scenario);
    else
        scenario_read_preset(mapping, scenario);
}

/* A recorded Ethernet fabric hashes, unless a switch says that it routes adaptively. */
static bool is_usually_adaptive(const Snapshot *recorded)
{
    bool adaptive = !recorded;
    for (NodeId node = 0; recorded && node < recorded->topology->node_count; node++)
        adaptive |= snapshot_number(recorded, FIELD_ADAPTIVE_ROUTING, node) > 0;
    return adaptive;
}

/* To the twin, ECMP is Ethernet's way of not being adaptive. */
static Routing read_routing(Yaml value, const Scenario *scenario)
{
    enum { ECMP = ROUTING_ADAPTIVE + 1 };
    static const char *const ROUTINGS[] = {[ROUTING_MINHOP] = "minhop",
                                           [ROUTING_FTREE] = "ftree",
                                           [ROUTING_ADAPTIVE] = "adaptive",
                                           [ECMP] = "ecmp",
                                           NULL};
    bool ethernet = scenario_is_ethernet(scenario);
    unsigned usual = !ethernet ? scenario->routing
                     : is_usually_adaptive(scenario->recorded ? scenario->recorded->latest : NULL)
                         ? ROUTING_ADAPTIVE
                         : ECMP;
    unsigned chosen = yaml_choice(value, ROUTINGS, usual);
    if (chosen != ROUTING_ADAPTIVE && ethernet != (chosen == ECMP))
        yaml_fail(value, "'routing' cannot be '%s' on %s: the choices are %s and adaptive",
                  ROUTINGS[chosen], ethernet ? "Ethernet" : "InfiniBand",
                  ethernet ? "ecmp" : "minhop, ftree");
    return chosen == ECMP ? ROUTING_MINHOP : (Routing)chosen;
}

static void refuse_subnet_keys(Yaml root)
{
    static const char *const KEYS[] = {"root_guids", "busy", "keys"};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (yaml_present(yaml_get(root, KEYS[i])))
            yaml_fail(yaml_get(root, KEYS[i]),
                      "'%s' is for InfiniBand, and this fabric is Ethernet", KEYS[i]);
}

static void read_operation(Yaml root, Scenario *scenario)
{
    scenario->load = yaml_share(yaml_get(root, "load"), scenario->load);
    scenario->wear = yaml_number(yaml_get(root, "wear"), 0, 0, MOST_WEAR);
    if (scenario_is_ethernet(scenario))
        refuse_subnet_keys(root);
    scenario->routing = read_routing(yaml_get(root, "routing"), scenario);
    scenario->root_guids = yaml_flag(yaml_get(root, "root_guids"), false);
    scenario->busy = yaml_share(yaml_get(root, "busy"), 0);
    scenario->active_copper = yaml_flag(yaml_get(root, "active_copper"), false);
}

static TwinKeys read_keys(Yaml mapping)
{
    YAML_ALLOW(mapping, "subnet", "vendor", "per_port");
    return (TwinKeys){.subnet = yaml_whole(yaml_get(mapping, "subnet"), 0, 0, G_MAXUINT64),
                      .vendor = yaml_whole(yaml_get(mapping, "vendor"), 0, 0, G_MAXUINT64),
                      .per_port = yaml_flag(yaml_get(mapping, "per_port"), false)};
}

static DrillSetting read_drill(Yaml mapping)
{
    YAML_ALLOW(mapping, "title", "briefing", "evidence", "history");
    return (DrillSetting){
        .title = yaml_text(yaml_get(mapping, "title"), "An inspection"),
        .briefing = yaml_text(yaml_get(mapping, "briefing"),
                              "A lender wants to know what state this fabric is in."),
        .files_only = yaml_choice(yaml_get(mapping, "evidence"),
                                  (const char *const[]){"visit", "files", NULL}, 0),
        .history = yaml_flag(yaml_get(mapping, "history"), false)};
}

static void read_root(Yaml root, Scenario *scenario)
{
    YAML_ALLOW(root, "format", "description", "fabric", "seed", "start", "duration", "load", "wear",
               "routing", "root_guids", "busy", "active_copper", "keys", "site", "untidy",
               "evidence", "withhold", "drill", "benchmarks", "jobs", "faults", "expect");
    scenario->description = yaml_text(yaml_get(root, "description"), "");
    read_fabric(yaml_require(root, "fabric"), scenario);
    if (scenario->recording.paths)
        refuse_twin_keys(root);
    scenario->invents_papers = true;
    scenario->seed = yaml_whole(yaml_get(root, "seed"), scenario->seed, 0, G_MAXINT64);
    scenario->start = yaml_date(yaml_get(root, "start"), scenario->start);
    scenario->duration_s = yaml_duration_s(yaml_get(root, "duration"), scenario->duration_s);
    read_operation(root, scenario);
    scenario->keys = read_keys(yaml_get(root, "keys"));
    site_read_yaml(yaml_get(root, "site"), &scenario->site);
    scenario_read_untidy(yaml_get(root, "untidy"), scenario);
    scenario->path_taken = scenario_read_path(yaml_get(root, "evidence"));
    if (scenario_is_ethernet(scenario) &&
        (scenario->path_taken.kind == PATH_UFM ||
         (scenario->path_taken.tools && scenario->path_taken.tools != (1U << TOOL_KINDS) - 1)))
        yaml_fail(yaml_get(root, "evidence"), "those are InfiniBand's tools: an Ethernet fabric's "
                                              "evidence is mads, trace, kit or saved");
    scenario->withheld = withheld_read(yaml_get(root, "withhold"));
    scenario->drill = read_drill(yaml_get(root, "drill"));
    if (yaml_present(yaml_get(root, "drill")))
        scenario_limit_to_drill(scenario);
    scenario->benchmark_days = twin_runs_read(yaml_get(root, "benchmarks"),
                                              &(TwinSpan){scenario->start, scenario->duration_s});
    scenario->jobs = scenario_read_jobs(yaml_get(root, "jobs"), scenario->load);
    g_autoptr(GArray) faults = yaml_list(yaml_get(root, "faults"));
    FOR_EACH_VALUE (Yaml, yaml, faults) {
        ScenarioFault fault = {scenario_read_fault(yaml, scenario->duration_s), yaml.line};
        g_array_append_val(scenario->faults, fault);
    }
    expectations_read(
        yaml_get(root, "expect"),
        scenario->recording.paths ? NULL : &(TwinSpan){scenario->start, scenario->duration_s},
        &scenario->expectations);
}

static void fault_clear(gpointer fault)
{
    g_clear_pointer(&((ScenarioFault *)fault)->order.names, g_ptr_array_unref);
}

static Scenario *scenario_new(const char *path)
{
    Scenario *scenario = g_new(Scenario, 1);
    *scenario = (Scenario){.path = words_keep(path),
                           .name = scenario_name_of(path),
                           .description = "",
                           .seed = 1,
                           .load = USUAL_LOAD,
                           .routing = ROUTING_ADAPTIVE,
                           .start = moment_of(2026, 9, 8, 0, 0, 0),
                           .duration_s = (int64_t)USUAL_DAYS * DAY_S,
                           .faults = g_array_new(FALSE, FALSE, sizeof(ScenarioFault))};
    g_array_set_clear_func(scenario->faults, fault_clear);
    return scenario;
}

Scenario *scenario_parse(const TextFile *file, GError **error)
{
    g_autoptr(YamlFile) yaml = yaml_open(file, SCENARIO_FORMAT, error);
    if (!yaml)
        return NULL;
    g_autoptr(Scenario) scenario = scenario_new(file->path);
    read_root(yaml_root(yaml), scenario);
    return yaml_finish(yaml, error) ? g_steal_pointer(&scenario) : NULL;
}

Scenario *scenario_parse_text(const char *path, const char *text, GError **error)
{
    g_autoptr(TextFile) file = text_file_new(path, text, strlen(text), error);
    return file ? scenario_parse(file, error) : NULL;
}

Scenario *scenario_of_recording(const char *name, Evidence *recorded, GError **error)
{
    g_autoptr(Scenario) scenario = scenario_new(name);
    scenario->duration_s = DAY_S; /* long enough for the error ratios to be known */
    return adopt_recording(scenario, recorded, error) ? g_steal_pointer(&scenario) : NULL;
}

TextFile *scenario_open_text(const char *name, GError **error)
{
    const char *shipped = embedded_text(LIBRARY_SCENARIOS, name);
    if (shipped && !g_file_test(name, G_FILE_TEST_IS_REGULAR))
        return text_file_new(name, shipped, strlen(shipped), error);
    if (strpbrk(name, "./") || g_file_test(name, G_FILE_TEST_EXISTS))
        return text_file_open_yaml(name, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const EmbeddedFile *file = LIBRARY_SCENARIOS; file->name; file++)
        g_ptr_array_add(names, (gpointer)file->name);
    error_at(error, name, 0, "no such file or library scenario: %s",
             words_suggest(name, (const char *const *)names->pdata));
    return NULL;
}

Scenario *scenario_load(const char *name, GError **error)
{
    g_autoptr(TextFile) file = scenario_open_text(name, error);
    return file ? scenario_parse(file, error) : NULL;
}

bool scenario_recognise(const TextFile *file)
{
    return text_file_opens_with(file, "^[{ ]*[\"']?(fabric|faults)[\"']? *:");
}
