/* The site file's part in anonymising. */
#pragma once

#include "models/evidence/evidence.h"
#include "replay/trace/anonymise/aliases.h"

/* Also teaches the aliases the site's own names, so it comes before any prose. */
Site site_anonymised(Aliases *aliases, const Evidence *original);
