/* HTML and SVG in which text stays text, whatever a fabric or a file calls things. */
#pragma once

#include <glib.h>

/* Appends `format` as markup, and each %s in it as text: escaped for an element or a quoted
 * attribute, with control characters and invalid UTF-8 shown as words_printable shows them, and
 * NULL as nothing. The other conversions are d, u, x, f, e and g, with flags, width and precision.
 */
void html_write(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A whole page around `body`, with every style sheet and script of assets/, and a policy that lets
 * it load nothing else. `stamp`, unless NULL, is a few words of ours for every printed page. */
void html_page(GString *out, const char *title, const char *stamp, const GString *body);
