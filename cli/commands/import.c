#include "cli/common/command.h"

#include "cli/common/replacing.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/trace/anonymise/anonymise.h"
#include "replay/trace/trace.h"

static gboolean append;
static gboolean anonymise;
static char *key_path;

static const GOptionEntry OPTIONS[] = {
    {"append", 0, 0, G_OPTION_ARG_NONE, &append, "Add to the trace, or start it", NULL},
    {"anonymise", 0, 0, G_OPTION_ARG_NONE, &anonymise,
     "Replace names, GUIDs and serials, so that the trace can be shared", NULL},
    {"anonymize", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &anonymise, NULL, NULL},
    {"key", 0, 0, G_OPTION_ARG_FILENAME, &key_path,
     "Anonymise with this secret instead of a random one, to get the same stand-ins again", "FILE"},
    G_OPTION_ENTRY_NULL};

static bool check_options(const Options *options, GError **error)
{
    if (!options->output)
        return error_set(error, "name the trace to write, with -o");
    if (key_path && !anonymise)
        return error_set(error, "--key is for --anonymise");
    if (append && anonymise)
        return error_set(error, "names are numbered over a whole trace, so --anonymise cannot "
                                "--append: append to the original, and anonymise that");
    return !anonymise || output_spares_inputs(options, options->output, error);
}

static bool finish(TraceWriter *writer, const char *path, const Evidence *evidence, Output *output,
                   GError **error)
{
    if (!trace_writer_finish(writer, evidence, error))
        return false;
    output->done = "done";
    page_paragraph(&output->page, 0, INK_PLAIN, "%s %s to %s.", append ? "Added" : "Wrote",
                   words_count(evidence->snapshot_count, "snapshot"), path);
    FOR_EACH (const SourceFile, file, evidence->files)
        if (file->skipped)
            page_bullet(&output->page, 2,
                        words_intern("Skipped %s: %s", file->path, file->skipped));
    if (evidence->papers.platform.name)
        page_bullet(&output->page, 2,
                    "A trace does not keep --platform: give it again with the trace.");
    FOR_EACH_POINTER (const char, note, evidence->notes)
        page_bullet(&output->page, 2, note);
    return true;
}

static bool import_plain(SourceRequest request, TraceWriter *writer, const char *path,
                         Output *output, GError **error)
{
    request.tap = trace_writer_add;
    request.tap_context = writer;
    g_autoptr(Source) source = source_open(&request, error);
    return source && finish(writer, path, source->evidence, output, error);
}

static bool import_anonymised(SourceRequest request, TraceWriter *writer, const char *path,
                              Output *output, GError **error)
{
    g_autoptr(Anonymiser) anonymiser = anonymiser_new(key_path, error);
    request.tap = anonymiser_add;
    request.tap_context = anonymiser;
    g_autoptr(Source) source = anonymiser ? source_open(&request, error) : NULL;
    if (!source)
        return false;
    g_autoptr(Evidence) shared = evidence_new();
    shared->tap = trace_writer_add;
    shared->tap_context = writer;
    anonymiser_finish(anonymiser, source->evidence, shared);
    return finish(writer, path, shared, output, error);
}

/* A trace that is among its own sources loses nothing by being written again. */
static TraceMode mode_for(const Options *options)
{
    if (append)
        return TRACE_APPEND;
    const Options sources = {.source.files.paths = options->source.files.paths};
    g_autoptr(GBytes) own = output_is_input(&sources, options->output)
                                ? trace_or_file_read(options->output, NULL)
                                : NULL;
    return own && trace_recognise(g_bytes_get_data(own, NULL), g_bytes_get_size(own))
               ? TRACE_REPLACE
           : output_is_input(options, options->output) ? TRACE_NEW
                                                       : output_trace_mode(options);
}

static int run(const Options *options, Output *output, GError **error)
{
    SourceRequest request = options->source;
    g_auto(MadAccess) mads = {0};
    if (!check_options(options, error) ||
        !mad_access_serve(&mads, &options->access, &request, error))
        return EXIT_BAD_INPUT;
    g_autoptr(TraceWriter) writer = trace_writer_open(options->output, mode_for(options), error);
    if (writer)
        (anonymise ? import_anonymised : import_plain)(request, writer, options->output, output,
                                                       error);
    return EXIT_DONE;
}

const Command COMMAND_IMPORT = {
    .name = "import",
    .arguments = "SOURCE... -o TRACE",
    .summary = "Keep a fabric's recordings and papers in one trace",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_OUTPUT | TAKES_FORCE | TAKES_LIVE | TAKES_ACCESS,
    .own_options = OPTIONS,
    .run = run,
};
