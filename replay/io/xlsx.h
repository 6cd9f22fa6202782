/* Excel workbooks, as tables of text. */
#pragma once

#include "replay/io/table.h"

/* A Table for each sheet, with the path "file.xlsx[Sheet]". The array owns them. A cell
 * formatted as a date reads as "2026-10-08", never as Excel's day number. NULL on error. */
GPtrArray *xlsx_read(const char *path, GBytes *bytes, GError **error);
