#include "replay/intake/intake.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "models/fabric/fat_tree.h"
#include "replay/intake/sources.h"
#include "replay/io/scan.h"
#include "replay/site/platform_file.h"

static void part_clear(gpointer part)
{
    snapshot_unref(((Part *)part)->snapshot);
}

static GArray *parts_new(void)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(parts, part_clear);
    return parts;
}

static void output_clear(gpointer output)
{
    g_ptr_array_unref(((DeviceOutput *)output)->records);
}

static GArray *outputs_new(void)
{
    GArray *outputs = g_array_new(FALSE, FALSE, sizeof(DeviceOutput));
    g_array_set_clear_func(outputs, output_clear);
    return outputs;
}

static void intake_clear(Intake *intake)
{
    g_clear_pointer(&intake->columns, column_map_free);
    g_array_unref(intake->parts);
    g_array_unref(intake->design_parts);
    g_array_unref(intake->outputs);
    for (size_t i = 0; i < G_N_ELEMENTS(intake->sheets); i++) {
        recording_clear(&intake->sheets[i]);
        g_array_unref(intake->sheet_files[i]);
    }
    g_hash_table_unref(intake->names);
    g_array_unref(intake->schedule);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Intake, intake_clear)

/* Reads paths in one role. It is an error if nothing in them is of use. */
static bool take_paths(Intake *intake, Role role, char *const *paths, GError **error)
{
    const GArray *files = intake->evidence->files;
    unsigned before = files->len;
    intake->role = role;
    if (!paths || !paths[0])
        return true;
    for (char *const *path = paths; *path; path++)
        if (!intake_path(intake, *path, error))
            return false;
    for (unsigned i = before; i < files->len; i++) {
        const SourceFile *file = &g_array_index(files, SourceFile, i);
        if (!file->skipped && !g_str_equal(file->format, "archive"))
            return true;
    }
    const SourceFile *first =
        before < files->len ? &g_array_index(files, SourceFile, before) : NULL;
    if (!first || !first->skipped)
        return error_at(error, paths[0], 0, "holds no files");
    if (files->len == before + 1)
        return error_at(error, first->path, 0, "%s", first->skipped);
    return error_set(error, "none of the %s could be used; the first is %s: %s",
                     words_count(files->len - before, "file"), first->path, first->skipped);
}

/* "h100-ndr:256" */
static bool take_preset(Intake *intake, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    FatTree shape = {.preset = preset_find(parts[0], NULL)};
    uint64_t nodes = 0;
    if (!parse_unsigned(parts[1], 10, &nodes) || nodes < 1)
        return error_set(error, "--design %s: a preset needs its number of nodes, as in %s:256",
                         text, parts[0]);
    if (nodes > MAX_UNICAST_LID)
        return error_set(error, "--design %s: a subnet has a limit of %s", text,
                         words_count(MAX_UNICAST_LID, "LID"));
    shape.nodes = nodes;
    Part part = {.snapshot = fat_tree_build(&shape, error), .path = words_keep(text)};
    if (part.snapshot)
        g_array_append_val(intake->design_parts, part);
    return part.snapshot != NULL;
}

static bool take_design(Intake *intake, char *path, GError **error)
{
    g_autofree char *name = g_strndup(path, strcspn(path, ":"));
    if (preset_find(name, NULL) && !g_file_test(path, G_FILE_TEST_EXISTS))
        return take_preset(intake, path, error);
    return take_paths(intake, ROLE_DESIGN, (char *[]){path, NULL}, error);
}

static bool take_everything(Intake *intake, GError **error)
{
    const SourcePaths *paths = intake->paths;
    if (paths->platform &&
        !platform_load(paths->platform, &intake->evidence->papers.platform, error))
        return false;
    if (paths->columns) {
        g_autoptr(TextFile) file = text_file_open_yaml(paths->columns, error);
        intake->columns = file ? column_map_read(file, error) : NULL;
        if (!intake->columns)
            return false;
    }
    for (size_t i = 0; paths->pasted && paths->pasted[i]; i++) {
        g_autoptr(GBytes) text = g_bytes_new_static(paths->pasted[i], strlen(paths->pasted[i]));
        if (!intake_bytes(intake, paths->paths[i], text, error))
            return false;
    }
    intake->nesting++;
    FOR_EACH (const HandedFile, file, or_empty(paths->handed))
        if (!intake_bytes(intake, file->name, file->bytes, error))
            return false;
    intake->nesting--;
    if (!paths->pasted && !take_paths(intake, ROLE_ANY, paths->paths, error))
        return false;
    for (char **design = paths->designs; design && *design; design++)
        if (!take_design(intake, *design, error))
            return false;
    return take_paths(intake, ROLE_SCHEDULE, (char *[]){paths->schedule, NULL}, error) &&
           take_paths(intake, ROLE_SITE, (char *[]){paths->site, NULL}, error) &&
           take_paths(intake, ROLE_MAPPING, (char *[]){paths->mapping, NULL}, error);
}

bool sources_read(const SourcePaths *paths, Evidence *evidence, GError **error)
{
    g_auto(Intake) intake = {.paths = paths,
                             .evidence = evidence,
                             .parts = parts_new(),
                             .design_parts = parts_new(),
                             .outputs = outputs_new(),
                             .sheets = {recording_new(), recording_new()},
                             .sheet_files = {g_array_new(FALSE, FALSE, sizeof(unsigned)),
                                             g_array_new(FALSE, FALSE, sizeof(unsigned))},
                             .names = g_hash_table_new(NULL, NULL),
                             .schedule = g_array_new(FALSE, FALSE, sizeof(Asset))};
    if (!take_everything(&intake, error) || !intake_keep_one_protocol(&intake, error))
        return false;
    intake_keep_one_fabric(&intake);
    if (intake.protocol == PROTOCOL_ETHERNET && !intake_assemble_ethernet(&intake, error))
        return false;
    intake_assemble_days(&intake);
    if (intake.protocol == PROTOCOL_INFINIBAND)
        intake_assemble_design(&intake);
    const Snapshot *design = evidence->papers.design;
    if (paths->designs && (!design || topology_census(design->topology).links == 0))
        return error_at(error, paths->designs[0], 0, "lists no cables, so it is no design");
    if (schedule_count(intake.schedule).not_serialised > MOST_COUNTED_ASSETS)
        return error_set(error, "the schedules are past the limit of %s without a serial",
                         words_count(MOST_COUNTED_ASSETS, "item"));
    if (intake.schedule->len > 0) {
        g_clear_pointer(&evidence->papers.schedule, g_array_unref);
        evidence->papers.schedule = g_array_ref(intake.schedule);
    }
    return true;
}

bool sources_are_papers(const Evidence *evidence, GError **error)
{
    FOR_EACH (const SourceFile, file, evidence->files)
        if (file->recording)
            return error_at(
                error, file->path, 0,
                "%s; with no recording of the fabric there is nothing to inspect, and a "
                "twin is made of the plan only if papers are all that you name",
                file->skipped ? file->skipped : "it shows no devices");
    return true;
}

void source_paths_clear(SourcePaths *paths)
{
    g_strfreev(paths->paths);
    g_strfreev(paths->pasted);
    g_strfreev(paths->designs);
    g_free(paths->schedule);
    g_free(paths->site);
    g_free(paths->mapping);
    g_free(paths->columns);
    g_free(paths->platform);
}
