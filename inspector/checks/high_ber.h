/* A receiver's raw bit error ratio, as the check high-ber sees it. */
#pragma once

#include "inspector/survey/survey.h"

/* From each snapshot to the next, dated by the later. NaN where the counters were cleared. */
Series high_ber_history(const Survey *survey, PortId port);

/* NaN if the rules have none for such a link. */
double high_ber_raw_limit(const Survey *survey, PortId port);

/* Whether any port has a raw, an effective or a symbol error ratio. */
bool high_ber_has_ratios(const Snapshot *snapshot);

/* Whether what this one end receives is over a limit. */
bool high_ber_fails_at(const Survey *survey, PortId receiver);
