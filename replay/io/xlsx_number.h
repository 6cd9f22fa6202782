/* A workbook stores dates and numbers alike. Only a cell's format says which it shows. */
#pragma once

#include <stdbool.h>

/* The code of one of Excel's built-in formats, or NULL for one that changes no digit. Static. */
const char *xlsx_builtin_format(unsigned id);

/* The stored value as text, to be freed. `format` may be NULL. */
char *xlsx_number_text(const char *stored, const char *format, bool counts_from_1904);
