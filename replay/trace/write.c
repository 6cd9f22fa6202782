/* A writer locks the file at its path. An append goes into that file; a new trace is a NewFile,
 * which takes its place at the first commit. */
#include "replay/trace/trace.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/new_file.h"
#include "replay/trace/records/records.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct TraceWriter {
    const char *path; /* interned */
    TraceMode mode;
    int earlier;      /* the file that was at the path, locked; -1 if there was none */
    NewFile fresh;    /* unopened for an append */
    bool in_place;    /* what is written to is at the path */
    size_t committed; /* bytes */
    TraceEnd end;     /* of all that is written, committed or not */
    unsigned files_written;
    unsigned measurements_written;
    unsigned probes_written;
    GError *failure;
};

static int output_of(const TraceWriter *writer)
{
    return writer->fresh.descriptor >= 0 ? writer->fresh.descriptor : writer->earlier;
}

static bool fail_by_rival(TraceWriter *writer)
{
    return error_at(&writer->failure, writer->path, 0,
                    "another ibtwin is writing this trace; try again when it is done");
}

static bool fail_by_errno(TraceWriter *writer)
{
    return error_at(&writer->failure, writer->path, 0, "cannot write the trace: %s",
                    g_strerror(errno));
}

static void write_bytes(TraceWriter *writer, const GString *bytes)
{
    if (writer->end.size + bytes->len > MOST_TRACE_BYTES)
        error_at(&writer->failure, writer->path, 0,
                 "the trace would pass the limit of %s: start another",
                 words_bytes(MOST_TRACE_BYTES));
    if (!writer->failure && !write_all(output_of(writer), bytes))
        fail_by_errno(writer);
    writer->end.size += bytes->len;
}

static void write_record(TraceWriter *writer, RecordKind kind, const GString *contents)
{
    if (contents->len > MOST_RECORD_BYTES) {
        error_at(&writer->failure, writer->path, 0, "a record would be past the limit of %s",
                 words_bytes(MOST_RECORD_BYTES));
        return;
    }
    g_autoptr(GString) framed = g_string_new(NULL);
    frames_put(framed, writer->end.size, kind, contents);
    write_bytes(writer, framed);
}

/* Returns whether the contents differ from the last record of their kind. */
static bool write_if_changed(TraceWriter *writer, RecordKind kind, const GString *contents)
{
    GString **last = &writer->end.records[kind];
    if (*last && g_string_equal(*last, contents))
        return false;
    write_record(writer, kind, contents);
    if (*last)
        g_string_free(*last, TRUE);
    *last = g_string_new_len(contents->str, (gssize)contents->len);
    return true;
}

static bool lock_earlier(TraceWriter *writer, struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return error_at(&writer->failure, writer->path, 0, "is not an ordinary file");
    writer->earlier = open(writer->path, O_RDWR | O_APPEND | O_CLOEXEC);
    if (writer->earlier < 0)
        return fail_by_errno(writer);
    bool held = flock(writer->earlier, LOCK_EX | LOCK_NB) == 0;
    if ((!held && errno != EWOULDBLOCK) || fstat(writer->earlier, status) < 0)
        return fail_by_errno(writer);
    bool replaced = status->st_nlink == 0; /* since it was opened */
    return (held && !replaced) || fail_by_rival(writer);
}

/* A recording is often the only copy, and is easily named as the output by mistake. */
static bool may_replace(TraceWriter *writer)
{
    char start[FILE_HEADER_BYTES];
    ssize_t size = pread(writer->earlier, start, sizeof start, 0);
    if (size < 0)
        return fail_by_errno(writer);
    return size == 0 || writer->mode == TRACE_REPLACE || trace_recognise(start, size) ||
           error_at(&writer->failure, writer->path, 0, "is not a trace, so it is left as it is%s",
                    writer->mode == TRACE_NEW ? "; --force replaces it" : "");
}

static void start_afresh(TraceWriter *writer)
{
    if (!new_file_open(&writer->fresh, writer->path))
        fail_by_errno(writer);
    g_autoptr(GString) header = g_string_new(NULL);
    frames_put_header(header);
    write_bytes(writer, header);
}

static void resume(TraceWriter *writer)
{
    g_autoptr(Evidence) earlier = evidence_new();
    g_autoptr(GBytes) bytes = trace_or_file_read(writer->path, &writer->failure);
    if (!bytes || !trace_replay(writer->path, bytes, earlier, NULL, &writer->end, &writer->failure))
        return;
    if (g_ptr_array_find(earlier->notes, words_keep(TRACE_ANONYMISED), NULL)) {
        error_at(&writer->failure, writer->path, 0,
                 "is anonymised: append to the original, and anonymise that again");
        return;
    }
    writer->in_place = true;
    writer->committed = writer->end.size;
    if (ftruncate(writer->earlier, (off_t)writer->committed) < 0) /* an interrupted append */
        fail_by_errno(writer);
}

TraceWriter *trace_writer_open(const char *path, TraceMode mode, GError **error)
{
    g_autoptr(TraceWriter) writer = g_new(TraceWriter, 1);
    *writer = (TraceWriter){
        .path = words_keep(path), .mode = mode, .earlier = -1, .fresh = NEW_FILE_INIT};
    struct stat status = {0};
    if (stat(path, &status) < 0 || (lock_earlier(writer, &status) && may_replace(writer))) {
        if (mode == TRACE_APPEND && status.st_size > 0)
            resume(writer);
        else
            start_afresh(writer);
    }
    if (!writer->failure)
        return g_steal_pointer(&writer);
    error_set(error, "%s", writer->failure->message);
    return NULL;
}

void trace_writer_add(Snapshot *snapshot, void *context)
{
    TraceWriter *writer = context;
    const Snapshot *base = writer->end.snapshot;
    if (base && snapshot->taken < base->taken)
        error_at(&writer->failure, writer->path, 0,
                 "snapshots go in time order, and this one (%s) is not after the trace's last (%s)",
                 moment_iso8601(snapshot->taken), moment_iso8601(base->taken));
    fabric_size_is_allowed(snapshot->topology->node_count, snapshot->topology->port_count,
                           writer->path, 0, &writer->failure);
    if (writer->failure)
        return;
    g_autoptr(GString) contents = g_string_new(NULL);
    if (!base || base->topology != snapshot->topology) {
        topology_encode(snapshot->topology, contents);
        if (write_if_changed(writer, RECORD_TOPOLOGY, contents))
            base = NULL;
    }
    snapshot_encode(snapshot, base, g_string_truncate(contents, 0));
    write_record(writer, RECORD_SNAPSHOT, contents);
    g_clear_pointer(&writer->end.snapshot, snapshot_unref);
    writer->end.snapshot = snapshot_ref(snapshot);
}

/* A paper that would not read back would make the whole trace unreadable. */
static void write_paper(TraceWriter *writer, RecordKind kind, const Papers *papers)
{
    g_autoptr(GString) contents = g_string_new(NULL);
    paper_encode(kind, papers, contents);
    if (contents->len == 0 || !write_if_changed(writer, kind, contents))
        return;
    g_autoptr(GPtrArray) skipped = g_ptr_array_new();
    g_autoptr(GError) cause = NULL;
    Codec codec = codec_reading(contents);
    Papers read = {0};
    if (!paper_decode(kind, &codec, &read, skipped, &cause) || !codec_done(&codec))
        error_at(&writer->failure, writer->path, 0, "cannot store the papers: %s",
                 cause ? cause->message : "they are past a trace's limits");
    papers_clear(&read);
}

static void write_measurements(TraceWriter *writer, const GPtrArray *measurements)
{
    for (unsigned i = writer->measurements_written; i < measurements->len; i++) {
        g_autoptr(GString) contents = g_string_new(NULL);
        measurement_encode(measurements->pdata[i], contents);
        write_record(writer, RECORD_MEASUREMENT, contents);
    }
    writer->measurements_written = measurements->len;
}

static void write_probes(TraceWriter *writer, GArray *probes)
{
    if (writer->probes_written >= probes->len)
        return;
    g_autoptr(GString) contents = g_string_new(NULL);
    probes_code(&(Codec){.out = contents}, probes, writer->probes_written);
    write_record(writer, RECORD_PROBES, contents);
    writer->probes_written = probes->len;
}

static void sync_out(TraceWriter *writer)
{
    if (!writer->failure && fsync(output_of(writer)) < 0)
        fail_by_errno(writer);
}

/* Where there was no file there was no lock, and a trace that has appeared since must stay. */
static void publish(TraceWriter *writer)
{
    writer->in_place = new_file_publish(&writer->fresh, writer->earlier >= 0);
    if (!writer->in_place)
        (errno == EEXIST ? fail_by_rival : fail_by_errno)(writer);
}

/* The same command on the same input writes the same bytes, and then nothing is lost. */
static void refuse_other_evidence(TraceWriter *writer)
{
    g_autoptr(GMappedFile) old =
        writer->earlier < 0 ? NULL : g_mapped_file_new_from_fd(writer->earlier, FALSE, NULL);
    if (writer->earlier < 0 || (old && g_mapped_file_get_length(old) == 0))
        return;
    g_autoptr(GMappedFile) new = g_mapped_file_new_from_fd(writer->fresh.descriptor, FALSE, NULL);
    if (!old || !new || g_mapped_file_get_length(old) != g_mapped_file_get_length(new) ||
        memcmp(g_mapped_file_get_contents(old), g_mapped_file_get_contents(new),
               g_mapped_file_get_length(old)) != 0)
        error_at(&writer->failure, writer->path, 0,
                 "holds other evidence, so it is left as it is; --force replaces it, and `import "
                 "--append` adds to it");
}

bool trace_writer_finish(TraceWriter *writer, const Evidence *evidence, GError **error)
{
    for (RecordKind kind = RECORD_DESIGN; kind <= RECORD_SITE; kind++)
        write_paper(writer, kind, &evidence->papers);
    write_measurements(writer, evidence->measurements);
    write_probes(writer, evidence->probes);
    g_autoptr(GString) contents = g_string_new(NULL);
    commit_encode(evidence, MIN(writer->files_written, evidence->files->len), contents);
    writer->files_written = evidence->files->len;
    sync_out(writer); /* a commit must not reach the disk before what it vouches for */
    write_record(writer, RECORD_COMMIT, contents);
    sync_out(writer);
    if (!writer->failure && !writer->in_place && writer->mode == TRACE_NEW)
        refuse_other_evidence(writer);
    if (!writer->failure && !writer->in_place)
        publish(writer);
    if (writer->failure)
        return error_set(error, "%s", writer->failure->message);
    writer->committed = writer->end.size;
    return true;
}

void trace_writer_free(TraceWriter *writer)
{
    if (writer->in_place && ftruncate(output_of(writer), (off_t)writer->committed) < 0)
        fail_by_errno(writer); /* harmless: readers leave out what follows the last commit */
    new_file_clear(&writer->fresh);
    if (writer->earlier >= 0)
        close(writer->earlier);
    trace_end_clear(&writer->end);
    g_clear_error(&writer->failure);
    g_free(writer);
}
