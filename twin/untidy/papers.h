/* Papers as borrowers really hand them over: true as far as they go, and no more. */
#pragma once

#include "twin/twin.h"

/* Replaces the design and the schedule, and adds to the site file, as the twin's untidiness says.
 */
void untidy_papers(const Twin *twin, Papers *papers);

/* What the design calls a device. Interned. */
const char *untidy_planned_name(const Twin *twin, NodeId node);

/* Whether the design says where the port's cable was meant to lead. One that was exported from
 * the fabric says that of no port. */
bool untidy_design_covers(const Twin *twin, PortId port);
