/* What the map's script knows: JSON in columns, deflated. map-data.js has the reader and the types.
 */
#pragma once

#include "inspector/report/inspection/json.h"
#include "inspector/report/map/grids.h"

/* Appends base64. Returns an interned sentence on what the fabric is too large for, or NULL. */
const char *map_data_write(GString *out, const MapModel *model, const GPtrArray *chapters);

/* The stage of that in data_readings.c. It adds to `data`, and returns the same. */
const char *map_data_add_readings(json_t *data, const MapModel *model);

/* Whole numbers as the differences from one to the next, which deflate far better. */
typedef struct {
    json_t *array;
    json_int_t last;
} Deltas;

static inline Deltas deltas_new(void)
{
    return (Deltas){json_array(), 0};
}

/* Rounds the value. What is not finite, or is absurd, becomes null. */
void deltas_add(Deltas *deltas, double value);

/* As a page shows it; null for NULL. */
json_t *json_shown(const char *text);
