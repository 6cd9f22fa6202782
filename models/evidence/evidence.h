/* Everything that an inspection may look at. Snapshots stream through it: it keeps the latest one
 * and a bounded history, whether they come from a twin, a fabric or files. */
#pragma once

#include "models/evidence/history.h"
#include "models/evidence/measurement.h"
#include "models/evidence/papers.h"
#include "models/evidence/probe.h"

enum { MOST_FILE_COUNTS = 12 };

typedef struct {
    const char *name; /* interned, and fit to be a JSON key: "links" */
    uint64_t value;
} FileCount;

/* A file that was handed in, and what became of it. Strings are interned. */
typedef struct {
    const char *path;
    const char *sha256;  /* NULL if it could not be read */
    const char *format;  /* NULL if it was not recognised */
    const char *skipped; /* why it was not used; NULL if it was */
    bool foreign;        /* it was skipped for being of another fabric than the rest */
    bool broken;         /* or because reading it gave an error */
    bool recording;      /* it is a recording of the fabric, or may be one; not kept in a trace */
    unsigned outputs;    /* of tools, or sheets, that are in use; nor is this */
    Moment dated;        /* by its own contents */
    FileCount counts[MOST_FILE_COUNTS]; /* what the reader counted, before any judgement */
    unsigned count_count;
} SourceFile;

/* Sees every snapshot on its way in, for instance to record it. */
typedef void (*SnapshotTap)(Snapshot *snapshot, void *context);

/* A time in the evidence: a date, or else so long after its first snapshot. */
typedef struct {
    Moment date;
    int64_t elapsed_s;
} When;

typedef struct {
    /* NULL until one is added. A day's files rarely hold everything, so a kind of reading that the
     * last day lacks altogether is kept from a day up to HISTORY_DAYS before. */
    Snapshot *latest;
    Moment field_taken[FIELD_COUNT]; /* when each column of `latest` was read */
    History *history;
    unsigned snapshot_count;
    Moment first_taken;
    Papers papers;
    GPtrArray *measurements; /* of Measurement: the tests in nccl-tests logs */
    GArray *probes;          /* of Probe */

    bool simulated;   /* it comes from a twin */
    GPtrArray *notes; /* interned sentences: what a reader of the report should know about it */
    GArray *files;    /* of SourceFile */
    SnapshotTap tap;
    void *tap_context;
    const When *until;          /* later snapshots are turned away; borrowed, and may be NULL */
    bool withheld[FIELD_COUNT]; /* readings that are dropped on the way in */
} Evidence;

/* Free it with evidence_free, which frees all that it holds. */
Evidence *evidence_new(void);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

/* Takes its own reference; the snapshot is not changed afterwards. One that is older than the last
 * is left out, with a note. */
void evidence_add(Evidence *evidence, Snapshot *offered);

/* Whether each snapshot must be whole, even one that the next will replace at once. */
static inline bool evidence_needs_every_reading(const Evidence *evidence)
{
    return evidence->tap || evidence->until;
}

/* Otherwise such a snapshot may be added here, with only the readings that a history keeps. Takes
 * its own reference. */
void evidence_add_past(Evidence *evidence, Snapshot *offered);

/* Keeps a copy, unless ibtwin modelled it or the evidence already has it. */
void evidence_add_measurement(Evidence *evidence, const Measurement *measurement);

/* A note that is already there is not repeated. */
void evidence_note(Evidence *evidence, const char *format, ...) G_GNUC_PRINTF(2, 3);
