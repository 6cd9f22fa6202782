/* The stages of planes_fold, each in its own file. */
#pragma once

#include "models/evidence/snapshot.h"
#include "models/fabric/devices.h"

typedef struct {
    NodeId lead; /* the lowest chip of its chassis; NO_ID for what is no chip */
    unsigned plane;
} Chip;

/* What became one node or port: by plane, with NO_ID where the evidence has none. */
typedef struct {
    uint32_t ids[PLANES];
} Members;

typedef struct {
    const Snapshot *from;
    Snapshot *into;
    Chip *chips;           /* by NodeId of `from`, like the next two */
    bool *planar;          /* a chip, or an adapter with a port for each plane */
    NodeId *nodes;         /* what it became; NO_ID if it is left out */
    PortId *ports;         /* the same, by PortId of `from` */
    Members *node_members; /* by id of `into` */
    Members *port_members;
    unsigned planes_seen; /* one bit each */
    bool planes_guessed;  /* from the order of GUIDs, for want of a /U in the names */
} Fold;

/* Fills in `chips` and the last two fields. False if there is no chip. */
bool planes_find_chips(Fold *fold);

/* Everything but widths, once the topology is folded. */
void planes_fold_readings(const Fold *fold);
