/* What is inside a trace's records. Encoders append to `out`. Decoders leave it to the codec to say
 * that a record was bad, and never return NULL: the caller unrefs what they return. */
#pragma once

#include "models/evidence/evidence.h"
#include "replay/trace/frames.h"
#include "replay/trace/records/codec.h"

void topology_encode(const Topology *topology, GString *out);
Topology *topology_decode(Codec *codec);

/* Readings are stored as differences from `base`, which has the same rows, or is NULL. */
void snapshot_encode(const Snapshot *snapshot, const Snapshot *base, GString *out);

/* Adds to `skipped` the interned names of columns that this version does not know. */
Snapshot *snapshot_decode(Codec *codec, Topology *topology, const Snapshot *base,
                          GPtrArray *skipped);

/* For the kinds from RECORD_DESIGN to RECORD_SITE. Writes nothing if there is no such paper. */
void paper_encode(RecordKind kind, const Papers *papers, GString *out);

/* Replaces that paper. An error is for a site that this version's reader refuses. */
bool paper_decode(RecordKind kind, Codec *codec, Papers *papers, GPtrArray *skipped,
                  GError **error);

/* Decoding adds it to the evidence. */
void measurement_encode(const Measurement *measurement, GString *out);
void measurement_decode(Codec *codec, Evidence *evidence);

/* Those from `first` on, as code_array takes it. */
void probes_code(Codec *codec, GArray *probes, unsigned first);

/* Whether the evidence is simulated, its notes and its files. Decoding adds to what is there. */
void commit_encode(const Evidence *evidence, unsigned first_file, GString *out);
void commit_decode(Codec *codec, Evidence *evidence);

/* How a trace ends, which an append goes on from. */
typedef struct {
    size_t size;                    /* up to the end of the last commit */
    Snapshot *snapshot;             /* the last one; NULL if there is none */
    GString *records[RECORD_KINDS]; /* the contents of the last of each kind; NULL if none */
} TraceEnd;

void trace_end_clear(TraceEnd *end);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TraceEnd, trace_end_clear)

/* trace_read, but snapshots go to `tap`, which may be NULL. `end` starts zeroed. */
bool trace_replay(const char *path, GBytes *bytes, Evidence *evidence, SnapshotTap tap,
                  TraceEnd *end, GError **error);
