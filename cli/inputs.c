#include "cli/inputs.h"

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

bool output_spares_inputs(const Options *options, const char *output, GError **error)
{
    const SourcePaths *files = &options->source.files;
    char *const papers[] = {files->schedule, files->site,     files->mapping,
                            files->columns,  files->platform, options->rules};
    struct stat status;
    if (!output || stat(output, &status) < 0)
        return true;
    bool is_input = is_among(&status, files->paths) || is_among(&status, files->designs);
    for (size_t i = 0; i < G_N_ELEMENTS(papers); i++)
        is_input |= is_among(&status, (char *const[]){papers[i], NULL});
    return !is_input ||
           error_at(error, output, 0, "is read by this command, so it is left as it is");
}
