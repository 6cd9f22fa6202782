/* An inspection's findings, as one more table for queries. */
#pragma once

#include "inspector/score/inspection.h"
#include "inspector/sql/database.h"

/* Its `extra` is the Inspection. */
extern const SqlTable TABLE_FINDINGS;

/* The tables of the evidence, and with `findings` also that one. Borrows the inspection. */
Database *inspection_open_database(const Inspection *inspection, bool findings);
