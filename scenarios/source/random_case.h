/* Random cases: a few faults that one visit can show, and something that only looks like one. */
#pragma once

#include <stdint.h>

/* The text of a random case. Interned. */
const char *drill_random_case(uint64_t seed);
