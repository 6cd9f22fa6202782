/* A pass promises that the cluster works, which points alone do not show. */
#pragma once

#include "inspector/survey/survey.h"

/* Why the cluster cannot be said to deliver the share of design that the rules ask for, as words to
 * stand beside the verdict; or NULL. Hosts outside the job's partition count against it only if
 * `partitions_are_wrong`, since otherwise they are another tenant's. Interned. */
const char *delivery_objection(const Survey *survey, bool partitions_are_wrong);
