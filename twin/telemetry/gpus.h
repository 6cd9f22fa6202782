/* What the hosts' own tools would show of a twin's GPUs, and what that does to a job. */
#pragma once

#include "models/nccl/platform.h"
#include "twin/twin.h"

/* Appends the Probes of nvidia-smi nvlink -s on every host that has power. Racks also give those of
 * nvlink -e, -q, topo -m, nvidia-imex-ctl and Slurm's blocks. */
void twin_read_gpus(const Twin *twin, const Platform *platform, GArray *probes);

/* Brings the cliques and the lost switches in the twin's layout up to date. */
void twin_settle_racks(const Twin *twin);

/* The first of these hosts that IMEX keeps from another of its rack among them, or NULL. `hosts`
 * holds indices into the layout's. */
const char *twin_imex_outcast(const Twin *twin, const GArray *hosts);
