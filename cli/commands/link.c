#include "cli/common/command.h"

#include "inspector/collect/link_read.h"
#include "inspector/report/link/link.h"
#include "models/base/error.h"
#include "replay/io/json.h"

static SourcePaths design;

static const GOptionEntry OPTIONS[] = {
    {"design", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &design.designs,
     "The design, which knows the far end of a link that is down", "FILE"},
    G_OPTION_ENTRY_NULL};

static LinkReading *read_link(const Options *options, const char *name, GError **error)
{
    g_autoptr(Evidence) given = evidence_new();
    if (design.designs && !sources_read(&design, given, error))
        return NULL;
    g_auto(MadAccess) mads = {0};
    return mad_access_open(&mads, &options->access, error)
               ? collect_link(name, &given->papers, &mads.access, error)
               : NULL;
}

static int run(const Options *options, Output *output, GError **error)
{
    if (!options->source.files.paths)
        return error_set(error, "name a PORT: 'leaf-3 port 34', 'gpu-007 mlx5_3', a GUID, or a "
                                "LID and a port number");
    g_autofree char *name = g_strjoinv(" ", options->source.files.paths);
    g_autoptr(LinkReading) reading = read_link(options, g_strstrip(name), error);
    if (!reading)
        return EXIT_BAD_INPUT;
    if (options->json)
        output->json = link_json(reading);
    else
        link_text(&output->page, reading);
    return EXIT_DONE;
}

const Command COMMAND_LINK = {
    .name = "link",
    .arguments = "PORT",
    .summary = "Show one link of the attached fabric: state, optics, lanes and BER",
    .takes = TAKES_JSON | TAKES_ACCESS,
    .own_options = OPTIONS,
    .run = run,
};
