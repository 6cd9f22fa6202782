#include "cli/common/live.h"

#include "models/base/error.h"
#include "scenarios/live/control.h"
#include "twin/faults/repair.h"

static int run(const Options *options, Output *output, GError **error)
{
    char **words = options->source.files.paths;
    if (!words) {
        g_autofree char *acts = g_strjoinv(", ", (char **)REPAIR_ACTS);
        return error_set(error, "name an act, and then its ports or its device: %s", acts);
    }
    Moment now = MOMENT_UNKNOWN;
    if (control_repair(words, &now, error))
        live_report(options, "Done; look again to see whether it helped. ", now, output);
    return EXIT_DONE;
}

const Command COMMAND_REPAIR = {
    .name = "repair",
    .arguments = "ACT [PORT|DEVICE...]",
    .summary = "Inside exec: make one physical repair",
    .takes = TAKES_JSON,
    .run = run,
};
