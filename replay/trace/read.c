#include "replay/trace/trace.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/file.h"
#include "replay/trace/records/records.h"

enum { SKIPPED_LISTED = 5 };

typedef struct {
    Evidence *evidence;
    SnapshotTap tap;
    TraceEnd *end;
    Topology *topology;
    GPtrArray *skipped; /* the names of unknown columns */
    unsigned unknown_records;
} Replay;

static void replay_clear(Replay *replay)
{
    g_clear_pointer(&replay->topology, topology_unref);
    g_ptr_array_unref(replay->skipped);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, replay_clear)

static void take_snapshot(Replay *replay, Codec *codec)
{
    codec->bad = !replay->topology;
    if (codec->bad)
        return;
    g_autoptr(Snapshot) last = replay->end->snapshot;
    const Snapshot *base = last && last->topology == replay->topology ? last : NULL;
    replay->end->snapshot = snapshot_decode(codec, replay->topology, base, replay->skipped);
    if (replay->tap && codec_done(codec))
        replay->tap(replay->end->snapshot, replay->evidence);
}

static bool take_record(Replay *replay, const char *path, const Frame *frame, GError **error)
{
    if (frame->kind >= RECORD_KINDS) {
        replay->unknown_records++;
        return true;
    }
    GString **contents = &replay->end->records[frame->kind];
    if (!*contents)
        *contents = g_string_new(NULL);
    if (!frame_unpack(frame, *contents))
        return frames_damaged(error, path, frame->offset, "changed while it was being read");
    Codec codec = codec_reading(*contents);
    g_autoptr(GError) cause = NULL;
    if (frame->kind == RECORD_TOPOLOGY) {
        g_clear_pointer(&replay->topology, topology_unref);
        replay->topology = topology_decode(&codec);
    } else if (frame->kind == RECORD_SNAPSHOT) {
        take_snapshot(replay, &codec);
    } else if (frame->kind == RECORD_MEASUREMENT) {
        measurement_decode(&codec, replay->evidence);
    } else if (frame->kind == RECORD_PROBES) {
        probes_code(&codec, replay->evidence->probes, replay->evidence->probes->len);
    } else if (frame->kind == RECORD_COMMIT) {
        commit_decode(&codec, replay->evidence);
    } else if (!paper_decode(frame->kind, &codec, &replay->evidence->papers, replay->skipped,
                             &cause)) {
        return error_at(error, path, 0, "%s", cause->message);
    }
    return codec_done(&codec) || frames_damaged(error, path, frame->offset, "makes no sense");
}

static void note_what_was_left(const Replay *replay, const char *path, size_t size)
{
    if (replay->end->size < size)
        evidence_note(replay->evidence,
                      "%s: the last %s, from an append that was not finished, were left out.", path,
                      words_count(size - replay->end->size, "byte"));
    if (replay->skipped->len > 0)
        evidence_note(replay->evidence, "%s: skipped readings that this ibtwin does not know: %s.",
                      path, words_list(replay->skipped, SKIPPED_LISTED));
    if (replay->unknown_records > 0)
        evidence_note(replay->evidence, "%s: skipped %s of a kind that this ibtwin does not know.",
                      path, words_count(replay->unknown_records, "record"));
}

bool trace_replay(const char *path, GBytes *bytes, Evidence *evidence, SnapshotTap tap,
                  TraceEnd *end, GError **error)
{
    g_autoptr(GArray) frames = frames_list(path, bytes, error);
    if (!frames)
        return false;
    g_auto(Replay) replay = {evidence, tap, end, .skipped = g_ptr_array_new()};
    FOR_EACH (const Frame, frame, frames) {
        if (!take_record(&replay, path, frame, error))
            return false;
        end->size = frame_end(frame);
    }
    note_what_was_left(&replay, path, g_bytes_get_size(bytes));
    return true;
}

void trace_end_clear(TraceEnd *end)
{
    g_clear_pointer(&end->snapshot, snapshot_unref);
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++)
        if (end->records[kind])
            g_string_free(g_steal_pointer(&end->records[kind]), TRUE);
}

static void add_to_evidence(Snapshot *snapshot, void *evidence)
{
    evidence_add(evidence, snapshot);
}

bool trace_read(const char *path, GBytes *bytes, Evidence *evidence, GError **error)
{
    g_auto(TraceEnd) end = {0};
    return trace_replay(path, bytes, evidence, add_to_evidence, &end, error);
}

GBytes *trace_or_file_read(const char *path, GError **error)
{
    g_autoptr(GBytes) start = file_peek(path, FILE_HEADER_BYTES);
    bool is_trace =
        start && trace_recognise(g_bytes_get_data(start, NULL), g_bytes_get_size(start));
    return file_read_up_to(path, is_trace ? MOST_TRACE_BYTES : MOST_FILE_BYTES, error);
}
