#include "replay/io/token.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/text_file.h"

bool token_read(const char *path, char **token, GError **error)
{
    g_autoptr(TextFile) file = path ? text_file_open(path, error) : NULL;
    const char *given = file ? file->text : g_getenv(TOKEN_VARIABLE);
    *token = NULL;
    if (path && !file)
        return false;
    if (!path && (!given || !*given))
        return true;
    g_autofree char *text = g_strstrip(g_strdup(given));
    const char *origin = path ? path : TOKEN_VARIABLE;
    if (strlen(text) > MOST_TOKEN_BYTES)
        return error_at(error, origin, 0, "is longer than the limit of %s for a token",
                        words_bytes(MOST_TOKEN_BYTES));
    /* A line end in it would start a header of its own. */
    bool plain = *text;
    for (const char *c = text; *c; c++)
        plain = plain && (token_is_password(text) ? !g_ascii_iscntrl(*c) : g_ascii_isgraph(*c));
    if (!plain || *text == '{')
        return error_at(error, origin, 0,
                        "must be one line that holds only a token, or user:password");
    *token = g_steal_pointer(&text);
    return true;
}

char *token_header(const char *token)
{
    g_autofree char *encoded =
        token_is_password(token) ? g_base64_encode((const guchar *)token, strlen(token)) : NULL;
    return g_strconcat("Basic ", encoded ? encoded : token, NULL);
}
