#include "cli/commands/collect/collect.h"

#include "cli/common/stop.h"
#include "models/base/words.h"

enum { REDRAW_US = 200000 };

static void draw(const Pace *pace)
{
    g_autoptr(GString) line = g_string_new(pace->stage);
    if (pace->total > 0)
        g_string_append_printf(line, ": %u of %u", pace->done, pace->total);
    else if (pace->done > 0)
        g_string_append_printf(line, ": %u so far", pace->done);
    g_string_append_printf(line, "; %" G_GUINT64_FORMAT " queries", pace->queries);
    if (pace->unanswered > 0)
        g_string_append_printf(line, ", %" G_GUINT64_FORMAT " unanswered", pace->unanswered);
    progress_show(line->str);
}

bool progress_watch(const Pace *pace)
{
    static int64_t due_us;
    static const char *stage;
    int64_t now_us = g_get_monotonic_time();
    if (pace->stage && (now_us >= due_us || pace->stage != stage)) {
        draw(pace);
        due_us = now_us + REDRAW_US;
        stage = pace->stage;
    }
    return !stop_signal();
}

void progress_warn(const char *sentence)
{
    progress_erase();
    output_error(words_intern("warning: %s", sentence));
}
