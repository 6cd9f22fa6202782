/* The serials in the fabric set against those on the collateral schedule. */
#pragma once

#include "inspector/findings/check.h"

typedef struct {
    const Survey *survey;
    GHashTable *scheduled; /* upper-case serial to its Asset, or to the lot that it counts for */
    GHashTable *seen;      /* upper-case serials of switches and modules */
    GHashTable *by_place;  /* device and port to the unseen Asset that the schedule puts there */
    unsigned *lot_seen;    /* by row of the schedule: how many of a lot's items were seen */
    NameIndex *devices;
} Stock;

/* False, with the finding marked as not assessed, without a schedule or module serials. Either way,
 * release the stock with stock_clear. */
bool stock_take(Stock *stock, const Survey *survey, Finding *finding);
void stock_clear(Stock *stock);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stock, stock_clear)

/* The optic that the schedule puts in this port's cage, if it is nowhere in the fabric; or NULL.
 * Borrowed from the schedule. */
const Asset *stock_replaced_optic(const Stock *stock, PortId port);
