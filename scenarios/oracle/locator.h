/* Which port or device of the twin a report means. It may go by the fabric's names, by a design's
 * own, or by a GUID, so this does what a technician would do with each. */
#pragma once

#include "inspector/score/inspection.h"
#include "twin/twin.h"

/* Indices are the twin's. An adapter is its first cabled port, as a report has it. */
typedef struct {
    NodeId node; /* NO_ID for the site, and for what the twin does not have */
    PortId port; /* NO_ID for a whole switch too */
} Spot;

#define NO_SPOT ((Spot){NO_ID, NO_ID})

Spot spot_of(const Twin *twin, NodeId node, PortId port);

/* The twin's own label, or "the site". Interned. */
const char *spot_label(const Twin *twin, Spot spot);

/* For hash tables. */
static inline gpointer spot_key(Spot spot)
{
    return GSIZE_TO_POINTER((gsize)spot.node << 32 | spot.port);
}

typedef struct Locator Locator;

/* Borrows both. Free it with locator_free. */
Locator *locator_new(const Twin *twin, const Inspection *inspection);
void locator_free(Locator *locator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Locator, locator_free)

Spot locator_place(Locator *locator, const Place *place);
Spot locator_gap(Locator *locator, const Gap *gap);

/* The first call costs a pass over all ports. The label must be interned. */
Spot locator_label(Locator *locator, const char *label);
