/* What shells, terminals and parallel shells put around a tool's output. Each function is asked of
 * every line of a capture, so each first makes a test that costs next to nothing. */
#pragma once

#include "models/base/calendar.h"

#include <stdbool.h>
#include <stddef.h>

/* The length of a time stamp that starts the line, with the space after it; or 0. Sets `time` if
 * the stamp has a year, and no zone that is ambiguous. */
size_t terminal_stamp(const char *line, Moment *time);

/* Likewise of the "gpu-001: " of pdsh and clush, or the "7: " of srun -l. `name` is its length
 * without the colon and the spaces. */
size_t terminal_label(const char *line, size_t *name);

/* Strings are interned. */
typedef struct {
    const char *host; /* of the shell; NULL if the prompt does not show it */
    const char *command;
} Prompt;

/* Whether the line is a prompt, or a tool's command line without one. */
bool terminal_prompt(const char *line, Prompt *prompt);

/* The host that the command's output is of, interned; NULL if that does not show. */
const char *terminal_command_host(Prompt prompt);

/* Whether a login, a logout or a logging program wrote the line. May set `time`. */
bool terminal_banner(const char *line, Moment *time);

/* The words of "== gpu-001 ==" or "==> file <==", interned; or NULL. */
const char *terminal_heading(const char *line);

/* Whether the line is only dashes, equals signs or stars. */
bool terminal_rule(const char *line);

/* The name of the program that a command runs, interned; or NULL. Takes NULL. */
const char *terminal_program(const char *command);

/* Whether infiniband-diags wrote the line to standard error, about a request that failed. */
bool output_line_is_warning(const char *line);
