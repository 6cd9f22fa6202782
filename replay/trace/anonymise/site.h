/* The site file's part in anonymising. */
#pragma once

#include "models/evidence/evidence.h"
#include "replay/trace/anonymise/aliases.h"

/* Free the result with site_clear. This also teaches the aliases the site's own names, so call it
 * before aliasing any prose. */
Site site_anonymised(Aliases *aliases, const Evidence *original);
