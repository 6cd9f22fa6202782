/* Port counters run from the day that a device started, or that somebody cleared them. So they are
 * judged against that time, and against their peers. */
#pragma once

#include "inspector/findings/check.h"

/* How one end of a link stands against a check's limits. */
typedef struct {
    double excess; /* the reading over its limit; it fails above 1. NaN if nothing was read */
    double value;
    double limit;
    const char *detail;
} EndVerdict;

typedef EndVerdict (*EndJudge)(const Survey *survey, PortId port, Finding *finding);

/* Judges both ends of each link, and reports the worse. `unread` is why an end has no verdict. */
void counters_judge_ends(const Survey *survey, EndJudge judge, const char *unread,
                         Finding *finding);

/* The same, for a counter. Without `field` there is no evidence. */
void counters_judge_links(const Survey *survey, Field field, EndJudge judge, Finding *finding);

/* How long the port's device has been up. NaN if unknown. */
double counters_uptime_s(const Survey *survey, PortId port);

/* "102", or "at least 65,535" for a counter that is full. Interned. */
const char *counters_words(Field field, uint64_t value);

/* The median of `field` over the other cabled ports of the same device. NaN if there are none. */
double counters_peers_median(const Survey *survey, Field field, PortId port);
