/* What a repair plan for every finding says will come of it, kept in the twin's own terms. */
#pragma once

#include "inspector/repair/projector.h"
#include "inspector/repair/ranges.h"
#include "scenarios/outcomes/play.h"

typedef struct {
    GArray *work;         /* for technician_work */
    Statements projected; /* the inspection afterwards */
    Statements caveats;   /* what may remain, all as SAYS_UNCHECKED */
    bool doubts_runs;     /* it says that what only a test run showed may remain */
    bool doubts_unseen;   /* and that what comes into sight may be faulty, wherever that is */
    bool doubts_devices;  /* it lists some that it could not read */
    Score score;
    double GBps;         /* of a job on all hosts; NaN if that is not modelled */
    Recovery recovery;   /* of the plan's own job; 0 unless the figure rests on unknown routes */
    bool doubts_hashing; /* the steps choose new ECMP seeds, and the plan says what that may do */
} Forecast;

/* Leaves out the steps for what a recorded fabric had of its own, which its twin cannot repair.
 * Release the result with forecast_clear. */
Forecast forecast_make(const Play *play, const Planner *planner);
void forecast_clear(Forecast *forecast);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Forecast, forecast_clear)
