/* An Ethernet plan's cables, whose ends name their ports. */
#pragma once

#include "replay/designs/builder.h"
#include "replay/designs/panel.h"

/* The end of a cable at this port of a device. A host's is the adapter of that name. */
DesignEnd named_end(NodeKind kind, const char *device, const char *port);

/* Gives the ports of `cables`, an array of DesignCable, their numbers, and adds them to the design.
 * The management network's are counted and left out. `panels` may know the switches already. False,
 * with an error, as design_builder_add. */
bool named_cables_add(DesignBuilder *builder, GArray *cables, Panels *panels, GError **error);

/* For plans that name only devices and ports: their ends have NODE_UNKNOWN and a device's own name.
 * Tells switches from hosts, and then adds the cables likewise. */
bool named_cables_sort_and_add(DesignBuilder *builder, GArray *cables, Panels *panels,
                               GError **error);
