#include "replay/formats/lines.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/scan.h"
#include "replay/io/terminal.h"

#include <string.h>

enum { NARROWEST_TERMINAL = 60 };

const char *unread_words(Unread unread, const char *noun)
{
    return words_intern("%s %s not understood, %s %s %u%s%s", words_count(unread.count, noun),
                        unread.count == 1 ? "was" : "were",
                        unread.count == 1 ? "at" : "the first at", noun, unread.first_line,
                        unread.first ? ": " : ".", unread.first ? unread.first : "");
}

static size_t line_width(const TextFile *file, unsigned index)
{
    const char *start = text_file_whole_line(file, index);
    return strchrnul(start, '\n') - start;
}

/* The width at which several lines stop and none goes on, or 0. A space that ended one may be lost.
 */
static size_t wrapping_width(const TextFile *file)
{
    size_t widest = 0;
    unsigned full = 0;
    for (unsigned i = 0; i < file->line_count; i++)
        widest = MAX(widest, line_width(file, i));
    for (unsigned i = 0; i < file->line_count; i++)
        full += line_width(file, i) + 1 >= widest;
    return widest >= NARROWEST_TERMINAL && full > 1 && !strchr(file->text, '\t') ? widest : 0;
}

LinesEnd lines_read(const TextFile *file, Recording *recording, const char *expected,
                    LineTaker take, void *parser, GError **error)
{
    unsigned end = file->line_count;
    while (end > 0 && !*file->lines[end - 1])
        end--;
    Unread warnings = {0};
    unsigned overflows = 0; /* lines that are not understood, after one as wide as any */
    size_t width = SIZE_MAX;
    for (unsigned i = 0; i < end; i++) {
        if (output_line_is_warning(file->lines[i])) {
            unread_add(&warnings, text_file_line(file, i), NULL);
            continue;
        }
        LineUse use = *file->lines[i] ? take(parser, file, i) : LINE_TAKEN;
        if (use == LINE_TAKEN)
            continue;
        width = width == SIZE_MAX ? wrapping_width(file) : width;
        overflows += width > 0 && i > 0 && line_width(file, i - 1) + 1 >= width &&
                     line_width(file, i) + 1 < width;
        if (overflows > 1) {
            error_at(error, file->path, text_file_line(file, i),
                     "a terminal has wrapped the lines at %zu columns; send the tool's output to a "
                     "file, and hand that over",
                     width);
            return LINES_FAILED;
        }
        if (use == LINE_UNKNOWN) {
            recording_not_understood(recording, file, i);
        } else if (i + 1 < end) {
            error_at(error, file->path, text_file_line(file, i), "this is not %s", expected);
            return LINES_FAILED;
        } else {
            recording_note(recording, file->path,
                           "the file is cut off in line %u, which is not used.",
                           text_file_line(file, i));
            return LINES_CUT_OFF;
        }
    }
    if (warnings.count > 0)
        recording_note(recording, file->path,
                       "the tool warns of %s, from line %u on, so a device may be left out.",
                       words_count(warnings.count, "failed request"), warnings.first_line);
    return LINES_READ;
}

bool line_is_key(const char *key)
{
    return key && g_ascii_isalnum(*key) &&
           !key[strspn(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " _-/()[].,:#%+&")];
}

char *line_split(const char *line, char separator, const char **value)
{
    const char *at = strchr(line, separator);
    if (!at)
        return NULL;
    *value = at + 1 + strspn(at + 1, " \t");
    return g_strchomp(g_strndup(line, at - line));
}

static bool starts_json(Cursor line)
{
    return *line == '{' || (scan_literal(&line, "[") && (!*line || scan_literal(&line, "{")));
}

json_t *lines_next_json(const TextFile *file, unsigned *index, Recording *recording, GError **error)
{
    for (; *index < file->line_count && !starts_json(file->lines[*index]); ++*index)
        if (*file->lines[*index])
            unread_add(&recording->unread, text_file_line(file, *index), NULL);
    if (*index == file->line_count)
        return NULL;
    size_t start = file->lines[*index] - file->line_store;
    json_error_t fault;
    json_t *json = json_loadb(file->text + start, file->length - start,
                              JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &fault);
    size_t end = start + fault.position;
    if (!json) {
        /* The parser's own message quotes the file, which may hold a token. */
        bool at_end = !file->text[end + strspn(file->text + end, " \t\n")];
        error_at(error, file->path,
                 text_file_line(file, MIN(*index + MAX(fault.line, 1), file->line_count) - 1), "%s",
                 at_end ? "the JSON is cut off" : "this is not valid JSON");
        return NULL;
    }
    while (*index < file->line_count && (size_t)(file->lines[*index] - file->line_store) < end)
        ++*index;
    if (!starts_json(file->line_store + end))
        return json;
    json_decref(json);
    error_at(error, file->path, text_file_line(file, *index - 1),
             "a second reply starts here; give it a line of its own");
    return NULL;
}
