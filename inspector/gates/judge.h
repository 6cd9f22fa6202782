/* Runs the gates in order, from the bottom up. */
#pragma once

#include "inspector/gates/acceptance.h"

/* `only` is a gate to judge alone, so that nothing blocks it, or GATE_COUNT for all. The result
 * borrows the other arguments; free it with acceptance_free. */
Acceptance *acceptance_judge(const Evidence *evidence, const GPtrArray *logbook, const Rules *rules,
                             GateId only);
