#include "scenarios/paths/handover.h"

#include "models/base/words.h"

static void file_clear(gpointer file)
{
    g_bytes_unref(((HandedFile *)file)->bytes);
}

GArray *handed_files_new(void)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(HandedFile));
    g_array_set_clear_func(files, file_clear);
    return files;
}

void handed_files_add(GArray *files, const char *name, GString *contents)
{
    if (contents->len == 0) {
        g_string_free(contents, TRUE);
        return;
    }
    HandedFile file = {words_keep(name), g_string_free_to_bytes(contents)};
    g_array_append_val(files, file);
}

GString *handover_written(const Snapshot *snapshot, SnapshotWriter write)
{
    GString *text = g_string_new(NULL);
    write(snapshot, text);
    return text;
}
