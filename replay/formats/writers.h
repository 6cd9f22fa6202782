/* Evidence in other tools' formats. Each appends to `out`. */
#pragma once

#include "models/evidence/probe.h"
#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"

/* As ibnetdiscover prints it, and as ibsim reads it. Nodes without a GUID are left out. */
void write_ibnetdiscover(const Snapshot *snapshot, GString *out);

/* Slurm's topology.conf. A host may be listed under several leaves, but the scheduler needs to know
 * only which hosts are near each other, so each unit is one switch there. */
void write_slurm_topology(const Snapshot *snapshot, GString *out);

/* Slurm's block topology, with a block for each rack. A folder's reader passes over a file of this
 * name and mark, which would only vouch for itself. */
#define PROPOSED_BLOCKS "topology-block.conf"
#define BLOCKS_MARK "# A block for each rack, as ibtwin found them"
void write_slurm_blocks(const Layout *layout, GString *out);

/* The outputs that would give a twin's probes of one kind. The probes keep too little to write a
 * real host's again. */
void write_gpu_outputs(const GArray *probes, ProbeKind kind, GString *out);

/* What is known of the subnet manager's files. Each writes nothing if that is nothing. */
void write_opensm_conf(const Snapshot *snapshot, GString *out);
void write_opensm_log(const Snapshot *snapshot, GString *out);
void write_partitions_conf(const Snapshot *snapshot, GString *out);

/* UFM Telemetry's sheet with a row for each port. */
void write_telemetry_csv(const Snapshot *snapshot, GString *out);

/* Prometheus metrics. */
void write_prometheus(const Snapshot *snapshot, GString *out);

/* A description with what would break a quoted field or a line replaced by spaces. Interned. */
const char *writer_plain(const char *text);
