/* How often faults near each limit were found. */
#pragma once

#include "inspector/report/doc/page.h"

#include <jansson.h>

/* A table, and in a document a plot for each limit. Takes a summary's `near_limits`. Writes nothing
 * if there was no trial. */
void near_limits_write(Page *page, const json_t *limits);
