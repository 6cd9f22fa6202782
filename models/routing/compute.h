/* Computes static forwarding tables as OpenSM's engines do. */
#pragma once

#include "models/routing/tables.h"

/* Why OpenSM's ftree engine would refuse this fabric, so that it falls back to minhop; NULL if it
 * would not. `roots_given`: a root GUID file names the top tier. Interned. */
const char *tables_ftree_refusal(const Snapshot *fabric, bool roots_given);

/* Uses the fabric's LIDs. For ROUTING_ADAPTIVE these are the tables that packets which must stay in
 * order follow. If the shape of the fabric makes ftree refuse it, they are minhop's. A port with no
 * LID, or with one that another has already, gets no routes. Free them with tables_free. */
Tables *tables_compute(const Snapshot *fabric, Routing routing, bool roots_given);
