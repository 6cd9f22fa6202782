/* Choosing what a fault hits. The caller unrefs the arrays; NULL, with `error` set, means that a
 * name in the order is unknown, or names the wrong kind of thing. */
#pragma once

#include "twin/faults/fault.h"

/* The targets that the order names, as uint32_t. */
GArray *select_named(const Twin *twin, const FaultOrder *order, GError **error);

/* Every target that the order's selector allows, as uint32_t, shuffled by `key`. A target's place
 * in the shuffle depends only on the key and on itself. */
GArray *select_candidates(const Twin *twin, const FaultOrder *order, uint64_t key, GError **error);

/* The host at either end of a port's link, or NO_ID. */
uint32_t select_host_of(const Twin *twin, PortId port);

static inline bool select_hits_devices(Target target)
{
    return target == TARGET_SWITCH || target == TARGET_ADAPTER || target == TARGET_DEVICE;
}

/* Whether the port is on a switch's front panel, and has no cable. */
bool select_is_empty_port(const Twin *twin, PortId port);

typedef bool (*PartnerTest)(const Twin *twin, uint32_t target, uint32_t candidate);

/* Unless the event has a second target, draws one that fits from 0 to `count`. False if none does.
 */
bool select_partner(const Twin *twin, TwinEvent *event, uint32_t count, PartnerTest fits);

/* The `aim` of a fault that only an optical link can have. */
bool select_optical(const Twin *twin, TwinEvent *event);

/* How many racks and rows there are, for a message. Interned. */
const char *select_floor_words(const Twin *twin);

/* False, with `error` set, if no host or several have this name. */
bool select_host_named(NameIndex *hosts, const char *name, uint32_t *host, GError **error);

/* The hosts by their names, and by a preset's own if they have others. Free it with
 * name_index_free. */
NameIndex *select_index_hosts(const Twin *twin);

/* What the preset calls a host. Interned. */
const char *select_plain_host(const Twin *twin, uint32_t index);
