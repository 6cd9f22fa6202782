/* What the devices of a sound fabric report after months of service. */
#pragma once

#include "twin/twin.h"

/* Ages the counters, and blinds some modules. The twin must be at time 0. */
void untidy_readings(const Twin *twin);
