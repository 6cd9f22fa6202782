/* A topology's nodes by GUID and by name, for many searches. Each index is made on first use. */
#pragma once

#include "models/fabric/name_index.h"

typedef struct Roster Roster;

/* Borrows the topology. Free it with roster_free. */
Roster *roster_new(const Topology *topology);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

/* For a node that is new, or has got a GUID, a port's GUID or a name where it had none. */
void roster_update(Roster *roster, NodeId node);

/* Both give NO_ID for what no node has, or more than one. A GUID is a node's own, or else a port's.
 */
NodeId roster_find_guid(Roster *roster, uint64_t guid);
NodeId roster_find_name(Roster *roster, const NodeName *name);

/* As name_index_fits. */
NameFit roster_name_fits(Roster *roster, const NodeName *name, NodeId *node);
