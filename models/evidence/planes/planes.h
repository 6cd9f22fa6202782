/* An XDR switch is four chips, and each cable four 1x links, one to each chip: its planes. Tools
 * show the chips, and everything after the fold sees switches and cables. */
#pragma once

#include "models/evidence/snapshot.h"

/* The snapshot with each chassis as one switch and each cable as one link, whose lanes are its
 * planes. Another reference to `snapshot` if it has no planes, as after a fold. The caller unrefs
 * either. */
Snapshot *planes_fold(Snapshot *snapshot);

/* Whether planes_fold would find anything to fold. */
bool planes_are_present(const Snapshot *snapshot);
