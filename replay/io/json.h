/* The values that all JSON output is made of. Each function returns a new reference. */
#pragma once

#include "models/base/calendar.h"

#include <glib.h>
#include <jansson.h>

json_t *json_text(const char *text); /* null for NULL; takes any bytes */
json_t *json_figure(double value);   /* null for NaN */
json_t *json_guid(uint64_t guid);    /* "0x...", or null for 0 */
json_t *json_moment(Moment moment);  /* ISO 8601, or null */
json_t *json_texts(const GPtrArray *texts);

enum { JSON_SCHEMA = 1 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)
