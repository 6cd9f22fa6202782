/* What the readers share: going through an output line by line, and counting what is not
 * understood. */
#pragma once

#include "replay/formats/recording.h"
#include "replay/io/json.h"

/* "1 line was not understood, at line 7: ...". `noun` is "line" or "row". Interned. */
const char *unread_words(Unread unread, const char *noun);

/* What a reader made of one line. */

typedef enum {
    LINE_BROKEN, /* it starts like the grammar and breaks it, so what follows may be misread */
    LINE_TAKEN,  /* used, or known to say nothing of use */
    LINE_UNKNOWN,
} LineUse;

static inline LineUse line_whole_if(bool whole)
{
    return whole ? LINE_TAKEN : LINE_BROKEN;
}

static inline LineUse line_known_if(bool known)
{
    return known ? LINE_TAKEN : LINE_UNKNOWN;
}

typedef LineUse (*LineTaker)(void *parser, const TextFile *file, unsigned index);

typedef enum { LINES_FAILED, LINES_CUT_OFF, LINES_READ } LinesEnd;

/* Offers `take` every line that is not blank. A broken last line is noted as cut off. Any other
 * gives LINES_FAILED and the error "this is not `expected`". Lines that a terminal has wrapped fail
 * too. */
LinesEnd lines_read(const TextFile *file, Recording *recording, const char *expected,
                    LineTaker take, void *parser, GError **error);

/* Whether this is the last line and lacks its line end, so that its last value may be short. */
static inline bool lines_stop_within(const TextFile *file, unsigned index)
{
    return index + 1 == file->line_count && text_file_ends_abruptly(file);
}

/* Splits "key : value" at the first `separator`. Free the key; the value lies within `line`.
 * NULL if there is no separator. */
char *line_split(const char *line, char separator, const char **value);

/* Whether a tool could call a value by this name. For formats whose keys vary with the release. */
bool line_is_key(const char *key);

/* The next JSON array or object that starts a line, from line *index on, which moves past it;
 * decref it. Lines before it are counted as not understood. NULL at the end of the file; NULL with
 * an error for bad syntax. */
json_t *lines_next_json(const TextFile *file, unsigned *index, Recording *recording,
                        GError **error);
