
#include "cli/common/output.h"
#include "models/base/error.h"
#include "models/base/words.h"

#include <errno.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { NARROWEST = 80, WIDEST = 120, FILE_WIDTH = 100, JSON_DIGITS = 8 };

Page output_start(void)
{
    struct winsize window = {0};
    bool terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0;
    const char *no_colour = g_getenv("NO_COLOR");
    return (Page){.out = g_string_new(NULL),
                  .colour = terminal && !(no_colour && *no_colour),
                  .width = terminal ? CLAMP(window.ws_col, NARROWEST, WIDEST) : FILE_WIDTH};
}

bool output_flush(GError **error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    clearerr(stdout); /* so that it is said once */
    __fpurge(stdout);
    return error_set(error, "cannot write the output: %s", g_strerror(errno));
}

bool output_page(Page *page, GError **error)
{
    fputs(page->out->str, stdout);
    g_string_free(g_steal_pointer(&page->out), TRUE);
    return output_flush(error);
}

bool output_json(const json_t *object, GError **error)
{
    json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    putchar('\n');
    return output_flush(error);
}

bool output_after_work(bool printed, GError **error)
{
    if (!printed)
        g_prefix_error(error, "done, but ");
    return printed;
}

static bool write_doc(const char *path, const Doc *doc, void (*write)(const Doc *, GString *),
                      GError **error)
{
    if (!path)
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    write(doc, text);
    return file_write(path, text, error);
}

bool output_doc(const Options *options, Doc *doc, GError **error)
{
    g_autoptr(Doc) owned = doc;
    return owned && write_doc(options->html, owned, doc_write_html, error) &&
           write_doc(options->markdown, owned, doc_write_markdown, error);
}

void output_error(const char *message)
{
    g_autofree char *printable = words_printable(message);
    fprintf(stderr, "ibtwin: %s\n", printable);
}
