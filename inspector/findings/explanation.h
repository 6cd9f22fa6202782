/* One cause, one finding. */
#pragma once

#include "inspector/findings/finding.h"

/* Takes out each item that an item of another finding explains (see Check.explained_by), and
 * mentions it there. The cause then costs no less than what it took. */
void explanation_fold(GPtrArray *findings);

/* A new table from the label of each place in the finding to its Item, which it borrows. */
GHashTable *finding_index_places(const Finding *finding);
