/* Writes a snapshot as ibdiagnet2.db_csv. */
#pragma once

#include "models/evidence/snapshot.h"

/* Appends the sections that READER_DB_CSV reads back. Nodes without a GUID are left out. */
void write_db_csv(const Snapshot *snapshot, GString *out);
