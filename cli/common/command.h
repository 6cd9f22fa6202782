/* A command: its name, its options and what it runs. */
#pragma once

#include "cli/common/access.h"
#include "cli/common/output.h"
#include "inspector/report/doc/doc.h"
#include "inspector/report/doc/page.h"
#include "inspector/report/inspection/json.h"
#include "scenarios/source/source.h"

typedef struct {
    const char *name;
    const char *arguments;
    const char *summary;
    unsigned takes;
    const GOptionEntry *own_options; /* may be NULL */
    /* Returns the exit status. With an error set, that is EXIT_BAD_INPUT whatever it returns,
     * and `output` is not printed. */
    int (*run)(const Options *options, Output *output, GError **error);
} Command;

/* Parses the arguments, of which the first is the command's name, and runs the command. */
int command_main(const Command *command, char **arguments);
