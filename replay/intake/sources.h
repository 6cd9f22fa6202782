/* From the files that an inspector is handed to evidence. Files are recognised by their content. A
 * function that takes `error` sets it when it returns false. */
#pragma once

#include "models/evidence/evidence.h"
#include "replay/intake/source_paths.h"

/* Adds one snapshot for each day that the recordings are from, and the papers, of which those named
 * by an option replace any others. Every file ends up in the evidence's list of files. A file that
 * is named and cannot be read is an error; one in a folder or an archive is only skipped. */
bool sources_read(const SourcePaths *paths, Evidence *evidence, GError **error);

/* An error unless the files were papers alone: a twin must never stand in for a recording. */
bool sources_are_papers(const Evidence *evidence, GError **error);

/* Frees the texts, for an owner that allocated them. */
void source_paths_clear(SourcePaths *paths);
