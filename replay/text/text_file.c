#include "replay/text/text_file.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { OPENING_BYTES = 256 * 1024 };

void text_make_spaces_plain(char *text)
{
    char *out = strstr(text, NO_BREAK_SPACE);
    if (!out)
        return;
    for (const char *in = out; *in; in++) {
        bool no_break = in[0] == NO_BREAK_SPACE[0] && in[1] == NO_BREAK_SPACE[1];
        *out++ = (char)(no_break ? ' ' : *in);
        in += no_break;
    }
    *out = '\0';
}

/* Removes what a terminal capture adds: carriage returns and colour codes. Returns the length. */
static size_t remove_terminal_codes(char *text)
{
    char *out = text;
    for (const char *in = text; *in;) {
        if (in[0] == '\033' && in[1] == '[') {
            in += 2 + strspn(in + 2, "0123456789;?");
            in += g_ascii_isalpha(*in);
        } else if (*in == '\r') {
            in += strspn(in, "\r");
            in += *in == '\n';
            *out++ = '\n';
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
    return out - text;
}

static bool split_lines(TextFile *file, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    file->line_store = g_strdup(file->text);
    for (char *line = file->line_store; *line;) {
        char *start = line + strspn(line, " \t");
        char *end = strchrnul(start, '\n');
        if (end - line > MOST_LINE_BYTES && *start != '{' && *start != '[')
            return error_at(error, file->path, lines->len + 1,
                            "the line is longer than the limit of %s",
                            words_bytes(MOST_LINE_BYTES));
        if (lines->len == MOST_FILE_LINES)
            return error_at(error, file->path, lines->len + 1, "the file is past the limit of %s",
                            words_count(MOST_FILE_LINES, "line"));
        line = *end ? end + 1 : end;
        *end = '\0';
        g_ptr_array_add(lines, g_strchomp(start));
    }
    file->line_count = lines->len;
    file->lines = (char **)g_ptr_array_steal(lines, NULL);
    return true;
}

TextFile *text_file_new(const char *path, const char *bytes, size_t size, GError **error)
{
    if (size > 0 && memchr(bytes, '\0', size)) {
        error_at(error, path, 0, "is binary or UTF-16; if it is text, save it as UTF-8");
        return NULL;
    }
    size_t mark = strlen(BYTE_ORDER_MARK);
    size_t skipped = size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    g_autoptr(TextFile) file = g_new0(TextFile, 1);
    file->path = words_keep(path);
    file->text = g_utf8_make_valid(size ? bytes + skipped : "", (gssize)(size - skipped));
    text_make_spaces_plain(file->text);
    file->length = remove_terminal_codes(file->text);
    return split_lines(file, error) ? g_steal_pointer(&file) : NULL;
}

/* Takes the bytes over. NULL for NULL. */
static TextFile *text_of_bytes(const char *path, GBytes *taken, GError **error)
{
    g_autoptr(GBytes) bytes = taken;
    return bytes
               ? text_file_new(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error)
               : NULL;
}

TextFile *text_file_open(const char *path, GError **error)
{
    return text_of_bytes(path, file_read(path, error), error);
}

TextFile *text_file_open_yaml(const char *path, GError **error)
{
    return text_of_bytes(path, file_read_up_to(path, MOST_YAML_BYTES, error), error);
}

TextFile *text_file_peek(const char *path)
{
    return text_of_bytes(path, file_peek(path, OPENING_BYTES), NULL);
}

void text_file_free(TextFile *file)
{
    g_free(file->text);
    g_free(file->lines);
    g_free(file->line_store);
    g_free(file);
}

bool text_file_opens_with(const TextFile *file, const char *pattern)
{
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    return g_regex_match_full(regex, file->text, (gssize)MIN(file->length, OPENING_BYTES), 0, 0,
                              NULL, NULL);
}
