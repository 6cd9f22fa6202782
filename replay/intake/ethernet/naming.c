#include "replay/intake/ethernet/naming.h"

#include "models/base/words.h"
#include "replay/io/scan.h"

#define TECHSUPPORT "(?:^|/)sonic_dump_([^/]+)_(\\d{8})_(\\d{6})/"

typedef struct {
    const char *own_name; /* the folder's */
    GPtrArray *stated;    /* the names that its files state */
    uint64_t mac;
    Moment taken;
    const char *lister; /* the path of a nameless list of neighbours */
    bool is_shared;     /* by several devices */
} Folder;

static void folder_free(gpointer folder)
{
    g_ptr_array_unref(((Folder *)folder)->stated);
    g_free(folder);
}

bool name_is_factory_host(const char *name)
{
    static const char *const NAMES[] = {
        "", "sonic", "cumulus", "localhost", "localhost.localdomain", NULL};
    return !name || words_index(name, NAMES) >= 0 || !name_parse(name, true).key;
}

bool techsupport_passes_over(const char *path)
{
    return strstr(path, "sonic_dump_") &&
           scan_matches(path, TECHSUPPORT "(?!dump/|proc/uptime$)") &&
           !scan_matches(path, TECHSUPPORT "(dump|proc)$");
}

static Folder *folder_of(GHashTable *folders, const char *path)
{
    const char *archive = scan_group(path, "^(.*" TECHSUPPORT ")");
    char *key = archive ? g_strdup(archive) : g_path_get_dirname(path);
    Folder *folder = g_hash_table_lookup(folders, key);
    if (folder) {
        g_free(key);
        return folder;
    }
    folder = g_new0(Folder, 1);
    folder->stated = g_ptr_array_new();
    g_autofree char *whole = g_canonicalize_filename(key, NULL);
    g_autofree char *base = g_path_get_basename(whole);
    folder->own_name = archive ? scan_group(path, TECHSUPPORT) : words_keep(base);
    const char *day = archive ? scan_group(archive, "(\\d{8})_\\d{6}/$") : NULL;
    if (day)
        folder->taken = parse_moment(words_intern("%.4s-%.2s-%.2s", day, day + 4, day + 6));
    g_hash_table_insert(folders, key, folder);
    return folder;
}

static bool file_is_named_for(const char *path, const char *name)
{
    g_autofree char *base = g_path_get_basename(path);
    for (const char *at = base; (at = strstr(at, name)); at++)
        if ((at == base || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(name)]))
            return true;
    return false;
}

static void survey(Folder *folder, DeviceRecord *record)
{
    folder->taken = MAX(folder->taken, record->taken);
    folder->mac = folder->mac ? folder->mac : record->mac;
    if (name_is_factory_host(record->name)) {
        record->name = NULL;
        bool lists = record->lists_neighbours && !strstr(record->path, "sonic_dump_");
        folder->is_shared |= lists && folder->lister && folder->lister != record->path;
        folder->lister = lists ? record->path : folder->lister;
        return;
    }
    words_add_once(folder->stated, record->name);
    folder->is_shared |= !names_fit(record->name, folder->stated->pdata[0]) ||
                         (file_is_named_for(record->path, record->name) &&
                          !names_fit(record->name, folder->own_name));
}

static const char *name_in_shared(const Folder *folder, const char *path)
{
    const char *longest = NULL;
    FOR_EACH_POINTER (const char, name, folder->stated)
        if (file_is_named_for(path, name) && (!longest || strlen(name) > strlen(longest)))
            longest = name;
    return longest;
}

void records_name(const GPtrArray *records)
{
    g_autoptr(GHashTable) folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, folder_free);
    g_autoptr(GPtrArray) homes = g_ptr_array_new();
    FOR_EACH_POINTER (DeviceRecord, record, records) {
        bool same_file = record_index > 0 &&
                         ((DeviceRecord *)records->pdata[record_index - 1])->path == record->path;
        Folder *folder =
            same_file ? homes->pdata[record_index - 1] : folder_of(folders, record->path);
        g_ptr_array_add(homes, folder);
        survey(folder, record);
    }
    FOR_EACH_POINTER (DeviceRecord, record, records) {
        const Folder *folder = homes->pdata[record_index];
        if (folder->is_shared) {
            record->name = record->name ? record->name : name_in_shared(folder, record->path);
            continue;
        }
        record->name = folder->stated->len > 0 ? folder->stated->pdata[0] : folder->own_name;
        record->mac = record->mac ? record->mac : folder->mac;
        record->taken = record->taken ? record->taken : folder->taken;
    }
}
