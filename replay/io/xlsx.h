/* Excel workbooks, as tables of text. */
#pragma once

#include "replay/io/table.h"

/* A Table for each sheet, with the path "file.xlsx[Sheet]", in an array that owns them; unref it. A
 * cell formatted as a date reads as "2026-10-08", never as Excel's day number. NULL, with an error,
 * if the workbook is damaged or too large. */
GPtrArray *xlsx_read(const char *path, GBytes *bytes, GError **error);
