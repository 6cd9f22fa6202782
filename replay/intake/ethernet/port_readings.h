/* From a device's records to a snapshot's columns, with what follows from several of them. */
#pragma once

#include "replay/designs/panel.h"
#include "replay/formats/ethernet/record.h"

/* Sets the readings that are a node's. Of two, the first stands, or of counts the larger. */
void readings_set_node(Snapshot *snapshot, NodeId node, const GArray *readings);

/* The same for a port's, once its link is known. `place` says which of its module's lanes it has.
 */
void readings_set_port(Snapshot *snapshot, PortId port, const PortRecord *record, PanelPlace place);

/* Once all ports have their own: rates, FEC, error ratios, headroom and the GID's index. */
void readings_derive(Snapshot *snapshot, PortId port, const PortRecord *record,
                     const DeviceRecord *device);
