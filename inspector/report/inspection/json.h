/* The report as JSON. Keys may be added, and are never renamed or removed: docs/output.md. */
#pragma once

#include "inspector/score/inspection.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

enum { JSON_SCHEMA = 1 };

json_t *report_json(const Inspection *inspection, const char *title);

/* Pieces that other commands' output shares. */
json_t *json_text(const char *text); /* null for NULL; takes any bytes */
json_t *json_figure(double value);   /* null for NaN */
json_t *json_guid(uint64_t guid);    /* "0x...", or null for 0 */
json_t *json_moment(Moment moment);  /* ISO 8601, or null */
json_t *json_texts(const GPtrArray *texts);
json_t *item_json(const Item *item);
json_t *score_json(const Inspection *inspection, const Score *score);
/* Adds a benchmark's availability and its sustained figure to it. */
void availability_json(json_t *benchmark, Availability availability, double busbw_GBps);

json_t *rules_json(const char *name, const char *sha256);
