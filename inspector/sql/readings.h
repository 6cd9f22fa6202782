/* A column for each reading in the table of fields. */
#pragma once

#include "inspector/sql/table.h"

/* Adds those of one scope. `via` leads to a row of that scope. */
void sql_add_readings(GArray *columns, Scope scope, SqlVia *via);

/* These two take a PortId. A link has what its ends share, and the worse of their errors. */
void sql_add_module_readings(GArray *columns);
void sql_add_link_readings(GArray *columns);

SqlColumn sql_reading_column(Field field);
