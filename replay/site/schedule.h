/* The collateral schedule: a row for each financed item, or for a lot of like items. A function
 * that takes `error` sets it when it returns false. */
#pragma once

#include "models/evidence/papers.h"
#include "replay/formats/recording.h"
#include "replay/io/table.h"

bool schedule_recognise(const Table *table);

/* Appends the table's rows to `assets`, an array of Asset. */
bool schedule_read(const Table *table, GArray *assets, Unread *unread, GError **error);

void schedule_write(const GArray *assets, GString *out);

/* Adds the assets that the schedule does not list yet, so that a second copy of it adds nothing. */
void schedule_join(GArray *schedule, const GArray *more);
