#include "cli/common/live.h"

#include "models/base/error.h"
#include "replay/io/json.h"
#include "scenarios/live/control.h"
#include "twin/faults/repair.h"

static int run(const Options *options, Output *output, GError **error)
{
    char **words = options->source.files.paths;
    if (!words) {
        g_autofree char *acts = g_strjoinv(", ", (char **)REPAIR_ACTS);
        return error_set(error, "name an act, and then its ports or its device: %s", acts);
    }
    g_autoptr(json_t) reply = control_repair(words, error);
    return live_report(options, "Done; look again to see whether it helped. ", reply, output);
}

const Command COMMAND_REPAIR = {
    .name = "repair",
    .arguments = "ACT [PORT|DEVICE...]",
    .summary = "Inside exec: make one physical repair",
    .takes = TAKES_JSON,
    .run = run,
};
