#include "cli/commands/collect/collect.h"

#include "cli/common/stop.h"
#include "inspector/collect/outcome.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "replay/trace/trace.h"
#include "scenarios/live/control.h"
#include "scenarios/live/exec.h"

enum { SIGNAL_STATUS_BASE = 128 };

typedef struct {
    CollectRequest request;
    CollectResult result;
    TraceWriter *writer;
    Evidence *earlier; /* what the trace held before */
    Evidence *added;   /* the papers and notes that go with the new snapshots */
} Run;

static void run_clear(Run *run)
{
    collect_request_clear(&run->request);
    g_clear_pointer(&run->result.last, snapshot_unref);
    g_ptr_array_unref(run->result.failures);
    g_ptr_array_unref(run->result.warnings);
    g_clear_pointer(&run->writer, trace_writer_free);
    evidence_free(run->earlier);
    evidence_free(run->added);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* A command that was rehearsed is likely to be typed again on site, with the same trace. */
static bool check_origin(const Run *run, bool simulated, GError **error)
{
    return !run->earlier->latest || run->earlier->simulated == simulated ||
           error_at(error, run->result.path, 0, "holds %s, and this is %s; name another trace",
                    simulated ? "a real fabric" : "a twin", simulated ? "a twin" : "a real fabric");
}

static bool read_earlier(const char *path, Evidence *earlier, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GBytes) bytes = trace_or_file_read(path, error);
    return bytes && (g_bytes_get_size(bytes) == 0 || trace_read(path, bytes, earlier, error));
}

/* Whatever can be wrong with the files is found before the fabric is asked anything. */
static bool open_files(Run *run, const Options *options, GError **error)
{
    if (!sources_read(&options->source.files, run->added, error))
        return false;
    run->writer = trace_writer_open(options->output, TRACE_APPEND, error);
    if (!run->writer || !read_earlier(options->output, run->earlier, error))
        return false;
    return run->request.ufm.url || check_origin(run, exec_twin_time() != MOMENT_UNKNOWN, error);
}

static Snapshot *read_fabric(Run *run, GPtrArray *failures, GError **error)
{
    CollectRequest *request = &run->request;
    Moment now = g_get_real_time() / G_USEC_PER_SEC;
    if (request->ufm.url)
        return collect_ufm(&request->ufm, now, &run->added->simulated, failures, error);
    Moment twin_time = exec_twin_time();
    run->added->simulated = twin_time != MOMENT_UNKNOWN;
    return collect_fabric(&(Collection){.now = twin_time ? twin_time : now,
                                        .tables = request->tables,
                                        .access = &request->mads.access},
                          error);
}

static void warn(Run *run, const char *sentence)
{
    progress_warn(sentence);
    words_add_once(run->result.warnings, sentence);
}

static bool check_fabric(Run *run, const Snapshot *snapshot, GError **error)
{
    const Snapshot *before = run->earlier->latest;
    if (!check_origin(run, run->added->simulated, error))
        return false;
    if (run->request.mads.pace.stopped) /* too little may have been seen to tell */
        return true;
    if (before && snapshot_number(before, FIELD_WHOLE_FABRIC, 0) &&
        outcome_is_other_fabric(before, snapshot))
        return error_at(error, run->result.path, 0,
                        "holds another fabric, which has no switch in common with this one; name "
                        "another trace");
    const Evidence *planned = run->added->papers.design ? run->added : run->earlier;
    const char *doubt = outcome_design_warning(&planned->papers, snapshot);
    if (doubt)
        warn(run, words_intern("This may be the wrong fabric or the wrong design. %s", doubt));
    return true;
}

static bool store(Run *run, Snapshot *snapshot, const GPtrArray *failures, GError **error)
{
    CollectResult *result = &run->result;
    const char *when = moment_iso8601(snapshot->taken);
    result->cut_short = run->request.mads.pace.stopped;
    result->simulated = run->added->simulated;
    if (result->cut_short)
        evidence_note(run->added,
                      "The collection of %s was interrupted; what it did not reach is unread.",
                      when);
    FOR_EACH_POINTER (char, failure, failures)
        if (!g_ptr_array_find(result->failures, failure, NULL)) {
            g_ptr_array_add(result->failures, failure);
            /* A trace may be shared, so it is not told the server's address. */
            evidence_note(run->added, "UFM did not give everything at %s.", when);
        }
    trace_writer_add(snapshot, run->writer);
    if (!trace_writer_finish(run->writer, run->added, error))
        return false;
    g_clear_pointer(&result->last, snapshot_unref);
    result->last = snapshot_ref(snapshot);
    result->snapshots++;
    return true;
}

/* Once a snapshot is in the trace, a fabric that cannot be read costs only that round. */
static bool collect_once(Run *run, GError **error)
{
    CollectResult *result = &run->result;
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    g_autoptr(GError) cause = NULL;
    int64_t start_us = g_get_monotonic_time();
    g_autoptr(Snapshot) snapshot = read_fabric(run, failures, &cause);
    result->busy_s += (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    progress_erase();
    if (result->last) {
        result->dropped = run->request.mads.pace.stopped;
        if (!snapshot && !result->dropped)
            warn(run, words_intern("A snapshot was missed: %s.", error_words(cause)));
        return !snapshot || result->dropped || store(run, snapshot, failures, error);
    }
    if (!snapshot)
        return error_set(error, "%s",
                         run->request.mads.pace.stopped ? "interrupted before anything was read"
                                                        : error_words(cause));
    return check_fabric(run, snapshot, error) && store(run, snapshot, failures, error);
}

/* Waiting for a live twin would be in vain: its clock stands still until it is moved. */
static bool repeat_on_twin(Run *run, GError **error)
{
    CollectRequest *request = &run->request;
    for (int64_t at_s = request->every_s;
         at_s <= request->for_s && pace_goes_on(&request->mads.pace); at_s += request->every_s) {
        g_autoptr(json_t) reply = control_advance(request->every_s, error);
        if (!reply || !collect_once(run, error))
            return false;
    }
    return true;
}

/* Rounds start at whole intervals from the first. One that is overrun is left out. */
static bool repeat(Run *run, int64_t start_us, GError **error)
{
    CollectRequest *request = &run->request;
    int64_t every_us = request->every_s * G_USEC_PER_SEC;
    for (int64_t round = 1; !request->mads.pace.stopped; round++) {
        int64_t next = (g_get_monotonic_time() - start_us) / every_us + 1;
        if (next > round && (!request->for_s || round * request->every_s <= request->for_s))
            warn(run,
                 "A snapshot took longer than --every, so there are fewer than were asked for.");
        round = MAX(round, next);
        if (request->for_s && round * request->every_s > request->for_s)
            break;
        pace_report(
            &request->mads.pace,
            words_intern("Waiting, with %s kept", words_count(run->result.snapshots, "snapshot")),
            0, 0);
        if (pace_wait_until(&request->mads.pace, start_us + round * every_us) &&
            !collect_once(run, error))
            return false;
    }
    return true;
}

static int run_collect(const Options *options, Output *output, GError **error)
{
    g_auto(Run) run = {.result = {.path = options->output,
                                  .failures = g_ptr_array_new(),
                                  .warnings = g_ptr_array_new()},
                       .earlier = evidence_new(),
                       .added = evidence_new()};
    if (!collect_request_read(options, &run.request, error) || !open_files(&run, options, error))
        return EXIT_BAD_INPUT;
    stop_on_signals();
    int64_t start_us = g_get_monotonic_time();
    bool done = collect_once(&run, error);
    if (done && run.request.every_s)
        done = run.result.simulated && exec_twin_time() != MOMENT_UNKNOWN
                   ? repeat_on_twin(&run, error)
                   : repeat(&run, start_us, error);
    progress_erase();
    if (!done)
        return EXIT_BAD_INPUT;
    output->done = "done";
    collect_summarise(options, &run.request, &run.result, output);
    bool endless = run.request.every_s && !run.request.for_s; /* a signal is how that ends */
    bool unfinished = run.result.cut_short || (run.request.mads.pace.stopped && !endless);
    return unfinished ? SIGNAL_STATUS_BASE + stop_signal() : EXIT_DONE;
}

const Command COMMAND_COLLECT = {
    .name = "collect",
    .arguments = "-o TRACE",
    .summary = "Add a snapshot of the attached fabric, or of a UFM's, to a trace; read-only",
    .takes = TAKES_PAPERS | TAKES_JSON | TAKES_OUTPUT | TAKES_ACCESS,
    .own_options = COLLECT_OPTIONS,
    .run = run_collect,
};
