/* A finding in a few words. */
#pragma once

#include "inspector/findings/finding.h"

/* "14 links miswired". Interned. */
const char *finding_summary(const Finding *finding);
