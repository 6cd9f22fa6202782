/* What the check of temperatures offers to repair plans. */
#pragma once

#include "inspector/findings/rule.h"
#include "inspector/survey/survey.h"

/* Whether the device is over the rule's limits, even if another finding explains that. */
bool overheating_at(const Survey *survey, const Rule *rule, NodeId node);
