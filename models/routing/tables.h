/* Static forwarding tables, and the paths that they give. Free tables with tables_free. */
#pragma once

#include "models/evidence/snapshot.h"

/* Traces store the names, never the numbers. */
typedef enum { ROUTING_MINHOP, ROUTING_FTREE, ROUTING_ADAPTIVE } Routing;

/* NULL-terminated, in the order of the enum, as opensm.conf spells them: adaptive is "ar_updn". */
extern const char *const ROUTING_NAMES[];

/* A subnet's manager can reach no further than 64 hops, so a longer path is taken for a loop. */
enum { NO_ROUTE = 0xff, MAX_PATH_SWITCHES = 64 };

typedef struct {
    unsigned lid_count; /* the highest LID, plus 1 */
    uint8_t **ports;    /* by NodeId, then by LID: where a switch sends it; NULL for other nodes */
    uint32_t node_count;
} Tables;

/* From FIELD_FORWARDING_TABLE. NULL unless every switch has one that is well formed. */
Tables *tables_recorded(const Snapshot *fabric);

typedef struct {
    PortId senders[MAX_PATH_SWITCHES + 1]; /* the port by which each link is entered */
    unsigned length;
} Path;

/* Follows the tables from one adapter port to another. They may be older than `fabric`, if it has
 * the same indices. False for a missing route, a dead link or a loop. */
bool tables_trace(const Tables *tables, const Snapshot *fabric, PortId source, PortId destination,
                  Path *path);

void tables_free(Tables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tables, tables_free)

/* Tables with no routes yet. */
Tables *tables_new(const Topology *topology, unsigned lid_count);
