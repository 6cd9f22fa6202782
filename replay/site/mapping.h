/* The device mapping: which device of the design is which of the fabric, as a sheet to edit. A
 * function that takes `error` sets it when it returns false. */
#pragma once

#include "models/evidence/papers.h"
#include "models/fabric/match.h"
#include "replay/io/table.h"

bool mapping_recognise(const Table *table);

/* Replaces `*pins` with the rows that name both devices. */
bool mapping_read(const Table *table, GArray **pins, GError **error);

/* One row for each planned device that neither GUID nor name identifies, doubtful ones first. */
void mapping_write(const Match *match, GString *out);

/* Why a match by neighbours may be wrong, or NULL if nothing speaks against it. Interned. */
const char *mapping_doubt(const Match *match, NodeId planned);
