/* An Ethernet design in its fabric's terms, so that the two can be compared port by port. */
#pragma once

#include "models/evidence/snapshot.h"
#include "replay/designs/panel.h"

/* A copy, for the caller to unref. Its switches' named ports are numbered by `panels`, an adapter
 * that it calls by an interface has the name of the fabric's adapter with that interface, and a
 * link that runs at its planned rate has the lanes that it runs on. `fabric` may be NULL. */
Snapshot *design_align(const Snapshot *design, Panels *panels, const Snapshot *fabric);
