/* Zip, tar and gzip files, unpacked in memory. Nothing is written to disk. A function that takes
 * `error` sets it when it returns false or NULL. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* What may be unpacked, which an archive shares with the archives in it. */
typedef struct {
    int64_t most_bytes;
    int64_t used_bytes;
} Allowance;

/* By content. False for an xlsx workbook, although that is a zip. */
bool archive_recognise(GBytes *bytes);

/* Visits each regular file, and stops when `visit` returns false. `member_path` is the name within
 * the archive; a lone .gz has one member, named as the last part of `path` without ".gz".
 * `contents` is borrowed: take a reference to keep it. An archive past a limit has no visit. */
bool archive_walk(const char *path, GBytes *bytes, Allowance *allowance,
                  bool (*visit)(const char *member_path, GBytes *contents, void *context,
                                GError **error),
                  void *context, GError **error);

/* Whether `bytes` are a zip with a member of this name. */
bool archive_zip_holds(GBytes *bytes, const char *member_path);

/* Whether they are one compressed file, and no tar or zip. */
bool archive_is_one_file(GBytes *bytes);

/* What such a file holds, or else the bytes as they are; unref the result. NULL if it is damaged or
 * too large. */
GBytes *archive_uncompress(const char *path, GBytes *bytes, int64_t most_bytes, GError **error);

#define WORKBOOK_PART "xl/workbook.xml"

bool archive_is_workbook(GBytes *bytes);
