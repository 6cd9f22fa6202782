#include "replay/io/archive.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"

#include <archive.h>
#include <archive_entry.h>
#include <libxml/parserInternals.h>
#include <libxml/xmlreader.h>
#include <locale.h>
#include <string.h>

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

enum { BLOCK_BYTES = 64 * 1024 };

/* Anything that is no archive opens too, as one "raw" member. Failures show at the first header. */
static Archive *open_bytes(GBytes *bytes)
{
    Archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    archive_read_open_memory(archive, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return archive;
}

/* NULL at the end, and when archive_error_string has a cause. */
static struct archive_entry *next_entry(Archive *archive)
{
    if (archive_error_string(archive))
        return NULL;
    /* libarchive converts names to the locale's encoding, and drops those that do not fit. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    struct archive_entry *entry = NULL;
    int status = archive_read_next_header(archive, &entry);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN || status == ARCHIVE_EOF)
        archive_clear_error(archive);
    else if (!archive_error_string(archive))
        archive_set_error(archive, 0, "a header cannot be read");
    return status == ARCHIVE_OK || status == ARCHIVE_WARN ? entry : NULL;
}

bool archive_recognise(GBytes *bytes)
{
    if (g_bytes_get_size(bytes) == 0)
        return false;
    g_autoptr(Archive) archive = open_bytes(bytes);
    bool plain = next_entry(archive) && archive_format(archive) == ARCHIVE_FORMAT_RAW &&
                 archive_filter_code(archive, 0) == ARCHIVE_FILTER_NONE;
    return !plain && !archive_is_workbook(bytes);
}

bool archive_zip_holds(GBytes *bytes, const char *member_path)
{
    g_autoptr(Archive) archive = open_bytes(bytes);
    for (unsigned count = 0; count < MOST_ARCHIVE_MEMBERS; count++) {
        struct archive_entry *entry = next_entry(archive);
        if (!entry || archive_format(archive) != ARCHIVE_FORMAT_ZIP)
            break;
        if (g_strcmp0(archive_entry_pathname(entry), member_path) == 0)
            return true;
    }
    return false;
}

static char *member_name(Archive *archive, struct archive_entry *entry, const char *path)
{
    if (archive_format(archive) == ARCHIVE_FORMAT_RAW) {
        char *name = g_path_get_basename(path);
        char *suffix = strrchr(name, '.');
        if (suffix && suffix > name)
            *suffix = '\0';
        return name;
    }
    const char *name = archive_entry_pathname(entry);
    while (name && g_str_has_prefix(name, "./"))
        name += strlen("./");
    return g_utf8_make_valid(name ? name : "(unnamed)", -1);
}

static bool fail_damaged(Archive *archive, const char *path, GError **error)
{
    const char *cause = archive_error_string(archive);
    return error_at(error, path, 0, "the archive is damaged or cut off (%s)",
                    cause ? cause : "no cause given");
}

/* Counts no further than a block past `most`. A declared size may be absent, or too small. */
static int64_t measure_member(Archive *archive, struct archive_entry *entry, int64_t most)
{
    int64_t declared = MIN(archive_entry_size(entry), most + 1);
    int64_t size = 0;
    guint8 block[BLOCK_BYTES];
    for (la_ssize_t got = 1; got > 0 && MAX(size, declared) <= most; size += MAX(got, 0))
        got = archive_read_data(archive, block, sizeof block);
    return MAX(size, declared);
}

/* A first pass that keeps nothing, so that a bomb costs no memory. It leaves damage to the second.
 */
static bool check_limits(const char *path, GBytes *bytes, Allowance *allowance, GError **error)
{
    g_autoptr(Archive) archive = open_bytes(bytes);
    unsigned count = 0;
    for (struct archive_entry *entry; (entry = next_entry(archive));) {
        if (++count > MOST_ARCHIVE_MEMBERS)
            return error_at(error, path, 0, "holds more than the limit of %s",
                            words_count(MOST_ARCHIVE_MEMBERS, "member"));
        int64_t room = MAX(allowance->most_bytes - allowance->used_bytes, 0);
        int64_t size = measure_member(archive, entry, MIN(room, MOST_FILE_BYTES));
        allowance->used_bytes += size;
        if (size > room)
            return error_at(error, path, 0, "unpacks to more than the limit of %s",
                            words_bytes(allowance->most_bytes));
        if (size > MOST_FILE_BYTES) {
            g_autofree char *name = member_name(archive, entry, path);
            return error_at(error, path, 0, "its member '%s' is larger than the limit of %s", name,
                            words_bytes(MOST_FILE_BYTES));
        }
    }
    return true;
}

/* NULL if it is damaged. */
static GBytes *unpack(Archive *archive)
{
    g_autoptr(GByteArray) contents = g_byte_array_new();
    guint8 block[BLOCK_BYTES];
    la_ssize_t got = 0;
    while ((got = archive_read_data(archive, block, sizeof block)) > 0)
        g_byte_array_append(contents, block, got);
    return got < 0 ? NULL : g_byte_array_free_to_bytes(g_steal_pointer(&contents));
}

bool archive_walk(const char *path, GBytes *bytes, Allowance *allowance,
                  bool (*visit)(const char *member_path, GBytes *contents, void *context,
                                GError **error),
                  void *context, GError **error)
{
    if (!check_limits(path, bytes, allowance, error))
        return false;
    g_autoptr(Archive) archive = open_bytes(bytes);
    for (struct archive_entry *entry; (entry = next_entry(archive));) {
        if (archive_entry_is_encrypted(entry))
            return error_at(error, path, 0, "needs a password; unpack it and give the folder");
        g_autoptr(GBytes) contents = unpack(archive);
        if (!contents)
            return fail_damaged(archive, path, error);
        g_autofree char *name = member_name(archive, entry, path);
        bool regular = archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry);
        if (regular && !visit(name, contents, context, error))
            return false;
    }
    return !archive_error_string(archive) || fail_damaged(archive, path, error);
}

bool archive_is_one_file(GBytes *bytes)
{
    if (g_bytes_get_size(bytes) == 0)
        return false;
    g_autoptr(Archive) archive = open_bytes(bytes);
    return next_entry(archive) && archive_format(archive) == ARCHIVE_FORMAT_RAW &&
           archive_filter_code(archive, 0) != ARCHIVE_FILTER_NONE;
}

static bool keep_contents(const char *name G_GNUC_UNUSED, GBytes *contents, void *kept,
                          GError **error G_GNUC_UNUSED)
{
    *(GBytes **)kept = g_bytes_ref(contents);
    return true;
}

GBytes *archive_uncompress(const char *path, GBytes *bytes, int64_t most_bytes, GError **error)
{
    if (!archive_is_one_file(bytes))
        return g_bytes_ref(bytes);
    g_autoptr(GBytes) contents = NULL;
    return archive_walk(path, bytes, &(Allowance){.most_bytes = most_bytes}, keep_contents,
                        &contents, error)
               ? g_steal_pointer(&contents)
               : NULL;
}

bool archive_is_workbook(GBytes *bytes)
{
    return archive_zip_holds(bytes, WORKBOOK_PART);
}
