/* What the checks of subnet managers offer to repair plans. */
#pragma once

#include "inspector/survey/survey.h"

/* Whether the site file names this device, or its host, as the place of the master. */
bool managers_is_meant_to_lead(const Survey *survey, NodeId node);
