/* What happens to a tool's output between a terminal and an inspector's inbox. */
#pragma once

#include "models/base/dice.h"

#include <glib.h>

/* Appends one command and its output as a session shows them: under a prompt, or each line under
 * the name of the host that pdsh ran it on. */
void terminal_noise_command(GString *session, const char *command, const GString *output,
                            Dice *dice);

/* Changes a session as saving it might: time stamps, a logger's banner, tabs that became spaces,
 * Windows' line ends, or PowerShell's UTF-16. */
void terminal_noise_save(GString *session, Dice *dice);
