/* A temporary folder that a child process removes, however this one ends. */
#pragma once

#include <glib.h>

typedef struct {
    char *path;
    int lifeline; /* the folder stays while any process has this descriptor open */
    GPid cleaner;
} Scratch;

/* Makes it inside `parent`, for this user alone. NULL, with `error` set, on failure. */
Scratch *scratch_new(const char *parent, GError **error);

/* Returns when it is gone. */
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* A GSpawnChildSetupFunc: the folder stays until the program that is started has ended. */
void scratch_lend(gpointer scratch);
