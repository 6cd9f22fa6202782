#include "models/nccl/timeline.h"

const char *const PHASE_NAMES[] = {"running", "stalled", "ended", "waiting"};
