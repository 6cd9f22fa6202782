/* Finding the files in folders and archives. */
#include "replay/intake/intake.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/intake/ethernet/naming.h"
#include "replay/io/archive.h"
#include "replay/trace/trace.h"

#include <dirent.h>
#include <errno.h>

/* What version control, editors and macOS leave beside the files that matter. */
static bool is_clutter(const char *name)
{
    return name[0] == '.' || g_str_has_prefix(name, "~$") || g_str_equal(name, "__MACOSX");
}

/* So that an archive gives what its folder does. */
static bool lies_in_clutter(const char *member_path)
{
    g_auto(GStrv) names = g_strsplit(member_path, "/", -1);
    for (char **name = names; *name; name++)
        if (is_clutter(*name) && !g_str_equal(*name, ".") && !g_str_equal(*name, ".."))
            return true;
    return false;
}

static bool has_room(const Intake *intake, unsigned files, const char *path, GError **error)
{
    return intake->evidence->files->len + files <= MOST_FILES ||
           error_at(error, path, 0, "takes the sources past the limit of %s",
                    words_count(MOST_FILES, "file"));
}

/* A file that is broken half-way leaves nothing of its devices. */
static void drop_outputs(Intake *intake)
{
    GArray *outputs = intake->outputs;
    while (outputs->len > 0 && g_array_index(outputs, DeviceOutput, outputs->len - 1).file ==
                                   intake->evidence->files->len)
        g_array_set_size(outputs, outputs->len - 1);
}

/* Lists the file. `cause` is the error that reading it gave, if any. */
static bool list_file(Intake *intake, SourceFile *listed, const GError *cause, GError **error)
{
    if (cause && intake->nesting == 0)
        return error_set(error, "%s", cause->message);
    if (!listed->format && intake->nesting == 0)
        return error_at(error, listed->path, 0, "%s", listed->skipped);
    listed->recording |= intake->role == ROLE_ANY && (cause || !listed->format);
    if (!has_room(intake, 1, listed->path, error))
        return false;
    if (cause) {
        drop_outputs(intake);
        const char *reason = cause->message;
        if (g_str_has_prefix(reason, listed->path) && reason[strlen(listed->path)] == ':')
            reason += strlen(listed->path) + 1;
        listed->broken = true;
        listed->skipped = words_intern("%s%s", g_ascii_isdigit(*reason) ? "line " : "",
                                       reason + (*reason == ' '));
    }
    g_array_append_val(intake->evidence->files, *listed);
    return true;
}

typedef struct {
    Intake *intake;
    const char *path;
} Archive;

static bool take_member(const char *member, GBytes *contents, void *context, GError **error)
{
    const Archive *archive = context;
    return lies_in_clutter(member) ||
           intake_bytes(archive->intake, words_intern("%s/%s", archive->path, member), contents,
                        error);
}

static bool take_archive(Intake *intake, const char *path, GBytes *bytes, GError **error)
{
    if (intake->archives >= MOST_ARCHIVE_DEPTH)
        return error_at(error, path, 0, "lies deeper than the limit of %d archives",
                        MOST_ARCHIVE_DEPTH);
    if (intake->archives++ == 0)
        intake->unpacked = (Allowance){.most_bytes = MOST_UNPACKED_BYTES};
    unsigned deeper =
        archive_is_one_file(bytes) ? 0 : 1; /* compressed, it is still the file named */
    intake->nesting += deeper;
    bool read =
        archive_walk(path, bytes, &intake->unpacked, take_member, &(Archive){intake, path}, error);
    intake->nesting -= deeper;
    intake->archives--;
    return read;
}

bool intake_bytes(Intake *intake, const char *path, GBytes *bytes, GError **error)
{
    g_autofree char *sha256 = sha256_hex(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    SourceFile listed = {.path = words_keep(path), .sha256 = words_keep(sha256)};
    g_autoptr(GError) cause = NULL;
    if (g_bytes_get_size(bytes) == 0) {
        listed.skipped = "empty";
    } else if (intake->nesting > 0 && techsupport_passes_over(path)) {
        listed.skipped = "of a techsupport archive, only dump/ and the uptime are read";
    } else if (archive_recognise(bytes)) {
        listed.format = "archive";
        take_archive(intake, path, bytes, &cause);
    } else {
        intake_file(intake, bytes, &listed, &cause);
    }
    return list_file(intake, &listed, cause, error);
}

/* The paths in it, in order, up to one past MOST_FILES. */
static GPtrArray *list_folder(const Intake *intake, const char *path, GError **error)
{
    if (intake->nesting >= MOST_FOLDER_DEPTH) {
        error_at(error, path, 0, "lies deeper than the limit of %d folders", MOST_FOLDER_DEPTH);
        return NULL;
    }
    DIR *folder = opendir(path);
    if (!folder) {
        error_at(error, path, 0, "%s", g_strerror(errno));
        return NULL;
    }
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; entries->len <= MOST_FILES && (entry = readdir(folder));)
        if (!is_clutter(entry->d_name))
            g_ptr_array_add(entries, g_build_filename(path, entry->d_name, NULL));
    closedir(folder);
    g_ptr_array_sort(entries, words_compare_indirect);
    return entries;
}

static bool take_folder(Intake *intake, const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) entries = list_folder(intake, path, &cause);
    if (!entries)
        return list_file(intake, &(SourceFile){.path = words_keep(path)}, cause, error);
    bool read = has_room(intake, entries->len, path, error);
    intake->nesting++;
    for (unsigned i = 0; read && i < entries->len; i++)
        read = intake_path(intake, entries->pdata[i], error);
    intake->nesting--;
    return read;
}

bool intake_path(Intake *intake, const char *path, GError **error)
{
    SourceFile listed = {.path = words_keep(path)};
    bool inside = intake->nesting > 0;
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (!inside || !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            return take_folder(intake, path, error);
        listed.skipped = "a link to a folder"; /* which could lead in a circle */
    } else if (inside && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        listed.skipped = "not an ordinary file";
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) bytes = listed.skipped ? NULL
                              : intake->role == ROLE_SITE
                                  ? file_read_up_to(path, MOST_YAML_BYTES, &cause)
                                  : trace_or_file_read(path, &cause);
    return bytes ? intake_bytes(intake, path, bytes, error)
                 : list_file(intake, &listed, cause, error);
}
