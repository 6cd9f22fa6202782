/* What people type into the cells of a collateral schedule. */
#pragma once

#include "models/evidence/papers.h"

/* NULL for NULL, and for a placeholder such as TBD or N/A. */
const char *cell_stated(const char *cell);

/* In upper case and interned; NULL for a placeholder. */
const char *cell_serial(const char *cell);

/* A spreadsheet shows a long number as 1.23457E+11 and saves it so; its digits are gone. */
bool cell_is_rounded_number(const char *cell);

/* "1200", "1.2E+03", "$1,200.00" or "1.200,00 EUR"; NaN for anything else. */
double cell_amount(const char *typed);

/* From a type or a description, which may be NULL. */
AssetKind cell_asset_kind(const char *cell);
