/* Writes to the descriptor, since the collector points `stderr` elsewhere while it runs. */
#include "cli/common/progress.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REDRAW_US = 200000, USUAL_COLUMNS = 80, BAR_COLUMNS = 30 };

static bool drawn;

void progress_show(const char *line)
{
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) < 0)
        return;
    dprintf(STDERR_FILENO, "\r%.*s\033[K", (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1,
            line);
    drawn = true;
}

void progress_bar(const char *label, double share)
{
    static int64_t due_us;
    int64_t now_us = g_get_monotonic_time();
    if (now_us < due_us)
        return;
    g_autofree char *bar = g_strnfill((gsize)(share * BAR_COLUMNS), '#');
    g_autofree char *line =
        g_strdup_printf("%s [%-*s] %.0f%%", label, BAR_COLUMNS, bar, 100 * share);
    if (due_us > 0)
        progress_show(line);
    due_us = now_us + REDRAW_US;
}

void progress_erase(void)
{
    if (drawn)
        dprintf(STDERR_FILENO, "\r\033[K");
    drawn = false;
}
