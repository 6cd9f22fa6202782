/* How ibdiagnet spells readings, in db_csv and in its text files. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/link/fec.h"

/* A generation from the rate of one lane: "2.5", "100" or "FDR10". */
Speed lane_speed_parse(const char *text);

/* LinkSpeedActv. The low byte may keep a legacy speed, so the highest bit counts. */
Speed speed_from_mask(uint64_t mask);
unsigned speed_to_mask(Speed speed);

/* The lanes in "4x"; 0 for anything else. */
unsigned width_parse(const char *text);

/* Sets FIELD_FEC from FECActv's code or net_dump's name. The port's speed must be set first. */
void fec_set(Snapshot *snapshot, PortId port, const char *text);

/* FECActv's code, or -1. */
int fec_to_code(Fec fec);

/* Sets FIELD_MTU_BYTES from PortInfo's code: 1 is 256 bytes and 5 is 4096, as in enum ibv_mtu of
 * rdma-core's libibverbs/verbs.h. */
void mtu_set(Snapshot *snapshot, PortId port, const char *code);

/* Sets FIELD_LOGICAL_STATE from "ACT", "ARM", "INI" or "DOWN". */
void logical_state_set(Snapshot *snapshot, PortId port, const char *name);

/* Sets FIELD_MEDIUM from a module's technology: "850 nm VCSEL", "Copper cable- unequalized". */
void medium_set(Snapshot *snapshot, PortId port, const char *technology);

/* Sets a module's measure from "58C", "7.2 mA" or "1.585 mW, 2.000 dBm". The medium must be set
 * first. `lane` counts only for a field that has lanes. */
void module_measure_set(Snapshot *snapshot, Field field, PortId port, unsigned lane,
                        const char *text);

/* Gathers partition keys, which come a port and a key at a time, in any order. Free it with
 * g_array_unref. */
typedef GArray Memberships;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memberships, g_array_unref)

Memberships *memberships_new(void);
void memberships_add(Memberships *memberships, PortId port, uint64_t pkey, bool full);

/* Sets FIELD_PKEYS. */
void memberships_set(Memberships *memberships, Snapshot *snapshot);
