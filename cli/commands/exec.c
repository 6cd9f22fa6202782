#include "cli/common/command.h"

#include "cli/common/live.h"
#include "scenarios/live/exec.h"
#include "scenarios/source/drill.h"
#include "twin/sm/manager.h"

static gboolean cold;
static double speed;

static const GOptionEntry OPTIONS[] = {
    {"cold", 0, 0, G_OPTION_ARG_NONE, &cold,
     "Start with no subnet manager, LIDs or routes, for a real OpenSM to bring up", NULL},
    {"speed", 0, 0, G_OPTION_ARG_DOUBLE, &speed, "Let the twin's clock run, at N times the wall's",
     "N"},
    G_OPTION_ENTRY_NULL};

static int run(const Options *options, Output *output G_GNUC_UNUSED, GError **error)
{
    g_autoptr(Twin) twin =
        live_speed_is_valid(speed, error) ? source_open_twin(&options->source, error) : NULL;
    char *shell[] = {(char *)(g_getenv("SHELL") ? g_getenv("SHELL") : "/bin/sh"), NULL};
    int status = EXIT_BAD_INPUT;
    if (twin && drill_is_folder(options->source.files.paths[0]))
        g_setenv(DRILL_VARIABLE, "1", TRUE);
    if (twin && cold)
        manager_remove(twin);
    if (twin)
        exec_on_twin(twin, speed, options->after_dashes ? options->after_dashes : shell, &status,
                     error);
    return status;
}

const Command COMMAND_EXEC = {
    .name = "exec",
    .arguments = "SOURCE... [-- COMMAND...]",
    .summary = "Run unmodified InfiniBand tools, or a shell, on a twin",
    .takes = TAKES_SEED,
    .own_options = OPTIONS,
    .run = run,
};
