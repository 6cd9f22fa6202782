#include "replay/intake/nccl_logs.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/lines.h"
#include "replay/formats/nccl_log.h"
#include "replay/intake/capture.h"

GPtrArray *nccl_log_read(TextFile *file, GPtrArray *notes, GError **error)
{
    g_auto(Capture) capture = {0};
    if (!capture_read(file, &capture, error))
        return NULL;
    g_autoptr(GPtrArray) tests = measurements_new();
    g_autoptr(GPtrArray) own_notes = g_ptr_array_new();
    Unread unread = {0};
    bool died = false;
    FOR_EACH_POINTER (const TextFile, other, capture.others)
        unread_join(&unread, capture_unread(other));
    FOR_EACH (Recording, recording, capture.recordings) {
        died |= recording->reader == &READER_NCCL_LOG && recording->probes;
        unread_join(&unread, recording->unread);
        g_ptr_array_extend(own_notes, recording->notes, NULL, NULL);
        if (recording->tests)
            g_ptr_array_extend_and_steal(tests, g_steal_pointer(&recording->tests));
    }
    if (tests->len == 0) {
        error_at(error, file->path, 0, "%s",
                 died ? "has no test to use: the job died before its first row; `ibtwin accept` "
                        "says where"
                      : "is no log of nccl-tests");
        return NULL;
    }
    FOR_EACH_POINTER (const char, note, own_notes)
        words_add_once(notes, note);
    if (unread.count > 0)
        words_add_once(notes, words_intern("%s: %s", file->path, unread_words(unread, "line")));
    return g_steal_pointer(&tests);
}
