/* The subnet managers in time: election, sweeps, routing and failover. */
#pragma once

#include "twin/mad/managers.h"
#include "twin/twin.h"

/* Places a master and a standby, gives every port its keys, and brings the subnet up. */
void manager_install(Twin *twin, const TwinOptions *options);

/* Makes the twin cold, as if no manager had ever run: no LIDs, no routes, only the default key, and
 * links that wait in the state Initialize. */
void manager_remove(const Twin *twin);

/* Makes the sweep that is due now, if one is. */
void manager_sweep_if_due(const Twin *twin);

/* Fills the switches' tables. Sweeps do so under static routing; under adaptive routing only a
 * tool that reads them has any use for them. */
void manager_program_tables(const Twin *twin);

/* Adds what opensm.conf, partitions.conf and the log say, which no MAD can ask for. */
void manager_files(const TwinState *state, Snapshot *snapshot);

/* Adds that no switch routes adaptively, which takes NVIDIA's own tools to read. */
void manager_note_static_routing(Snapshot *snapshot);
