/* Physical acts on a running twin, in the vocabulary of repair plans. An act repairs the faults
 * that it would repair on site, and says nothing of whether there were any. */
#pragma once

#include "twin/faults/fault.h"
#include "twin/twin.h"

/* NULL-terminated. */
extern const char *const REPAIR_ACTS[];

/* Does the act called `name`. `targets` is NULL-terminated, and names the ports or the device that
 * it takes. False, with `error` set and nothing changed, if the act or a target is wrong. */
bool twin_repair(Twin *twin, const char *name, const char *const *targets, GError **error);

/* The same for an act that takes one device or one port, at whichever of these that is. It does
 * nothing where that is NO_ID, or the act cannot be done. */
void twin_repair_at(Twin *twin, const char *name, NodeId node, PortId port);

/* Joins two ports, in place of any other cable that is in either. */
void twin_lay_cable(Twin *twin, PortId near, PortId far);

/* Undoes one fault of the ledger, whatever it takes. Links must be trained afterwards. */
void twin_repair_fault(Twin *twin, Planted *planted);
