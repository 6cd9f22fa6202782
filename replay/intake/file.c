/* Telling what one file is, and handing it to its reader. */
#include "replay/intake/intake.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/export.h"
#include "replay/formats/lines.h"
#include "replay/intake/capture.h"
#include "replay/io/scan.h"
#include "replay/io/xlsx.h"
#include "replay/site/mapping.h"
#include "replay/site/schedule.h"
#include "replay/site/site.h"
#include "replay/trace/trace.h"

#include <string.h>

enum { SHEETS_LISTED = 20 };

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

/* Whether to use a file as this paper. `replaced` says that `option` named another for it. */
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
           scan_matches(path, "(?i-m)(^|/|[^a-z/])(design|planned)([^a-z/][^/]*)?$");
}

/* The file is listed as soon as it has been read, and so takes the next place. */
static void add_part(Intake *intake, bool as_design, Snapshot *snapshot, const Reader *reader,
                     const SourceFile *listed)
{
    Part part = {.snapshot = snapshot_ref(snapshot),
                 .reader = reader,
                 .path = listed->path,
                 .file = intake->evidence->files->len,
                 .order = intake->parts->len};
    g_array_append_val(as_design ? intake->design_parts : intake->parts, part);
}

/* False if they are of no use: of a design, only a configuration's plan is. */
static bool keep_records(Intake *intake, GPtrArray *records, bool stands_alone, SourceFile *listed)
{
    bool as_design = intake->role == ROLE_DESIGN;
    bool plans = false;
    bool are_settings = true;
    FOR_EACH_POINTER (const DeviceRecord, record, records) {
        plans |= record->plan->len > 0;
        are_settings &= record->tells == TELLS_SETTINGS;
    }
    if (as_design && !plans)
        return false;
    listed->recording &= !are_settings;
    DeviceOutput output = {g_ptr_array_ref(records), intake->evidence->files->len, as_design,
                           stands_alone};
    g_array_append_val(intake->outputs, output);
    return true;
}

static void keep_recording(Intake *intake, const Recording *recording, SourceFile *listed)
{
    const Snapshot *snapshot = recording->snapshot;
    bool as_design = intake->role == ROLE_DESIGN || (is_named_as_design(intake, listed->path) &&
                                                     topology_census(snapshot->topology).links > 0);
    bool has_content = snapshot->topology->node_count > 0;
    for (Field field = 0; field < FIELD_COUNT; field++)
        has_content |= snapshot_has(snapshot, field);
    listed->recording = !as_design;
    listed->skipped = recording->skipped;
    if (listed->skipped || (as_design && !design_is_wanted(intake, listed)))
        return;
    FOR_EACH_POINTER (const char, note, recording->notes)
        evidence_note(intake->evidence, "%s", note);
    intake->evidence->simulated |= recording->simulated && !as_design;
    if (as_design)
        listed->format = words_intern("%s, as the design", listed->format);
    if (recording->probes)
        g_array_append_vals(intake->evidence->probes, recording->probes->data,
                            recording->probes->len);
    for (unsigned i = 0; recording->tests && i < recording->tests->len; i++)
        evidence_add_measurement(intake->evidence, recording->tests->pdata[i]);
    if (has_content)
        add_part(intake, as_design, recording->snapshot, recording->reader, listed);
    bool has_more = has_content || recording->names || recording->probes || recording->tests;
    bool has_devices =
        recording->records && keep_records(intake, recording->records, !has_more, listed);
    if (!has_more && !has_devices)
        listed->skipped = recording->records ? "it plans no cables" : NOTHING_OF_INFINIBAND;
}

static void keep_name(gpointer guid, gpointer name, gpointer names)
{
    g_hash_table_insert(names, guid, name);
}

static bool size_is_allowed(const Recording *recording, const char *path, GError **error)
{
    const Topology *topology = recording->snapshot->topology;
    return fabric_size_is_allowed(topology->node_count, topology->port_count, path, 0, error);
}

static bool take_recording(Intake *intake, const Recording *recording, SourceFile *listed,
                           GError **error)
{
    if (!size_is_allowed(recording, listed->path, error))
        return false;
    listed->format = recording->reader->name;
    listed->dated = recording->snapshot->taken;

    count_recording(recording, listed);
    if (recording->names)
        g_hash_table_foreach(recording->names, keep_name, intake->names);
    keep_recording(intake, recording, listed);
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
    Unread unread = {0};
    if (!schedule_read(table, assets, &unread, error))
        return false;
    add_count(listed, "assets", schedule_count(assets).items);
    add_count(listed, "not_serialised", schedule_count(assets).not_serialised);
    add_count(listed, "rows_not_understood", unread.count);
    if (unread.count > 0)
        evidence_note(intake->evidence, "%s: %s", table->path, unread_words(unread, "row"));
    schedule_join(intake->schedule, assets);
    return true;
}

/* A plan that is no table. */
typedef struct {
    const char *name;
    LinkProtocol protocol;
    bool (*recognise)(const TextFile *file);
    bool (*read)(const TextFile *file, Recording *recording, GError **error);
} PlanFormat;

static const PlanFormat PLAN_FORMATS[] = {
    {"ibdm topology", PROTOCOL_INFINIBAND, design_topo_recognise, design_topo_read},
    {"PTM topology", PROTOCOL_ETHERNET, design_dot_recognise, design_dot_read},
    {"minigraph", PROTOCOL_ETHERNET, design_minigraph_recognise, design_minigraph_read}};

/* A plan that is broken half-way must leave nothing of itself in the design. */
static bool take_design(Intake *intake, const Table *table, const PlanFormat *format,
                        const TextFile *file, SourceFile *listed, GError **error)
{
    listed->format = format ? format->name : "cabling sheet";
    LinkProtocol protocol =
        format ? format->protocol : design_sheet_protocol(table, intake->columns);
    Recording *sheets = &intake->sheets[protocol];
    if (intake->nesting > 0 && g_str_has_suffix(listed->path, "/" AS_FOUND_SHEET))
        listed->skipped = "it lists the cables as found, and is no plan";
    if (listed->skipped || !design_is_wanted(intake, listed))
        return true;
    g_auto(Recording) joined = recording_new();
    snapshot_unref(joined.snapshot);
    joined.snapshot = snapshot_copy(sheets->snapshot);
    joined.conflicts = intake->paths->conflicts;
    if (!(format ? format->read(file, &joined, error)
                 : design_sheet_read(table, intake->columns, &joined, error)) ||
        !size_is_allowed(&joined, listed->path, error))
        return false;
    add_count(listed, "cables",
              topology_census(joined.snapshot->topology).links -
                  topology_census(sheets->snapshot->topology).links);
    for (unsigned i = 0; i < joined.count_count; i++)
        if (!g_str_equal(joined.counts[i].name, "cables"))
            add_count(listed, joined.counts[i].name, joined.counts[i].value);
    FOR_EACH_POINTER (const char, note, joined.notes)
        evidence_note(intake->evidence, "%s", note);
    snapshot_unref(sheets->snapshot);
    sheets->snapshot = snapshot_ref(joined.snapshot);
    intake->silent_sheets += table && design_sheet_is_silent(table, intake->columns);
    g_array_append_val(intake->sheet_files[protocol], intake->evidence->files->len);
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
                  !design_sheet_recognise(table, NULL);
    if ((any || intake->role == ROLE_DESIGN) && !yields &&
        design_sheet_recognise(table, intake->columns))
        return table_is_whole(table, error) &&
               take_design(intake, table, NULL, NULL, listed, error);
    if ((any || intake->role == ROLE_SCHEDULE) && schedule_recognise(table))
        return table_is_whole(table, error) && take_schedule(intake, table, listed, error);
    return true;
}

/* Adds a sheet or an output to its file's entry. The file is skipped only if all of them are. */
static void join_piece(SourceFile *listed, const SourceFile *piece, GPtrArray *used)
{
    if (piece->format && !piece->skipped)
        words_add_once(used, words_keep(piece->format));
    if (piece->format) {
        listed->format = used->len > 0 ? words_list(used, used->len) : piece->format;
        listed->skipped = used->len > 0 ? NULL : piece->skipped;
    }
    listed->outputs += piece->format && !piece->skipped;
    listed->recording |= piece->recording;
    listed->dated = MAX(listed->dated, piece->dated);
    for (unsigned i = 0; i < piece->count_count; i++)
        add_count(listed, piece->counts[i].name, piece->counts[i].value);
}

static bool take_workbook(Intake *intake, GBytes *bytes, SourceFile *listed, GError **error)
{
    g_autoptr(GPtrArray) sheets = xlsx_read(listed->path, bytes, error);
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    for (unsigned i = 0; sheets && i < sheets->len; i++) {
        const Table *table = sheets->pdata[i];
        SourceFile sheet = {.path = listed->path};
        if (!take_table(intake, table, &sheet, error))
            return false;
        join_piece(listed, &sheet, used);
        const char *why = table->hidden          ? "hidden"
                          : sheet.format         ? sheet.skipped
                          : table->rows->len > 0 ? "no known headings"
                                                 : NULL;
        if (why)
            g_ptr_array_add(
                unused, (gpointer)words_intern("%s (%s)", table->path + strlen(listed->path), why));
    }
    if (used->len > 0 && unused->len > 0) {
        add_count(listed, "sheets_not_used", unused->len);
        evidence_note(intake->evidence, "%s: left out %s: %s.", listed->path,
                      words_count(unused->len, "sheet"), words_list(unused, SHEETS_LISTED));
    }
    return sheets != NULL;
}

static bool take_paper(Intake *intake, const TextFile *file, SourceFile *listed, GError **error)
{
    for (size_t i = 0; intake->role <= ROLE_DESIGN && i < G_N_ELEMENTS(PLAN_FORMATS); i++)
        if (PLAN_FORMATS[i].recognise(file))
            return take_design(intake, NULL, &PLAN_FORMATS[i], file, listed, error);
    g_autoptr(Table) table = table_from_csv(file, 0, file->line_count);
    return take_table(intake, table, listed, error);
}

/* Each output is a recording, a paper, or lines that are not understood. */
static bool take_capture(Intake *intake, TextFile *file, SourceFile *listed, GError **error)
{
    g_auto(Capture) capture = {0};
    if (!capture_read(file, &capture, error))
        return false;
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    Unread unread = {0};
    FOR_EACH (const Recording, recording, capture.recordings) {
        SourceFile output = {.path = listed->path};
        if (!take_recording(intake, recording, &output, error))
            return false;
        join_piece(listed, &output, used);
        unread_join(&unread, recording->unread);
        if (output.skipped)
            words_add_once(unused, words_intern("%s (%s)", output.format, output.skipped));
    }
    FOR_EACH_POINTER (const TextFile, other, capture.others) {
        SourceFile output = {.path = listed->path};
        if (!take_paper(intake, other, &output, error))
            return false;
        join_piece(listed, &output, used);
        if (!output.format)
            unread_join(&unread, capture_unread(other));
        if (!listed->format && !listed->skipped)
            listed->skipped = reader_advice(other);
    }
    if (used->len > 0 && unused->len > 0)
        evidence_note(intake->evidence, "%s: left out %s.", listed->path,
                      words_list(unused, unused->len));
    if (used->len > 0 && unread.count > 0) {
        add_count(listed, "lines_not_understood", unread.count);
        evidence_note(intake->evidence, "%s: %s", listed->path, unread_words(unread, "line"));
    }
    return true;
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
    if (intake->role == ROLE_SITE ||
        (intake->role == ROLE_ANY && site_recognise(file) && !reader_for(file)))
        return take_site(intake, file, listed, error);
    return intake->role <= ROLE_DESIGN ? take_capture(intake, file, listed, error)
                                       : take_paper(intake, file, listed, error);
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
        add_part(intake, true, apart->latest, NULL, listed);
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
    else if (intake->role != ROLE_SITE && archive_is_workbook(bytes))
        read = take_workbook(intake, bytes, listed, error);
    else
        read = take_text(intake, bytes, listed, error);
    if (read && !listed->format && intake->role == ROLE_DESIGN && intake->columns)
        listed->skipped = words_intern("its headings are neither the usual ones nor those in %s",
                                       intake->paths->columns);
    else if (read && !listed->format && !listed->skipped)
        listed->skipped = UNRECOGNISED[intake->role <= ROLE_SCHEDULE ? intake->role : ROLE_ANY];
    return read;
}
