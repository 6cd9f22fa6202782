/* What was read at each end of a link, now and in the past. */
#pragma once

#include "inspector/report/map/model.h"

#include <jansson.h>

/* The stage of that in data_readings.c. It adds to `data`, and returns the same. */
const char *map_data_add_readings(json_t *data, const MapModel *model);
