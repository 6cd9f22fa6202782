/* What a report says, place by place, in the twin's own terms. It outlives the report. */
#pragma once

#include "scenarios/oracle/locator.h"

typedef enum {
    SAYS_FAULTY,    /* an item names it */
    SAYS_SYMPTOM,   /* it is listed under another finding */
    SAYS_UNCHECKED, /* the rule could not judge it */
    SAYS_KINDS
} Saying;

typedef struct {
    Saying saying;
    const char *rule; /* interned, like the next; NULL for every rule */
    const char *label;
    Spot spot; /* NO_SPOT: of the site; of anywhere, if unchecked; or else no place of the twin */
    bool placed;
    bool inferred;
    bool of_a_run;
} Statement;

typedef struct {
    GArray *all; /* of Statement */
    GHashTable *index;
} Statements;

/* Release either result with statements_clear. */
Statements statements_new(void);
Statements statements_of(const Twin *twin, const Inspection *inspection);
void statements_clear(Statements *statements);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Statements, statements_clear)

void statements_add(Statements *statements, Statement statement);

/* Of just this rule, which must be interned or NULL, and just this spot. */
bool statements_have(const Statements *statements, Saying saying, const char *rule, Spot spot);

/* The same for either end of the cable in the spot's port, or of its planned one, and for the
 * devices at those ends. What is said of every rule counts too. */
bool statements_touch(const Statements *statements, const Twin *twin, Saying saying,
                      const char *rule, Spot spot);
