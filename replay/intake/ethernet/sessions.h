/* Which port each of a switch's BGP sessions runs over. */
#pragma once

#include "replay/formats/ethernet/record.h"

/* Adds FIELD_SESSION to the ports' readings. A peer is an interface, or an address in one's subnet.
 * IPv4's come first, since RoCE runs over that. */
void sessions_place(DeviceRecord *record);
