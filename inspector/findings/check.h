/* A check reads the survey and fills in one finding; the rules file says what that costs. A Check
 * states all that the rest of the program knows of its rule. A new one is a file in
 * inspector/checks/, a row in all.h there, and an entry in the rules. */
#pragma once

#include "inspector/findings/recheck.h"
#include "inspector/sql/table.h"
#include "models/fabric/applies.h"

enum { MOST_CAUSES = 12 };

/* The commissioning gate that any item fails. 0 is a check that forgot to say. */
typedef enum {
    FAILS_NO_GATE = 1,
    FAILS_PHYSICAL_GATE,
    FAILS_TOPOLOGY_GATE,
    FAILS_CONGESTION_GATE
} CheckGate;

/* The work that closes an item. inspector/repair/steps/ turns each into steps. */
typedef enum {
    REPAIR_NONE,       /* `why_not` must say why */
    REPAIR_CLEAN_LINK, /* these three rise, and each takes in those before it */
    REPAIR_RESEAT_LINK,
    REPAIR_REPLACE_MODULE,
    REPAIR_RECONNECT_CABLE,
    REPAIR_MOVE_CABLE,
    REPAIR_REMOVE_CABLE,
    REPAIR_ADD_UPLINKS,
    REPAIR_RESTORE_SWITCH,
    REPAIR_RESTORE_AIRFLOW,
    REPAIR_REPLACE_FAN,
    REPAIR_REPLACE_POWER_SUPPLY,
    REPAIR_UPDATE_FIRMWARE,
    REPAIR_ACTIVATE_PORT,
    REPAIR_ASSIGN_LID,
    REPAIR_SET_FEC,
    REPAIR_SET_MTU,
    REPAIR_START_MASTER,
    REPAIR_START_STANDBY,
    REPAIR_SET_PRIORITIES,
    REPAIR_RESTORE_ROUTING,
    REPAIR_SET_ROUTING,
    REPAIR_SET_PARTITIONS,
    REPAIR_SET_SL_TO_VL,
    REPAIR_ENABLE_PFC,
    REPAIR_SET_CLASS,
    REPAIR_SET_HEADROOM,
    REPAIR_SET_ECN,
    REPAIR_START_WATCHDOG,
    REPAIR_RESET_ADAPTER,
    REPAIR_SET_GID,
    REPAIR_START_SESSION,
    REPAIR_SET_FRAME,
    REPAIR_MATCH_FEC,
    REPAIR_SET_SEEDS,
    REPAIR_AMEND_CONTRACT, /* these two need `amend` */
    REPAIR_ESCROW_PACKAGE,
    REPAIR_ADD_DOCUMENT,
    REPAIR_UPDATE_DOCUMENT,
    REPAIR_ACCOUNT_FOR_ASSET,
    REPAIR_SCHEDULE_OPTIC,
    REPAIR_BY_ACT, /* that a firm's rule names */
    REPAIR_KINDS
} RepairKind;

typedef struct {
    RepairKind kind;
    const char *why_not; /* said of an item that is left without a step */
    /* What the site file would say once the paperwork is done. */
    void (*amend)(Site *site, const Item *item, Moment now);
    const char *act; /* for REPAIR_BY_ACT: an id in the costs */
} CheckRepair;

/* Its mark on the map. 0 is the shape of the rule's layer. */
typedef enum {
    SHAPE_OF_LAYER,
    SHAPE_CROSS,
    SHAPE_FRAME,
    SHAPE_DOWN,
    SHAPE_DISC,
    SHAPE_LOZENGE
} MarkShape;

/* The question in the lender's report to which any item makes the answer no. */
typedef enum {
    QUESTION_NONE,
    QUESTION_SCHEDULE,
    QUESTION_LICENCE,
    QUESTION_TAKEOVER
} LenderQuestion;

/* How a trainee finds it. In a command, {guid}, {device}, {port} and {label} are of the item's
 * first place, {switch}, {switch_name} and {switch_port} of its end on a switch, and {subject} is
 * its subject. hints.h has the commands that several checks share. */
typedef struct {
    const char *look;    /* where to look, in words */
    const char *visit;   /* a command that shows an item, with access to the fabric */
    const char *files;   /* the same with files only */
    const char *always;  /* either way */
    const char *section; /* failing those, the section of ibdiagnet's database to show */
} CheckHint;

typedef enum {
    TRAIT_OF_LINK_PARTS = 1,     /* items may share a module, a batch or a switch as their cause */
    TRAIT_HIDES_READINGS = 2,    /* the place of an item counts as unverified */
    TRAIT_JUDGES_DESIGN = 4,     /* an item found in a design alone is a fault of that design */
    TRAIT_PLOTS_ERRORS = 8,      /* the report plots its ports' error ratios over time */
    TRAIT_PLOTS_LIGHT = 16,      /* and their receive power */
    TRAIT_NAMES_THE_END = 32,    /* the first place is certainly the end with the fault */
    TRAIT_NO_SYMPTOM_YET = 64,   /* the link still works as it should */
    TRAIT_USES_BER_LIMITS = 128, /* its limits are the rules' table of error limits */
    TRAIT_OF_THE_PAST = 256,     /* no repair undoes it */
    TRAIT_NOT_AWAITED = 512, /* the verdict does not wait for its evidence, unless it is required */
    TRAIT_OWN = 1024,        /* a rules file defines it, and it is none of CHECKS */
} CheckTrait;

/* A threshold that the rules file sets. Past its range the check would report everything, or
 * nothing ever. */
typedef struct {
    const char *name; /* NULL ends the list */
    double least, most;
    bool is_text; /* such as a version; only in a firm's own rule */
} Limit;

#define UNBOUNDED 1e9

/* A check that is a condition on the rows of a table. docs/own-rules.md is the reference. */
typedef struct {
    const SqlTable *table; /* NULL for a check that is no expression */
    const char *only;      /* the rows that it is for; NULL for all */
    const char *where;     /* true for an item */
    const char *message;   /* with {column} and {limit}; NULL to quote what `where` reads */
    const char *needs;     /* what to collect; NULL to name the columns */
    const char *origin;    /* "house.yaml:12" */
} Expression;

struct Check {
    const char *id;
    const char *noun;      /* what an item is: "link"; NULL if there can be only one */
    const char *predicate; /* what is wrong with it: "miswired" */
    const char *looks_at;  /* what its population and its gaps count, if that is not `noun` */
    Applies applies;       /* on another fabric it is neither run nor reported */
    Limit limits[MOST_LIMITS + 1];
    /* Checks whose finding at the same port or device is the cause of this one. */
    const Check *explained_by[MOST_CAUSES + 1];
    /* Optional. Checks that cannot judge the place of an item until that is repaired. */
    const Check *hides[MOST_CAUSES + 1];
    /* Optional. True if an item is too much for such a cause to account for. */
    bool (*outweighs)(const Item *item, const Check *check, const Item *cause);
    /* NULL only for the check of claims, which needs the other findings first. */
    void (*run)(const Survey *survey, Finding *finding);
    Expression expression; /* if `run` is expression_run */
    Doubt recheck;
    CheckRepair repair;
    CheckGate gate;
    CheckHint hint;
    MarkShape shape;
    LenderQuestion question;
    unsigned traits; /* of CheckTrait */
    /* Optional. How many links an item takes from the shape that the design claims. */
    double (*links_lost)(const Item *item);
};

/* Each rules file has its own Checks for the rules that it defines, and those go by their ids. */
static inline bool check_is(const Check *a, const Check *b)
{
    return a == b || (a && b && a->traits & b->traits & TRAIT_OWN && a->id == b->id);
}

/* Borrowed from the rules. NULL if the check is off. */
static inline Rule *rules_find(const Rules *rules, const Check *check)
{
    FOR_EACH (Rule, rule, rules->rules)
        if (check_is(rule->check, check))
            return rule;
    return NULL;
}

static inline bool check_is_explained_by(const Check *check, const Check *cause)
{
    for (const Check *const *known = check->explained_by; *known; known++)
        if (*known == cause)
            return true;
    return false;
}

static inline bool finding_has_trait(const Finding *finding, CheckTrait trait)
{
    return finding->rule->check->traits & trait;
}

/* For `links_lost`. */
static inline double item_loses_one_link(const Item *item G_GNUC_UNUSED)
{
    return 1;
}
