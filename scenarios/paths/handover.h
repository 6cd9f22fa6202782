/* The files that a site hands over, while they are being gathered. A function that takes `error`
 * sets it when it returns false. */
#pragma once

#include "replay/intake/source_paths.h"
#include "scenarios/paths/path.h"
#include "twin/twin.h"

#define KIT_ARCHIVE "fabric-visit.tar"

typedef struct {
    Twin *twin;
    EvidencePath path;
    const Snapshot *collected; /* by MADs: what the stand-ins for NVIDIA's tools are written from */
    GArray *files;             /* of HandedFile */
} Handover;

/* A new array of HandedFile, which owns their bytes. */
GArray *handed_files_new(void);

/* Takes the contents over. An empty file is left out. */
void handed_files_add(GArray *files, const char *name, GString *contents);

typedef void (*SnapshotWriter)(const Snapshot *snapshot, GString *out);

/* A new string with what the writer makes of the snapshot. */
GString *handover_written(const Snapshot *snapshot, SnapshotWriter write);
