/* The commissioning gates, judged bottom-up on evidence. docs/accept.md is the reference. */
#pragma once

#include "inspector/gates/logbook.h"
#include "inspector/score/inspection.h"

typedef enum {
    GATE_PHYSICAL,
    GATE_TOPOLOGY,
    GATE_PAIRS,
    GATE_CONGESTION,
    GATE_NVLINK,
    GATE_TIMING,
    GATE_UNITS,
    GATE_COUNT
} GateId;
extern const char *const GATE_NAMES[]; /* NULL-terminated, like the next */

/* From best to worst. A gate stands as its worst test does. */
typedef enum { STATUS_PASS, STATUS_NOT_ASSESSED, STATUS_BLOCKED, STATUS_FAIL } GateStatus;
extern const char *const GATE_STATUS_NAMES[];

/* Strings are interned, here and below. */
typedef struct {
    const char *subject;
    const char *detail;
    const char *action;
    const char *device; /* where to go; NULL if it is no one place */
    const char *rack;   /* NULL unless the evidence gives it */
} Defect;

typedef struct {
    const char *name;
    const char *noun; /* what it judges: "link" */
    unsigned passed;
    GArray *defects;    /* of Defect */
    GPtrArray *blocked; /* "subject (the gate that it failed)" */
    GPtrArray *lacks;   /* sentences: the evidence that would complete it */
    GPtrArray *notes;   /* sentences: what was measured */
    GHashTable *said;   /* the sentences of both, as a set */
} GateTest;

typedef struct {
    const Evidence *evidence; /* these three are borrowed */
    const GPtrArray *logbook;
    const Rules *rules;
    Inspection *inspection;       /* NULL if there is no snapshot of the fabric */
    GPtrArray *tests[GATE_COUNT]; /* of GateTest; NULL for a gate that was not asked for */
    const char **failed_ports;    /* by PortId: the gate that its link failed, or NULL */
    GHashTable *failed_hosts;     /* the same by Host */
} Acceptance;

/* For what acceptance_judge returns. */
void acceptance_free(Acceptance *acceptance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Acceptance, acceptance_free)

GateStatus test_status(const GateTest *test);
GateStatus gate_status(const Acceptance *acceptance, GateId gate);
GateStatus acceptance_status(const Acceptance *acceptance);

static inline const Defect *defect_at(const GateTest *test, unsigned index)
{
    return &g_array_index(test->defects, Defect, index);
}
