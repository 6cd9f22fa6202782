/* What the map's script knows: JSON in columns, deflated. map-data.js has the reader and the types.
 */
#pragma once

#include "inspector/report/inspection/json.h"
#include "inspector/report/map/grids.h"

/* Appends base64. Returns an interned sentence on what was left out of a large fabric, or NULL. */
const char *map_data_write(GString *out, const MapModel *model, const GPtrArray *chapters);
