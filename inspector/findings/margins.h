/* Each comparison that a check makes with a limit, whether it passed or not. A finding holds only
 * what failed, and of a link only the worse end, which cannot say what other limits would do. */
#pragma once

#include "inspector/findings/finding.h"
#include "inspector/survey/survey.h"

typedef struct {
    const char *quantity; /* with its unit; both ends of a comparison of rules use the same words */
    double value;
    double limit;
    bool beyond;
} Margin;

static inline Margin margin_at_most(const char *quantity, double value, double limit)
{
    return (Margin){quantity, value, limit, value > limit};
}

/* For checks. Each does nothing unless the finding keeps `margins`, or if the value is NaN. */
void margins_at_port(Finding *finding, const Layout *layout, PortId port, Margin reading);
void margins_at_node(Finding *finding, const Layout *layout, NodeId node, Margin reading);
void margins_named(Finding *finding, const char *name, Margin reading);

/* Everything that was read at one place. */
typedef struct {
    Place place;
    GArray *readings; /* of Margin, in the check's order */
} PlaceMargins;

/* For Finding.margins: a table of PlaceMargins. The caller unrefs it. */
GHashTable *margins_new(void);

/* Moves those of some places from one such table to another. */
void margins_take(GHashTable *to, GHashTable *from,
                  bool (*is_wanted)(const Place *place, void *context), void *context);
