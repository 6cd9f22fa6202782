/* Which device, and which day, an output is of that does not say so itself. */
#pragma once

#include "replay/formats/ethernet/record.h"

/* Gives each DeviceRecord that lacks them the name and the time of the others in its folder, or
 * else the folder's name. A record keeps a NULL name if its folder holds several devices' files,
 * and nothing tells whose it is. */
void records_name(const GPtrArray *records);

/* Whether a device that nobody has named calls itself so. True for NULL. */
bool name_is_factory_host(const char *name);

/* Whether the path lies in SONiC's techsupport archive, outside the parts that are read: the rest
 * is logs, and saved configurations that need not be the running one. */
bool techsupport_passes_over(const char *path);
