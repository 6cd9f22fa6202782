#include "inspector/report/html/writer.h"

#include "inspector/report/doc/page.h"
#include "models/base/embedded.h"
#include "models/base/words.h"

#include <string.h>

extern const EmbeddedFile PAGE_TEMPLATES[], PAGE_STYLES[], PAGE_SCRIPTS[];

static void append_text(GString *out, const char *text)
{
    g_autofree char *printable = words_printable(text ? text : "");
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(out, escaped);
}

/* The compiler has checked the conversion, as part of html_write's format. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
void html_write(GString *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    for (const char *at = strchr(format, '%'); at; at = strchr(format, '%')) {
        g_string_append_len(out, format, at - format);
        size_t length = 2 + strspn(at + 1, "+-0123456789.");
        g_autofree char *conversion = g_strndup(at, length);
        char kind = at[length - 1];
        if (kind == 's')
            append_text(out, va_arg(args, const char *));
        else if (kind == '%')
            g_string_append_c(out, '%');
        else if (strchr("dux", kind)) {
            unsigned whole = va_arg(args, unsigned);
            g_string_append_printf(out, conversion, whole);
        } else if (strchr("feg", kind)) {
            double real = va_arg(args, double);
            g_string_append_printf(out, conversion, real);
        } else
            g_error("html_write does not take %s", conversion);
        format = at + length;
    }
    g_string_append(out, format);
    va_end(args);
}
#pragma GCC diagnostic pop

static GString *joined(const EmbeddedFile *files)
{
    GString *all = g_string_new(NULL);
    for (; files->name; files++)
        g_string_append(all, files->text);
    return all;
}

/* The policy names the script by its hash, so that no other can run. */
static char *script_hash(const GString *script)
{
    guint8 digest[32];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)script->str, (gssize)script->len);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

void html_page(GString *out, const char *title, const char *stamp, const GString *body)
{
    g_autoptr(GString) style = joined(PAGE_STYLES);
    g_autoptr(GString) script = joined(PAGE_SCRIPTS);
    g_autofree char *hash = script_hash(script);
    g_autoptr(GString) heading = g_string_new(NULL);
    append_text(heading, title);
    const char *const slots[][2] = {{"title", heading->str}, {"stamp", stamp ? stamp : ""},
                                    {"style", style->str},   {"script", script->str},
                                    {"hash", hash},          {"body", body->str}};
    /* The template alone is searched for slots, and never what fills them. */
    g_auto(GStrv) pieces = g_strsplit(embedded_text(PAGE_TEMPLATES, "page"), "@@", -1);
    for (unsigned i = 0; pieces[i]; i++) {
        if (i % 2 == 0)
            g_string_append(out, pieces[i]);
        for (size_t s = 0; i % 2 == 1 && s < G_N_ELEMENTS(slots); s++)
            if (g_str_equal(pieces[i], slots[s][0]))
                g_string_append(out, slots[s][1]);
    }
}
