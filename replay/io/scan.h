/* Reading a line from left to right. Each call skips white space first, because captures lose and
 * gain it, and moves the cursor only if it succeeds. */
#pragma once

#include "models/base/calendar.h"

#include <glib.h>
#include <stdbool.h>

typedef const char *Cursor;

bool scan_literal(Cursor *cursor, const char *literal);

/* Moves past the next occurrence of `literal`, however far away. */
bool scan_past(Cursor *cursor, const char *literal);

/* Base 16 takes an optional 0x; base 0 means decimal unless there is one. Fails on overflow. */
bool scan_unsigned(Cursor *cursor, unsigned base, uint64_t *value);

/* A decimal port number that can exist. */
bool scan_port_number(Cursor *cursor, unsigned *number);

/* From the next `quote` to the last one in the line, since descriptions may hold quotes. The text
 * is interned. */
bool scan_quoted(Cursor *cursor, char quote, const char **text);

/* "4xHDR" or "4x HDR". An unknown generation gives SPEED_UNKNOWN (0). */
bool scan_rate(Cursor *cursor, unsigned *width, unsigned *speed);

/* The pattern, compiled once and never freed. It matches bytes, and ^ and $ match at every line. */
const GRegex *scan_regex(const char *pattern);

/* False for a NULL text. */
bool scan_matches(const char *text, const char *pattern);

/* The pattern's first group, interned; or NULL. Takes a NULL text. */
const char *scan_group(const char *text, const char *pattern);

/* The parse_ functions take whole values, with no text left over. The next three take NULL as no
 * value. */
bool parse_unsigned(const char *text, unsigned base, uint64_t *value);

/* The same, with 0 for anything but a number. */
uint64_t parse_unsigned_or_0(const char *text, unsigned base);

/* NaN unless the text is a finite number. */
double parse_real(const char *text);

/* A date, with or without a time: ISO 8601, 2026/10/08, "8 Oct 2026", "Oct 8, 2026", or as ctime
 * prints it. Day and month in digits before the year are taken only if one order alone fits.
 * MOMENT_UNKNOWN otherwise. A time without a zone counts as UTC. */
Moment parse_moment(const char *text);

/* A whole number as a spreadsheet may show it: 65535, 65535.0, 65,535, 65.535, 65 535 or 6.5535E+4.
 * False for 1,000 and 1.000, which are 1 in one country and 1000 in another. */
bool parse_sheet_count(const char *text, uint64_t *value);

/* "30d", "1d12h", "90m", "2w", "45s". NaN for anything else. */
double parse_duration_s(const char *cursor);

/* "8", "512K", "8G": binary, as in nccl-tests. 0 for anything else. */
uint64_t parse_size(const char *text);
