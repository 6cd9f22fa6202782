/* Reading and writing whole files. A function that takes `error` sets it when it returns false or
 * NULL. The error names the file. The caller unrefs the bytes that it is given. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* An ordinary file or a pipe, of at most MOST_FILE_BYTES. A zero byte follows the data. */
GBytes *file_read(const char *path, GError **error);

/* The same with another limit. A file past MOST_FILE_BYTES is mapped, and has no zero byte. */
GBytes *file_read_up_to(const char *path, int64_t most_bytes, GError **error);

/* At most the first `size` bytes of an ordinary file. NULL for anything else, such as a pipe, which
 * cannot be read twice. */
GBytes *file_peek(const char *path, size_t size);

/* Replaces the file in one step, as new_file.h does. A device or a pipe is simply written to. */
bool file_write(const char *path, const GString *contents, GError **error);

/* In hexadecimal, for the caller to free. */
char *sha256_hex(const void *bytes, size_t size);

/* Whether writing to the path would take the place of a file that holds something. */
bool file_would_be_replaced(const char *path);

/* Whether the file there holds just this. */
bool file_holds(const char *path, const GString *contents);

/* Says that the file is not known to be ibtwin's, and returns false. */
bool file_refuse_to_replace(const char *path, GError **error);

/* Makes the folder and those above it, unless they exist. */
bool folder_make(const char *path, GError **error);
