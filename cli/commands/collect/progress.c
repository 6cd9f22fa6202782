/* Writes to the descriptor, since the collector points `stderr` elsewhere while it runs. */
#include "cli/commands/collect/collect.h"

#include "cli/common/stop.h"
#include "models/base/words.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REDRAW_US = 200000, USUAL_COLUMNS = 80 };

static bool drawn;

static void draw(const Pace *pace)
{
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) < 0)
        return;
    g_autoptr(GString) line = g_string_new(pace->stage);
    if (pace->total > 0)
        g_string_append_printf(line, ": %u of %u", pace->done, pace->total);
    else if (pace->done > 0)
        g_string_append_printf(line, ": %u so far", pace->done);
    g_string_append_printf(line, "; %" G_GUINT64_FORMAT " queries", pace->queries);
    if (pace->unanswered > 0)
        g_string_append_printf(line, ", %" G_GUINT64_FORMAT " unanswered", pace->unanswered);
    dprintf(STDERR_FILENO, "\r%.*s\033[K", (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1,
            line->str);
    drawn = true;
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

void progress_erase(void)
{
    if (drawn)
        dprintf(STDERR_FILENO, "\r\033[K");
    drawn = false;
}

void progress_warn(const char *sentence)
{
    progress_erase();
    output_error(words_intern("warning: %s", sentence));
}
