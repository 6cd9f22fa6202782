#include "cli/common/live.h"

#include "models/base/error.h"
#include "scenarios/live/control.h"
#include "twin/faults/repair.h"

static int run(const Options *options, GError **error)
{
    char **words = options->source.files.paths;
    if (!words) {
        g_autofree char *acts = g_strjoinv(", ", (char **)REPAIR_ACTS);
        return error_set(error, "name an act, and then its ports or its device: %s", acts);
    }
    Moment now = MOMENT_UNKNOWN;
    return control_repair(words, &now, error)
               ? live_conclude(options, "Done; look again to see whether it helped. ", now, error)
               : EXIT_BAD_INPUT;
}

const Command COMMAND_REPAIR = {
    .name = "repair",
    .arguments = "ACT [PORT|DEVICE...]",
    .summary = "Inside exec: make one physical repair",
    .takes = TAKES_JSON,
    .run = run,
};
