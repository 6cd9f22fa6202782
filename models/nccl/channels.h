/* NCCL's channel layout, as flows. Each node searches only its own hardware; the job keeps as many
 * channels as its poorest node found, and joins channel c of one node to channel c of the next.
 * A large message is split equally, so the slowest channel sets the time. */
#pragma once

#include "models/nccl/flows.h"
#include "models/nccl/job.h"
#include "models/nccl/terms.h"
#include "models/routing/network.h"

/* The flows of one operation by a job, which has none within one NVLink domain. Free them with
 * channels_clear. */
Channels channels_lay(const Job *job, Network *network, const Platform *platform,
                      const Settings *settings, Collective collective, Algorithm algorithm);

/* The queue pairs between two ports in one ring or tree, or from a port to one peer of an alltoall.
 * `adapters` is the number in a whole host. */
unsigned channels_queue_pairs(const Platform *platform, const Settings *settings,
                              Algorithm algorithm, unsigned adapters, unsigned ranks);

void channels_clear(Channels *channels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Channels, channels_clear)

/* A node's parent in the first or the second tree, or NO_ID for the root (NCCL's trees.cc). */
uint32_t tree_parent(uint32_t node, uint32_t node_count, bool second_tree);
