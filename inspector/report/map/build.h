/* Joins the fabric, its design and the findings into the model of a map. */
#pragma once

#include "inspector/report/map/model.h"

/* Borrows the inspection. Free it with map_free. */
MapModel *map_new(const Inspection *inspection);
