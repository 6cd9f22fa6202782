/* How often a link has gone down. Restarting a host or a switch takes all its links down, and the
 * ports that face them count that, so a link's own drops are those beyond its siblings'. */
#pragma once

#include "inspector/survey/survey.h"

typedef struct {
    double count; /* NaN if unknown, like the next */
    double span_s;
} Drops;

typedef Drops (*DropsReader)(const Survey *survey, PortId port);

/* Since the device started. */
Drops drops_in_lifetime(const Survey *survey, PortId port);

/* Since the oldest snapshot in the history, or since the counter was cleared. */
Drops drops_in_history(const Survey *survey, PortId port);

/* How many of the port's `own` drops restarts would explain. NaN if nothing says. */
double drops_by_restarts(const Survey *survey, PortId port, DropsReader read, Drops own);

typedef struct {
    double per_s;  /* beyond restarts; NaN if the counter was not read */
    bool at_least; /* there were many, and the counter is full, or nothing says when they came */
} DropRate;

/* The rate of the last interval, if that had many drops and is higher than the long-term one. */
DropRate drops_rate(const Survey *survey, PortId port);
