/* What the checks on a switch's power supplies and fans share. */
#pragma once

#include "inspector/findings/check.h"

/* Reports each device for which `field` counts failed parts. `what` ends its sentence. */
void chassis_report_failures(const Survey *survey, Field field, const char *what, Finding *finding);
