/* Checks. Each reads the survey and fills in one finding; the rules file says what that costs.
 * A new check is one file in this folder, one row in catalogue.c and one entry in the rules. */
#pragma once

#include "inspector/findings/finding.h"
#include "inspector/survey/survey.h"

enum { MOST_CAUSES = 12 };

struct Check {
    const char *id;
    const char *noun;      /* what an item is: "link"; NULL if there can be only one */
    const char *predicate; /* what is wrong with it: "miswired" */
    const char *looks_at;  /* what its population and its gaps count, if that is not `noun` */
    const char *limits[MOST_LIMITS + 1]; /* the names of its thresholds in the rules file */
    /* Rules whose finding at the same port or device is the cause of this one. */
    const char *explained_by[MOST_CAUSES + 1];
    /* Optional. True if an item is too much for such a cause to account for. */
    bool (*outweighs)(const Item *item, const Check *check, const Item *cause);
    void (*run)(const Survey *survey, Finding *finding); /* NULL for claim-not-met */
};

/* NULL-terminated. */
extern const Check *const CHECKS[];

/* Stands for the inspector's own findings, and is not among them. */
extern const Check CHECK_MANUAL;

/* NULL, with an error that suggests the nearest id, for an unknown check. */
const Check *check_find(const char *id, GError **error);
