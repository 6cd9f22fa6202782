#include "cli/common/live.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/live/control.h"
#include "scenarios/scenario/json_fields.h"

static int run(const Options *options, Output *output, GError **error)
{
    char **words = options->source.files.paths;
    if (!words || words[1])
        return error_set(
            error, "give one fault in quotes, such as '{kind: dark, ports: [gpu-001 mlx5_0]}'");
    g_autoptr(json_t) reply = control_inject(words[0], error);
    return live_report(options,
                       reply ? words_intern("Planted at %s. ", json_text_at(reply, "places")) : "",
                       reply, output);
}

const Command COMMAND_INJECT = {
    .name = "inject",
    .arguments = "FAULT",
    .summary = "Inside exec: plant a fault now",
    .takes = TAKES_JSON,
    .run = run,
};
