/* Reads one cable of the attached fabric, more closely than a collection reads any. */
#pragma once

#include "inspector/collect/link.h"

/* `name` is any that topology_lookup_port takes, a port GUID, or a LID with or without a port.
 * The design in `papers`, if there is one, supplies what a link that is down cannot say. Free the
 * result with link_reading_free. NULL, with an error, if the fabric or the port is not found. */
LinkReading *collect_link(const char *name, const Papers *papers, const Access *access,
                          GError **error);
