/* Takes what the twin yields to the inspector the way that a scenario says: through the real
 * writers, tools and readers. A function that takes `error` sets it when it returns false or NULL.
 */
#pragma once

#include "scenarios/paths/path.h"
#include "twin/twin.h"

typedef struct Delivery Delivery;

/* Starts before the twin runs, since a trace holds every day. Free it with delivery_free. */
Delivery *delivery_open(EvidencePath path, Twin *twin, GError **error);
void delivery_free(Delivery *delivery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Delivery, delivery_free)

/* Where the twin's snapshots and papers are to be put. Borrowed. */
Evidence *delivery_source(const Delivery *delivery);

/* Adds to `evidence` what arrives of those. */
bool delivery_finish(Delivery *delivery, Evidence *evidence, GError **error);
