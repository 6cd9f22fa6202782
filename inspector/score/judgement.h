/* The inspector's own judgement, from the site file: exclusions from scope, waivers and manual
 * findings. It changes the score, so a report shows all of it, and the score without it. */
#pragma once

#include "inspector/findings/finding.h"
#include "inspector/survey/survey.h"

typedef struct {
    const Rule *rule;
    Item item;
} SetAside;

/* What one exclusion or one waiver did. */
typedef struct {
    const Exclusion *exclusion; /* one of the two is NULL */
    const Waiver *waiver;
    const char *void_because; /* "has expired"; NULL if it holds */
    GArray *items;            /* of SetAside */
    unsigned gaps;            /* things that could not be judged, and now need not be */
} Ruling;

typedef struct {
    GArray *rulings;         /* of Ruling */
    GPtrArray *manual_rules; /* a Rule for each manual finding */
} Judgement;

/* Takes the excluded and waived items out of `findings`, and appends the manual ones to it. Release
 * the result with judgement_clear, once those are no longer used. */
Judgement judgement_apply(const Survey *survey, GPtrArray *findings);
void judgement_clear(Judgement *judgement);

/* Whether a pattern of the site file names the device. A host's name stands for its adapters. */
bool judgement_matches_device(const char *pattern, const char *device);

/* Adds a note for each rule of the closing package that does not exist. */
void judgement_remark(const Site *site, const Rules *rules, GPtrArray *notes);

static inline bool judgement_is_empty(const Judgement *judgement)
{
    return judgement->rulings->len + judgement->manual_rules->len == 0;
}

/* Stands for the inspector's own findings, and is not among CHECKS. */
extern const Check CHECK_MANUAL;
