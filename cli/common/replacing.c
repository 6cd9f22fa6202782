#include "cli/common/replacing.h"

#include "models/base/error.h"

#include <sys/stat.h>

static bool is_among(const struct stat *output, char *const *paths)
{
    struct stat input;
    for (; paths && *paths; paths++)
        if (stat(*paths, &input) == 0 && input.st_dev == output->st_dev &&
            input.st_ino == output->st_ino)
            return true;
    return false;
}

bool output_is_input(const Options *options, const char *path)
{
    const SourcePaths *files = &options->source.files;
    char *const papers[] = {files->schedule, files->site,     files->mapping,
                            files->columns,  files->platform, options->rules};
    struct stat status;
    if (!path || stat(path, &status) < 0)
        return false;
    bool is_input = is_among(&status, files->paths) || is_among(&status, files->designs);
    for (size_t i = 0; i < G_N_ELEMENTS(papers); i++)
        is_input |= is_among(&status, (char *const[]){papers[i], NULL});
    return is_input;
}

bool output_spares_inputs(const Options *options, const char *path, GError **error)
{
    return !output_is_input(options, path) ||
           error_at(error, path, 0, "is read by this command, so it is left as it is");
}

bool output_may_write(const Options *options, const char *path, OutputKind kind, GError **error)
{
    /* How each kind opens, as ibtwin writes it. */
    static const char *const OPENINGS[OUTPUT_KINDS] = {
        [OUTPUT_HTML] = "^:root \\{ --stamp: ",
        [OUTPUT_MARKDOWN] = ("\\A(# ((Bandwidth|Commissioning|Covenant|Fabric inspection) report|"
                             "Repair plan|Drill debrief): |## Scoring rules\\n\\n\\*\\*)"),
        [OUTPUT_STEPS] = "\\Aorder,finding,device,port,rack,",
        [OUTPUT_DEFECTS] = "\\Agate,test,device,rack,subject,defect,action$",
        [OUTPUT_PAIRS] = "\\Around,client,client_device,",
        [OUTPUT_MARKS] = "\\Atrainee,folder,case,seed,",
        [OUTPUT_JUNIT] = "\\A<\\?xml.*\\n<testsuites>\\n\\s*<testsuite name=\"ibtwin",
        [OUTPUT_PLATFORM] = "\\Aformat: \\d+\\nname: \"?calibrated ",
        [OUTPUT_KIT] = "packs one archive for `ibtwin inspect`"};
    if (!output_spares_inputs(options, path, error))
        return false;
    if (!path || options->force || !file_would_be_replaced(path))
        return true;
    g_autoptr(TextFile) opening = text_file_peek(path);
    return (opening && text_file_opens_with(opening, OPENINGS[kind])) ||
           file_refuse_to_replace(path, error);
}

TraceWriter *output_open_trace(const Options *options, const char *path, GError **error)
{
    return output_spares_inputs(options, path, error)
               ? trace_writer_open(path, output_trace_mode(options), error)
               : NULL;
}
