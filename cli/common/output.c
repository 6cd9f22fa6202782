
#include "cli/common/output.h"
#include "models/base/each.h"
#include "models/base/error.h"
#include "models/base/words.h"

#include <errno.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { NARROWEST = 80, WIDEST = 120, FILE_WIDTH = 100, JSON_DIGITS = 8 };

Output output_new(void)
{
    struct winsize window = {0};
    bool terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0;
    const char *no_colour = g_getenv("NO_COLOR");
    return (Output){
        .page = {.out = g_string_new(NULL),
                 .colour = terminal && !(no_colour && *no_colour),
                 .width = terminal ? CLAMP(window.ws_col, NARROWEST, WIDEST) : FILE_WIDTH}};
}

void output_clear(Output *output)
{
    g_string_free(output->page.out, TRUE);
    json_decref(output->json);
}

bool output_flush(GError **error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    clearerr(stdout); /* so that it is said once */
    __fpurge(stdout);
    return error_set(error, "cannot write the output: %s", g_strerror(errno));
}

bool output_print(Output *output, GError **error)
{
    if (output->json) {
        json_dumpf(output->json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
        putchar('\n');
    } else {
        fputs(output->page.out->str, stdout);
    }
    g_clear_pointer(&output->json, json_decref);
    g_string_truncate(output->page.out, 0);
    return output_flush(error);
}

void output_list(Page *page, const char *heading, const GPtrArray *texts)
{
    if (texts->len > 0)
        page_heading(page, heading);
    FOR_EACH_POINTER (const char, text, texts)
        page_bullet(page, 2, text);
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
