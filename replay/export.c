#include "replay/export.h"

#include "models/base/words.h"
#include "replay/formats/ibdiagnet/db_csv.h"
#include "replay/formats/writers.h"
#include "replay/papers/schedule.h"
#include "replay/papers/site.h"
#include "replay/plans/plans.h"
#include "replay/text/new_file.h"

typedef struct {
    const char *folder;
    GPtrArray *paths;  /* interned */
    GArray *files;     /* of NewFile, one for each path */
    GString *contents; /* of the next file */
} Export;

/* A file that would be empty is not written. */
static bool save(Export *export, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(export->folder, name, NULL);
    if (export->contents->len == 0)
        return true;
    NewFile file = NEW_FILE_INIT;
    bool saved = (new_file_open(&file, path) && write_all(file.descriptor, export->contents)) ||
                 fail_to_write(error, path);
    g_array_append_val(export->files, file);
    g_ptr_array_add(export->paths, (gpointer)words_keep(path));
    g_string_truncate(export->contents, 0);
    return saved;
}

static bool has_guids(const Snapshot *snapshot)
{
    return g_hash_table_size(snapshot->topology->by_guid) > 0;
}

static bool save_fabric(Export *export, const Snapshot *fabric, GError **error)
{
    static const struct {
        const char *name;
        void (*write)(const Snapshot *snapshot, GString *out);
    } FORMATS[] = {{"fabric.ibnetdiscover", write_ibnetdiscover},
                   {"fabric.db_csv", write_db_csv},
                   {"opensm.conf", write_opensm_conf},
                   {"opensm.log", write_opensm_log},
                   {"partitions.conf", write_partitions_conf},
                   {"topology.conf", write_slurm_topology}};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        FORMATS[i].write(fabric, export->contents);
        if (!save(export, FORMATS[i].name, error))
            return false;
    }
    plan_sheet_write(fabric, export->contents);
    return save(export, AS_FOUND_SHEET, error);
}

static bool save_papers(Export *export, const Papers *papers, GError **error)
{
    bool as_dump = papers->design && has_guids(papers->design);
    if (papers->design)
        (as_dump ? write_ibnetdiscover : plan_sheet_write)(papers->design, export->contents);
    if (!save(export, as_dump ? "design.ibnetdiscover" : "design.csv", error))
        return false;
    if (papers->schedule)
        schedule_write(papers->schedule, export->contents);
    if (!save(export, "schedule.csv", error))
        return false;
    site_write(&papers->site, export->contents);
    return save(export, "site.yaml", error);
}

/* Comes last, so that a full disk leaves no folder that is part new and part old. */
static bool publish(const Export *export, GPtrArray *written, GError **error)
{
    for (unsigned i = 0; i < export->files->len; i++) {
        if (!new_file_publish(&g_array_index(export->files, NewFile, i), true))
            return fail_to_write(error, export->paths->pdata[i]);
        g_ptr_array_add(written, export->paths->pdata[i]);
    }
    return true;
}

bool export_evidence(const Evidence *evidence, const char *folder, GPtrArray *written,
                     GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(NewFile));
    g_array_set_clear_func(files, (GDestroyNotify)new_file_clear);
    g_autoptr(GString) contents = g_string_new(NULL);
    Export export = {folder, paths, files, contents};
    return folder_make(folder, error) &&
           (!evidence->latest || save_fabric(&export, evidence->latest, error)) &&
           save_papers(&export, &evidence->papers, error) && publish(&export, written, error);
}
