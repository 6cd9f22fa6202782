/* Hosts that a design calls by other names, adapters and all. Neighbours say which host is which,
 * and the layout which of its adapters is which, so that a swap of two stays visible. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"
#include "models/fabric/match.h"

/* Matches anew the adapters of the hosts that only their neighbours have matched. `declared` is
 * as for layout_infer. */
void renamed_hosts_match(Match *match, const Layout *design, const Snapshot *fabric,
                         const GArray *declared);
