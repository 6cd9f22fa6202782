/* A twin: the ground truth of a fabric, the faults planted in it, and the evidence it yields. */
#pragma once

#include "models/evidence/evidence.h"
#include "models/fabric/layout/layout.h"
#include "twin/faults/readings.h"
#include "twin/hardware/state.h"
#include "twin/untidy/kinds.h"

typedef struct {
    uint64_t seed;
    Moment start;
    double load; /* the share of the time that the cluster is busy */
    Routing routing;
    unsigned rack_hosts; /* 0 for the usual number */
    bool nvlink_racks;   /* NVLink joins the hosts that the design has in one rack */
    Untidiness untidy;
    bool root_guids;           /* the subnet manager has a file that names the top tier */
    const uint8_t *rail_mates; /* by rail: the one whose module it shares in a host; may be NULL */
} TwinOptions;

typedef struct TwinJobs TwinJobs;

typedef struct {
    TwinState *state;
    int state_fd;
    pid_t sm_daemon; /* see sm/daemon.h; 0 for none */
    /* The fabric as built, before any fault, with the state's own indices. */
    Snapshot *as_built;
    Layout *layout;
    bool nvlink_racks; /* as in the options */
    Untidiness untidy;
    Topology *plain;  /* `as_built` under a preset's own names, if it has others; or NULL */
    Readings unseen;  /* what the evidence that was last taken from it lacks */
    GArray *schedule; /* of Asset: the collateral schedule drawn up when it was built */
    const char *intended_routing; /* what its papers claim of the subnet manager */
    const char *intended_master;
    TwinJobs *jobs;         /* see traffic/jobs.h */
    GArray *unsteady;       /* of PortId: those whose errors or drops each physics step looks at */
    GArray *members;        /* of PartitionMember: what the jobs have added to partitions.conf */
    GArray *ledger;         /* of Planted; never shown to the inspector */
    GPtrArray *assumptions; /* interned sentences, for a twin of a recording or a plan */
    Topology *seen;         /* what telemetry last saw, and at which wiring epoch */
    uint32_t seen_epoch;
    bool seen_drops;    /* some link was in a drop then */
    PortId *seen_ports; /* by port of `seen`: the state's port */
} Twin;

/* Makes hardware of a design, inventing whatever it does not state. The design is copied. Free the
 * twin with twin_free. NULL, with `error` set, if the design has no adapter or does not fit one
 * subnet, or there is no memory for it. */
Twin *twin_build(const Snapshot *design, const TwinOptions *options, GError **error);
void twin_free(Twin *twin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Twin, twin_free)

/* Moves the clock on, through every fault, drop, sweep and job that is due. With `evidence`, adds
 * the telemetry of each whole day before the end. False, with `error` set, if the jobs cannot be
 * solved. */
bool twin_advance(Twin *twin, int64_t duration_s, Evidence *evidence, GError **error);

/* Sets the load that warms the modules, from the next advance on. `flooded` keeps every link full
 * both ways, as a soak does. Jobs are not affected. */
void twin_set_load(Twin *twin, double load, bool flooded);

/* Brings `seen` up to date, as telemetry does. Call it before words_open_scope, since `seen` keeps
 * the names that it interns. */
void twin_see_wiring(Twin *twin);

/* What a collector would see now, read straight from the state. The caller unrefs it. */
Snapshot *twin_telemetry(Twin *twin);

/* The part of that which a history keeps, which is far quicker to read. The caller unrefs it. */
Snapshot *twin_telemetry_for_history(Twin *twin);

/* A snapshot with the twin's own indices, its own topology and no readings. The caller unrefs it.
 */
Snapshot *twin_snapshot_for_jobs(const Twin *twin);

/* Writes what jobs depend on into such a one. */
void twin_read_for_jobs(const Twin *twin, Snapshot *snapshot);

/* Fills in the papers that the borrower would hand over now, leaving the rest of the site alone.
 * Any design or schedule in them is overwritten, not freed. Free the new ones with papers_clear. */
void twin_papers(const Twin *twin, Papers *papers);

/* An array of Refresh: the versions of the takeover package before those that it has now. The
 * caller unrefs it. */
GArray *twin_takeover_refreshes(const Twin *twin);
