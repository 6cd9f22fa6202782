#include "replay/intake/capture.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/intake/outputs.h"
#include "replay/io/terminal.h"

#include <string.h>

/* The recording that this output adds to: the same day's last of its reader, or a new one. */
static Recording *recording_for(Capture *capture, const Reader *reader, Moment taken)
{
    for (unsigned i = capture->recordings->len; reader->gathers && i-- > 0;) {
        Recording *earlier = &g_array_index(capture->recordings, Recording, i);
        if (earlier->reader != reader)
            continue;
        if (earlier->snapshot->taken / DAY_S == taken / DAY_S)
            return earlier;
        break;
    }
    Recording recording = recording_new();
    recording.reader = reader;
    g_array_append_val(capture->recordings, recording);
    return &g_array_index(capture->recordings, Recording, capture->recordings->len - 1);
}

bool capture_read(TextFile *file, Capture *capture, GError **error)
{
    *capture = (Capture){g_array_new(FALSE, FALSE, sizeof(Recording)),
                         g_ptr_array_new_with_free_func((GDestroyNotify)text_file_free)};
    g_array_set_clear_func(capture->recordings, (GDestroyNotify)recording_clear);
    g_autoptr(GPtrArray) outputs = outputs_of(file);
    g_autoptr(GError) void_run = NULL;
    bool any_read = false;
    FOR_EACH_POINTER (TextFile, output, outputs) {
        const Reader *reader = reader_for(output);
        if (!reader) {
            g_ptr_array_add(capture->others, text_file_ref(output));
            continue;
        }
        Moment taken = recording_date(output);
        Recording *recording = recording_for(capture, reader, taken);
        recording->snapshot->taken = MAX(recording->snapshot->taken, taken);
        recording->simulated |= strstr(output->text, SIMULATED_MARK) != NULL;
        g_autoptr(GError) cause = NULL;
        if (reader->read(output, recording, &cause)) {
            any_read = true;
            continue;
        }
        if (!reader->may_be_void)
            return error_set(error, "%s", cause->message);
        words_add_once(recording->notes, words_keep(cause->message));
        void_run = void_run ? void_run : g_steal_pointer(&cause);
    }
    return any_read || !void_run || error_set(error, "%s", void_run->message);
}

void capture_clear(Capture *capture)
{
    g_clear_pointer(&capture->recordings, g_array_unref);
    g_clear_pointer(&capture->others, g_ptr_array_unref);
}

Unread capture_unread(const TextFile *output)
{
    Unread unread = {0};
    for (unsigned i = 0; i < output->line_count; i++)
        if (*output->lines[i] && *output->lines[i] != '#' && !terminal_rule(output->lines[i]))
            unread_add(&unread, text_file_line(output, i), NULL);
    const char *program = terminal_program(output->command);
    unread.first = reader_advice(output) ? reader_advice(output)
                   : program             ? words_intern("the output of %s", program)
                                         : NULL;
    return unread;
}
