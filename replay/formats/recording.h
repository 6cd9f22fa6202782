/* What one tool's output says. A new format is one file in this folder and one row in readers.c. */
#pragma once

#include "models/evidence/evidence.h"
#include "replay/formats/ethernet/record.h"
#include "replay/io/text_file.h"

/* The lines or rows of a file that were neither used nor known to be noise. */
typedef struct {
    unsigned count;
    unsigned first_line;
    const char *first; /* interned, and fit to be shown; may be NULL */
} Unread;

/* Counts one. `text` is withheld if it may hold a secret, and may be NULL. */
void unread_add(Unread *unread, unsigned line, const char *text);
void unread_join(Unread *unread, Unread more);

typedef struct {
    const struct Reader *reader; /* set by capture_read */
    Snapshot *snapshot;          /* its `taken` is the date that the file itself states, if any */
    GPtrArray *notes;            /* interned sentences that a reader of the report should see */
    GHashTable *names;           /* from a node-name-map: GUID to interned name; otherwise NULL */
    GArray *probes;              /* of Probe; NULL until one is added */
    GPtrArray *tests;            /* of Measurement; NULL until one is added */
    GPtrArray *records;          /* of DeviceRecord: Ethernet's; NULL until one is added */
    GHashTable *devices;         /* for reading_keyed_port, across the outputs that it gathers */
    const char *skipped;         /* why it is of no use though it was understood, or NULL */
    bool simulated;
    Unread unread;
    /* Borrowed. If it is set, a plan's cable that contradicts another is left out and described
     * here, instead of being an error. */
    GPtrArray *conflicts;
    FileCount counts[MOST_FILE_COUNTS];
    unsigned count_count;
} Recording;

/* An empty one. Free what it holds with recording_clear. */
Recording recording_new(void);
void recording_clear(Recording *recording);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)

/* Adds "path: ..." to the notes. */
void recording_note(Recording *recording, const char *path, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Counts lines[index] as not understood. */
void recording_not_understood(Recording *recording, const TextFile *file, unsigned index);

/* Adds to a count of the format's own records, such as "rows". Nodes and links need none. */
void recording_count(Recording *recording, const char *name, uint64_t more);

/* A line that only this tool prints, by which its output is told from another's above it. */
typedef struct {
    const char *start;
    const char *holds; /* further on; may be NULL */
    bool once;         /* it heads an output, so a second one starts a second output */
} Opening;

enum { MOST_OPENINGS = 8 };

typedef struct Reader {
    const char *name;
    const char *signature; /* a pattern for text_file_opens_with, which only this format matches */
    /* Adds to the recording. False, with an error, if the output is broken. */
    bool (*read)(const TextFile *file, Recording *recording, GError **error);
    /* In place of a signature, where one pattern cannot tell. By content alone, and quickly. */
    bool (*recognise)(const TextFile *file);
    /* Each output covers one device or one run, so all those of one day in a capture are read into
     * one recording. */
    bool gathers;
    bool may_be_void; /* a run can end without a result, which spoils no other in the capture */
    bool unquoted;    /* its lines may lie among a configuration's secrets, so no note shows one */
    Opening openings[MOST_OPENINGS];
} Reader;

extern const Reader *const READERS[]; /* NULL-terminated */

bool reader_recognises(const Reader *reader, const TextFile *file);

/* The first reader that recognises this output, or NULL. */
const Reader *reader_for(const TextFile *file);

/* The opening that this line is, with its reader; or NULL. */
const Opening *reader_opening(const char *line, const Reader **reader);

/* For an output that no reader knows: the tool that it is from and what to capture instead. Static;
 * NULL for an unknown tool. */
const char *reader_advice(const TextFile *file);

/* The date in a tool's header lines, or else the capture's; or MOMENT_UNKNOWN. */
Moment recording_date(const TextFile *file);

/* Takes the test over. */
void recording_add_test(Recording *recording, Measurement *test);

/* Adds a result from this output, in the part that the words of its path give it. One that names
 * no host gets the output's. */
void recording_add_probe(Recording *recording, const TextFile *file, Probe probe);
