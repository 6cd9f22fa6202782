/* Width and speed are faults only against a design, a tool's word or a link's peers: 2x is right
 * for a split port, and EDR for an EDR adapter. */
#pragma once

#include "inspector/findings/check.h"

/* Reports each link whose `field` (its width, speed or MTU) is under what it should be. */
void rates_report_shortfalls(const Survey *survey, Field field, Finding *finding);

/* The width, speed or MTU that a cable should have, by the design, a tool's word or its peers; 0 if
 * none says that it should have more. */
uint64_t rates_due(const Survey *survey, Field field, PortId port);

/* A Doubt for one field. It holds the link against the earlier figure, so that a lowered design or
 * slower peers repair nothing. */
const char *rates_recheck(const Recheck *recheck, const Item *item, Field field);
