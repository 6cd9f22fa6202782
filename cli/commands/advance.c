#include "cli/common/live.h"

#include "models/base/error.h"
#include "replay/io/json.h"
#include "replay/io/scan.h"
#include "scenarios/live/control.h"

static int run(const Options *options, Output *output, GError **error)
{
    char **words = options->source.files.paths;
    double duration_s = words && !words[1] ? parse_duration_s(words[0]) : NAN;
    if (isnan(duration_s))
        return error_set(error, "give one duration with its unit, such as 30s, 12h or 7d");
    g_autoptr(json_t) reply = control_advance(llround(fmin(duration_s, 1e15)), error);
    return live_report(options, "", reply, output);
}

const Command COMMAND_ADVANCE = {
    .name = "advance",
    .arguments = "DURATION",
    .summary = "Inside exec: move the twin's clock on",
    .takes = TAKES_JSON,
    .run = run,
};
