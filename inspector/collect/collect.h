/* Reads the attached fabric through libibnetdisc and libibmad. It cannot tell a twin from
 * hardware, and it only ever asks: it changes nothing and clears no counter. */
#pragma once

#include "inspector/collect/query.h"
#include "models/evidence/snapshot.h"

typedef struct {
    Moment now;           /* the snapshot's stamp */
    bool tables;          /* also read the forwarding tables, which are large */
    const Access *access; /* may be NULL; with one, every request passes through query.c */
} Collection;

/* One snapshot. Whatever does not answer, or is not reached before the pace is stopped, stays
 * unknown. Release it with snapshot_unref. NULL, with an error, only if there is no fabric to read
 * at all. */
Snapshot *collect_fabric(const Collection *collection, GError **error);
