/* The papers of a well-run site. */
#pragma once

#include "twin/twin.h"

/* Lists the hardware on the collateral schedule, and gives the site a licence and a takeover
 * package that are in order. */
void papers_draw_up(Twin *twin);
