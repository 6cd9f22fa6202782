/* The parts of an inspection's JSON that other reports have too. The caller frees JSON with
 * json_decref. */
#pragma once

#include "inspector/score/inspection.h"

#include <jansson.h>

json_t *item_json(const Item *item);
json_t *score_json(const Inspection *inspection, const Score *score);
/* Adds a benchmark's availability and its sustained figure to it. */
void availability_json(json_t *benchmark, Availability availability, double busbw_GBps);

json_t *rules_json(const char *name, const char *sha256);
