/* The tables as an SQLite file, for other programs. */
#pragma once

#include "inspector/sql/database.h"

/* Appends the file's bytes. It has the columns of `SELECT *`, and no order of ibtwin's own. False,
 * with `error` set, if memory runs out. */
bool database_copy(Database *database, GString *out, GError **error);
