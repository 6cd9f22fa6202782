/* Where each device stands. No evidence says, so it is an assumption: each unit is a row, of its
 * hosts' racks and then one rack of its leaves. The other switches and hosts fill a last row. */
#pragma once

#include "twin/twin.h"

/* `rack_hosts` is how many hosts a rack holds, or 0 for the usual number. */
void racks_assign(const Twin *twin, unsigned rack_hosts);
