/* Keeps the twin's collateral schedule in step with modules that are fitted. */
#pragma once

#include "twin/twin.h"

/* Adds the module in this port to the schedule. */
void papers_schedule_optic(const Twin *twin, PortId port);
