/* How commands print and write their reports. */
#pragma once

#include "cli/common/options.h"
#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/page.h"

#include <jansson.h>

/* A page set up for standard output. Hand it to output_page, which frees it. */
Page output_start(void);
bool output_page(Page *page, GError **error);
bool output_json(const json_t *object, GError **error);
bool output_flush(GError **error); /* as both of those do */
void output_error(const char *message);

/* Returns `printed`. If that is false, the error says that the work was done all the same: whoever
 * took it for a refusal would do the work twice. */
bool output_after_work(bool printed, GError **error);

/* Writes the files that --html and --markdown name, and frees the document. Build one only if it is
 * wanted. */
bool output_doc(const Options *options, Doc *doc, GError **error);

static inline bool output_wants_doc(const Options *options)
{
    return options->html || options->markdown;
}
