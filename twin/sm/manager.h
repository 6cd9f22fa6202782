/* The subnet managers in time: election, sweeps, routing and failover. An Ethernet twin has none.
 * There a sweep stands for the switches bringing up their own sessions. */
#pragma once

#include "twin/mad/managers.h"
#include "twin/twin.h"

/* Jobs run in partition 1 unless they name another. The default one is for management. */
enum { JOB_PKEY = 1 };

typedef struct {
    unsigned partition;
    uint64_t guid;
} PartitionMember;

/* Makes an end port a full member, if it is no member yet. False if its table of keys is full. */
bool manager_add_member(Twin *twin, PortId id, unsigned partition);

/* Places a master and a standby, gives every port its keys, and brings the subnet up. */
void manager_install(Twin *twin, const TwinOptions *options);

/* Starts further managers on switches that the tools can reach, until there are a master and a
 * standby among those. Each ranks below all that there are. */
void manager_start_more(const Twin *twin);

/* Makes the twin cold, as if no manager had ever run: no LIDs, no routes, only the default key, and
 * links that wait in the state Initialize. */
void manager_remove(const Twin *twin);

/* Makes the sweep that is due now, if one is. */
void manager_sweep_if_due(const Twin *twin);

/* Routes around the links that are still lost, when TIMER_REROUTE is due. */
void manager_reroute(const Twin *twin);

/* Routes by this engine from now on, with a root GUID file that is in order. If there are `tables`,
 * with the twin's own indices, they hold until a link changes. */
void manager_route_by(const Twin *twin, Routing engine, const Tables *tables);

/* Whether the tables were computed for just the links that are Active at this moment. */
bool manager_routes_are_whole(const TwinState *state);

/* Fills the switches' tables, as the master last decided them. That is slow, so it waits until a
 * job or a tool has a use for them. */
void manager_program_tables(const Twin *twin);

/* A copy of what the switches hold, for tables_free. */
Tables *manager_tables(const Twin *twin);

/* Adds what opensm.conf, partitions.conf and the log say, which no MAD can ask for. */
void manager_files(const Twin *twin, Snapshot *snapshot);

/* Adds that no switch routes adaptively, which takes NVIDIA's own tools to read. */
void manager_note_static_routing(Snapshot *snapshot);
