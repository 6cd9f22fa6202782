/* Setting an Ethernet twin's ports up for RoCE. */
#pragma once

#include "twin/twin.h"

/* Names the ports, gives the adapters addresses, and takes each setting from the design or the
 * recording if it has one, or else as is usual. Call it before the links first train. */
void ethernet_configure(const Twin *twin, const TwinOptions *options);
