/* Width and speed are faults only against a design, a tool's word or a link's peers: 2x is right
 * for a split port, and EDR for an EDR adapter. */
#pragma once

#include "inspector/survey/survey.h"

/* The two ends of a link can report differently, and the lesser is what it carries. */
uint64_t rates_of_link(const Snapshot *snapshot, Field field, PortId port);

/* What the design gives it, and what a tool has said that both ends allow. 0 if none does. */
uint64_t rates_planned(const Survey *survey, Field field, PortId port);
uint64_t rates_possible(const Survey *survey, Field field, PortId port);

/* The width, speed or MTU that a cable should have, by the design, a tool's word or its peers; 0 if
 * none says that it should have more. */
uint64_t rates_due(const Survey *survey, Field field, PortId port);
