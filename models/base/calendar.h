/* Moments, as whole seconds since 1970 in UTC. */
#pragma once

#include <stdint.h>

typedef int64_t Moment;

enum { MOMENT_UNKNOWN = 0, MINUTE_S = 60, HOUR_S = 3600, DAY_S = 86400, YEAR_S = 365 * DAY_S };

/* MOMENT_UNKNOWN when there is no such date or time. */
Moment moment_of(int year, int month, int day, int hour, int minute, int second);

/* A g_date_time_format of the moment. Interned, like the three below. "undated" for
 * MOMENT_UNKNOWN. */
const char *moment_format(Moment moment, const char *format);
const char *moment_date(Moment moment);    /* 2026-10-08 */
const char *moment_iso8601(Moment moment); /* 2026-10-08T09:30:00Z */

/* A span in the largest unit that suits it: "40 minutes", "11 months". */
const char *span_words(int64_t span_s);
