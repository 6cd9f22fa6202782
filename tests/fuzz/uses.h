/* What targets go on to do with what they have read, as the commands would. */
#pragma once

#include "tests/fuzz/stage.h"

/* Inspects the evidence, if it has a snapshot, and makes the text and JSON reports. For a thorough
 * input it also models, draws, exports, anonymises and makes a twin. `rules` may be NULL. */
void use_evidence(const Input *input, const Evidence *evidence, const Rules *rules);
