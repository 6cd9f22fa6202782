/* How commands print and write their reports. A function that takes `error` sets it when it returns
 * false. */
#pragma once

#include "cli/common/options.h"
#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/page.h"

#include <jansson.h>

/* What a command has for standard output. command_main prints it once the command has succeeded. */
typedef struct {
    Page page;
    json_t *json; /* owned; printed in place of the page, unless it is NULL */
    /* Says what has been done, once something has. Any later error starts with it: whoever took
     * that error for a refusal would do the work twice. */
    const char *done;
} Output;

/* Its page has the terminal's width and colours. Free it with output_clear. */
Output output_new(void);
void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

/* Prints and empties it, for a command that has more to do afterwards. */
bool output_print(Output *output, GError **error);
bool output_flush(GError **error);

/* Prints "ibtwin: message" on standard error. */
void output_error(const char *message);

/* A heading and a bullet for each text, or nothing if there are none. */
void output_list(Page *page, const char *heading, const GPtrArray *texts);

/* Writes the files that --html and --markdown name, and frees the document. A NULL one, whose maker
 * has set the error, fails. Build one only if it is wanted. */
bool output_doc(const Options *options, Doc *doc, GError **error);

static inline bool output_wants_doc(const Options *options)
{
    return options->html || options->markdown;
}
