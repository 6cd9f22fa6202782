/* Firmware is compared only within one PSID: other boards have other release numbers. */
#pragma once

#include "inspector/findings/check.h"

/* Reports each node of `kind` that runs an older release than another of its PSID. */
void firmware_report_odd_ones(const Survey *survey, NodeKind kind, Finding *finding);
