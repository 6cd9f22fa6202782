/* One run of the packet engine to its end, with what a report needs of it. */
#pragma once

#include "models/evidence/congestion.h"
#include "models/packet/sim.h"

enum { WATCHED_FLOWS = 4 };

/* Bytes are totals since the start, and queues as they stood at `at_s`. */
typedef struct {
    double at_s;
    double delivered_bytes;
    double watched_bytes[WATCHED_FLOWS];
    double deepest_queue_bytes;
    double queued_bytes;
} Sample;

typedef struct {
    const PacketFabric *fabric; /* borrowed, like the flows */
    const GArray *flows;        /* of FlowOrder */
    PacketSim *sim;
    double first_s, last_s; /* the first flow's start, and the end of the last that ended */
    GArray *samples;        /* of Sample; NULL unless they were asked for */
    unsigned watched[WATCHED_FLOWS]; /* the first flow, the last, and some between */
    unsigned watched_count;
    GArray *trees; /* of CongestionTree */
} Experiment;

/* Is told the share of the work that is done, many times a second. */
typedef void (*ExperimentWatcher)(double share);

/* NULL, with an error that says what would fit, if the run would take too long. `watcher` may be
 * NULL. Free it with experiment_free. */
Experiment *experiment_run(const PacketFabric *fabric, const Layout *layout, const GArray *flows,
                           bool sampled, ExperimentWatcher watcher, GError **error);
void experiment_free(Experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)

/* From its start to its finish. NaN if it did not finish. */
double experiment_flow_gbps(const Experiment *experiment, unsigned flow);
