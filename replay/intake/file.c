/* Telling what one file is, and handing it to its reader. */
#include "replay/intake/intake.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/export.h"
#include "replay/formats/nccl_deaths.h"
#include "replay/formats/nccl_log.h"
#include "replay/papers/mapping.h"
#include "replay/papers/schedule.h"
#include "replay/papers/site.h"
#include "replay/text/xlsx.h"
#include "replay/trace/trace.h"

#include <string.h>

static void add_count(SourceFile *listed, const char *name, uint64_t value)
{
    for (unsigned i = 0; i < listed->count_count; i++)
        if (g_str_equal(listed->counts[i].name, name)) {
            listed->counts[i].value += value;
            return;
        }
    if (value > 0 && listed->count_count < MOST_FILE_COUNTS)
        listed->counts[listed->count_count++] = (FileCount){words_keep(name), value};
}

/* As the tools count them: an aggregation node is an adapter, and its link a link. */
static void count_recording(const Recording *recording, SourceFile *listed)
{
    Census census = topology_census(recording->snapshot->topology);
    add_count(listed, "nodes", recording->snapshot->topology->node_count);
    add_count(listed, "switches", census.switches);
    add_count(listed, "adapters", census.adapters + census.aggregation_nodes);
    add_count(listed, "aggregation_nodes", census.aggregation_nodes);
    add_count(listed, "links", census.links + census.aggregation_links);
    for (unsigned i = 0; i < recording->count_count; i++)
        add_count(listed, recording->counts[i].name, recording->counts[i].value);
}

/* Whether a file that could serve as a paper is to; `option` is what replaces it otherwise. */
static bool is_wanted(const Intake *intake, Role role, bool replaced, const char *option,
                      SourceFile *listed)
{
    if (intake->role == ROLE_ANY && replaced)
        listed->skipped = words_intern("%s was given instead", option);
    return intake->role == role || (intake->role == ROLE_ANY && !replaced);
}

static bool design_is_wanted(const Intake *intake, SourceFile *listed)
{
    return is_wanted(intake, ROLE_DESIGN, intake->paths->designs, "--design", listed);
}

/* A dump looks the same whether it records the fabric or its design. Only its name can tell. */
static bool is_named_as_design(const Intake *intake, const char *path)
{
    return intake->nesting > 0 &&
           g_regex_match_simple("(^|/|[^a-z/])(design|planned)([^a-z/][^/]*)?$", path,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* The file is listed as soon as it has been read, and so takes the next place. */
static void add_part(Intake *intake, bool as_design, Snapshot *snapshot, const SourceFile *listed)
{
    Part part = {.snapshot = snapshot_ref(snapshot),
                 .path = listed->path,
                 .file = intake->evidence->files->len};
    g_array_append_val(as_design ? intake->design_parts : intake->parts, part);
}

static void keep_recording(Intake *intake, const Recording *recording, bool simulated,
                           SourceFile *listed)
{
    const Snapshot *snapshot = recording->snapshot;
    bool as_design = intake->role == ROLE_DESIGN || (is_named_as_design(intake, listed->path) &&
                                                     topology_census(snapshot->topology).links > 0);
    bool has_content = snapshot->topology->node_count > 0;
    for (Field field = 0; field < FIELD_COUNT; field++)
        has_content |= snapshot_has(snapshot, field);
    if (as_design && !design_is_wanted(intake, listed))
        return;
    for (unsigned i = 0; i < recording->notes->len; i++)
        evidence_note(intake->evidence, "%s", (const char *)recording->notes->pdata[i]);
    intake->evidence->simulated |= simulated && !as_design;
    if (as_design)
        listed->format = words_intern("%s, as the design", listed->format);
    if (recording->probes)
        g_array_append_vals(intake->evidence->probes, recording->probes->data,
                            recording->probes->len);
    if (has_content)
        add_part(intake, as_design, recording->snapshot, listed);
    else if (!recording->names && !recording->probes)
        listed->skipped = "it holds nothing of an InfiniBand fabric";
}

static void keep_name(gpointer guid, gpointer name, gpointer names)
{
    g_hash_table_insert(names, guid, name);
}

static bool fits(const Recording *recording, const char *path, GError **error)
{
    const Topology *topology = recording->snapshot->topology;
    return fabric_size_is_allowed(topology->node_count, topology->port_count, path, 0, error);
}

static bool take_recording(Intake *intake, const Reader *reader, const TextFile *file,
                           SourceFile *listed, GError **error)
{
    g_auto(Recording) recording = recording_new();
    listed->format = reader->name;
    if (!reader->read(file, &recording, error) || !fits(&recording, file->path, error))
        return false;
    listed->dated = recording.snapshot->taken;
    count_recording(&recording, listed);
    if (recording.names)
        g_hash_table_foreach(recording.names, keep_name, intake->names);
    keep_recording(intake, &recording, strstr(file->text, SIMULATED_MARK) != NULL, listed);
    return true;
}

static bool take_nccl_log(Intake *intake, const TextFile *file, SourceFile *listed, GError **error)
{
    listed->format = "nccl-tests log";
    if (nccl_log_is_modelled(file)) {
        listed->skipped = "ibtwin modelled it, so it is no measurement";
        return true;
    }
    bool died = nccl_deaths_recognise(file); /* perhaps before its first row */
    g_autoptr(GPtrArray) tests = nccl_log_read(file, intake->evidence->notes, died ? NULL : error);
    if (!tests && !died)
        return false;
    for (unsigned i = 0; tests && i < tests->len; i++) {
        const Measurement *test = tests->pdata[i];
        listed->dated = MAX(listed->dated, test->taken);
        evidence_add_measurement(intake->evidence, test);
    }
    add_count(listed, "tests", tests ? tests->len : 0);
    g_autoptr(GArray) deaths = nccl_deaths_read(file, listed->dated);
    g_array_append_vals(intake->evidence->probes, deaths->data, deaths->len);
    add_count(listed, "deaths", deaths->len);
    return true;
}

static bool take_site(Intake *intake, const TextFile *file, SourceFile *listed, GError **error)
{
    listed->format = "site file";
    if (!is_wanted(intake, ROLE_SITE, intake->paths->site, "--site", listed))
        return true;
    if (intake->site_path)
        return error_at(error, file->path, 0, "is a second site file, after %s", intake->site_path);
    Site site = site_copy(&intake->evidence->papers.site);
    bool read = site_read(file, &site, error);
    site_mark_proposed(&site, &intake->evidence->papers.site, intake->role != ROLE_SITE);
    site_clear(read ? &intake->evidence->papers.site : &site);
    if (read) {
        intake->evidence->papers.site = site;
        intake->site_path = file->path;
    }
    return read;
}

static bool take_schedule(Intake *intake, const Table *table, SourceFile *listed, GError **error)
{
    listed->format = "collateral schedule";
    if (!is_wanted(intake, ROLE_SCHEDULE, intake->paths->schedule, "--schedule", listed))
        return true;
    g_autoptr(GArray) assets = g_array_new(FALSE, FALSE, sizeof(Asset));
    if (!schedule_read(table, assets, error))
        return false;
    add_count(listed, "assets", assets->len);
    schedule_join(intake->schedule, assets);
    return true;
}

/* A plan that is broken half-way must leave nothing of itself in the design. */
static bool take_plan(Intake *intake, const Table *table, const TextFile *topo, SourceFile *listed,
                      GError **error)
{
    listed->format = table ? "cabling sheet" : "ibdm topology";
    if (intake->nesting > 0 && g_str_has_suffix(listed->path, "/" AS_FOUND_SHEET))
        listed->skipped = "it lists the cables as found, and is no plan";
    if (listed->skipped || !design_is_wanted(intake, listed))
        return true;
    g_auto(Recording) grown = recording_new();
    snapshot_unref(grown.snapshot);
    grown.snapshot = snapshot_copy(intake->sheets.snapshot);
    grown.conflicts = intake->paths->conflicts;
    if (!(table ? plan_sheet_read(table, intake->columns, &grown, error)
                : plan_topo_read(topo, &grown, error)) ||
        !fits(&grown, listed->path, error))
        return false;
    add_count(listed, "cables",
              topology_census(grown.snapshot->topology).links -
                  topology_census(intake->sheets.snapshot->topology).links);
    for (unsigned i = 0; i < grown.count_count; i++)
        if (!g_str_equal(grown.counts[i].name, "cables"))
            add_count(listed, grown.counts[i].name, grown.counts[i].value);
    for (unsigned i = 0; i < grown.notes->len; i++)
        evidence_note(intake->evidence, "%s", (const char *)grown.notes->pdata[i]);
    snapshot_unref(intake->sheets.snapshot);
    intake->sheets.snapshot = snapshot_ref(grown.snapshot);
    return true;
}

static bool take_table(Intake *intake, const Table *table, SourceFile *listed, GError **error)
{
    bool any = intake->role == ROLE_ANY;
    if (intake->role == ROLE_MAPPING ||
        (any && !intake->paths->mapping && mapping_recognise(table))) {
        listed->format = "device mapping";
        return table_is_whole(table, error) &&
               mapping_read(table, &intake->evidence->papers.pins, error);
    }
    /* Letters fit any table, so they yield to one that its headings show to be a schedule. */
    bool yields = any && column_map_is_by_letters(intake->columns) && schedule_recognise(table) &&
                  !plan_sheet_recognise(table, NULL);
    if ((any || intake->role == ROLE_DESIGN) && !yields &&
        plan_sheet_recognise(table, intake->columns))
        return table_is_whole(table, error) && take_plan(intake, table, NULL, listed, error);
    if ((any || intake->role == ROLE_SCHEDULE) && schedule_recognise(table))
        return table_is_whole(table, error) && take_schedule(intake, table, listed, error);
    return true;
}

/* Each sheet may be another paper. The workbook is skipped only if all of them are. */
static bool take_workbook(Intake *intake, GBytes *bytes, SourceFile *listed, GError **error)
{
    g_autoptr(GPtrArray) sheets = xlsx_read(listed->path, bytes, error);
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    for (unsigned i = 0; sheets && i < sheets->len; i++) {
        SourceFile sheet = {.path = listed->path};
        if (!take_table(intake, sheets->pdata[i], &sheet, error))
            return false;
        if (sheet.skipped) {
            listed->format = sheet.format;
            listed->skipped = sheet.skipped;
        } else if (sheet.format) {
            words_add_once(used, words_keep(sheet.format));
        }
        for (unsigned count = 0; count < sheet.count_count; count++)
            add_count(listed, sheet.counts[count].name, sheet.counts[count].value);
    }
    if (used->len > 0) {
        listed->format = words_list(used, used->len);
        listed->skipped = NULL;
    }
    return sheets != NULL;
}

static bool take_text(Intake *intake, GBytes *bytes, SourceFile *listed, GError **error)
{
    g_autoptr(TextFile) file =
        text_file_new(listed->path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
    if (!file)
        return false;
    if (file->line_count > 0 && strstr(file->lines[0], DRAWING_MARK)) {
        listed->format = "drawing";
        listed->skipped = "it is a drawing of a fabric, and no evidence";
        return true;
    }
    bool of_fabric = intake->role == ROLE_ANY || intake->role == ROLE_DESIGN;
    const Reader *reader = of_fabric ? reader_for(file) : NULL;
    if (reader)
        return take_recording(intake, reader, file, listed, error);
    if (intake->role == ROLE_SITE || (intake->role == ROLE_ANY && site_recognise(file)))
        return take_site(intake, file, listed, error);
    if (intake->role == ROLE_ANY && (nccl_log_recognise(file) || nccl_deaths_recognise(file)))
        return take_nccl_log(intake, file, listed, error);
    if (of_fabric && plan_topo_recognise(file))
        return take_plan(intake, NULL, file, listed, error);
    g_autoptr(Table) table = table_from_csv(file, 0, file->line_count);
    return take_table(intake, table, listed, error);
}

/* As a design, a trace stands for the fabric as it last saw it: an as-commissioned baseline. */
static bool take_trace(Intake *intake, GBytes *bytes, SourceFile *listed, GError **error)
{
    g_autoptr(Evidence) apart = intake->role == ROLE_ANY ? NULL : evidence_new();
    Evidence *evidence = apart ? apart : intake->evidence;
    unsigned before = evidence->snapshot_count;
    listed->format = apart ? "trace, as the design" : "trace";
    Site earlier = site_copy(&evidence->papers.site);
    bool read = trace_read(listed->path, bytes, evidence, error);
    if (intake->nesting > 0) /* a trace that is named is the inspector's own */
        site_mark_proposed(&evidence->papers.site, &earlier, true);
    site_clear(&earlier);
    if (!read)
        return false;
    add_count(listed, "snapshots", evidence->snapshot_count - before);
    listed->dated = evidence->latest ? evidence->latest->taken : MOMENT_UNKNOWN;
    if (apart && apart->latest)
        add_part(intake, true, apart->latest, listed);
    return true;
}

bool intake_file(Intake *intake, GBytes *bytes, SourceFile *listed, GError **error)
{
    static const char *const UNRECOGNISED[] = {
        [ROLE_ANY] = "in no format that ibtwin reads",
        [ROLE_DESIGN] =
            "no dump, trace, ibdm topology or cabling sheet with known headings (see --columns)",
        [ROLE_SCHEDULE] = "no schedule: it has no column headed 'Serial', or nothing in it"};
    bool read = false;
    if (intake->role <= ROLE_DESIGN &&
        trace_recognise(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)))
        read = take_trace(intake, bytes, listed, error);
    else if (intake->role != ROLE_SITE && xlsx_recognise(bytes))
        read = take_workbook(intake, bytes, listed, error);
    else
        read = take_text(intake, bytes, listed, error);
    if (read && !listed->format && intake->role == ROLE_DESIGN && intake->columns)
        listed->skipped = words_intern("its headings are neither the usual ones nor those in %s",
                                       intake->paths->columns);
    else if (read && !listed->format)
        listed->skipped = UNRECOGNISED[intake->role <= ROLE_SCHEDULE ? intake->role : ROLE_ANY];
    return read;
}
