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

/* A port, device or document that is within a rule's limits on one side, and not on the other. */
typedef struct {
    Place place; /* a document has only a label */
    const char *quantity;
    double value;
    double old_limit; /* NaN where those rules do not judge the reading */
    double new_limit;
    bool now_beyond;
} Crossing;

/* Runs the check under both surveys' rules, which must have it. A new array of Crossing, by label.
 */
GArray *margins_crossings(const Survey *old, const Survey *new, const Check *check);
