/* One physical act that closes items of findings. */
#pragma once

#include "inspector/findings/finding.h"

typedef struct {
    const Finding *finding;
    const Item *item;
} FindingItem;

/* One place that a step works at, by its label. Strings are interned. */
typedef struct {
    const char *at;
    const char *to; /* the port that the cable in `at` is to lead to; NULL if no cable moves */
} Task;

/* Strings are interned; `from`, `to` and `serial` may be NULL. */
typedef struct {
    const char *act;    /* an Act's id */
    const char *action; /* "Swap the cables of gpu-168 mlx5_5 and gpu-168 mlx5_6" */
    const char *verify;
    Place place; /* where the technician goes; its device is NULL for paperwork */
    const char *serial;
    const char *from, *to;
    unsigned times;            /* that the act is done, as for two fans */
    double hours, parts;       /* of all those, if each works at once */
    double first_time;         /* the chance that one does */
    GArray *tasks;             /* of Task; empty if `place` says it all */
    GArray *closes;            /* of FindingItem; never empty */
    bool moves_data;           /* it can change what the network carries */
    struct StepEffect *effect; /* private: what it changes in the evidence */
} Step;
