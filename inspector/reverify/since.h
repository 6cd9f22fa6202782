/* Re-verification: what became of an earlier inspection's findings, and whether the loan can close.
 * An item that is no longer reported is fixed only if the later evidence shows as much. */
#pragma once

#include "inspector/bandwidth/measured.h"
#include "inspector/score/inspection.h"

#include <jansson.h>

typedef enum { ITEM_OPEN, ITEM_NEW, ITEM_NOT_RECHECKED, ITEM_FIXED, ITEM_STATUSES } ItemStatus;

/* From worst to best. */
typedef enum { CONDITION_NOT_MET, CONDITION_NOT_KNOWN, CONDITION_MET } ConditionStatus;

typedef struct {
    Item item; /* as first reported; its places have names, GUIDs and numbers, and no layout */
    ItemStatus status;
    const char *reason; /* why it is open or not re-checked; may be NULL */
} TrackedItem;

/* A finding of either inspection. Strings are interned, here and below. */
typedef struct {
    unsigned number;
    const char *rule;
    const char *summary; /* as first reported */
    Severity severity;
    bool is_new;
    GArray *items; /* of TrackedItem */
} Tracked;

/* What is needed of the earlier report. */
typedef struct {
    const char *name;
    Moment taken;
    bool simulated;
    unsigned total;
    unsigned out_of;
    unsigned switches;
    const char *rules_name;
    const char *rules_sha256;
    Closing closing;
    DesignFigure design;     /* of the largest job; 0 GPUs if there is none */
    GArray *switch_guids;    /* of uint64_t: a few, by which to know the fabric again */
    GHashTable *file_hashes; /* a set */
} Baseline;

typedef struct {
    const char *rule; /* NULL for the bandwidth */
    ConditionStatus status;
    const char *reason;
} Condition;

typedef enum { PACKAGE_LATER, PACKAGE_EARLIER, PACKAGE_HIGH_FINDINGS } PackageOrigin;

typedef struct Since {
    Baseline earlier;
    GArray *findings;   /* of Tracked, by number */
    GArray *conditions; /* of Condition */
    PackageOrigin origin;
    bool on_high_findings;  /* the package names no rule, so the earlier high findings stand in */
    ConditionStatus status; /* the worst condition's */
    GPtrArray *notes;
} Since;

void since_free(Since *since);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Since, since_free)

/* The stages of since_new. The first fills in `earlier`, and `findings` with what was not fixed. It
 * returns false, with an error, for JSON that is no report of this or an older ibtwin. */
bool since_read(Since *since, json_t *report, GError **error);
void since_judge_closing(Since *since, const Inspection *later);
Condition since_judge_bandwidth(const Baseline *earlier, const Inspection *later, double share);

/* The package in force: the site file's, unless a re-inspection took over the earlier one.
 * Borrowed. */
const Closing *since_closing_package(const Inspection *inspection);
bool closing_has_rule(const Closing *closing, const char *rule);

/* What a measurement is held against: the stricter of the two inspections' figures, so that a
 * lowered claim meets nothing. `earlier` may be NULL. */
DesignFigure since_design_figure(const Baseline *earlier, const Inspection *later);

/* "F-02". Interned. */
const char *tracked_label(const Tracked *tracked);

/* Adds the number of its items in each status to `counts`. */
void tracked_count(const Tracked *tracked, unsigned counts[ITEM_STATUSES]);

/* "9 fixed, 1 open and 1 not re-checked". Interned. */
const char *since_count_words(const unsigned counts[ITEM_STATUSES]);
