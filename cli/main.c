#include "cli/common/command.h"

#include "cli/common/process.h"
#include "models/base/words.h"

#include <stdio.h>

/* Each row names a Command that its own file defines. */
/* clang-format off */
#define ALL_COMMANDS(ROW) \
    ROW(COMMAND_RUN) \
    ROW(COMMAND_INSPECT) \
    ROW(COMMAND_QUERY) \
    ROW(COMMAND_BENCH) \
    ROW(COMMAND_TRAFFIC) \
    ROW(COMMAND_PLAN) \
    ROW(COMMAND_ACCEPT) \
    ROW(COMMAND_TEST) \
    ROW(COMMAND_CAMPAIGN) \
    ROW(COMMAND_EXEC) \
    ROW(COMMAND_LINK) \
    ROW(COMMAND_REHEARSE) \
    ROW(COMMAND_ADVANCE) \
    ROW(COMMAND_INJECT) \
    ROW(COMMAND_REPAIR) \
    ROW(COMMAND_DRILL) \
    ROW(COMMAND_COLLECT) \
    ROW(COMMAND_MONITOR) \
    ROW(COMMAND_SERVE) \
    ROW(COMMAND_IMPORT) \
    ROW(COMMAND_EXPORT) \
    ROW(COMMAND_DIFF) \
    ROW(COMMAND_LIST) \
    ROW(COMMAND_NEW)
/* clang-format on */

#define DECLARE(command) extern const Command command;
#define POINT_TO(command) &(command),

ALL_COMMANDS(DECLARE)

static const Command *const COMMANDS[] = {ALL_COMMANDS(POINT_TO)};

static void print_usage(FILE *stream)
{
    fputs("ibtwin: a twin of an InfiniBand GPU fabric, and the inspector that grades one.\n\n"
          "Usage: ibtwin COMMAND [OPTION...]\n\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(stream, "  %-9s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\nTry 'ibtwin run alpha-1', or 'ibtwin COMMAND --help'.\n", stream);
}

static int run_command(char **arguments)
{
    const char *names[G_N_ELEMENTS(COMMANDS) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        names[i] = COMMANDS[i]->name;
    int index = words_index(arguments[0], names);
    if (index >= 0)
        return command_main(COMMANDS[index], arguments);
    output_error(
        words_intern("unknown command '%s': %s", arguments[0], words_suggest(arguments[0], names)));
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    process_prepare();
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    if (words_index(argv[1], (const char *const[]){"--help", "-h", "help", NULL}) >= 0)
        print_usage(stdout);
    else if (g_str_equal(argv[1], "--version"))
        puts("ibtwin " IBTWIN_VERSION);
    else
        return run_command(argv + 1);
    return EXIT_DONE;
}
