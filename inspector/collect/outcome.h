/* What a snapshot lacks, and whether it is of the fabric that was expected. */
#pragma once

#include "models/evidence/papers.h"

/* A new array of interned sentences, each on a port that leads to silence or a device that let
 * requests go by. */
GPtrArray *outcome_silences(const Snapshot *snapshot);

typedef enum { READ_COUNTERS, READ_ERROR_RATIOS, READ_MODULES, READ_FIRMWARE, READ_KINDS } ReadKind;

typedef struct {
    const char *key;  /* for JSON */
    const char *name; /* "error ratios" */
    const char *noun; /* what is counted: "port" */
    unsigned read;
    unsigned wanted;
} ReadShare;

/* How many of the link ends, or of the devices, have this kind of reading. */
ReadShare outcome_share(const Snapshot *snapshot, ReadKind kind);

/* Whether both have switches with GUIDs, and none in common. */
bool outcome_is_other_fabric(const Snapshot *a, const Snapshot *b);

/* NULL if there is no design, or the fabric is plausibly its; else an interned sentence. */
const char *outcome_design_warning(const Papers *papers, const Snapshot *snapshot);
