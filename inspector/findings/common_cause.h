/* What the items of one finding have in common, since that is where to look. */
#pragma once

#include "inspector/findings/finding.h"
#include "inspector/survey/survey.h"

/* Notes the narrowest thing that most items share: a module, a host, a switch, a batch of serials
 * or a unit. */
void common_cause_note(const Survey *survey, Finding *finding);
