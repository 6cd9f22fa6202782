/* The trace: evidence in one file. docs/trace.md describes the format. A function that takes
 * `error` sets it when it returns false or NULL. */
#pragma once

#include "models/evidence/evidence.h"

enum { TRACE_FORMAT = 1 };

/* The note that marks an anonymised trace, which cannot be appended to. */
#define TRACE_ANONYMISED "Anonymised: names, GUIDs and serials are stand-ins."

/* Whether the first bytes of a file are a trace's, of whatever format version. */
bool trace_recognise(const void *bytes, size_t size);

/* file_read, but a trace has its own, larger limit. */
GBytes *trace_or_file_read(const char *path, GError **error);

/* Streams the trace's snapshots into `evidence`, and gives it the trace's latest papers, notes and
 * list of files. An append that was interrupted only adds a note; damage is an error that says so.
 * `path` names `bytes` in messages. */
bool trace_read(const char *path, GBytes *bytes, Evidence *evidence, GError **error);

typedef struct TraceWriter TraceWriter;

typedef enum {
    TRACE_NEW,     /* refused if a file is there, unless that turns out to be the very same trace */
    TRACE_APPEND,  /* adds to the trace that is there, if there is one */
    TRACE_REPLACE, /* whatever is there, but only once the new trace is finished */
} TraceMode;

/* Free it with trace_writer_free. Until then a second writer of the same path is refused; if
 * neither found a file there, the second to finish is. */
TraceWriter *trace_writer_open(const char *path, TraceMode mode, GError **error);

/* A SnapshotTap whose context is the writer. A failure is kept for trace_writer_finish. */
void trace_writer_add(Snapshot *snapshot, void *context);

/* Writes the evidence's papers, notes and list of files, and makes the trace durable. Snapshots
 * count only from then on, so a long collection finishes after each, and may then add more. A paper
 * that the evidence lacks stays as the trace has it. */
bool trace_writer_finish(TraceWriter *writer, const Evidence *evidence, GError **error);

/* Discards whatever was added since the last finish. */
void trace_writer_free(TraceWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceWriter, trace_writer_free)
