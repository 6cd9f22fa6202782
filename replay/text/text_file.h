/* A text file in memory, as lines. */
#pragma once

#include "replay/text/file.h"

#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct {
    const char *path; /* interned; as the user would name it */
    char *text;       /* valid UTF-8 with "\n" line ends, and no byte order mark or colour codes */
    size_t length;
    char **lines; /* without surrounding white space; line n of the file is lines[n - 1] */
    unsigned line_count;
    char *line_store;
} TextFile;

/* NULL, with an error that names the file, if it cannot be read or is not text. */
TextFile *text_file_open(const char *path, GError **error);
TextFile *text_file_open_yaml(const char *path, GError **error); /* under its smaller limit */
TextFile *text_file_new(const char *path, const char *bytes, size_t size, GError **error);
void text_file_free(TextFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextFile, text_file_free)

/* As much of an ordinary file as text_file_opens_with looks at. NULL if it is no such text. */
TextFile *text_file_peek(const char *path);

/* Makes the no-break spaces of a web page or a mail plain, in place. */
void text_make_spaces_plain(char *text);

/* Whether a line near the start of the file matches the regular expression. */
bool text_file_opens_with(const TextFile *file, const char *pattern);

/* Whether the file's last line was cut short, as far as its missing line end can tell. */
static inline bool text_file_ends_abruptly(const TextFile *file)
{
    return file->length > 0 && file->text[file->length - 1] != '\n';
}
