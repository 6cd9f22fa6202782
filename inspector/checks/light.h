/* What the checks on optical power share. */
#pragma once

#include "inspector/survey/survey.h"

typedef struct {
    double loss_db; /* along the fitted line, without the step; NaN with too few samples */
    double days;
    double now_dbm;
    double step_db; /* the fall from one snapshot to the next that is most of the loss, or 0 */
    Moment stepped;
} Trend;

/* Whether the port is in use, and nothing shows that its link does without optics. */
bool light_is_expected(const Survey *survey, PortId port);

/* Of the power that the port's weakest lane receives. */
Trend light_trend(const Survey *survey, PortId port);

/* The most that any lane in use loses between the far transmitter and this port. NaN if unknown. */
double light_path_loss_db(const Survey *survey, PortId port);

/* The power of the weakest lane in use. NaN if unknown. */
double light_weakest_dbm(const Survey *survey, PortId port);

/* The step in which the port's powers were printed, if they were rounded; otherwise 0. A finding
 * must clear its limit by that much. Takes NO_ID. */
double light_resolution_db(const Survey *survey, PortId port);

/* The limit of rx-power-drift, or the module's own alarm if that comes first. NaN with neither. */
double light_least_dbm(const Survey *survey, PortId port);
