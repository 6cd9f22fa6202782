/* LLDP's neighbours, whichever tool lists them. */
#pragma once

#include "replay/formats/ethernet/output.h"

/* As a tool has them. Any may be NULL. */
typedef struct {
    const char *local_port;
    const char *name, *chassis_id;
    const char *port_id, *port_description;
} NeighbourTexts;

/* Counts it, and returns it until the port's next is added. NULL without a local port. */
Neighbour *neighbour_add(Recording *recording, DeviceRecord *record, NeighbourTexts texts);
