/* What went wrong between snapshots and may be over by now. Each snapshot is compared with the one
 * before, and devices are followed by GUID, so one that was away for a while keeps its past. */
#pragma once

#include "models/evidence/snapshot.h"

typedef enum {
    INCIDENT_FLAP_STORM, /* `amount` is the drops */
    INCIDENT_REBOOT,     /* of a switch */
    INCIDENT_FAILOVER,   /* `amount` is the changes of master: to a standby and back is one incident
                          */
    INCIDENT_HEAT,       /* `amount` is the highest temperature */
    INCIDENT_OUTAGE,     /* a link, or a whole switch that did not restart */
    INCIDENT_KINDS
} IncidentKind;

/* NULL-terminated, as JSON spells them. */
extern const char *const INCIDENT_NAMES[];

enum { INCIDENT_DAYS = 30 };

typedef struct {
    IncidentKind kind;
    uint64_t guid;     /* 0 for a failover */
    unsigned port;     /* 0 for a whole device */
    const char *place; /* interned */
    /* A storm lies between these two snapshots. Heat and darkness were seen first and last in them.
     * Reboots and failovers have their own times, where the evidence gives them. */
    Moment from, to;
    double amount;
    bool ongoing; /* the latest snapshot still shows it */
} Incident;

typedef struct Incidents Incidents;

Incidents *incidents_new(void);
Incidents *incidents_ref(Incidents *incidents);
void incidents_unref(Incidents *incidents);

/* `before` is NULL for the first snapshot. Otherwise `earlier` gives, for each port of `now`, the
 * same port in it, or NO_ID. */
void incidents_add(Incidents *incidents, const Snapshot *before, const Snapshot *now,
                   const PortId *earlier);

/* A new array of Incident: those of the last INCIDENT_DAYS, by their start. The caller unrefs it.
 */
GArray *incidents_list(const Incidents *incidents);

/* The time from the first dated snapshot to the last. */
int64_t incidents_watched_s(const Incidents *incidents);
