/* A text file in memory, as lines. It is counted by reference: release each one that is returned
 * with text_file_free. */
#pragma once

#include "models/base/calendar.h"
#include "replay/io/file.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* Where a line of one command's output stood in the capture that it came from. */
typedef struct {
    unsigned number;
    Moment time; /* the last that the capture showed up to there, or MOMENT_UNKNOWN */
} LineOrigin;

typedef struct {
    const char *path; /* interned; as the user would name it */
    char *text;       /* valid UTF-8 with "\n" line ends, and no byte order mark or colour codes */
    size_t length;
    char **lines; /* without surrounding white space; text_file_line gives each one's number */
    unsigned line_count;
    char *line_store;

    /* Of one output in a capture; otherwise NULL. The texts are interned, and each may be NULL. */
    LineOrigin *origins;
    const char *host;    /* that it ran on */
    const char *command; /* as typed, and so never to be quoted: it may hold a key */
    const char *heading; /* what a loop echoed above it */
} TextFile;

/* Text is UTF-8, or UTF-16 with its byte order mark, and a file may be compressed. NULL, with an
 * error that names the file, if it cannot be read or is not text. */
TextFile *text_file_open(const char *path, GError **error);
TextFile *text_file_open_yaml(const char *path, GError **error); /* under its smaller limit */
TextFile *text_file_new(const char *path, const char *bytes, size_t size, GError **error);
TextFile *text_file_ref(TextFile *file);
void text_file_free(TextFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextFile, text_file_free)

/* Takes over text that was made of another TextFile's lines. `path` must be interned. */
TextFile *text_file_of_lines(const char *path, char *text);

/* As much of an ordinary file as text_file_opens_with looks at. NULL if it is no such text. */
TextFile *text_file_peek(const char *path);

/* Of ASCII letters only. Interned. */
const char *text_lower_case(const char *text);

/* Makes the no-break spaces of a web page or a mail plain, in place. */
void text_make_spaces_plain(char *text);

/* Whether a line near the start of the file matches the regular expression. */
bool text_file_opens_with(const TextFile *file, const char *pattern);

/* Where lines[index] starts in `text`, with its indentation. */
const char *text_file_whole_line(const TextFile *file, unsigned index);

/* The number that a message should give for lines[index]. */
static inline unsigned text_file_line(const TextFile *file, unsigned index)
{
    return file->origins && index < file->line_count ? file->origins[index].number : index + 1;
}

static inline Moment text_file_time(const TextFile *file, unsigned index)
{
    return file->origins && index < file->line_count ? file->origins[index].time : MOMENT_UNKNOWN;
}

/* Whether the file's last line was cut short, as far as its missing line end can tell. */
static inline bool text_file_ends_abruptly(const TextFile *file)
{
    return file->length > 0 && file->text[file->length - 1] != '\n';
}
