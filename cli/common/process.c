#include "cli/common/process.h"

#include "cli/common/command.h"

#include <fcntl.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 16 };

/* Otherwise the first file opened, perhaps a trace, would get what is printed. Writing to these
 * fails, as it would have. */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            _exit(EXIT_BAD_INPUT);
}

/* Unlike SIG_IGN, a handler does not pass to the command that `exec` runs. */
static void let_the_write_fail(int number G_GNUC_UNUSED)
{
}

/* GLib aborts when it cannot allocate, and first says so through its log. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if (!strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, data);
        return;
    }
    fputs("ibtwin: out of memory\n", stderr);
    _exit(EXIT_BAD_INPUT);
}

/* For what is printed other than through output.c, such as GLib's --help, which then exits. */
static void check_output(void)
{
    g_autoptr(GError) error = NULL;
    if (output_flush(&error))
        return;
    output_error(error->message);
    _exit(EXIT_BAD_INPUT);
}

void process_prepare(void)
{
    fill_closed_streams();
    const struct sigaction harmless = {.sa_handler = let_the_write_fail, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &harmless, NULL);
    sigaction(SIGXFSZ, &harmless, NULL);
    signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it leaves no child to wait for */
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
    atexit(check_output);
    /* What fits a pipe goes in one write, so that `| head` has not closed it yet. */
    static char buffer[PIPE_BYTES];
    setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof buffer);
    /* Numbers and dates stay in the C locale, so output is the same everywhere. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* Snapshots of megabytes come and go. Returning each to the kernel costs a tenth of a run. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}
