/* Which items a user means by a port, a device or a subject, in any notation. */
#pragma once

#include "inspector/findings/finding.h"
#include "inspector/survey/survey.h"

/* Strings are interned. */
typedef struct {
    const char *text;
    const char *ports[2]; /* its label in the fabric and in the design, or NULL */
    const char *devices[2];
} ItemFilter;

ItemFilter item_filter_of(const Survey *survey, const char *text);

/* A link is named by either end, and a device by itself or by any of its ports. */
bool item_filter_fits(const ItemFilter *filter, const Item *item);

/* Whether the text names a port or a device of the fabric or of its design. */
static inline bool item_filter_is_known(const ItemFilter *filter)
{
    return filter->devices[0] || filter->devices[1];
}
