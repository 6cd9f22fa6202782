/* What one recorded file says. A new format is one file in this folder and one row in readers.c. */
#pragma once

#include "models/evidence/evidence.h"
#include "replay/text/text_file.h"

typedef struct {
    Snapshot *snapshot; /* its `taken` is the date that the file itself states, if any */
    GPtrArray *notes;   /* interned sentences that a reader of the report should see */
    GHashTable *names;  /* from a node-name-map: GUID to interned name; otherwise NULL */
    GArray *probes;     /* of Probe; NULL until one is added */
    /* Borrowed. If it is set, a plan's cable that contradicts another is left out and described
     * here, instead of being an error. */
    GPtrArray *conflicts;
    FileCount counts[MOST_FILE_COUNTS];
    unsigned count_count;
} Recording;

Recording recording_new(void);
void recording_clear(Recording *recording);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)

/* Adds "path: ..." to the notes. */
void recording_note(Recording *recording, const char *path, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Adds to a count of the format's own records, such as "rows". Nodes and links need none. */
void recording_count(Recording *recording, const char *name, uint64_t more);

typedef struct {
    const char *name;
    bool (*recognise)(const TextFile *file); /* by content alone, and quickly */
    bool (*read)(const TextFile *file, Recording *recording, GError **error);
} Reader;

extern const Reader *const READERS[]; /* NULL-terminated */

/* The reader for this file, or NULL. */
const Reader *reader_for(const TextFile *file);

/* The date in a tool's header lines, or MOMENT_UNKNOWN. */
Moment recording_date(const TextFile *file);

/* Adds a result from this file, in the part that the words of its path give it. */
void recording_add_probe(Recording *recording, const TextFile *file, Probe probe);

/* The host that pdsh or clush put before a line, as in "gpu-001: ...", or NULL.
 * `own` is the start of the tool's own text. */
const char *recording_host_prefix(const char *line, const char *own);
