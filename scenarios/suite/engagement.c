#include "scenarios/suite/engagement.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/formats/recording.h"
#include "replay/io/archive.h"
#include "replay/trace/trace.h"

bool engagement_is_whole(const char *path)
{
    g_autoptr(GBytes) bytes = file_read_up_to(path, MOST_TRACE_BYTES, NULL);
    return !bytes || archive_recognise(bytes) ||
           trace_recognise(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

bool engagement_is_part(const char *path)
{
    g_autoptr(TextFile) opening = text_file_peek(path);
    return opening ? reader_for(opening) != NULL : engagement_is_whole(path);
}

/* A file in the folder itself, which could not be a whole engagement, shows that the folder is one.
 * Traces list the files that they were made from, wherever those were. */
static bool is_loose(const SourceFile *file, const char *folder)
{
    g_autofree char *whole = g_canonicalize_filename(file->path, NULL);
    g_autofree char *parent = g_path_get_dirname(whole);
    return g_str_equal(parent, folder) && file->format && !file->skipped &&
           !g_str_equal(file->format, "archive") && !g_str_equal(file->format, "trace");
}

/* What shows that the folder holds several engagements; NULL if nothing does. */
static const char *sign_of_several(const Evidence *evidence, const char *path)
{
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    const char *sign = NULL;
    unsigned traces = 0;
    unsigned sites = 0;
    FOR_EACH (const SourceFile, file, evidence->files) {
        if (is_loose(file, folder))
            return NULL;
        traces += g_strcmp0(file->format, "trace") == 0;
        sites += g_strcmp0(file->format, "site file") == 0;
        if (!sign && file->foreign)
            sign = words_intern("%s is of another fabric than the rest", file->path);
    }
    if (!sign && MAX(traces, sites) > 1)
        sign = words_intern("it has %s", traces > 1 ? words_count(traces, "trace")
                                                    : words_count(sites, "site file"));
    return sign;
}

static void note_left_out(const Evidence *evidence, GPtrArray *notes)
{
    const SourceFile *first = NULL;
    unsigned count = 0;
    FOR_EACH (const SourceFile, file, evidence->files)
        if ((file->foreign || file->broken) && count++ == 0)
            first = file;
    if (first)
        words_add_once(notes, words_intern("Left out %s%s %s: %s", words_count(count, "file"),
                                           count > 1 ? ", the first being" : ",", first->path,
                                           first->skipped));
}

Source *engagement_open(const SourceRequest *request, GPtrArray *notes, GError **error)
{
    const char *path = request->files.paths[0];
    g_autoptr(Source) source = source_open(request, error);
    if (!source)
        return NULL;
    const char *sign =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? sign_of_several(source->evidence, path) : NULL;
    g_autofree char *pattern = g_build_filename(path, "*", NULL);
    if (sign)
        error_at(error, path, 0,
                 "seems to hold several engagements: %s. Name each of them, as in %s", sign,
                 pattern);
    else if (!source->evidence->latest)
        error_at(error, path, 0, "holds no recording of a fabric");
    else
        note_left_out(source->evidence, notes);
    return !sign && source->evidence->latest ? g_steal_pointer(&source) : NULL;
}
