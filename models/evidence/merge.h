/* Joining what several sources say of one fabric. */
#pragma once

#include "models/evidence/snapshot.h"

typedef struct {
    bool wiring;        /* take devices and links too, and not only readings */
    const bool *fields; /* by Field: which readings to take; NULL for all */
    const char *origin; /* names a device that has no GUID, name or LID; may be NULL */
} MergeOptions;

typedef struct {
    unsigned unmatched; /* devices that were left out, not being in a topology known to be whole */
    unsigned conflicts; /* link ends that the two sources put differently */
} MergeReport;

/* Adds to `into`, whose topology must not be shared, whatever `from` knows and it does not. Where
 * they differ `into` stands, but of two counts the larger does, and lists of errors add up. Devices
 * are joined by GUID, then by LID, name or a module's serial. */
MergeReport snapshot_merge(Snapshot *into, const Snapshot *from, const MergeOptions *options);

/* For many sources: each then costs a pass over itself, and not over `into`. */
typedef struct Merger Merger;

/* Borrows `into`, whose devices, LIDs and modules nothing else may change meanwhile. Free it with
 * merger_free. */
Merger *merger_new(Snapshot *into);
void merger_free(Merger *merger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merger, merger_free)

/* As snapshot_merge. */
MergeReport merger_add(Merger *merger, const Snapshot *from, const MergeOptions *options);
