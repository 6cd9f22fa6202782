/* The fabric set against its design: what became of each planned cable and switch, and whether
 * each cable that is there was planned. */
#pragma once

#include "models/evidence/papers.h"
#include "models/fabric/layout/layout.h"
#include "models/fabric/match.h"

typedef enum {
    FATE_PRESENT,
    FATE_DARK,      /* a cable with neither end in use */
    FATE_DISPLACED, /* a cable with an end taken by another, which is the one to report */
    FATE_MISSING,   /* a switch that is not there, or a cable that leads to one */
    FATE_UNREAD,    /* the evidence does not reach it */
} Fate;

typedef enum { CABLE_AS_PLANNED, CABLE_MISWIRED, CABLE_EXTRA, CABLE_NOT_COVERED } Standing;

typedef struct {
    const Snapshot *design; /* borrowed */
    Layout *layout;         /* of the design */
    Match *match;           /* from the design to the fabric */
    Fate *switch_fates;     /* by NodeId of the design */
    Fate *cable_fates;      /* by PortId of the design, at both ends of a cable */
    Standing *standings;    /* by PortId of the fabric, at both ends of a cable */
    unsigned planned_cables;
    unsigned present_cables;
    unsigned uncovered_cables;
} Comparison;

/* The papers must have a design. Adds sentences to `pin_problems` on pins that are no use. The
 * result borrows the design and the fabric; free it with comparison_free. */
Comparison *comparison_new(const Papers *papers, const Snapshot *fabric, GPtrArray *pin_problems);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* NULL if the design is plausibly this fabric's; else a sentence that says how little matches.
 * Interned. */
const char *comparison_misfit(const Comparison *comparison);
