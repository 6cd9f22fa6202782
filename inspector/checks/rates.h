/* Width and speed are faults only against a design, a tool's word or a link's peers: 2x is right
 * for a split port, and EDR for an EDR adapter. */
#pragma once

#include "inspector/survey/survey.h"

/* The width, speed or MTU that a cable should have, by the design, a tool's word or its peers; 0 if
 * none says that it should have more. */
uint64_t rates_due(const Survey *survey, Field field, PortId port);
