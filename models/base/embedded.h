/* Files that the build compiles into the program (ibtwin_embed in ci/folder.cmake). Their text is
 * static. */
#pragma once

/* A table of these ends with a row whose name is NULL. */
typedef struct {
    const char *name; /* the file's name without its extension */
    const char *text;
} EmbeddedFile;

/* The text of the file called `name`, or NULL. */
const char *embedded_text(const EmbeddedFile *table, const char *name);
