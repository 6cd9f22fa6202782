/* A check that no longer reports an item may only have lost sight of it. So each check has a test
 * that the later evidence must pass before such an item counts as fixed. These are the common ones.
 */
#pragma once

#include "inspector/findings/places.h"

/* All is borrowed, and of the later inspection unless it says otherwise. */
typedef struct {
    const Survey *survey;
    const Places *places;
    const GArray *claims;   /* of Claim */
    const Finding *finding; /* the check's own outcome, before any folding or judgement */
    unsigned earlier_switches;
} Recheck;

/* What stands in the way of calling the item fixed, or NULL. The text is static or interned. */
typedef const char *(*Doubt)(const Recheck *recheck, const Item *item);

#define RECHECK_NOT_READ "the reading that showed it was not taken again"

/* Every device and port of the item was read. */
const char *recheck_seen(const Recheck *recheck, const Item *item);

/* That, and no link of the item is down. */
const char *recheck_alive(const Recheck *recheck, const Item *item);

/* That, and the reading was taken at the item's first place. For checks that can pass a place by
 * other readings than the one that showed its fault. */
const char *recheck_reading(const Recheck *recheck, const Item *item, Field field);

/* Whether a reading of a device, a port or a lane was taken at the place, which must be there. */
bool recheck_was_read(const Recheck *recheck, const Place *place, Field field);

/* The port that the item's place with this index is now, or NO_ID. */
PortId recheck_port(const Recheck *recheck, const Item *item, unsigned index);
