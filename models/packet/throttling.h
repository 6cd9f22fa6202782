/* What a site's tuning of congestion control does to an alltoall, at each size of message. */
#pragma once

#include "models/link/rate.h"
#include "models/nccl/predictor.h"
#include "models/packet/settings.h"

/* Measured on the packet engine, for eight adapters on one switch, against the usual tuning. It
 * lasts as long as the process. NULL if the tuning is the usual one, or control is off. */
const Throttling *throttling_of(const CongestionControl *control, Speed speed, unsigned lanes);
