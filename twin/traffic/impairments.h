/* What slows a job and shows in no link's rate: faults inside hosts, and packets that are sent
 * again. The topology may be the twin's own or a reading of it, since devices are found by GUID. */
#pragma once

#include "models/nccl/job.h"
#include "models/nccl/predict.h"
#include "models/routing/network.h"
#include "twin/hardware/state.h"

/* What is left of a port's rate, as shares, by each cause. */
typedef struct {
    double sending;  /* its own host */
    double draining; /* the host at the far end */
    double resending;
    double cable_m; /* 0 for the usual length */
    double credits; /* that length */
} Impairment;

/* `warm` says that a job has run for long enough to heat its adapters. */
Impairment impairment_of(const TwinState *state, const TwinPort *port, bool warm);

/* Whether the port is held back by the credits that it gets. */
static inline bool impairment_starves(Impairment impairment)
{
    return impairment.draining < 1 || impairment.credits < 1;
}

/* The topology's port for one of the twin's, or NO_ID. */
PortId impair_port_in(const Topology *topology, const TwinState *state, const TwinPort *port);

void impair_network(const TwinState *state, bool warm, Network *network);

/* Adds the weakest and the latest GPU of the job, which is on `topology`, and the site's congestion
 * control. */
void impair_predictor(const TwinState *state, const Topology *topology, const Job *job,
                      Predictor *predictor);

/* Whether any adapter would slow down once it is warm. */
bool impair_has_hot_adapters(const TwinState *state);
