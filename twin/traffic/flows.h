/* The started jobs' flows on the fabric as it is: their pace, and what they add to each port. */
#pragma once

#include "models/routing/network.h"
#include "twin/traffic/running_job.h"

/* Gives each job that has started its pace and its uses of ports. `stopped` is by job, and gets the
 * reason for each that has no path, which keeps its earlier uses. False, with `error` set, if the
 * simulation fails. `warm` is as the network was impaired. */
bool flows_lay(const Twin *twin, Network *network, bool warm, const char **stopped, GError **error);

/* Puts the jobs' uses where the ports' counters read them. False, with `error` set, if there is no
 * room. */
bool flows_publish(const Twin *twin, GError **error);

/* The model of the job's plan on this network, with the faults of its hosts. */
Predictor flows_predictor(const Twin *twin, const RunningJob *job, Settings settings,
                          Network *network);
