/* Keeps the twin's collateral schedule in step with modules that are fitted. */
#pragma once

#include "twin/twin.h"

/* Adds the module in this port to the schedule. */
void papers_schedule_optic(const Twin *twin, PortId port);

/* Fits a module if the port's cage has none. The site keeps a spare there, so it has been on the
 * schedule from the start. */
void papers_fit_spare(const Twin *twin, PortId port);
