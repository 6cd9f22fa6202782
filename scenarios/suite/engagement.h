/* Reading a past engagement: a folder, an archive or a trace of one fabric. */
#pragma once

#include "scenarios/source.h"

/* Whether a file is a trace, an archive or a tool's output; or cannot be read, and so may be. */
bool engagement_file_recognise(const char *path);

/* Reads the request's one path as `inspect` would. Adds to `notes` an interned sentence on files
 * that are broken or of another fabric. A folder of several engagements is an error: read as one,
 * the largest fabric would be judged by another's papers, and the rest not at all. */
Source *engagement_open(const SourceRequest *request, GPtrArray *notes, GError **error);
