#include "replay/export.h"

#include "models/base/words.h"
#include "replay/designs/designs.h"
#include "replay/formats/ibdiagnet/db_csv.h"
#include "replay/formats/writers.h"
#include "replay/io/file.h"
#include "replay/io/new_file.h"
#include "replay/site/schedule.h"
#include "replay/site/site.h"

#include <string.h>

/* Lists what an export wrote, as sha256sum does. The next one replaces only what is still so. */
#define MANIFEST ".exported-by-ibtwin"

struct Export {
    const char *folder;
    bool force;
    char *written_before; /* the manifest that is there, or NULL */
    GString *manifest;
    GPtrArray *paths;  /* interned */
    GArray *files;     /* of NewFile, one for each path */
    GString *contents; /* of the next file */
    GPtrArray *omissions;
};

Export *export_open(const char *folder, bool force, GError **error)
{
    if (!folder_make(folder, error))
        return NULL;
    Export *export = g_new(Export, 1);
    *export = (Export){folder,
                       force,
                       NULL,
                       g_string_new(NULL),
                       g_ptr_array_new(),
                       g_array_new(FALSE, FALSE, sizeof(NewFile)),
                       g_string_new(NULL),
                       g_ptr_array_new()};
    g_array_set_clear_func(export->files, (GDestroyNotify)new_file_clear);
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    g_file_get_contents(path, &export->written_before, NULL, NULL);
    return export;
}

void export_free(Export *export)
{
    g_free(export->written_before);
    g_string_free(export->manifest, TRUE);
    g_ptr_array_unref(export->paths);
    g_array_unref(export->files);
    g_string_free(export->contents, TRUE);
    g_ptr_array_unref(export->omissions);
    g_free(export);
}

static char *manifest_line(const char *name, const void *bytes, size_t size)
{
    g_autofree char *sha256 = sha256_hex(bytes, size);
    return g_strdup_printf("%s  %s\n", sha256, name);
}

static bool is_as_written(const Export *export, const char *name, const char *path,
                          const char *new_line)
{
    g_autoptr(GBytes) held = file_read(path, NULL);
    g_autofree char *line =
        held ? manifest_line(name, g_bytes_get_data(held, NULL), g_bytes_get_size(held)) : NULL;
    return line && (g_str_equal(line, new_line) ||
                    (export->written_before && strstr(export->written_before, line)));
}

static bool stage_file(Export *export, const char *path, const GString *contents, GError **error)
{
    NewFile file = NEW_FILE_INIT;
    bool saved = (new_file_open(&file, path) && write_all(file.descriptor, contents)) ||
                 fail_to_write(error, path);
    g_array_append_val(export->files, file);
    g_ptr_array_add(export->paths, (gpointer)words_keep(path));
    return saved;
}

bool export_add(Export *export, const char *name, const GString *contents, GError **error)
{
    if (contents->len == 0)
        return true;
    g_autofree char *path = g_build_filename(export->folder, name, NULL);
    g_autofree char *line = manifest_line(name, contents->str, contents->len);
    if (!export->force && file_would_be_replaced(path) && !is_as_written(export, name, path, line))
        return file_refuse_to_replace(path, error);
    g_string_append(export->manifest, line);
    return stage_file(export, path, contents, error);
}

void export_leave_out(Export *export, const char *name, const char *reason)
{
    words_add_once(export->omissions, words_intern("Left out %s: %s.", name, reason));
}

const GPtrArray *export_omissions(const Export *export)
{
    return export->omissions;
}

/* `lack` is why there may be nothing to write. */
static bool save(Export *export, const char *name, const char *lack, GError **error)
{
    if (export->contents->len == 0)
        export_leave_out(export, name, lack);
    bool saved = export_add(export, name, export->contents, error);
    g_string_truncate(export->contents, 0);
    return saved;
}

static bool has_guids(const Snapshot *snapshot)
{
    return g_hash_table_size(snapshot->topology->by_guid) > 0;
}

static bool save_fabric(Export *export, const Evidence *evidence, GError **error)
{
    const Snapshot *fabric = evidence->latest;
    static const struct {
        const char *name;
        void (*write)(const Snapshot *snapshot, GString *out);
        const char *lack;
    } FORMATS[] = {
        {"fabric.ibnetdiscover", write_ibnetdiscover, "no device has a GUID"},
        {"fabric.db_csv", write_db_csv, "no device has a GUID"},
        {"opensm.conf", write_opensm_conf, "the subnet manager's settings are not known"},
        {"opensm.log", write_opensm_log, "the routing engine that ran is not known"},
        {"partitions.conf", write_partitions_conf, "the partitions' definitions are not known"},
        {"topology.conf", write_slurm_topology,
         "no unit of compute hosts with names that Slurm takes was found"}};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        FORMATS[i].write(fabric, export->contents);
        if (evidence->simulated && export->contents->len > 0)
            g_string_append(export->contents, "# This is from a twin" SIMULATED_MARK "\n");
        if (!save(export, FORMATS[i].name, FORMATS[i].lack, error))
            return false;
    }
    design_sheet_write(fabric, export->contents);
    return save(export, AS_FOUND_SHEET, "no cable is known", error);
}

static bool save_papers(Export *export, const Papers *papers, GError **error)
{
    bool as_dump =
        papers->design && has_guids(papers->design) && !snapshot_has(papers->design, FIELD_RACK);
    if (papers->design)
        (as_dump ? write_ibnetdiscover : design_sheet_write)(papers->design, export->contents);
    if (!save(export, as_dump ? "design.ibnetdiscover" : "design.csv", "no design was given",
              error))
        return false;
    if (papers->schedule)
        schedule_write(papers->schedule, export->contents);
    if (!save(export, "schedule.csv", "no schedule was given", error))
        return false;
    site_write(&papers->site, export->contents);
    return save(export, "site.yaml", "nothing is declared", error);
}

static bool save_trays(Export *export, const GArray *probes, GError **error)
{
    static const char *const NAMES[PROBE_KINDS] = {[PROBE_GPU] = "nvidia-smi-nvlink-s.txt",
                                                   [PROBE_CLIQUE] = "nvidia-smi-q.txt",
                                                   [PROBE_NVLINK_ERRORS] =
                                                       "nvidia-smi-nvlink-e.txt",
                                                   [PROBE_PATHS] = "nvidia-smi-topo-m.txt",
                                                   [PROBE_IMEX] = "nvidia-imex-ctl.txt",
                                                   [PROBE_BLOCK] = "scontrol-show-topology.txt"};
    bool saved = true;
    for (ProbeKind kind = 0; saved && kind < PROBE_KINDS; kind++) {
        if (NAMES[kind])
            write_gpu_outputs(probes, kind, export->contents);
        saved = export->contents->len == 0 || save(export, NAMES[kind], NULL, error);
    }
    return saved;
}

bool export_add_evidence(Export *export, const Evidence *evidence, GError **error)
{
    if (!evidence->latest)
        export_leave_out(export, "the fabric's files", "there is no recording of a fabric");
    return (!evidence->latest || save_fabric(export, evidence, error)) &&
           save_papers(export, &evidence->papers, error) &&
           (!evidence->simulated || save_trays(export, evidence->probes, error));
}

bool export_publish(Export *export, GPtrArray *written, GError **error)
{
    g_autofree char *manifest = g_build_filename(export->folder, MANIFEST, NULL);
    g_ptr_array_extend(written, export->paths, NULL, NULL);
    if (!stage_file(export, manifest, export->manifest, error))
        return false;
    for (unsigned i = 0; i < export->files->len; i++)
        if (!new_file_publish(&g_array_index(export->files, NewFile, i), true))
            return fail_to_write(error, export->paths->pdata[i]);
    return true;
}
