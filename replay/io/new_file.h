/* A file that has no name until it is whole. However the process ends, the path holds the old
 * contents or the new, and nothing lies beside it. Each function sets errno if it fails. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int descriptor; /* to write to; locked with flock. Publishing may change it */
    char *target;   /* the path, with links followed */
} NewFile;

#define NEW_FILE_INIT ((NewFile){.descriptor = -1})

/* It gets the permissions of the file at `path`, if there is one. */
bool new_file_open(NewFile *file, const char *path);

/* Makes it durable, and gives it its name. Without `replace`, a file of that name is EEXIST. */
bool new_file_publish(NewFile *file, bool replace);

/* Discards it, unless it was published. Keeps errno. */
void new_file_clear(NewFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NewFile, new_file_clear)

bool write_all(int descriptor, const GString *contents);

/* Says that the file cannot be written, for the cause in errno, and returns false. */
bool fail_to_write(GError **error, const char *path);
