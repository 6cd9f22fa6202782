/* Reading a past engagement: a folder, an archive or a trace of one fabric. */
#pragma once

#include "scenarios/source/source.h"

/* Whether a file is a trace or an archive; or cannot be read, and so may be. */
bool engagement_is_whole(const char *path);

/* Whether it is that, or a tool's output. */
bool engagement_is_part(const char *path);

/* Reads the request's one path as `inspect` would. Adds to `notes` an interned sentence on files
 * that are broken or of another fabric. A folder of several engagements is an error: read as one,
 * the largest fabric would be judged by another's papers, and the rest not at all. Free the result
 * with source_free. NULL, with `error` set, on failure. */
Source *engagement_open(const SourceRequest *request, GPtrArray *notes, GError **error);
