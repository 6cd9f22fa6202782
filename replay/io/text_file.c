#include "replay/io/text_file.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/archive.h"
#include "replay/io/scan.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { OPENING_BYTES = 256 * 1024 };

const char *text_lower_case(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return words_keep(lower);
}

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

/* Removes what a terminal capture adds: carriage returns, colour codes, and the window's title
 * before a prompt. Returns the length. */
static size_t remove_terminal_codes(char *text)
{
    char *out = text + strcspn(text, "\033\r");
    for (const char *in = out; *in;) {
        if (in[0] == '\033' && in[1] == '[') {
            in += 2 + strspn(in + 2, "0123456789;?");
            in += g_ascii_isalpha(*in);
        } else if (in[0] == '\033' && in[1] == ']' && (out == text || out[-1] == '\n') &&
                   in[strcspn(in, "\a\n")] == '\a') {
            in = strchr(in, '\a') + 1;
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
    file->line_store = g_memdup2(file->text, file->length + 1);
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

/* A character that the end of the bytes cuts in two is left out. */
static char *from_utf16(const char *bytes, size_t *size)
{
    gsize read = 0;
    return g_convert(bytes, (gssize)*size, "UTF-8", "UTF-16", &read, size, NULL);
}

TextFile *text_file_new(const char *path, const char *bytes, size_t size, GError **error)
{
    bool wide =
        size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
    g_autofree char *decoded = wide ? from_utf16(bytes, &size) : NULL;
    bytes = wide ? decoded : bytes;
    if ((wide && !decoded) || (size > 0 && memchr(bytes, '\0', size))) {
        error_at(error, path, 0,
                 "is binary, or neither UTF-8 nor UTF-16 with a byte order mark; if it is text, "
                 "save it as UTF-8");
        return NULL;
    }
    size_t mark = strlen(BYTE_ORDER_MARK);
    size_t skipped = size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    g_autoptr(TextFile) file = g_rc_box_new0(TextFile);
    file->path = words_keep(path);
    file->text = g_utf8_make_valid(size ? bytes + skipped : "", (gssize)(size - skipped));
    text_make_spaces_plain(file->text);
    file->length = remove_terminal_codes(file->text);
    return split_lines(file, error) ? g_steal_pointer(&file) : NULL;
}

TextFile *text_file_of_lines(const char *path, char *text)
{
    TextFile *file = g_rc_box_new0(TextFile);
    *file = (TextFile){path, text, .length = strlen(text)};
    split_lines(file, NULL); /* the lines have passed its limits once */
    return file;
}

/* Takes the bytes over. NULL for NULL. */
static TextFile *text_of_bytes(const char *path, GBytes *taken, int64_t most_bytes, GError **error)
{
    g_autoptr(GBytes) stored = taken;
    g_autoptr(GBytes) bytes = stored ? archive_uncompress(path, stored, most_bytes, error) : NULL;
    return bytes
               ? text_file_new(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error)
               : NULL;
}

TextFile *text_file_open(const char *path, GError **error)
{
    return text_of_bytes(path, file_read(path, error), MOST_FILE_BYTES, error);
}

TextFile *text_file_open_yaml(const char *path, GError **error)
{
    return text_of_bytes(path, file_read_up_to(path, MOST_YAML_BYTES, error), MOST_YAML_BYTES,
                         error);
}

TextFile *text_file_peek(const char *path)
{
    return text_of_bytes(path, file_peek(path, OPENING_BYTES), OPENING_BYTES, NULL);
}

TextFile *text_file_ref(TextFile *file)
{
    return g_rc_box_acquire(file);
}

static void clear_file(gpointer data)
{
    TextFile *file = data;
    g_free(file->text);
    g_free(file->lines);
    g_free(file->line_store);
    g_free(file->origins);
}

void text_file_free(TextFile *file)
{
    g_rc_box_release_full(file, clear_file);
}

const char *text_file_whole_line(const TextFile *file, unsigned index)
{
    const char *start = file->text + (file->lines[index] - file->line_store);
    while (start > file->text && start[-1] != '\n')
        start--;
    return start;
}

bool text_file_opens_with(const TextFile *file, const char *pattern)
{
    return g_regex_match_full(scan_regex(pattern), file->text,
                              (gssize)MIN(file->length, OPENING_BYTES), 0, 0, NULL, NULL);
}
