/* Writing a switch's readings as sonic-db-dump does, a key to a line. */
#pragma once

#include "models/evidence/snapshot.h"

typedef struct {
    const Snapshot *snapshot;
    NodeId node;
    GString *out;
    unsigned keys, fields; /* so far; the fields are those of the last key */
} SonicDump;

/* Starts a key, which ends the one before. */
void dump_key(SonicDump *dump, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NULL adds nothing. */
void dump_text(SonicDump *dump, const char *name, const char *text);
void dump_number(SonicDump *dump, const char *name, uint64_t number);

/* A reading of any type, if it is known. Data are written in bytes. */
void dump_reading(SonicDump *dump, const char *name, Field field, size_t row);

void dump_end(SonicDump *dump);
