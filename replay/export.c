#include "replay/export.h"

#include "models/base/words.h"
#include "replay/designs/designs.h"
#include "replay/formats/ethernet/commands.h"
#include "replay/formats/ibdiagnet/db_csv.h"
#include "replay/formats/writers.h"
#include "replay/io/file.h"
#include "replay/io/new_file.h"
#include "replay/io/scan.h"
#include "replay/io/staging.h"
#include "replay/site/schedule.h"
#include "replay/site/site.h"

#include <glib/gstdio.h>
#include <string.h>

/* Lists what an export wrote, as sha256sum does. The next one replaces only what is still so. */
#define MANIFEST ".exported-by-ibtwin"

#define DEVICES_FOLDER "devices"
#define FROM_A_TWIN "# This is from a twin" SIMULATED_MARK "\n"

struct Export {
    const char *folder;
    bool force;
    GHashTable *written_before; /* the lines of the manifest that is there */
    Staging *devices;           /* their files, which are too many to hold open */
    GPtrArray *device_paths;    /* interned */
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
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       staging_new(folder),
                       g_ptr_array_new(),
                       g_string_new(NULL),
                       g_ptr_array_new(),
                       g_array_new(FALSE, FALSE, sizeof(NewFile)),
                       g_string_new(NULL),
                       g_ptr_array_new()};
    g_array_set_clear_func(export->files, (GDestroyNotify)new_file_clear);
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    g_autofree char *manifest = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &manifest, NULL, NULL) ? manifest : "", "\n", -1);
    for (char **line = lines; *line; line++)
        g_hash_table_add(export->written_before, g_strconcat(*line, "\n", NULL));
    return export;
}

void export_free(Export *export)
{
    g_hash_table_unref(export->written_before);
    staging_free(export->devices);
    g_ptr_array_unref(export->device_paths);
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
    return line &&
           (g_str_equal(line, new_line) || g_hash_table_contains(export->written_before, line));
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

/* Lists the file in the manifest, unless it would replace one that is not an export's. */
static bool claim(Export *export, const char *name, const char *path, const GString *contents,
                  GError **error)
{
    g_autofree char *line = manifest_line(name, contents->str, contents->len);
    if (!export->force && file_would_be_replaced(path) && !is_as_written(export, name, path, line))
        return file_refuse_to_replace(path, error);
    g_string_append(export->manifest, line);
    return true;
}

bool export_add(Export *export, const char *name, const GString *contents, GError **error)
{
    g_autofree char *path = g_build_filename(export->folder, name, NULL);
    return contents->len == 0 || (claim(export, name, path, contents, error) &&
                                  stage_file(export, path, contents, error));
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

/* A name is the user's text, so it becomes one plain folder that no other device has. */
static const char *folder_for(const ShownDevice *device, GHashTable *taken)
{
    enum { LONGEST_NAME = 200 };
    g_autofree char *name = g_strndup(device->name ? device->name : "unnamed", LONGEST_NAME);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-.", '_');
    if (*name == '.')
        *name = '_';
    const char *folder = words_keep(name);
    while (!g_hash_table_add(taken, (gpointer)text_lower_case(folder)))
        folder = words_intern("%s-%u", folder, device->nodes[0]);
    return folder;
}

static bool save_device(Export *export, const Evidence *evidence, const ShownDevice *device,
                        const char *folder, GError **error)
{
    const ShowCommand *first = SHOW_COMMANDS[shown_system(evidence->latest->topology, device)];
    for (const ShowCommand *command = first; command->file; command++) {
        g_autoptr(GString) contents = g_string_new(NULL);
        command->write(evidence->latest, device, contents);
        if (evidence->simulated && command == first)
            g_string_append(contents, FROM_A_TWIN);
        if (contents->len == 0)
            continue;
        g_autofree char *name = g_build_filename(DEVICES_FOLDER, folder, command->file, NULL);
        g_autofree char *path = g_build_filename(export->folder, name, NULL);
        if (!claim(export, name, path, contents, error) ||
            !staging_add(export->devices, path, contents, error))
            return false;
        g_ptr_array_add(export->device_paths, (gpointer)words_keep(path));
    }
    return true;
}

static bool save_devices(Export *export, const Evidence *evidence, GError **error)
{
    g_auto(ShownDevices) shown = shown_collected_devices(evidence->latest);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    FOR_EACH (const ShownDevice, device, shown.devices)
        if (!save_device(export, evidence, device, folder_for(device, taken), error))
            return false;
    return true;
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
        if (topology_is_ethernet(fabric->topology) && FORMATS[i].write != write_slurm_topology)
            continue;
        FORMATS[i].write(fabric, export->contents);
        if (evidence->simulated && export->contents->len > 0)
            g_string_append(export->contents, FROM_A_TWIN);
        if (!save(export, FORMATS[i].name, FORMATS[i].lack, error))
            return false;
    }
    design_sheet_write(fabric, export->contents);
    return save(export, AS_FOUND_SHEET, "no cable is known", error) &&
           (!topology_is_ethernet(fabric->topology) || save_devices(export, evidence, error));
}

static bool save_papers(Export *export, const Papers *papers, GError **error)
{
    bool as_dump = papers->design && has_guids(papers->design) &&
                   !snapshot_has(papers->design, FIELD_RACK) &&
                   !topology_is_ethernet(papers->design->topology);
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

/* A device that has gone since the last export would otherwise be read back as still there. Only
 * files that are as that export wrote them are removed. */
static void remove_stale_devices(const Export *export)
{
    g_autoptr(GHashTable) current = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_POINTER (char, path, export->device_paths)
        g_hash_table_add(current, path);
    g_autoptr(GList) lines = g_hash_table_get_keys(export->written_before);
    for (const GList *line = lines; line; line = line->next) {
        const char *name =
            scan_group(line->data, "^\\w+  (" DEVICES_FOLDER "/[\\w-][\\w.-]*/\\w[\\w.-]*)$");
        g_autofree char *path = name ? g_build_filename(export->folder, name, NULL) : NULL;
        if (!path || g_hash_table_contains(current, path) || !is_as_written(export, name, path, ""))
            continue;
        g_autofree char *folder = g_path_get_dirname(path);
        g_unlink(path);
        g_rmdir(folder); /* if that was its last */
    }
}

bool export_publish(Export *export, GPtrArray *written, GError **error)
{
    g_autofree char *manifest = g_build_filename(export->folder, MANIFEST, NULL);
    g_ptr_array_extend(written, export->paths, NULL, NULL);
    g_ptr_array_extend(written, export->device_paths, NULL, NULL);
    if (!stage_file(export, manifest, export->manifest, error) ||
        !staging_publish(export->devices, error))
        return false;
    remove_stale_devices(export);
    for (unsigned i = 0; i < export->files->len; i++)
        if (!new_file_publish(&g_array_index(export->files, NewFile, i), true))
            return fail_to_write(error, export->paths->pdata[i]);
    return true;
}
